// Lets a call be a function pointer or a template argument that has the vendor's signature, such as
//
//   void (*divide)(const LocalTensor<float>&, const LocalTensor<float>&, const LocalTensor<float>&, const int32_t&) =
//   Div;
//
// The simulator's own overloads cannot serve, because each has one more parameter, for the source line. So each name
// gets one more overload, which takes any parameters and passes them on. It exists only if the first of them is a
// reference. C++ deduces that from a pointer's type, but never from the arguments of a call, so ordinary calls do not
// see it.
#pragma once

#include "ascendc/tensor.h"

// The macro's other arguments are the types that come before isSetMask in the call's template parameters.
#define ASCEND_SIM_ADDRESSABLE_WITH(name, parameters, ...)                 \
  template <parameters, bool isSetMask = true, class First, class... Rest, \
            std::enable_if_t<std::is_reference_v<First>, int> = 0>         \
  void name(First first, Rest... rest) {                                   \
    if constexpr (isSetMask) {                                             \
      name(first, rest...);                                                \
    } else {                                                               \
      name<__VA_ARGS__, false>(first, rest...);                            \
    }                                                                      \
  }
#define ASCEND_SIM_TWO_TYPES class T = void, class U = void
#define ASCEND_SIM_ADDRESSABLE(name) ASCEND_SIM_ADDRESSABLE_WITH(name, class T = void, T)
#define ASCEND_SIM_ADDRESSABLE_2(name) ASCEND_SIM_ADDRESSABLE_WITH(name, ASCEND_SIM_TWO_TYPES, T, U)

namespace AscendC {

ASCEND_SIM_ADDRESSABLE(Abs)
ASCEND_SIM_ADDRESSABLE(Add)
ASCEND_SIM_ADDRESSABLE(AddRelu)
ASCEND_SIM_ADDRESSABLE(Adds)
ASCEND_SIM_ADDRESSABLE(And)
ASCEND_SIM_ADDRESSABLE(BlockReduceMax)
ASCEND_SIM_ADDRESSABLE(BlockReduceMin)
ASCEND_SIM_ADDRESSABLE(BlockReduceSum)
ASCEND_SIM_ADDRESSABLE(Brcb)
ASCEND_SIM_ADDRESSABLE(Copy)
ASCEND_SIM_ADDRESSABLE(CreateVecIndex)
ASCEND_SIM_ADDRESSABLE(DataCopy)
ASCEND_SIM_ADDRESSABLE(DataCopyPad)
ASCEND_SIM_ADDRESSABLE(Div)
ASCEND_SIM_ADDRESSABLE(Duplicate)
ASCEND_SIM_ADDRESSABLE(Exp)
ASCEND_SIM_ADDRESSABLE(Extract)
ASCEND_SIM_ADDRESSABLE(Gather)
ASCEND_SIM_ADDRESSABLE(Gatherb)
ASCEND_SIM_ADDRESSABLE(LeakyRelu)
ASCEND_SIM_ADDRESSABLE(Ln)
ASCEND_SIM_ADDRESSABLE(Max)
ASCEND_SIM_ADDRESSABLE(Maxs)
ASCEND_SIM_ADDRESSABLE(Min)
ASCEND_SIM_ADDRESSABLE(Mins)
ASCEND_SIM_ADDRESSABLE(MrgSort)
ASCEND_SIM_ADDRESSABLE(Mul)
ASCEND_SIM_ADDRESSABLE(Muls)
ASCEND_SIM_ADDRESSABLE(Not)
ASCEND_SIM_ADDRESSABLE(Or)
ASCEND_SIM_ADDRESSABLE(PairReduceSum)
ASCEND_SIM_ADDRESSABLE(Reciprocal)
ASCEND_SIM_ADDRESSABLE(ReduceMax)
ASCEND_SIM_ADDRESSABLE(ReduceMin)
ASCEND_SIM_ADDRESSABLE(ReduceSum)
ASCEND_SIM_ADDRESSABLE(Relu)
ASCEND_SIM_ADDRESSABLE(RepeatReduceSum)
ASCEND_SIM_ADDRESSABLE(Rsqrt)
ASCEND_SIM_ADDRESSABLE(ShiftLeft)
ASCEND_SIM_ADDRESSABLE(ShiftRight)
ASCEND_SIM_ADDRESSABLE(Sort32)
ASCEND_SIM_ADDRESSABLE(Sqrt)
ASCEND_SIM_ADDRESSABLE(Sub)
ASCEND_SIM_ADDRESSABLE(SubRelu)
ASCEND_SIM_ADDRESSABLE(Transpose)
ASCEND_SIM_ADDRESSABLE(WholeReduceMax)
ASCEND_SIM_ADDRESSABLE(WholeReduceMin)
ASCEND_SIM_ADDRESSABLE(WholeReduceSum)

ASCEND_SIM_ADDRESSABLE_2(AddReluCast)
ASCEND_SIM_ADDRESSABLE_2(Axpy)
ASCEND_SIM_ADDRESSABLE_2(Cast)
ASCEND_SIM_ADDRESSABLE_2(Compare)
ASCEND_SIM_ADDRESSABLE_2(CompareScalar)
ASCEND_SIM_ADDRESSABLE_2(Compares)
ASCEND_SIM_ADDRESSABLE_2(FusedMulAdd)
ASCEND_SIM_ADDRESSABLE_2(FusedMulAddRelu)
ASCEND_SIM_ADDRESSABLE_2(GatherMask)
ASCEND_SIM_ADDRESSABLE_2(MulAddDst)
ASCEND_SIM_ADDRESSABLE_2(MulAddRelu)
ASCEND_SIM_ADDRESSABLE_2(MulCast)
ASCEND_SIM_ADDRESSABLE_2(Select)
ASCEND_SIM_ADDRESSABLE_2(SubReluCast)

}  // namespace AscendC
