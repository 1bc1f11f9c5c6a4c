// Lanewise calls, comparisons, selection and reductions.
#include <algorithm>
#include <array>
#include <new>

#include "instructions/call.h"

namespace ascend_sim {
namespace {

using AscendC::CMPMODE;
using AscendC::ReduceOrder;
using AscendC::SELMODE;

constexpr const char* kSourceNames[] = {"src0", "src1"};
constexpr uint64_t kHalfOne = 0x3C00;

uint32_t PerRepeat(uint32_t laneBytes) { return kRepeatBytes >> __builtin_ctz(laneBytes); }

// Whether the call has the form Max(acc, x, acc) with a repeat stride of 0 for acc. This is the only form in which a
// repeat may read what the previous one wrote.
[[gnu::always_inline]] inline bool Accumulates(const VectorCall& call, const Region& dst, const Region& src1) {
  const bool op = call.op == Op::kAdd || call.op == Op::kSub || call.op == Op::kMul || call.op == Op::kMax ||
                  call.op == Op::kMin || call.op == Op::kAddRelu || call.op == Op::kSubRelu;
  return op && call.type != Type::kInt16 && dst.address == src1.address && dst.pitch == 0 && src1.pitch == 0 &&
         dst.blockPitch == src1.blockPitch;
}

[[gnu::always_inline]] inline Region Destination(const InstructionBuilder& builder, const Operand& dst,
                                                 uint32_t laneBytes, const Lanes& lanes) {
  const Region region = builder.Vector("dst", dst, laneBytes, lanes);
  if (region.blockPitch == 0 && region.rowBytes > kBlockBytes) {
    builder.Fail(FaultKind::kBadParameter, "the destination's block stride is 0",
                 "what a device writes then is undefined.");
  }
  return region;
}

// Checks the call's sources, and writes their regions to `reads`.
[[gnu::always_inline]] inline void Sources(const InstructionBuilder& builder, const VectorCall& call,
                                           const Lanes& lanes, const Region& dst, Region* reads) {
#pragma GCC unroll 2
  for (uint32_t i = 0; i < 2; ++i) {
    if (i == call.sources) break;
    new (reads + i)
        // built in place, to avoid a copy
        Region(builder.Vector(kSourceNames[i], call.src[i], SizeOf(call.sourceType), lanes));
    if (BoundsOverlap(dst, reads[i]) && (i == 0 || !Accumulates(call, dst, reads[i])))
      builder.RequireLegalOverlap(dst, reads[i]);
  }
}

void RequireCastMode(const InstructionBuilder& builder, const VectorCall& call) {
  static constexpr auto kModes = [] {
    std::array<std::array<uint8_t, kTypes>, kTypes> modes{};
    for (int to = 0; to < kTypes; ++to) {
      for (int from = 0; from < kTypes; ++from)
        modes[to][from] = CastModes(static_cast<Type>(to), static_cast<Type>(from));
    }
    return modes;
  }();
  const uint32_t modes = kModes[static_cast<int>(call.type)][static_cast<int>(call.sourceType)];
  if ((modes >> call.mode & 1) != 0) return;
  using AscendC::RoundMode;
  constexpr std::pair<RoundMode, const char*> kNames[] = {
      {RoundMode::CAST_NONE, "CAST_NONE"}, {RoundMode::CAST_RINT, "CAST_RINT"},   {RoundMode::CAST_FLOOR, "CAST_FLOOR"},
      {RoundMode::CAST_CEIL, "CAST_CEIL"}, {RoundMode::CAST_ROUND, "CAST_ROUND"}, {RoundMode::CAST_TRUNC, "CAST_TRUNC"},
      {RoundMode::CAST_ODD, "CAST_ODD"}};
  std::string allowed;
  for (const auto& [mode, name] : kNames) {
    if ((modes & ModeBit(mode)) != 0) allowed += Text(' ', name);
  }
  builder.Fail(FaultKind::kBadParameter, "this Cast does not have that rounding mode",
               Text("a device would do nothing; use one of", allowed, '.'));
}

// Sets the strides for the count form of a call whose types differ in width. The narrower operand has no gaps between
// its repeats.
VectorCall Packed(VectorCall call, uint32_t perRepeat) {
  if (call.extent.form != Extent::kCount) return call;
  call.dst.repeatStride = perRepeat * SizeOf(call.type) / kBlockBytes;
  call.src[0].repeatStride = call.src[1].repeatStride = perRepeat * SizeOf(call.sourceType) / kBlockBytes;
  return call;
}

[[gnu::always_inline]] inline void IssueLanewise(InstructionBuilder& builder, const VectorCall& call, const Lanes lanes,
                                                 bool readsDst = false) {
  if (lanes.Empty()) return;
  builder.SetLanes(lanes);
  Region reads[3];
  const Region dst = Destination(builder, call.dst, SizeOf(call.type), lanes);
  Sources(builder, call, lanes, dst, reads);
  if (readsDst) {
    builder.RequireLegalOverlap(dst, dst);
    reads[call.sources] = dst;
  }
  builder.Issue({&dst, 1}, {reads, call.sources + (readsDst ? 1U : 0U)});
}

// In counter mode, Copy keeps its repeats, and each repeat moves the whole count. This issues one instruction for each
// 256 bytes of the count.
void IssueCountedCopy(InstructionBuilder& builder, VectorCall call, uint32_t elements, uint32_t perRepeat) {
  builder.RequireRange("the repeat count", call.extent.repeats, 0, kMaxRepeats);
  for (uint32_t done = 0; done < elements; done += perRepeat) {
    Lanes lanes = Lanes::Whole(static_cast<uint32_t>(call.extent.repeats), std::min(perRepeat, elements - done));
    lanes.counted = true;
    IssueLanewise(builder, call, lanes);
    call.dst.at.address += call.dst.blockStride * kRepeatBytes;
    call.src[0].at.address += call.src[0].blockStride * kRepeatBytes;
  }
}

// Returns the result lanes that are written, when each result comes from `size` source lanes.
Lanes GroupsOf(const Lanes& lanes, uint32_t size) {
  const auto groups = [&](uint32_t count) { return (count + size - 1) >> __builtin_ctz(size); };
  Mask mask = lanes.masked ? 0 : FirstLanes(groups(lanes.count));
  for (uint32_t group = 0; lanes.masked && group * size < lanes.count; ++group) {
    if ((lanes.mask >> (group * size) & FirstLanes(size)) != 0) mask |= Mask{1} << group;
  }
  return {lanes.repeats, groups(lanes.count), groups(lanes.lastCount), mask, (mask & (mask + 1)) != 0, lanes.counted};
}

[[gnu::noinline]] void RequireShift(Core& core, const VectorCall& call) {
  const int64_t width = int64_t{8} * SizeOf(call.type);
  if (call.scalar > static_cast<uint64_t>(width))
    InstructionBuilder(core, call).RequireRange("the shift", static_cast<int64_t>(call.scalar), 0, width);
}

void DecodeLanewise(InstructionBuilder& builder, const VectorCall& call, Local /*bits*/) {
  const uint32_t size = SizeOf(call.type);
  const uint32_t sourceSize = SizeOf(call.sourceType);
  const uint32_t perRepeat = PerRepeat(std::max(size, sourceSize));
  const Lanes lanes = builder.ApplyMask(call.extent, perRepeat);
  if (call.op == Op::kCopy) {
    builder.RequireRange("a repeat stride", std::max(call.dst.repeatStride, call.src[0].repeatStride), 0, 4095);
    if (lanes.counted)
      return IssueCountedCopy(builder, call, static_cast<uint32_t>(builder.core.registers.mask), perRepeat);
  } else if (call.op == Op::kCast) {
    RequireCastMode(builder, call);
    return IssueLanewise(builder, Packed(call, perRepeat), lanes);
  }
  IssueLanewise(builder, call, lanes);
}

// As on a device, a comparison ignores its mask, rounds a count down to whole repeats, and packs its result bits
// whatever the destination's strides are.
void DecodeCompare(InstructionBuilder& builder, const VectorCall& call, Local /*bits*/) {
  const uint32_t perRepeat = PerRepeat(SizeOf(call.sourceType));
  if (call.sourceType == Type::kInt32 && static_cast<CMPMODE>(call.mode) != CMPMODE::EQ) {
    builder.Fail(FaultKind::kBadParameter, "int32 can only be compared for equality", "a >= b is Max(a, b) EQ a.");
  }
  const bool counted = call.extent.form == Extent::kCount;
  if (counted) {
    builder.RequireRange("the count", static_cast<int64_t>(call.extent.low), 0, INT32_MAX);
  } else {
    if (call.extent.form != Extent::kCurrent) builder.ApplyMask(call.extent, perRepeat);
    builder.RequireRange("the repeat count", call.extent.repeats, 0, kMaxRepeats);
  }
  const Lanes lanes = Lanes::Whole(
      static_cast<uint32_t>(counted ? call.extent.low >> __builtin_ctz(perRepeat) : call.extent.repeats), perRepeat);
  if (lanes.Empty()) return;
  builder.SetLanes(lanes);
  const Region dst = Rows(Space::kLocal, call.dst.at.address, lanes.repeats, perRepeat / 8, perRepeat / 8, 1);
  builder.Require("dst", dst, call.dst.at);
  Region reads[2];
  Sources(builder, call, lanes, dst, reads);
  builder.Issue({&dst, 1}, {reads, call.sources});
}

void DecodeSelect(InstructionBuilder& builder, const VectorCall& call, Local bits) {
  const auto mode = static_cast<SELMODE>(call.mode);
  if ((mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) != (call.sources == 1)) {
    builder.Fail(FaultKind::kBadParameter, "the mode does not fit the second source",
                 "a scalar goes with VSEL_TENSOR_SCALAR_MODE, and a tensor with the other two modes.");
  }
  const uint32_t perRepeat = PerRepeat(SizeOf(call.type));
  const Lanes lanes = builder.ApplyMask(call.extent, perRepeat);
  if (lanes.Empty()) return;
  builder.SetLanes(lanes);
  const Region dst = Destination(builder, call.dst, SizeOf(call.type), lanes);
  Region reads[3];
  const Lanes bytes = {lanes.repeats, (lanes.count + 7) / 8, (lanes.lastCount + 7) / 8, 0, false, lanes.counted};
  reads[0] = InstructionBuilder::Strided(bits.address, mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : perRepeat / 8,
                                         kBlockBytes, 1, bytes);
  builder.Require("the selection mask", reads[0], bits);
  builder.RequireApart(dst, reads[0]);
  Sources(builder, call, lanes, dst, reads + 1);
  builder.Issue({&dst, 1}, {reads, call.sources + 1U});
}

// Whether each row of `dst` ends before the next row of `src` starts.
bool StaysBehind(const Region& dst, const Region& src) {
  return dst.pitch <= src.pitch && dst.address + dst.rowBytes <= src.address + src.pitch;
}

void DecodeReduce(InstructionBuilder& builder, const VectorCall& call, Local /*bits*/) {
  const uint32_t size = SizeOf(call.type);
  const Operand& src = call.src[0];
  for (const uint32_t stride : {call.dst.repeatStride, src.blockStride, src.repeatStride}) {
    builder.RequireRange("a stride", static_cast<int32_t>(stride), 0, UINT16_MAX);
  }
  const Lanes lanes = builder.ApplyMask(call.extent, PerRepeat(size));
  if (lanes.Empty()) return;
  builder.SetLanes(lanes);
  const auto order = static_cast<ReduceOrder>(call.mode);
  const bool byBlock = Info(call.op).flow == Flow::kReduceBlock;
  const uint32_t laneBytes = order == ReduceOrder::ORDER_ONLY_VALUE   ? size
                             : order == ReduceOrder::ORDER_ONLY_INDEX ? 4
                                                                      : 2 * size;
  const uint32_t unit = byBlock ? 8 * size : laneBytes;
  const Region dst =
      InstructionBuilder::Strided(call.dst.at.address, uint64_t{call.dst.repeatStride} * unit, kBlockBytes, laneBytes,
                                  byBlock ? GroupsOf(lanes, PerRepeat(size) / 8) : Lanes::Whole(lanes.repeats, 1));
  builder.Require("dst", dst, call.dst.at, unit);
  const Region read = builder.Vector(kSourceNames[0], src, size, lanes);
  // The vendor's ReduceMax may work in place, and it then writes a repeat's result anywhere inside that repeat.
  if (byBlock) {
    builder.RequireLegalOverlap(dst, read);
  } else if (lanes.repeats > 1 && BoundsOverlap(dst, read) && !StaysBehind(dst, read)) {
    builder.RequireNoReadOfEarlierRepeat({&dst, 1}, {&read, 1});
  }
  builder.Issue({&dst, 1}, {&read, 1});
}

}  // namespace

void Lanewise(const VectorCall& call) {
  OnCore([&](Core& core) {
    if (call.op == Op::kShiftLeft || call.op == Op::kShiftRight) RequireShift(core, call);
    InstructionBuilder::IssueCached(core, call, DecodeLanewise);
  });
}

void Compute(const VectorCall& call, bool readsDst) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, call);
    // The sources' type selects the routine, so the result's type is passed as the mode.
    builder.instruction.mode = static_cast<uint8_t>(call.type);
    if (call.op == Op::kCastDeq) {
      if (!core.registers.deqScale) {
        core.Fail(FaultKind::kUninitialized, call.op, call.site,
                  "a Cast from int32 to half multiplies by a scale that was never set", "call SetDeqScale first.");
      }
      builder.instruction.scalar = core.registers.deqScale.value_or(kHalfOne);
    }
    const uint32_t perRepeat = PerRepeat(std::max(SizeOf(call.type), SizeOf(call.sourceType)));
    IssueLanewise(builder, Packed(call, perRepeat), builder.ApplyMask(call.extent, perRepeat), readsDst);
  });
}

