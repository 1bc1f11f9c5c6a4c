// Reductions, and the registers that hold their results.
#include <atomic>
#include <cmath>
#include <cstring>

#include "ascend_sim/small_floats.h"
#include "instructions/registers.h"
#include "instructions/vector.h"

namespace ascend_sim {
namespace {

using AscendC::ReduceOrder;

std::atomic<bool> tracksExtremes = false;

bool FindsExtreme(const VectorCall& call) {
  return tracksExtremes.load(std::memory_order_relaxed) &&
         (call.op == Op::kWholeReduceMax || call.op == Op::kWholeReduceMin);
}

// Returns the bits of the first best element, with its index above them. As within a repeat, NaN is the best,
// and its index is wrong, because the documents do not give one.
uint64_t FindExtreme(const uint8_t* memory, const Region& source, Type type, bool greatest) {
  uint64_t found = 0;
  std::optional<float> best;
  ForEachRange(source, [&](uint64_t start, uint64_t bytes) {
    for (uint64_t at = start; at < start + bytes; at += source.laneBytes) {
      const uint64_t bits = LoadElement(memory + at, source.laneBytes);
      const auto value = FromBits<float>(type == Type::kFloat ? bits : ToBits<float>(FromBits<Half>(bits)));
      if (best && (std::isnan(*best) || (greatest ? value <= *best : value >= *best))) continue;
      best = value;
      found = (at - source.address) / source.laneBytes << 32 | bits;
    }
  });
  return best && std::isnan(*best) ? found | uint64_t{INT32_MAX} << 32 : found;
}

// The documents define the register only for contiguous repeats in normal mode.
[[gnu::noinline]] void IssueWithExtreme(InstructionBuilder& builder, const Region& dst, const Region& source) {
  Core& core = builder.core;
  const Instruction& instruction = builder.instruction;
  const bool defined =
      !instruction.counted && source.blockPitch == kBlockBytes && (source.rows == 1 || source.pitch == kRepeatBytes);
  const Region writes[] = {dst, RegisterAt(kExtremeRegister, sizeof(uint64_t))};
  StoreElement(core.Memory().Bytes() + kExtremeRegister,
               FindExtreme(core.Read(source), source, instruction.type, instruction.op == Op::kWholeReduceMax),
               sizeof(uint64_t));
  core.registers.extremeInstruction = defined ? core.Issued() + 1 : 0;
  builder.Issue({writes, 2}, {&source, 1});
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
  if (FindsExtreme(call)) return IssueWithExtreme(builder, dst, read);
  builder.Issue({&dst, 1}, {&read, 1});
}

}  // namespace

void Reduce(const VectorCall& call) {
  OnCore([&](Core& core) {
    if (!FindsExtreme(call)) return InstructionBuilder::IssueCached(core, call, DecodeReduce);
    InstructionBuilder builder(core, call);
    DecodeReduce(builder, call, {});
  });
}

bool TrackExtremes() { return tracksExtremes = true; }

uint64_t Extreme(Site site) {
  return OnCore([&](Core& core) {
    if (!AwaitResult(core, core.registers.extremeInstruction, "the register of the maximum or minimum",
                     "call WholeReduceMax or WholeReduceMin first, in normal mode, with a block stride of 1 and a "
                     "repeat stride of 8.",
                     site))
      return uint64_t{0};
    return ValueOf(core, RegisterAt(kExtremeRegister, sizeof(uint64_t)), Op::kReadResult, "reaches a scalar", site);
  });
}

void Accumulate(const VectorCall& call) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, call);
    const uint32_t size = SizeOf(call.type);
    const Lanes lanes = builder.ApplyMask(call.extent, PerRepeat(size));
    if (lanes.Empty()) return;
    builder.SetLanes(lanes);
    const Region sum = Rows(Space::kLocal, kSumRegister, lanes.repeats, sizeof(float), 0, sizeof(float));
    const Region src = builder.Vector("src", call.src[0], size, lanes);
    std::memset(core.Memory().Bytes() + kSumRegister, 0, sizeof(float));
    core.registers.sumInstruction = core.Issued() + 1;
    builder.Issue({&sum, 1}, {&src, 1});
  });
}

uint64_t Accumulated(Site site) {
  return OnCore([&](Core& core) {
    if (!AwaitResult(core, core.registers.sumInstruction, "the sum register", "call ReduceSum with a count first.",
                     site))
      return uint64_t{0};
    return ValueOf(core, RegisterAt(kSumRegister, sizeof(float)), Op::kReadResult, "reaches a scalar", site);
  });
}

}  // namespace ascend_sim
