// How the pointers and strides of an intrinsic become a VectorCall.
#pragma once

#include "ascend_sim/fields.h"
#include "ascend_sim/register_calls.h"
#include "ascendc/language.h"

namespace ascend_sim::intrinsics {

// A parameter of this type takes no part in deducing T, so its argument is converted to T.
template <class T>
using Converted = std::common_type_t<T>;

// The low 32 bits of a __ubuf__ pointer are its address. The bounds are those of the kernel's buffer at that address.
inline Local At(const void* pointer) { return BufferAt(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer))); }

inline Global GlobalAt(const void* pointer, bool bypassesCache = false) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  return {address, address, bypassesCache};
}

// A gather may reach any byte of the unified buffer from its base address.
constexpr Local Anywhere(uint32_t address) { return {address, 0, kUbBytes}; }

// An operand, with its strides in blocks. A null pointer is a valid address, so `type` says whether there is one.
struct Side {
  template <class T>
  Side(const T* pointer, FieldValue blockStride, FieldValue repeatStride)
      : at(At(pointer)), block(blockStride), repeat(repeatStride), type(TypeOf<T>()), exists(true) {}
  explicit Side(Type absent = Type::kUint8) : type(absent) {}

  Operand Get() const { return {at, static_cast<uint32_t>(block.kept), static_cast<uint32_t>(repeat.kept)}; }

  Local at;
  FieldValue block = 1;
  FieldValue repeat = 8;
  Type type;
  bool exists = false;
};

// An intrinsic takes its lanes from the mask register. On the chip its repeat count has 8 bits. Here it is wider, so
// that a count which would wrap can be reported.
template <class Mode = uint8_t>
VectorCall Call(Op op, const Side& dst, const Side& src0, const Side& src1, int64_t repeats, Site site,
                uint64_t scalar = 0, Mode mode = {}) {
  const VectorCall call{op,
                        dst.type,
                        src0.type,
                        static_cast<uint8_t>(mode),
                        static_cast<uint8_t>((src0.exists ? 1 : 0) + (src1.exists ? 1 : 0)),
                        dst.Get(),
                        {src0.Get(), src1.Get()},
                        scalar,
                        {Extent::kCurrent, repeats, 0, 0},
                        site};
  RequireStrides(call, "dst", dst.block, dst.repeat);
  RequireStrides(call, "src0", src0.block, src0.repeat);
  RequireStrides(call, "src1", src1.block, src1.repeat);
  return call;
}

// Issues an element-wise call.
inline void Elementwise(const VectorCall& call) {
  const Op op = call.op;
  if (op == Op::kCastToInt4 || op == Op::kCastFromInt4) return Pairwise(call);
  if (!ComputesInFloat(op)) return Lanewise(call);
  Compute(call, op == Op::kAxpy || op == Op::kMulAddDst || op == Op::kFusedMulAdd || op == Op::kMulAddRelu);
}

}  // namespace ascend_sim::intrinsics

// The parameters that follow the operands of an intrinsic with one source or with two, and those operands as Sides.
#define ASCEND_SIM_UNARY_STRIDES                                                                                   \
  int64_t repeats, Field<uint16_t> dstBlock, [[maybe_unused]] Field<uint16_t> srcBlock, Field<uint16_t> dstRepeat, \
      [[maybe_unused]] Field<uint16_t> srcRepeat
#define ASCEND_SIM_BINARY_STRIDES                                                                                \
  int64_t repeats, [[maybe_unused]] Field<uint8_t> dstBlock, Field<uint8_t> src0Block, Field<uint8_t> src1Block, \
      [[maybe_unused]] Field<uint8_t> dstRepeat, Field<uint8_t> src0Repeat, Field<uint8_t> src1Repeat
#define ASCEND_SIM_DST {dst, dstBlock, dstRepeat}
#define ASCEND_SIM_ONE_SOURCE {src, srcBlock, srcRepeat}, Side(), repeats, site
#define ASCEND_SIM_TWO_SOURCES {src0, src0Block, src0Repeat}, {src1, src1Block, src1Repeat}, repeats, site