void Pairwise(const VectorCall& call) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, call);
    const bool sums = call.op == Op::kPairReduceSum;
    const uint32_t size = sums ? SizeOf(call.type) : 2;
    const Lanes lanes = builder.ApplyMask(call.extent, PerRepeat(size));
    if (lanes.Empty()) return;
    if (!sums && (lanes.masked || lanes.count % 2 != 0 || lanes.lastCount % 2 != 0)) {
      builder.Fail(FaultKind::kBadParameter, "a Cast of int4 covers half a byte",
                   "use an even count, or an even mask without gaps.");
    }
    builder.SetLanes(lanes);
    const Lanes pairs = GroupsOf(lanes, 2);
    const auto operand = [&](const char* name, Operand side, bool wide) {
      if (!wide && call.extent.form == Extent::kCount) side.repeatStride = 2;
      const uint32_t laneBytes = wide ? 2 * size : sums ? size : 1;
      const Region region = InstructionBuilder::Strided(side.at.address, uint64_t{side.repeatStride} * kBlockBytes,
                                                        side.blockStride * kBlockBytes, laneBytes, pairs);
      builder.Require(name, region, side.at);
      return region;
    };
    const Region dst = operand("dst", call.dst, call.op == Op::kCastFromInt4);
    const Region src = operand("src", call.src[0], call.op != Op::kCastFromInt4);
    builder.RequireLegalOverlap(dst, src);
    builder.Issue({&dst, 1}, {&src, 1});
  });
}

