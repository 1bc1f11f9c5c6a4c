// The masks and strides of vector calls, and how they become a VectorCall.
#pragma once

#include "ascend_sim/fields.h"
#include "ascendc/tensor.h"

namespace AscendC {
namespace detail {

using ascend_sim::Field;
using ascend_sim::Fitting;

}  // namespace detail

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

struct UnaryRepeatParams {
  [[gnu::always_inline]] UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(detail::Field<uint16_t> dstBlock, detail::Field<uint16_t> srcBlock,
                              detail::Field<uint8_t> dstRepeat, detail::Field<uint8_t> srcRepeat)
      : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat) {}

  detail::Field<uint16_t> dstBlkStride = 1;
  detail::Field<uint16_t> srcBlkStride = 1;
  detail::Field<uint8_t> dstRepStride = 8;
  detail::Field<uint8_t> srcRepStride = 8;
};

struct BinaryRepeatParams {
  [[gnu::always_inline]] BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(detail::Field<uint8_t> dstBlock, detail::Field<uint8_t> src0Block,
                               detail::Field<uint8_t> src1Block, detail::Field<uint8_t> dstRepeat,
                               detail::Field<uint8_t> src0Repeat, detail::Field<uint8_t> src1Repeat)
      : dstBlkStride(dstBlock),
        src0BlkStride(src0Block),
        src1BlkStride(src1Block),
        dstRepStride(dstRepeat),
        src0RepStride(src0Repeat),
        src1RepStride(src1Repeat) {}

  detail::Field<uint8_t> dstBlkStride = 1;
  detail::Field<uint8_t> src0BlkStride = 1;
  detail::Field<uint8_t> src1BlkStride = 1;
  detail::Field<uint8_t> dstRepStride = 8;
  detail::Field<uint8_t> src0RepStride = 8;
  detail::Field<uint8_t> src1RepStride = 8;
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
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer> || std::is_enum_v<Integer> ||
                                                    ascend_sim::kIsCheckedField<Integer>>>
  LaneMask(Integer lanes) : form_(Extent::kLanes), low_(lanes) {}  // NOLINT(*-explicit-constructor)
  template <size_t kWords>
  LaneMask(const uint64_t (&bits)[kWords])  // NOLINT(*-explicit-constructor)
      : form_(Extent::kBits), low_(bits[0]), high_(kWords > 1 ? bits[kWords - 1] : 0) {}
  template <class Pointer, class = std::enable_if_t<std::is_pointer_v<Pointer>>, class = void>
  LaneMask(const Pointer& bits)
      : form_(Extent::kBits), low_(bits[0]), high_(bits[1]) {}  // NOLINT(*-explicit-constructor)

  [[gnu::always_inline]] Extent Over(int64_t repeats, bool isSetMask) const {
    return {isSetMask ? form_ : Extent::kCurrent, repeats, low_, high_};
  }

 private:
  Extent::Form form_;
  uint64_t low_;
  uint64_t high_ = 0;
};

[[gnu::always_inline]] inline Extent Count(int64_t count) {
  return {Extent::kCount, 0, static_cast<uint64_t>(count), 0};
}

[[gnu::always_inline]] inline Extent UnderCurrentMask(int64_t repeats) { return {Extent::kCurrent, repeats, 0, 0}; }
inline Extent UnderFullMask(int64_t repeats) { return {Extent::kBits, repeats, ~uint64_t{0}, ~uint64_t{0}}; }

// This copies one field at a time. A wider load would stall the host's processor if the address has just been stored.
template <class T>
[[gnu::always_inline]] inline ascend_sim::Local PlaceOf(const LocalTensor<T>& tensor) {
  return {tensor.At().address, tensor.At().begin, tensor.At().end};
}

// The strides of one operand. Each keeps the width of the field in which the kernel gave it.
struct Strides {
  ascend_sim::FieldValue block;
  ascend_sim::FieldValue repeat;
};

template <class T>
[[gnu::always_inline]] inline ascend_sim::Operand OperandOf(const LocalTensor<T>& tensor, const Strides& strides) {
  return {PlaceOf(tensor), static_cast<uint32_t>(strides.block.kept), static_cast<uint32_t>(strides.repeat.kept)};
}

// A call with one source.
template <class Mode = uint8_t, class T, class U>
[[gnu::always_inline]] inline VectorCall Strided(Op op, const LocalTensor<T>& dst, const Strides& dstStrides,
                                                 const LocalTensor<U>& src, const Strides& srcStrides, uint64_t scalar,
                                                 const Extent& extent, const Site& site, Mode mode = {}) {
  VectorCall call;  // NOLINT(*-member-init): with braces, g++ would first clear the whole struct, which is slow
  call.op = op;
  call.type = TypeOf<T>();
  call.sourceType = TypeOf<U>();
  call.mode = static_cast<uint8_t>(mode);
  call.sources = 1;
  call.dst = OperandOf(dst, dstStrides);
  call.src[0] = OperandOf(src, srcStrides);
  call.scalar = scalar;
  call.extent = {extent.form, extent.repeats, extent.low, extent.high};
  call.site = {site.file, site.line};
  RequireStrides(call, "dst", dstStrides.block, dstStrides.repeat);
  RequireStrides(call, "src0", srcStrides.block, srcStrides.repeat);
  return call;
}

template <class T>
[[gnu::always_inline]] inline void AddSecondSource(VectorCall& call, const LocalTensor<T>& src,
                                                   const Strides& strides) {
  call.sources = 2;
  call.src[1] = OperandOf(src, strides);
  RequireStrides(call, "src1", strides.block, strides.repeat);
}

template <class Mode = uint8_t, class T, class U>
[[gnu::always_inline]] inline VectorCall Unary(Op op, const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                               uint64_t scalar, const Extent& extent, const UnaryRepeatParams& params,
                                               const Site& site, Mode mode = {}) {
  return Strided(op, dst, {params.dstBlkStride, params.dstRepStride}, src, {params.srcBlkStride, params.srcRepStride},
                 scalar, extent, site, mode);
}

template <class Mode = uint8_t, class T, class U>
[[gnu::always_inline]] inline VectorCall Binary(Op op, const LocalTensor<T>& dst, const LocalTensor<U>& src0,
                                                const LocalTensor<U>& src1, const Extent& extent,
                                                const BinaryRepeatParams& params, const Site& site, Mode mode = {}) {
  VectorCall call = Strided(op, dst, {params.dstBlkStride, params.dstRepStride}, src0,
                            {params.src0BlkStride, params.src0RepStride}, 0, extent, site, mode);
  AddSecondSource(call, src1, {params.src1BlkStride, params.src1RepStride});
  return call;
}

}  // namespace detail
}  // namespace AscendC
