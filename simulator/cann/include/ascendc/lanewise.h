// Calls whose every result lane comes from the same lane of their sources.
#pragma once

#include "ascendc/operands.h"
#include "ascendc/sync.h"

namespace AscendC {
namespace detail {

inline void IssueLanewise(const VectorCall& call) { ComputesInFloat(call.op) ? Compute(call, false) : Lanewise(call); }

}  // namespace detail

#define ASCEND_SIM_BINARY(name, ...)                                                                                  \
  template <class T, bool isSetMask = true>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, detail::LaneMask mask, \
            int64_t repeats, const BinaryRepeatParams& params, ASCEND_SIM_SITE) {                                     \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                           \
    detail::IssueLanewise(                                                                                            \
        detail::Binary(detail::Op::k##name, dst, src0, src1, mask.Over(repeats, isSetMask), params, site));           \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t count,         \
            ASCEND_SIM_SITE) {                                                                                        \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                           \
    detail::IssueLanewise(detail::Binary(detail::Op::k##name, dst, src0, src1, detail::Count(count), {}, site));      \
  }

#define ASCEND_SIM_WITH_SCALAR(name, ...)                                                                            \
  template <class T, bool isSetMask = true>                                                                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, detail::LaneMask mask,            \
            int64_t repeats, const UnaryRepeatParams& params, ASCEND_SIM_SITE) {                                     \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                          \
    detail::IssueLanewise(detail::Unary(detail::Op::k##name, dst, src, ascend_sim::ToBits(scalar),                   \
                                        mask.Over(repeats, isSetMask), params, site));                               \
  }                                                                                                                  \
  template <class T, bool isSetMask = true>                                                                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int64_t count, ASCEND_SIM_SITE) { \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                          \
    detail::IssueLanewise(detail::Unary(detail::Op::k##name, dst, src, ascend_sim::ToBits(scalar),                   \
                                        isSetMask ? detail::Count(count) : detail::LaneMask(0).Over(1, false), {},   \
                                        site));                                                                      \
  }

#define ASCEND_SIM_UNARY(name, ...)                                                                         \
  template <class T, bool isSetMask = true>                                                                 \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::LaneMask mask, int64_t repeats,   \
            const UnaryRepeatParams& params, ASCEND_SIM_SITE) {                                             \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                 \
    detail::IssueLanewise(                                                                                  \
        detail::Unary(detail::Op::k##name, dst, src, 0, mask.Over(repeats, isSetMask), params, site));      \
  }                                                                                                         \
  template <class T>                                                                                        \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, ASCEND_SIM_SITE) {         \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                 \
    detail::IssueLanewise(detail::Unary(detail::Op::k##name, dst, src, 0, detail::Count(count), {}, site)); \
  }

ASCEND_SIM_BINARY(Max, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(Min, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(Add, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(Sub, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(Mul, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(And, int16_t, uint16_t)
ASCEND_SIM_BINARY(Or, int16_t, uint16_t)
ASCEND_SIM_WITH_SCALAR(Maxs, ASCEND_SIM_NUMBERS)
ASCEND_SIM_WITH_SCALAR(Mins, ASCEND_SIM_NUMBERS)
ASCEND_SIM_WITH_SCALAR(Adds, ASCEND_SIM_NUMBERS)
ASCEND_SIM_WITH_SCALAR(Muls, ASCEND_SIM_NUMBERS)
ASCEND_SIM_WITH_SCALAR(ShiftLeft, int16_t, uint16_t, int32_t, uint32_t)
ASCEND_SIM_WITH_SCALAR(ShiftRight, int16_t, uint16_t, int32_t, uint32_t)
ASCEND_SIM_UNARY(Not, int16_t, uint16_t)
ASCEND_SIM_UNARY(Abs, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(Relu, half, float, int32_t)
ASCEND_SIM_BINARY(Div, ASCEND_SIM_FLOATS)
ASCEND_SIM_BINARY(AddRelu, half, float, int16_t)
ASCEND_SIM_BINARY(SubRelu, half, float, int16_t)
ASCEND_SIM_WITH_SCALAR(LeakyRelu, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(Exp, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(Ln, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(Sqrt, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(Rsqrt, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(Reciprocal, ASCEND_SIM_FLOATS)

#undef ASCEND_SIM_BINARY
#undef ASCEND_SIM_WITH_SCALAR
#undef ASCEND_SIM_UNARY

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& bits, detail::LaneMask mask,
                int64_t repeats, const UnaryRepeatParams& params, bool round, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPES(ShiftRight, T, int16_t, uint16_t, int32_t, uint32_t);
  Lanewise(detail::Unary(detail::Op::kShiftRight, dst, src, ascend_sim::ToBits(bits), mask.Over(repeats, isSetMask),
                         params, site, round));
}

namespace detail {

template <class T>
void Fill(const LocalTensor<T>& dst, const T& value, const Extent& extent, const UnaryRepeatParams& params, Site site) {
  ASCEND_SIM_TYPE_SET(Duplicate, T, ASCEND_SIM_WORDS);
  VectorCall call = Unary(Op::kDuplicate, dst, dst, ascend_sim::ToBits(value), extent, params, site);
  call.sources = 0;
  Lanewise(call);
}

template <class T, class U>
void Convert(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, const Extent& extent,
             const UnaryRepeatParams& params, Site site) {
  if constexpr (std::is_same_v<T, int4b_t> && std::is_same_v<U, half>) {
    Pairwise(Unary(Op::kCastToInt4, dst.template ReinterpretCast<int8_t>(), src, 0, extent, params, site, mode));
  } else if constexpr (std::is_same_v<T, half> && std::is_same_v<U, int4b_t>) {
    Pairwise(Unary(Op::kCastFromInt4, dst, src.template ReinterpretCast<int8_t>(), 0, extent, params, site));
  } else if constexpr (std::is_same_v<T, half> && std::is_same_v<U, int32_t>) {
    Compute(Unary(Op::kCastDeq, dst, src, 0, extent, params, site), false);
  } else {
    static_assert(ascend_sim::CastModes(TypeOf<T>(), TypeOf<U>()) != 0,
                  "an Atlas A2 has no Cast between these two types");
    Lanewise(Unary(Op::kCast, dst, src, 0, extent, params, site, mode));
  }
}

}  // namespace detail

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const T& value, detail::LaneMask mask, int64_t repeats,
               detail::Field<uint16_t> blockStride, detail::Field<uint8_t> repeatStride, ASCEND_SIM_SITE) {
  detail::Fill(dst, value, mask.Over(repeats, isSetMask), {blockStride, 1, repeatStride, 8}, site);
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, const T& value, int64_t count, ASCEND_SIM_SITE) {
  detail::Fill(dst, value, detail::Count(count), {}, site);
}

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, detail::LaneMask mask, int64_t repeats,
          const UnaryRepeatParams& params, ASCEND_SIM_SITE) {
  detail::Convert(dst, src, mode, mask.Over(repeats, isSetMask), params, site);
}

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, int64_t count, ASCEND_SIM_SITE) {
  detail::Convert(dst, src, mode, detail::Count(count), {}, site);
}

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  constexpr CopyRepeatParams(detail::Field<uint16_t> dstBlock, detail::Field<uint16_t> srcBlock,
                             detail::Field<uint16_t> dstRepeat, detail::Field<uint16_t> srcRepeat)
      : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}

  detail::Field<uint16_t> dstStride = 1;
  detail::Field<uint16_t> srcStride = 1;
  detail::Field<uint16_t> dstRepeatSize = 8;
  detail::Field<uint16_t> srcRepeatSize = 8;
};

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::LaneMask mask, int64_t repeats,
          const CopyRepeatParams& params, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Copy, T, ASCEND_SIM_WORDS);
  Lanewise(detail::Strided(detail::Op::kCopy, dst, {params.dstStride, params.dstRepeatSize}, src,
                           {params.srcStride, params.srcRepeatSize}, 0, mask.Over(repeats, isSetMask), site));
}

// This takes several instructions. The scalar pipe writes the first block. A series of Adds then extends it by blocks,
// and then by repeats.
template <class T>
void CreateVecIndex(LocalTensor<T> dst, const T& first, detail::Field<uint32_t> count, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(CreateVecIndex, T, ASCEND_SIM_NUMBERS);
  detail::Fitting("the count", count, detail::Op::kAdds, site);
  constexpr uint32_t kBlock = ascend_sim::kBlockBytes / sizeof(T);
  constexpr uint32_t kRepeat = ascend_sim::kRepeatBytes / sizeof(T);
  for (uint32_t i = 0; i < kBlock; ++i) dst.SetValue(i, first + static_cast<int32_t>(i), site);
  detail::Order<HardEvent::S_V>(site);
  for (uint32_t done = kBlock; done < count;) {
    const uint32_t step = done < kRepeat ? kBlock : kRepeat;
    Adds(dst[done], dst[done - step], static_cast<T>(step), step < count - done ? step : count - done, 1, {}, site);
    PipeBarrier<PIPE_V>(site);
    done += step;
  }
}

}  // namespace AscendC