void Compare(const VectorCall& call) {
  OnCore([&](Core& core) { InstructionBuilder::IssueCached(core, call, DecodeCompare); });
}

void Select(const VectorCall& call, const Local& bits) {
  OnCore([&](Core& core) {
    if (static_cast<SELMODE>(call.mode) != SELMODE::VSEL_CMPMASK_SPR)
      RequireLibraryMemory(core, call.op, call.site, "Select");
    InstructionBuilder::IssueCached<true>(core, call, DecodeSelect, bits);
  });
}

void Reduce(const VectorCall& call) {
  OnCore([&](Core& core) { InstructionBuilder::IssueCached(core, call, DecodeReduce); });
}

void Accumulate(const VectorCall& call) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, call);
    const uint32_t size = SizeOf(call.type);
    const Lanes lanes = builder.ApplyMask(call.extent, PerRepeat(size));
    if (lanes.Empty()) return;
    builder.SetLanes(lanes);
    builder.instruction.scalar = (uint64_t{lanes.repeats - 1} * PerRepeat(size)) + lanes.lastCount;
    const Region dst = Rows(Space::kLocal, call.dst.at.address, 1, size, 0, size);
    const Region src = Rows(Space::kLocal, call.src[0].at.address, 1, builder.instruction.scalar * size, 0, size);
    builder.Require("dst", dst, call.dst.at, size);
    builder.Require("src", src, call.src[0].at);
    builder.Issue({&dst, 1}, {&src, 1});
    core.registers.accumulated = core.Memory().Element(dst);
    core.registers.accumulateInstruction = core.Issued();
  });
}

uint64_t Accumulated(Site site) {
  return OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kReadResult, site);
    if (core.registers.accumulateInstruction == 0) {
      core.Fail(FaultKind::kUninitialized, Op::kReadResult, site,
                "the sum register is read, but nothing has written it", "call ReduceSum with a count first.");
    }
    builder.instruction.scalar = core.registers.accumulateInstruction;
    builder.Issue({}, {});
    return core.registers.accumulated;
  });
}

}  // namespace ascend_sim
