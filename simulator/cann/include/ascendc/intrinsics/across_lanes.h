// The compiler's intrinsics that reduce, move or sort elements across lanes.
#pragma once

#include "ascendc/intrinsics/operands.h"

namespace ascend_sim::intrinsics {
inline namespace names {

// The first has the numbers of AscendC::ReduceOrder.
enum Order_t : uint8_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
enum ub_addr8_t : uint8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };
enum vpart_t : uint8_t { L128, H128 };

// ---- Reductions. The destination's stride counts the results of one repeat.

#define ASCEND_SIM_REDUCTION_PARAMETERS \
  T *dst, const T *src, int64_t repeats, Field<uint16_t> dstRepeat, Field<uint16_t> srcBlock, Field<uint16_t> srcRepeat

#define ASCEND_SIM_REDUCTION(name, op)                                                  \
  template <class T>                                                                    \
  void name(ASCEND_SIM_REDUCTION_PARAMETERS, ASCEND_SIM_SITE) {                         \
    ASCEND_SIM_TYPE_SET(name, T, ASCEND_SIM_FLOATS);                                    \
    Reduce(Call(Op::k##op, {dst, 1, dstRepeat}, ASCEND_SIM_ONE_SOURCE, 0, ONLY_VALUE)); \
  }
#define ASCEND_SIM_SEARCH(name, op)                                                \
  template <class T>                                                               \
  void name(ASCEND_SIM_REDUCTION_PARAMETERS, Order_t order, ASCEND_SIM_SITE) {     \
    ASCEND_SIM_TYPE_SET(name, T, ASCEND_SIM_FLOATS);                               \
    Reduce(Call(Op::k##op, {dst, 1, dstRepeat}, ASCEND_SIM_ONE_SOURCE, 0, order)); \
  }
ASCEND_SIM_REDUCTION(vcgmax, BlockReduceMax)
ASCEND_SIM_REDUCTION(vcgmin, BlockReduceMin)
ASCEND_SIM_REDUCTION(vcgadd, BlockReduceSum)
ASCEND_SIM_SEARCH(vcmax, WholeReduceMax)
ASCEND_SIM_SEARCH(vcmin, WholeReduceMin)
#undef ASCEND_SIM_REDUCTION
#undef ASCEND_SIM_SEARCH

// With `accumulates`, the sum of all repeats goes to the register that get_acc_val reads, and `dst` is not used.
template <class T>
void vcadd(ASCEND_SIM_REDUCTION_PARAMETERS, bool accumulates, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vcadd, T, ASCEND_SIM_FLOATS);
  const VectorCall call = Call(accumulates ? Op::kAccumulate : Op::kWholeReduceSum, {dst, 1, dstRepeat},
                               ASCEND_SIM_ONE_SOURCE, 0, ONLY_VALUE);
  accumulates ? Accumulate(call) : Reduce(call);
}

template <class T>
void vcpadd(ASCEND_SIM_REDUCTION_PARAMETERS, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vcpadd, T, ASCEND_SIM_FLOATS);
  Pairwise(Call(Op::kPairReduceSum, {dst, 1, 4U * dstRepeat}, ASCEND_SIM_ONE_SOURCE));
}
#undef ASCEND_SIM_REDUCTION_PARAMETERS

inline int64_t get_acc_val(ASCEND_SIM_SITE) { return static_cast<int64_t>(Accumulated(site)); }

template <class Unused = void>
int64_t get_max_min_cnt(ASCEND_SIM_SITE) {
  static_cast<void>(kTracksExtremes<Unused>);
  return static_cast<int64_t>(Extreme(site));
}

// ---- Moving elements

template <class T>
void vbrcb(T* dst, const T* src, Field<uint16_t> dstBlock, Field<uint16_t> dstRepeat, int64_t repeats,
           ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vbrcb, T, ASCEND_SIM_WORDS);
  Broadcast(Call(Op::kBrcb, ASCEND_SIM_DST, {src, 1, 8}, Side(), repeats, site));
}

template <class T>
void vgather(T* dst, const uint32_t* offsets, uint32_t base, Field<uint16_t> dstRepeat, int64_t repeats,
             ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vgather, T, ASCEND_SIM_WORDS);
  VectorCall call = Call(Op::kGather, {dst, 1, dstRepeat}, {offsets, 1, 8}, Side(), repeats, site, base);
  call.src[1].at = Anywhere(0);
  Gather(call);
}

template <class T>
void vgatherb(T* dst, const uint32_t* offsets, uint32_t base, Field<uint16_t> dstRepeat, Field<uint8_t> dstBlock,
              int64_t repeats, ASCEND_SIM_SITE) {
  VectorCall call = Call(Op::kGatherb, ASCEND_SIM_DST, {offsets, 1, 8}, Side(), repeats, site);
  call.src[1].at = Anywhere(base);
  GatherBlocks(call);
}

// A `pattern` of 0 means the bits in `src1`.
template <class T>
void vreducev2(T* dst, const T* src0, const T* src1, int64_t repeats, Field<uint8_t> src0Block, uint8_t pattern,
               Field<uint16_t> src0Repeat, Field<uint8_t> src1Repeat, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vreducev2, T, ASCEND_SIM_WORDS);
  Compress(Call(Op::kGatherMask, {dst, 1, 8}, {src0, src0Block, src0Repeat},
                pattern == 0 ? Side(src1, 1, src1Repeat) : Side(), repeats, site, 0, pattern));
}

