// The names that the operators are registered under. A package that registers ReduceMax replaces CANN's own, so a build
// may define ASCEND_REDUCE_SUFFIX, say as Custom, to stand beside it.
#pragma once

#ifndef ASCEND_REDUCE_SUFFIX
#define ASCEND_REDUCE_SUFFIX
#endif

#define ASCEND_REDUCE_PASTE(a, b) a##b
#define ASCEND_REDUCE_JOIN(a, b) ASCEND_REDUCE_PASTE(a, b)
#define ASCEND_REDUCE_QUOTE(name) #name
// OP_ADD and # do not expand their argument, so they are called through this.
#define ASCEND_REDUCE_APPLY(macro, argument) macro(argument)

#define ASCEND_REDUCE_TYPE(Base) ASCEND_REDUCE_JOIN(Base, ASCEND_REDUCE_SUFFIX)
#define ASCEND_REDUCE_TYPE_NAME(Base) ASCEND_REDUCE_APPLY(ASCEND_REDUCE_QUOTE, ASCEND_REDUCE_TYPE(Base))
