// The masks and strides of vector calls, and how they become a VectorCall.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat)
      : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat) {}

  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t srcRepStride = 8;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat, uint8_t src0Repeat,
                     uint8_t src1Repeat)
      : dstBlkStride(dstBlock),
        src0BlkStride(src0Block),
        src1BlkStride(src1Block),
        dstRepStride(dstRepeat),
        src0RepStride(src0Repeat),
        src1RepStride(src1Repeat) {}

  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
};

namespace detail {

using ascend_sim::Extent;
using ascend_sim::Op;
using ascend_sim::Site;
using ascend_sim::TypeOf;
using ascend_sim::VectorCall;

// Either form of a mask argument: a number of lanes, or {low bits, high bits}.
class LaneMask {
 public:
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer>>>
  LaneMask(Integer lanes) : form_(Extent::kLanes), low_(lanes) {}  // NOLINT(*-explicit-constructor)
  template <size_t kWords>
  LaneMask(const uint64_t (&bits)[kWords])  // NOLINT(*-explicit-constructor)
      : form_(Extent::kBits), low_(bits[0]), high_(kWords > 1 ? bits[kWords - 1] : 0) {}
  template <class Pointer, class = std::enable_if_t<std::is_pointer_v<Pointer>>, class = void>
  LaneMask(const Pointer& bits)
      : form_(Extent::kBits), low_(bits[0]), high_(bits[1]) {}  // NOLINT(*-explicit-constructor)

  Extent Over(int64_t repeats, bool isSetMask) const {
    return {isSetMask ? form_ : Extent::kCurrent, repeats, low_, high_};
  }

 private:
  Extent::Form form_;
  uint64_t low_;
  uint64_t high_ = 0;
};

inline Extent Count(int64_t count) { return {Extent::kCount, 0, static_cast<uint64_t>(count), 0}; }

// This copies one field at a time. A wider load would stall the host's processor if the address has just been stored.
template <class T>
ascend_sim::Local PlaceOf(const LocalTensor<T>& tensor) {
  return {tensor.At().address, tensor.At().begin, tensor.At().end};
}

template <class Mode = uint8_t, class T, class U>
VectorCall Unary(Op op, const LocalTensor<T>& dst, const LocalTensor<U>& src, uint64_t scalar, const Extent& extent,
                 const UnaryRepeatParams& params, const Site& site, Mode mode = {}) {
  return {op,
          TypeOf<T>(),
          TypeOf<U>(),
          static_cast<uint8_t>(mode),
          1,
          {PlaceOf(dst), params.dstBlkStride, params.dstRepStride},
          {{PlaceOf(src), params.srcBlkStride, params.srcRepStride}, {}},
          scalar,
          {extent.form, extent.repeats, extent.low, extent.high},
          {site.file, site.line}};
}

template <class Mode = uint8_t, class T, class U>
VectorCall Binary(Op op, const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                  const Extent& extent, const BinaryRepeatParams& params, const Site& site, Mode mode = {}) {
  VectorCall call =
      Unary(op, dst, src0, 0, extent,
            {params.dstBlkStride, params.src0BlkStride, params.dstRepStride, params.src0RepStride}, site, mode);
  call.sources = 2;
  call.src[1] = {PlaceOf(src1), params.src1BlkStride, params.src1RepStride};
  return call;
}

}  // namespace detail
}  // namespace AscendC
