// Calls whose every result lane comes from the same lane of their sources.
#pragma once

#include "ascendc/operands.h"
#include "ascendc/sync.h"

namespace AscendC {
namespace detail {

[[gnu::always_inline]] inline void IssueLanewise(const VectorCall& call) {
  ComputesInFloat(call.op) ? Compute(call, false) : Lanewise(call);
}

template <Op kOp, class T>
ASCEND_SIM_NO_HOOKS void WithScalar(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t bits, int64_t count,
                                    Site site) {
  IssueLanewise(Unary(kOp, dst, src, bits, Count(count), {}, site));
}

}  // namespace detail

#define ASCEND_SIM_BINARY_BY_MASK(name, ...)                                                                       \
  template <class T, bool isSetMask = true>                                                                        \
  ASCEND_SIM_NO_HOOKS void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                                detail::LaneMask mask, int64_t repeats, const BinaryRepeatParams& params,          \
                                ASCEND_SIM_SITE) {                                                                 \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                        \
    detail::IssueLanewise(                                                                                         \
        detail::Binary(detail::Op::k##name, dst, src0, src1, mask.Over(repeats, isSetMask), params, site));        \
  }

#define ASCEND_SIM_BINARY(name, ...)                                                                               \
  ASCEND_SIM_BINARY_BY_MASK(name, __VA_ARGS__)                                                                     \
  template <class T>                                                                                               \
  ASCEND_SIM_NO_HOOKS void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                                int64_t count, ASCEND_SIM_SITE) {                                                  \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                        \
    detail::IssueLanewise(detail::Binary(detail::Op::k##name, dst, src0, src1, detail::Count(count), {}, site));   \
  }

// The form with a count also takes other types, but it still counts 16-bit lanes.
#define ASCEND_SIM_LOGIC(name)                                                                                      \
  ASCEND_SIM_BINARY_BY_MASK(name, int16_t, uint16_t)                                                                \
  template <class T>                                                                                                \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t count,       \
            ASCEND_SIM_SITE) {                                                                                      \
    if (!ascend_sim::kIsAny<T, int16_t, uint16_t, int32_t, uint32_t>) {                                             \
      WarnOfCall(detail::Op::k##name, "the documents allow only 16-bit and 32-bit integers here",                   \
                 "the count is of 16-bit lanes, whatever the type is; reinterpret the tensors as uint16_t.", site); \
    }                                                                                                               \
    detail::VectorCall call = detail::Binary(detail::Op::k##name, dst, src0, src1, detail::Count(count), {}, site); \
    call.type = call.sourceType = ascend_sim::Type::kInt16;                                                         \
    Lanewise(call);                                                                                                 \
  }

#define ASCEND_SIM_WITH_SCALAR(name, ...)                                                                             \
  template <class T, bool isSetMask = true>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, detail::LaneMask mask,             \
            int64_t repeats, const UnaryRepeatParams& params, ASCEND_SIM_SITE) {                                      \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                           \
    detail::IssueLanewise(detail::Unary(detail::Op::k##name, dst, src, ascend_sim::ToBits(scalar),                    \
                                        mask.Over(repeats, isSetMask), params, site));                                \
  }                                                                                                                   \
  template <class T, bool isSetMask = true>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int64_t count, ASCEND_SIM_SITE) {  \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                           \
    if (isSetMask) return detail::WithScalar<detail::Op::k##name>(dst, src, ascend_sim::ToBits(scalar), count, site); \
    detail::IssueLanewise(detail::Unary(detail::Op::k##name, dst, src, ascend_sim::ToBits(scalar),                    \
                                        detail::UnderCurrentMask(1), {}, site));                                      \
  }

#define ASCEND_SIM_UNARY(name, ...)                                                                          \
  template <class T, bool isSetMask = true>                                                                  \
  ASCEND_SIM_NO_HOOKS void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::LaneMask mask, \
                                int64_t repeats, const UnaryRepeatParams& params, ASCEND_SIM_SITE) {         \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                  \
    detail::IssueLanewise(                                                                                   \
        detail::Unary(detail::Op::k##name, dst, src, 0, mask.Over(repeats, isSetMask), params, site));       \
  }                                                                                                          \
  template <class T>                                                                                         \
  ASCEND_SIM_NO_HOOKS void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count,         \
                                ASCEND_SIM_SITE) {                                                           \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                  \
    detail::IssueLanewise(detail::Unary(detail::Op::k##name, dst, src, 0, detail::Count(count), {}, site));  \
  }

ASCEND_SIM_BINARY(Max, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(Min, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(Add, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(Sub, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(Mul, ASCEND_SIM_NUMBERS)
ASCEND_SIM_LOGIC(And)
ASCEND_SIM_LOGIC(Or)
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

#undef ASCEND_SIM_BINARY_BY_MASK
#undef ASCEND_SIM_BINARY
#undef ASCEND_SIM_LOGIC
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
ASCEND_SIM_NO_HOOKS void Convert(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                                 const Extent& extent, const UnaryRepeatParams& params, Site site) {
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

namespace detail {

// The steps of CreateVecIndex. The scalar pipe writes the first numbers. Each further step adds a constant to numbers
// that are already there.
template <class T>
struct Numbering {
  ASCEND_SIM_TYPE_SET(CreateVecIndex, T, ASCEND_SIM_NUMBERS);
  static constexpr uint32_t kBlock = ascend_sim::kBlockBytes / sizeof(T);
  static constexpr uint32_t kRepeat = ascend_sim::kRepeatBytes / sizeof(T);

  uint32_t IndexOf(uint32_t lane) const { return (lane / kBlock * blockStride * kBlock) + (lane % kBlock); }

  void Write(uint32_t lane) const {
    using Sum = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
    dst.SetValue(IndexOf(lane), static_cast<Sum>(first) + static_cast<Sum>(lane), site);
  }

  // Numbers the first `lanes` lanes of the first repeat.
  void FirstRepeat(uint32_t lanes) const {
    for (uint32_t lane = 0; lane < lanes && lane < kBlock; ++lane) Write(lane);
    Order<HardEvent::S_V>(site);
    for (uint32_t done = kBlock; done < lanes; done += kBlock) {
      Extend(IndexOf(done), IndexOf(done - kBlock), kBlock, lanes - done < kBlock ? lanes - done : kBlock);
      PipeBarrier<PIPE_V>(site);
    }
  }

  // Numbers the repeats after the first, which lie `pitch` elements apart.
  void LaterRepeats(uint32_t repeats, uint32_t pitch, const LaneMask& mask) const {
    for (uint32_t repeat = 1; repeat < repeats; ++repeat) {
      Extend(repeat * pitch, (repeat - 1) * pitch, kRepeat, mask);
      PipeBarrier<PIPE_V>(site);
    }
  }

  void Extend(uint32_t to, uint32_t from, uint32_t step, const LaneMask& mask) const {
    Adds(dst[to], dst[from], static_cast<T>(step), mask, 1, {blockStride, blockStride, 8, 8}, site);
  }

  LocalTensor<T> dst;
  T first;
  uint16_t blockStride;
  Site site;
};

}  // namespace detail

template <class T>
void CreateVecIndex(LocalTensor<T> dst, const T& first, detail::Field<uint32_t> count, ASCEND_SIM_SITE) {
  constexpr uint32_t kRepeat = detail::Numbering<T>::kRepeat;
  const auto total = static_cast<uint32_t>(detail::Fitting("the count", count, detail::Op::kAdds, site));
  const detail::Numbering<T> numbering{dst, first, 1, site};
  const uint32_t whole = total / kRepeat * kRepeat;
  numbering.FirstRepeat(whole != 0 ? kRepeat : total);
  numbering.LaterRepeats(total / kRepeat, kRepeat, kRepeat);
  if (whole != 0 && whole != total) numbering.Extend(whole, whole - kRepeat, kRepeat, total - whole);
}

// Each repeat continues the numbering of the previous one. The first is written even if `repeats` is 0.
template <class T>
void CreateVecIndex(LocalTensor<T>& dst, const T& first, detail::LaneMask mask, detail::Field<uint8_t> repeats,
                    detail::Field<uint16_t> blockStride, detail::Field<uint8_t> repeatStride, ASCEND_SIM_SITE) {
  using Numbering = detail::Numbering<T>;
  constexpr detail::Op kOp = detail::Op::kAdds;
  if (detail::Fitting("the repeat count", repeats, kOp, site) > 1)
    detail::Fitting("the repeat stride of dst", repeatStride, kOp, site);
  detail::Fitting("the block stride of dst", blockStride, kOp, site);
  const Numbering numbering{dst, first, blockStride, site};
  const detail::Extent lanes = mask.Over(1, true);
  if (lanes.form == detail::Extent::kBits) {
    for (uint32_t lane = 0; lane < Numbering::kRepeat; ++lane) {
      if (((lane < 64 ? lanes.low : lanes.high) >> (lane % 64) & 1) != 0) numbering.Write(lane);
    }
    detail::Order<HardEvent::S_V>(site);
  } else if (lanes.low > Numbering::kRepeat || (lanes.low != 0 && lanes.low < Numbering::kBlock)) {
    RefuseCall(kOp, "the mask of CreateVecIndex must cover at least a block and at most a repeat",
               "with fewer lanes, the vendor's library reads the block before dst; give the mask as bits.", site);
  } else {
    numbering.FirstRepeat(static_cast<uint32_t>(lanes.low));
  }
  numbering.LaterRepeats(repeats, repeatStride * Numbering::kBlock, mask);
}

}  // namespace AscendC
