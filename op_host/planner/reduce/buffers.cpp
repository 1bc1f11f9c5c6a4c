#include "buffers.h"

namespace ascend_reduce {
namespace {

constexpr uint64_t kWordBlock = kBlockBytes / sizeof(int32_t);
constexpr uint64_t kWordRepeat = kRepeatBytes / sizeof(int32_t);

// The room after the planes of a 64-bit type: for a fold and its search for NaN, or for splitting and joining words.
uint64_t WordSpareLanes(const ReducePass& pass, const Needs& needs) {
  const uint64_t source = RoundUp(std::max({needs.tile, needs.best, needs.work, needs.spare}), kWordRepeat);
  const uint64_t folded = RoundUp(std::max({needs.best, needs.result, needs.folded}), kWordRepeat);
  const uint64_t split = RoundUp(pass.turns ? needs.result : std::max(needs.tile, needs.result), kWordRepeat);
  return std::max(source + RoundUp(source / 32, kWordRepeat) + kWordTemporaries * folded, 2 * split);
}

}  // namespace

uint64_t FoldSpare(const ElementLayout& element, uint64_t groups, uint64_t length, uint64_t period) {
  return element.planes == 1 && length / period > kFewPeriods ? groups * CeilDiv(length / period, 2) * period : 0;
}

Needs RowNeeds(const ElementLayout& element, const ReducePass& pass, uint64_t tileLanes) {
  const uint64_t block = kBlockBytes / element.laneBytes;
  const uint64_t repeat = kRepeatBytes / element.laneBytes;
  const uint64_t groups = pass.taskGroups;
  const uint64_t padded = RoundUpToOdd(groups, kStrips);
  const uint64_t length = pass.period > 0 ? pass.period : pass.tileRows;
  // Floats are folded onto a block from half a repeat at most.
  const uint64_t halved = std::min(RoundUp(length, block), element.floatLanes ? repeat / 2 : repeat);
  Needs needs{tileLanes, groups * pass.period, padded, padded * block, 0, 0};
  uint64_t& finished = pass.period > 0 ? needs.best : needs.tile;
  finished = std::max(finished, padded * block);
  if (length > repeat) needs.work += groups * repeat;
  needs.spare = std::max({padded * block, groups * length / 4, FoldSpare(element, groups, length, repeat),
                          groups * (std::max(halved, 2 * block) - 2 * block)});
  return needs;
}

Needs WordRowNeeds(const ReducePass& pass, uint64_t tileLanes) {
  const uint64_t groups = pass.taskGroups;
  const uint64_t length = pass.period > 0 ? pass.period : pass.tileRows;
  const uint64_t turned = RoundUp(groups, kStrips) * std::min<uint64_t>(RoundUp(length, kWordBlock), pass.turnedLength);
  const uint64_t folded = length > pass.turnedLength ? groups * pass.turnedLength : 0;
  const uint64_t work = folded == 0 && pass.period == 0 ? turned : folded;
  return {std::max(tileLanes, turned), groups * pass.period, RoundUp(groups, kStrips), work, 0, folded};
}

ReduceBuffers LayOut(const ElementLayout& element, const ReducePass& pass, const Needs& needs) {
  const uint64_t repeat = kRepeatBytes / element.laneBytes;  // for 64-bit types also the granule of their conversion
  const uint64_t tile = RoundUp(needs.tile, repeat);
  const uint64_t result = RoundUp(needs.result, repeat);
  ReduceBuffers buffers{};
  buffers.inputBytes = static_cast<uint32_t>(tile * element.bytes);
  buffers.outputBytes = static_cast<uint32_t>(result * element.bytes);
  buffers.best = static_cast<uint32_t>(element.native ? 0 : tile);
  buffers.result = static_cast<uint32_t>(buffers.best + RoundUp(needs.best, repeat));
  buffers.work = static_cast<uint32_t>(buffers.result + (element.native ? 0 : result));
  buffers.spare = static_cast<uint32_t>(buffers.work + RoundUp(needs.work, repeat));
  buffers.planeLanes = static_cast<uint32_t>(RoundUpToOdd(std::max<uint64_t>(buffers.spare + needs.spare, 1), repeat));
  if (element.planes > 1)
    buffers.wordSpareBytes = static_cast<uint32_t>(WordSpareLanes(pass, needs) * element.laneBytes);
  return buffers;
}

uint32_t StripCapacity(const ElementLayout& element, uint32_t ubBytes) {
  // For each element of a tile: two slots and at most as much for results; the accumulator and two transposed copies.
  const uint32_t lane = element.laneBytes * element.planes;
  const uint32_t converting = element.native ? 0 : lane + lane / 2 + (element.planes > 1 ? 2 * lane : 0);
  const uint32_t perElement = 3 * element.bytes + 3 * lane + converting;
  const uint32_t padding = 2 * AlignmentOf(element);
  return std::max(ubBytes / (kStrips * perElement), padding) - padding;
}

uint32_t UbBytes(const ElementLayout& element, const ReducePass& pass) {
  const ReduceBuffers& buffers = pass.buffers;
  if (pass.strategy == ReduceStrategy::kCopy) return 2 * buffers.inputBytes;
  return 2 * (buffers.inputBytes + buffers.outputBytes) + element.planes * buffers.planeLanes * element.laneBytes +
         buffers.wordSpareBytes + (pass.sieves ? kSieveBytes : 0);
}

}  // namespace ascend_reduce
