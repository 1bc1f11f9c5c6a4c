// Roughly how long TileTopK takes.
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

// For one row of `pitch` keys, of which the first `keep` are wanted.
double SortCycles(uint32_t pitch, uint32_t keep) {
  constexpr double kSort32 = 0.5;  // These two are for each record.
  constexpr double kMerge = 0.6;
  constexpr double kMergeCall = 8;
  double cycles = kSort32 * pitch;
  for (uint32_t length = kSortLanes; length < pitch; length *= kMergeWays) {
    const uint32_t lists = CeilDiv(pitch, length);
    if (MergesTailFirst(pitch, length)) {
      const uint32_t listed = ScalarMin(pitch, lists * ScalarMin(length, keep));
      const uint32_t tail = listed - (kMergeWays - 1) * ScalarMin(length, keep);
      return cycles + kMerge * (listed + ScalarMin(tail, keep)) + 3 * kMergeCall;
    }
    const uint32_t merged = lists % kMergeWays == 1 ? lists - 1 : lists;
    cycles += kMerge * ScalarMin(pitch, merged * ScalarMin(length, keep)) +
              kMergeCall * (keep < length ? CeilDiv(lists, kMergeWays) : 1);
  }
  return cycles;
}

double RadixSortCycles(uint32_t digits, uint32_t pitch, uint32_t keep) {
  return SortCycles(pitch, keep) +
         (digits == 1 ? 0 : (digits - 1) * (SortCycles(pitch, pitch) + cost::kGather * pitch));
}

// With `tries`, the selection goes by approximate keys.
double CyclesBy(bool tries, ElementInfo info, const SelectShape& shape) {
  constexpr double kRow = 3;  // Some instructions take a repeat for each row, however short it is.
  const uint32_t digits = tries ? 1 : DigitCount(info);
  const uint32_t keep = RecordsKept(shape.k + (tries ? 1 : 0));
  const uint32_t members = keep * kGroupLanes;
  const double keys = KeyCycles(info) / (tries ? 2 * DigitCount(info) : 1) + 0.04 * digits;
  double row = keys * shape.Pitch() + RadixSortCycles(digits, shape.TopLevelOf(shape.Pitch()), keep) +
               (tries ? 5 : 3) * cost::kGather * shape.k + (tries ? 2 : 1) * kRow;
  if (shape.levels > 0) {
    row += shape.levels * (SortCycles(RoundUp(keep, kSortLanes), keep) + RadixSortCycles(digits, members, keep) +
                           (cost::kGather + 0.1) * members);
  }
  return row * shape.rows + cost::Steps((tries ? 22 : 12) + 8 * digits + shape.levels * (10 + 8 * digits));
}

}  // namespace

// These are the cycles for all digits of one element.
double KeyCycles(ElementInfo info) {
  if (DigitCount(info) == 1) return info.IsFloat32() ? 0.02 : 0.04;
  if (info.IsDouble()) return 0.6;
  return (info.bytes == 4 ? 0.15 : 0.4) * (info.IsUnsigned() ? 1.3 : 1);
}

bool GroupingHelps(const SelectShape& shape) {
  const uint32_t kept = RecordsKept(shape.k);
  return shape.levels == 0 || (kept <= kMaxGroupsKept && shape.TopLevelOf(shape.length) > 2 * kept);
}

// A try with approximate keys mostly succeeds. With three digits a failure costs so much that it gets some weight.
double SelectCycles(ElementInfo info, const SelectShape& shape) {
  constexpr double kFailureWeight = 0.2;
  const bool tries = shape.TriesApproximateKeys(info);
  const double usual = CyclesBy(tries, info, shape);
  return tries && DigitCount(info) == kMaxDigits ? usual + kFailureWeight * (CyclesBy(false, info, shape) - usual)
                                                 : usual;
}

}  // namespace top_k
}  // namespace ascend_reduce
