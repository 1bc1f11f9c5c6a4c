#include "ranking.h"

namespace ascend_reduce {
namespace top_k {
namespace {

constexpr uint64_t kKeyBytes = sizeof(float);
constexpr uint64_t kRecordBytes = 8;

uint64_t GroupsKept(uint64_t k) { return RoundUp(k, kSortLanes / kGroupLanes); }

// One row of `pitch` keys, of which the first `keep` are wanted.
double SortCycles(uint64_t pitch, uint64_t keep) {
  double cycles = tuning::kSortCycles * static_cast<double>(pitch);
  for (uint64_t run = kSortLanes; run < pitch; run *= kMergeWays) {
    const uint64_t lists = CeilDiv(pitch, run);
    const uint64_t merged = lists % kMergeWays == 1 ? lists - 1 : lists;
    cycles += tuning::kMergeCycles * static_cast<double>(std::min(pitch, merged * std::min(run, keep)));
    cycles += tuning::kMergeCallCycles * static_cast<double>(keep < run ? CeilDiv(lists, kMergeWays) : 1);
  }
  return cycles;
}

// Whether the kernel first tries coarse keys, for which it ranks one more.
bool Tries(const KeyLayout& keys, const Ranking& ranking) {
  return keys.digits > 1 && ranking.k < kMostOnTrial && 2 * ranking.k <= ranking.length >> (3 * ranking.levels);
}

double DigitSortCycles(uint64_t digits, uint64_t pitch, uint64_t keep) {
  const double last = SortCycles(pitch, keep);
  if (digits == 1) return last;
  const double earlier = SortCycles(pitch, pitch) + tuning::kGatherCycles * static_cast<double>(pitch);
  return last + static_cast<double>(digits - 1) * earlier;
}

}  // namespace

KeyLayout KeysOf(ge::DataType type) {
  const uint64_t bytes = LayoutOf(type).bytes;
  switch (type) {
    case ge::DT_FLOAT:
      return {4, 4, 1, 0, 0.02, 0, 0};
    case ge::DT_DOUBLE:
      return {8, 8, 3, 8, 0.6, 0, 5};
    case ge::DT_UINT16:
      return {2, 2, 1, 2, 0.05, 4, 2};
    case ge::DT_INT32:
      return {4, 4, 2, 0, 0.15, 4, 0};
    case ge::DT_UINT32:
      return {4, 4, 2, 4, 0.2, 4, 4};
    case ge::DT_INT64:
      return {8, 8, 3, 8, 0.4, 4, 0};
    case ge::DT_UINT64:
      return {8, 8, 3, 8, 0.5, 4, 4};
    default:
      return {bytes, 2, 1, 0, 0.04, 4, 0};
  }
}

uint64_t Ranking::Pitch() const { return RoundUp(std::max(length, k << (3 * levels)), kSortLanes << (3 * levels)); }

bool Ranking::MakesSense() const {
  return levels == 0 || (GroupsKept(k) <= kMaxGroupsKept && (length >> (3 * levels)) > 2 * GroupsKept(k));
}

void Reserve(uint32_t& buffer, uint64_t bytes) {
  constexpr uint64_t kTooLarge = uint64_t{1} << 24;
  buffer = std::max(buffer, static_cast<uint32_t>(RoundUp(std::min(bytes, kTooLarge), kRepeatBytes)));
}

uint64_t PickBytes(uint64_t count, uint64_t elementBytes) {
  return RoundUp(count, kLanes) * (elementBytes == 8 ? 16 : elementBytes == 1 ? 6 : 4);
}

void ReserveKeys(TopKBuffers& buffers, const KeyLayout& keys, uint64_t count) {
  const uint64_t lanes = RoundUp(count, kLanes);
  Reserve(buffers.keys, lanes * keys.digits * kKeyBytes);
  Reserve(buffers.work, lanes * keys.spareBytes);
  Reserve(buffers.bits, lanes / 8);
}

void ReserveRanking(TopKBuffers& buffers, const KeyLayout& keys, const Ranking& ranking) {
  const uint64_t rows = ranking.rows;
  const uint64_t lanes = rows * ranking.Pitch();
  const uint64_t top = lanes >> (3 * ranking.levels);
  const uint64_t k = ranking.k + (Tries(keys, ranking) ? 1 : 0);
  const uint64_t winners = RoundUp(k, kRepeatBlocks);
  uint64_t sorted = top;
  ReserveKeys(buffers, keys, lanes);
  Reserve(buffers.tags, top * kKeyBytes);
  Reserve(buffers.order, rows * winners * kKeyBytes);
  if (ranking.levels > 0) {
    const uint64_t members = rows * GroupsKept(k) * kGroupLanes;
    sorted = std::max(top, members);
    const uint64_t maxima = RoundUp(lanes / kGroupLanes, kLanes) + (ranking.levels > 1 ? RoundUp(top, kLanes) : 0);
    Reserve(buffers.maxima, maxima * keys.digits * kKeyBytes);
    Reserve(buffers.order, std::max(members, winners * kGroupLanes) * kKeyBytes);
    if (keys.digits > 1) Reserve(buffers.work, 2 * lanes * kKeyBytes);
  }
  if (keys.digits > 1) Reserve(buffers.order, sorted * kKeyBytes);
  Reserve(buffers.work, 2 * RoundUp(sorted, kLanes) * kRecordBytes);
}

void ReserveResults(TopKBuffers& buffers, const KeyLayout& keys, uint64_t count, uint64_t indexBytes) {
  Reserve(buffers.values, count * keys.bytes);
  Reserve(buffers.indices, count * indexBytes);
  Reserve(buffers.work, PickBytes(count, keys.bytes));
}

uint64_t TotalBytes(const TopKBuffers& b, uint64_t inputSlots, uint64_t valueSlots) {
  uint64_t bytes = inputSlots * b.input + valueSlots * b.values;
  for (const uint32_t buffer : {b.elements, b.table, b.keys, b.maxima, b.bits, b.work, b.order, b.tags, b.indices}) {
    bytes += buffer;
  }
  for (const uint32_t buffer : b.extra) bytes += buffer;
  return bytes;
}

double RankingCycles(const KeyLayout& keys, const Ranking& ranking) {
  const uint64_t pitch = ranking.Pitch();
  const bool tries = Tries(keys, ranking);  // and most trials succeed
  const uint64_t groups = GroupsKept(ranking.k + (tries ? 1 : 0));
  const uint64_t digits = tries ? 1 : keys.digits;
  const double making = tries ? keys.cycles / static_cast<double>(2 * keys.digits) : keys.cycles;
  double row = (making + 0.04 * static_cast<double>(digits)) * static_cast<double>(pitch) +
               DigitSortCycles(digits, pitch >> (3 * ranking.levels), groups) +
               (tries ? 5 : 3) * tuning::kGatherCycles * static_cast<double>(ranking.k) +
               (tries ? 2 : 1) * tuning::kRowCycles;
  if (ranking.levels > 0) {
    const uint64_t members = groups * kGroupLanes;
    row +=
        ranking.levels * (SortCycles(RoundUp(groups, kSortLanes), groups) + DigitSortCycles(digits, members, groups) +
                          (tuning::kGatherCycles + 0.1) * static_cast<double>(members));
  }
  const auto steps = static_cast<double>((tries ? 22 : 12) + 8 * digits + ranking.levels * (10 + 8 * digits));
  return row * static_cast<double>(ranking.rows) + steps * tuning::kCallCycles;
}

}  // namespace top_k
}  // namespace ascend_reduce
