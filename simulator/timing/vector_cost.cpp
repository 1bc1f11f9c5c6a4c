#include "timing/vector_cost.h"

#include "arch/sort_key.h"

#include <algorithm>
#include <array>

namespace ascend_sim::timing {
namespace {

// The unified buffer has 16 bank groups. Block b lies in group b % 16, and each group has one bank in every 64 KiB. In
// one cycle a group serves one read and one write, but not both in the same bank.
//
// For example, Add reads 8 blocks of each source in a repeat. If the sources start 256 bytes apart, they use groups 0-7
// and 8-15, and the repeat takes 1 cycle. If they start 512 bytes apart, both use groups 0-7, and it takes 2.
constexpr uint32_t kGroups = 16;
constexpr uint32_t kBankSpan = 64 * 1024;

using GroupLoads = std::array<uint8_t, kGroups>;

uint32_t GroupOf(uint64_t address) { return address / kBlockBytes % kGroups; }
uint32_t Most(const GroupLoads& loads) { return *std::max_element(loads.begin(), loads.end()); }

// Describes in 16 bits which banks an operand visits. Zero means that there is no operand.
//
//   bits 0-3    the group of the first block      bits 12-13  which 64 KiB the operand lies in
//   bits 4-7    the step from block to block      bits 14-15  the blocks in a repeat: 0, 1, 4 or 8
//   bits 8-11   the step from repeat to repeat
class BankWalk {
 public:
  BankWalk() = default;
  // A masked repeat takes as long as a full one, so it is assumed to visit all its blocks.
  BankWalk(const Region& region, uint32_t widestLane) {
    const uint32_t size = region.blockPitch == 0 ? 1 : region.laneBytes < widestLane ? 2 : 3;
    const uint32_t span = (region.address + region.end) / 2 / kBankSpan % 4;
    bits_ = GroupOf(region.address) | GroupOf(region.blockPitch) << 4 | GroupOf(region.pitch) << 8 | span << 12 |
            size << 14;
  }

  uint64_t Bits() const { return bits_; }
  // The distinct blocks in a repeat: 0, 1, 4 or 8.
  uint32_t Blocks() const { return Field(14) <= 1 ? Field(14) : 1U << Field(14); }

  // Counts one repeat's blocks into `loads`, and returns the banks that they lie in.
  uint64_t Visit(uint32_t repeat, GroupLoads& loads) const {
    uint64_t banks = 0;
    for (uint32_t block = 0; block < Blocks(); ++block) {
      const uint32_t group = (Field(0) + (block * Field(4)) + (repeat * Field(8))) % kGroups;
      ++loads[group];
      banks |= uint64_t{1} << (group + (Field(12) % 4 * kGroups));
    }
    return banks;
  }

 private:
  uint32_t Field(uint32_t shift) const { return (bits_ >> shift) % kGroups; }

  uint32_t bits_ = 0;
};

struct Pattern {
  BankWalk write;
  BankWalk first;
  BankWalk second;
  uint32_t repeats = 0;  // at most kGroups, after which every walk starts over

