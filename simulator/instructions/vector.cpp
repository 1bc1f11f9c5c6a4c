// Calls whose every result lane comes from the same lane of their sources.
#include <algorithm>
#include <array>

#include "instructions/vector.h"

namespace ascend_sim {
namespace {

constexpr uint64_t kHalfOne = 0x3C00;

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
  const Region dst = builder.Destination(call.dst, SizeOf(call.type), lanes);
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
        core.Record(FaultKind::kUninitialized, call.op, call.site,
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

}  // namespace ascend_sim
