// The names under which the operators are registered. A package that registers ReduceMax replaces CANN's own operator
// of that name. To avoid this, a build defines ASCEND_REDUCE_SUFFIX, for example as Custom.
#pragma once

#ifndef ASCEND_REDUCE_SUFFIX
#define ASCEND_REDUCE_SUFFIX
#endif

#define ASCEND_REDUCE_PASTE(a, b) a##b
#define ASCEND_REDUCE_JOIN(a, b) ASCEND_REDUCE_PASTE(a, b)
#define ASCEND_REDUCE_QUOTE(name) #name
// OP_ADD and the operator # do not expand their argument. Calling them through this macro expands it first.
#define ASCEND_REDUCE_APPLY(macro, argument) macro(argument)

#define ASCEND_REDUCE_TYPE(Base) ASCEND_REDUCE_JOIN(Base, ASCEND_REDUCE_SUFFIX)
#define ASCEND_REDUCE_TYPE_NAME(Base) ASCEND_REDUCE_APPLY(ASCEND_REDUCE_QUOTE, ASCEND_REDUCE_TYPE(Base))
