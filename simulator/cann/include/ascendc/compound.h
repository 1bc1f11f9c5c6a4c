// Calls that do two operations in one instruction, and the operators on whole tensors.
#pragma once

#include "ascendc/compare.h"
#include "ascendc/lanewise.h"

namespace AscendC {
namespace detail {

template <class T, class U>
constexpr bool kSameFloats = std::is_same_v<T, U> && ascend_sim::kIsAny<T, half, float>;
template <class T, class U>
constexpr bool kSameOrWiderFloats = kSameFloats<T, U> || (std::is_same_v<T, float> && std::is_same_v<U, half>);
template <class T, class U>
constexpr bool kHalfToByte = ascend_sim::kIsAny<T, int8_t, uint8_t> && std::is_same_v<U, half>;
template <class T, class U>
constexpr bool kNarrower = (std::is_same_v<T, int8_t> && ascend_sim::kIsAny<U, half, int16_t>) ||
                           (std::is_same_v<T, half> && std::is_same_v<U, float>);

}  // namespace detail

// `types` says which types of result T and of sources U go together.
#define ASCEND_SIM_COMPOUND(name, op, types, readsDst)                                                                \
  template <class T, class U = T, bool isSetMask = true>                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, detail::LaneMask mask, \
            int64_t repeats, const BinaryRepeatParams& params, ASCEND_SIM_SITE) {                                     \
    static_assert(detail::types<T, U>, "on an Atlas A2, " #name " does not take these types");                        \
    Compute(detail::Binary(detail::Op::op, dst, src0, src1, mask.Over(repeats, isSetMask), params, site), readsDst);  \
  }                                                                                                                   \
  template <class T, bool isSetMask>                                                                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, detail::LaneMask mask, \
            int64_t repeats, const BinaryRepeatParams& params, ASCEND_SIM_SITE) {                                     \
    name<T, T, isSetMask>(dst, src0, src1, mask, repeats, params, site);                                              \
  }                                                                                                                   \
  template <class T, class U>                                                                                         \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int64_t count,         \
            ASCEND_SIM_SITE) {                                                                                        \
    static_assert(detail::types<T, U>, "on an Atlas A2, " #name " does not take these types");                        \
    Compute(detail::Binary(detail::Op::op, dst, src0, src1, detail::Count(count), {}, site), readsDst);               \
  }
ASCEND_SIM_COMPOUND(MulAddDst, kMulAddDst, kSameOrWiderFloats, true)
ASCEND_SIM_COMPOUND(FusedMulAdd, kFusedMulAdd, kSameFloats, true)
ASCEND_SIM_COMPOUND(MulAddRelu, kMulAddRelu, kSameFloats, true)
ASCEND_SIM_COMPOUND(FusedMulAddRelu, kMulAddRelu, kSameFloats, true)
ASCEND_SIM_COMPOUND(MulCast, kMulCast, kHalfToByte, false)
ASCEND_SIM_COMPOUND(AddReluCast, kAddRelu, kNarrower, false)
ASCEND_SIM_COMPOUND(SubReluCast, kSubRelu, kNarrower, false)
#undef ASCEND_SIM_COMPOUND

namespace detail {

template <class T, class U>
void AddScaled(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scale, const Extent& extent,
               const UnaryRepeatParams& params, Site site) {
  static_assert(kSameOrWiderFloats<T, U>, "on an Atlas A2, Axpy does not take these types");
  Compute(Unary(Op::kAxpy, dst, src, ascend_sim::ToBits(scale), extent, params, site), true);
}

// A C++ operator cannot have a default argument. So the implicit conversion of its right operand records the source
// line.
template <class T>
struct NotedOperand {
  NotedOperand(const LocalTensor<T>& operand, ASCEND_SIM_SITE) : tensor(operand), line(site) {}

  LocalTensor<T> tensor;
  Site line;
};

template <class Assign>
struct Expression {
  using IsExpression = void;
  Assign AssignTo;
};
template <class Assign>
Expression(Assign) -> Expression<Assign>;

}  // namespace detail

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scale, detail::LaneMask mask, int64_t repeats,
          const UnaryRepeatParams& params, ASCEND_SIM_SITE) {
  detail::AddScaled(dst, src, scale, mask.Over(repeats, isSetMask), params, site);
}

template <class T, class U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scale, int64_t count, ASCEND_SIM_SITE) {
  detail::AddScaled(dst, src, scale, detail::Count(count), {}, site);
}

#define ASCEND_SIM_OPERATOR(symbol, call, ...)                                                               \
  template <class T>                                                                                         \
  auto operator symbol(const LocalTensor<T>& a, detail::NotedOperand<typename LocalTensor<T>::PrimType> b) { \
    return detail::Expression{[=](const auto& dst) { call(dst, a, b.tensor, __VA_ARGS__, b.line); }};        \
  }
ASCEND_SIM_OPERATOR(+, Add, dst.GetSize())
ASCEND_SIM_OPERATOR(-, Sub, dst.GetSize())
ASCEND_SIM_OPERATOR(*, Mul, dst.GetSize())
ASCEND_SIM_OPERATOR(/, Div, dst.GetSize())
ASCEND_SIM_OPERATOR(&, And, dst.GetSize())
ASCEND_SIM_OPERATOR(|, Or, dst.GetSize())
ASCEND_SIM_OPERATOR(<, Compare, CMPMODE::LT, a.GetSize())
ASCEND_SIM_OPERATOR(>, Compare, CMPMODE::GT, a.GetSize())
ASCEND_SIM_OPERATOR(<=, Compare, CMPMODE::LE, a.GetSize())
ASCEND_SIM_OPERATOR(>=, Compare, CMPMODE::GE, a.GetSize())
ASCEND_SIM_OPERATOR(==, Compare, CMPMODE::EQ, a.GetSize())
ASCEND_SIM_OPERATOR(!=, Compare, CMPMODE::NE, a.GetSize())
#undef ASCEND_SIM_OPERATOR

}  // namespace AscendC
