// The steps that element-wise calls, comparisons and reductions share.
#pragma once

#include <new>

#include "instructions/call.h"

namespace ascend_sim {

constexpr const char* kSourceNames[] = {"src0", "src1"};

inline uint32_t PerRepeat(uint32_t laneBytes) { return kRepeatBytes >> __builtin_ctz(laneBytes); }

// Whether a repeat of this call may read from src1 what an earlier repeat wrote, as in Max(acc, x, acc). One of the two
// must have a repeat stride of 0.
[[gnu::always_inline]] inline bool MayAccumulate(const VectorCall& call, const Region& dst, const Region& src1) {
  const bool op = call.op == Op::kAdd || call.op == Op::kSub || call.op == Op::kMul || call.op == Op::kMax ||
                  call.op == Op::kMin || call.op == Op::kAddRelu || call.op == Op::kSubRelu;
  return op && call.type == call.sourceType && call.type != Type::kInt16 && (dst.pitch == 0 || src1.pitch == 0);
}

// Whether the result packs the source's blocks more closely, towards its start. No block is then written before it is
// read.
inline bool Compacts(const Region& dst, const Region& src) {
  return dst.blockPitch != 0 && dst.blockPitch < src.blockPitch && dst.address <= src.address &&
         dst.pitch <= src.pitch && dst.laneBytes == src.laneBytes;
}

// Checks the call's sources, and writes their regions to `reads`.
[[gnu::always_inline]] inline void Sources(InstructionBuilder& builder, const VectorCall& call, const Lanes& lanes,
                                           const Region& dst, Region* reads) {
#pragma GCC unroll 2
  for (uint32_t i = 0; i < 2; ++i) {
    if (i == call.sources) break;
    // It is built in place, to avoid a copy.
    const Region& src =
        *new (reads + i) Region(builder.Vector(kSourceNames[i], call.src[i], SizeOf(call.sourceType), lanes));
    if (!BoundsOverlap(dst, src)) continue;
    if (call.op == Op::kCast && dst.laneBytes > src.laneBytes) {
      // Shipped kernels widen the upper half of a buffer into all of it. That works if a repeat reads before it writes.
      builder.instruction.widensInPlace = builder.WarnOfPartialOverlap(dst, src);
    } else if (Compacts(dst, src)) {
      builder.WarnOfPartialOverlap(dst, src);  // The executor goes through the blocks in order, so the result is right.
    } else if (i == 0 || !MayAccumulate(call, dst, src)) {
      builder.RequireLegalOverlap(dst, src);
    } else if (dst.address != src.address || dst.pitch != src.pitch || dst.blockPitch != src.blockPitch) {
      builder.RequireSameOrApart(dst, src, false);
    }
  }
}

// Returns the result lanes that are written, when each result comes from `size` source lanes.
inline Lanes GroupsOf(const Lanes& lanes, uint32_t size) {
  const auto groups = [&](uint32_t count) { return (count + size - 1) >> __builtin_ctz(size); };
  Mask mask = lanes.masked ? 0 : FirstLanes(groups(lanes.count));
  for (uint32_t group = 0; lanes.masked && group * size < lanes.count; ++group) {
    if ((lanes.mask >> (group * size) & FirstLanes(size)) != 0) mask |= Mask{1} << group;
  }
  return {lanes.repeats, groups(lanes.count), groups(lanes.lastCount), mask, (mask & (mask + 1)) != 0, lanes.counted};
}

}  // namespace ascend_sim
