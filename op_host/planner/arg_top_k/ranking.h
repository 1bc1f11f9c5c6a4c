// The host's view of op_kernel/top_k/ranker.h: the buffers that ranking a tile needs, and its rough cost.
#pragma once

#include "../../../op_kernel/arg_top_k/tiling.h"
#include "../sizing.h"

namespace ascend_reduce {
namespace top_k {

constexpr uint32_t kMaxLevels = 2;
constexpr uint64_t kLanes = kRepeatBytes / sizeof(float);

struct KeyLayout {
  uint64_t bytes;
  uint64_t heldBytes;
  uint64_t digits;
  uint64_t spareBytes;  // for each element, while its digits are made
  double cycles;        // to make them
  // The same two buffers for each element of a tile that is only scanned.
  uint64_t scanKeyBytes;
  uint64_t scanSpareBytes;
};

KeyLayout KeysOf(ge::DataType type);

// The same where only the coarse keys are ranked.
inline KeyLayout CoarseKeys(KeyLayout keys) {
  keys.digits = 1;
  return keys;
}

// The best `k` of each of `rows` lines of `length`, through `levels` levels of groups.
struct Ranking {
  uint64_t rows;
  uint64_t length;
  uint64_t k;
  uint32_t levels;

  uint64_t Pitch() const;
  // Whether the groups are enough to leave some out.
  bool MakesSense() const;
};

// Grows a buffer to hold `bytes`. Sizes are whole repeats, which keeps every buffer aligned for Sort32.
void Reserve(uint32_t& buffer, uint64_t bytes);
// What Pick needs beside its operands.
uint64_t PickBytes(uint64_t count, uint64_t elementBytes);
void ReserveKeys(TopKBuffers& buffers, const KeyLayout& keys, uint64_t count);
void ReserveRanking(TopKBuffers& buffers, const KeyLayout& keys, const Ranking& ranking);
void ReserveResults(TopKBuffers& buffers, const KeyLayout& keys, uint64_t count, uint64_t indexBytes);
// What the buffers take, if the pass has so many slots for its input and its values.
uint64_t TotalBytes(const TopKBuffers& buffers, uint64_t inputSlots, uint64_t valueSlots = 1);

double RankingCycles(const KeyLayout& keys, const Ranking& ranking);

}  // namespace top_k
}  // namespace ascend_reduce