inline int64_t get_rsvd_cnt(ASCEND_SIM_SITE) { return static_cast<int64_t>(KeptCount(site)); }

template <class T>
void vtranspose(T* dst, const T* src, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPES(vtranspose, T, int16_t, uint16_t, half);
  Transpose(TypeOf<T>(), At(dst), At(src), site);
}

inline void set_va_reg_sb(ub_addr8_t which, const uint64_t* addresses, ASCEND_SIM_SITE) {
  SetAddressRegister(which, addresses, site);
}

// `part` chooses the low or the high 16 bytes of the block at `src`.
inline void vld_va_reg(ub_addr8_t which, const uint64_t* src, vpart_t part, ASCEND_SIM_SITE) {
  Local from = At(src);
  from.address += part == H128 ? kBlockBytes / 2 : 0;
  LoadAddressRegister(which, from, site);
}

// Each side's 16 addresses are in the register that is named and in the next one.
#define ASCEND_SIM_TRANSPOSE(name, type)                                                                     \
  inline void name(ub_addr8_t dst, ub_addr8_t src, uint32_t repeats, uint16_t dstRepeat, uint16_t srcRepeat, \
                   bool dstHighHalf = false, bool srcHighHalf = false, ASCEND_SIM_SITE) {                    \
    const auto halves = static_cast<uint8_t>((srcHighHalf ? 1 : 0) | (dstHighHalf ? 2 : 0));                 \
    TransposeByRegisters({Type::type, halves, repeats, dstRepeat, srcRepeat, {}, {}, site}, dst, src);       \
  }
ASCEND_SIM_TRANSPOSE(scatter_vnchwconv_b8, kUint8)
ASCEND_SIM_TRANSPOSE(scatter_vnchwconv_b16, kUint16)
ASCEND_SIM_TRANSPOSE(scatter_vnchwconv_b32, kUint32)
#undef ASCEND_SIM_TRANSPOSE

// ---- Sorting

template <class T>
void vbitsort(T* dst, const T* values, const uint32_t* indexes, int64_t repeats, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vbitsort, T, ASCEND_SIM_FLOATS);
  Sort32(TypeOf<T>(), At(dst), At(values), At(indexes), repeats, site);
}

// `lengths` has 16 bits for each list. In `config`, bits 0 to 7 are the repeat count, bits 8 to 11 say which lists are
// valid, and bit 12 stops the merge when one list ends.
template <class T>
void vmrgsort4(T* dst, T* const* lists, uint64_t lengths, uint64_t config, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vmrgsort4, T, ASCEND_SIM_FLOATS);
  const auto bits = static_cast<uint32_t>(config);
  MergeCall call{TypeOf<T>(), (bits >> 12 & 1) != 0, bits >> 8 & 0xF, bits & 0xFF, At(dst), {}, {}, site};
  for (uint32_t list = 0; list < 4; ++list) {
    if ((call.validBits >> list & 1) != 0) call.lists[list] = At(lists[list]);
    call.lengths[list] = static_cast<uint16_t>(lengths >> (16 * list));
  }
  Merge(call);
}

inline int64_t get_vms4_sr(ASCEND_SIM_SITE) { return static_cast<int64_t>(MergeResult(site)); }

}  // namespace names
}  // namespace ascend_sim::intrinsics