  uint64_t Key() const { return write.Bits() | first.Bits() << 16 | second.Bits() << 32 | uint64_t{repeats} << 48; }
};

// Returns the mean number of cycles that the banks need for one repeat.
[[gnu::noinline]] double BankCycles(Pattern pattern, double clashCycles) {
  double total = 0;
  uint64_t writtenBefore = 0;
  for (uint32_t repeat = 0; repeat < pattern.repeats; ++repeat) {
    GroupLoads reads{};
    GroupLoads writes{};
    bool clashes = false;
    for (const BankWalk read : {pattern.first, pattern.second}) {
      // Measurements show no conflict for casts and reductions, whose operands differ in width.
      clashes |= (read.Visit(repeat, reads) & writtenBefore) != 0 && read.Blocks() == pattern.write.Blocks();
    }
    writtenBefore = pattern.write.Visit(repeat, writes);
    total += std::max<double>(std::max(Most(reads), Most(writes)), clashes ? clashCycles : 0);
  }
  return total / pattern.repeats;
}

// A kernel uses a few patterns many times, so the results are cached. `clashCycles` is not part of the key, because
// users cannot scale that constant.
double CachedBankCycles(const Pattern& pattern, double clashCycles) {
  struct Entry {
    uint64_t key;
    double cycles;
  };
  static thread_local std::array<Entry, 512> entries{};
  const uint64_t key = pattern.Key();
  Entry& entry = entries[key * 0x9E3779B97F4A7C15 >> 55];
  if (entry.key != key) entry = {key, BankCycles(pattern, clashCycles)};
  return entry.cycles;
}

bool SameAddresses(const Region& a, const Region& b) {
  return a.address == b.address && a.pitch == b.pitch && a.blockPitch == b.blockPitch;
}

// Bit masks and the results of reductions are left out, because they take at most one block in a repeat.
Pattern PatternOf(const Instruction& instruction, Flow flow) {
  const Region& result = instruction.writes[0];
  const uint32_t first = flow == Flow::kSelect ? 1 : 0;
  const uint32_t sources = flow == Flow::kBroadcast ? 0 : instruction.reads.size - first;
  const uint32_t widestLane = std::max(result.laneBytes, sources > 0 ? instruction.reads[first].laneBytes : uint8_t{0});
  Pattern pattern;
  pattern.repeats = std::clamp(instruction.repeats, 1U, kGroups);
  if (flow != Flow::kCompare && flow != Flow::kReduceBlock) pattern.write = BankWalk(result, widestLane);
  if (sources > 0) pattern.first = BankWalk(instruction.reads[first], widestLane);
  if (sources > 1 && !SameAddresses(instruction.reads[first], instruction.reads[first + 1])) {
    pattern.second = BankWalk(instruction.reads[first + 1], widestLane);
  }
  return pattern;
}

// All the rows move by the same stride, so every repeat is like the first.
uint32_t MostRowsInAGroup(Slice<Region> rows) {
  GroupLoads loads{};
  for (const Region& row : rows) ++loads[GroupOf(row.address)];
  return Most(loads);
}

// Returns 0 for the instructions that are so slow that the banks never delay them.
double BankCycles(const Instruction& instruction, Flow flow, const Model& model, bool useCache) {
  switch (flow) {
    case Flow::kLanewise:
    case Flow::kCompare:
    case Flow::kSelect:
    case Flow::kReduceBlock:
    case Flow::kBroadcast:
      if (!useCache) return BankCycles(PatternOf(instruction, flow), model.read_write_clash);
      return CachedBankCycles(PatternOf(instruction, flow), model.read_write_clash);
    case Flow::kTransposeRows:
      return std::max(MostRowsInAGroup(instruction.reads), MostRowsInAGroup(instruction.writes));
    default:
      return 0;
  }
}

double RepeatsOf(const Instruction& instruction, Flow flow) {
  const Region& result = instruction.writes[0];
  uint64_t repeats = std::max(instruction.repeats, 1U);
  if (flow == Flow::kMerge) repeats = uint64_t{result.rows} * result.rowBytes / kRecordBytes;
  if (flow == Flow::kCopy) repeats = uint64_t{result.rows} * ((result.rowBytes + kRepeatBytes - 1) / kRepeatBytes);
  return static_cast<double>(repeats);
}

bool IsRagged(const Instruction& instruction, Flow flow) {
  const uint32_t lanes = kRepeatBytes / SizeOf(instruction.sourceType);
  if (flow == Flow::kCompare) return instruction.repeats * lanes % (kBlockBytes * 8) != 0;
  return instruction.counted && instruction.lastLanes != FirstLanes(lanes);
}

}  // namespace

VectorCost CostOf(const Instruction& instruction, const Model& model, bool useBankCache) {
  const VectorTiming& timing = kVectorTimings[static_cast<int>(instruction.op)];
  const double latency = timing.latency * model.vector_heads;
  if (instruction.writes.size == 0) return {model.vector_least, 0, latency};

  const Flow flow = Info(instruction.op).flow;
  double perRepeat = SizeOf(instruction.type) <= 2 ? timing.repeat16 : timing.repeat32;
  if (timing.confidence == Confidence::kLow) perRepeat *= model.unsure_repeats;
  const double repeats = RepeatsOf(instruction, flow);
  const double bank = repeats * std::max(0.0, BankCycles(instruction, flow, model, useBankCache) - perRepeat);
  double busy = timing.fixed + (repeats * perRepeat) + bank;
  if (timing.ragged > 0 && IsRagged(instruction, flow)) busy += timing.ragged;
  if (instruction.fused) busy += flow == Flow::kSelect ? model.select_setup : timing.fixed;
  return {std::max(busy, model.vector_least), bank, latency};
}

}  // namespace ascend_sim::timing
