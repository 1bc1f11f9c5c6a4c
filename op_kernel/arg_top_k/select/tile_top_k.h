// The selection itself. It takes a tile of elements in the unified buffer, and gives the offsets of the best of each
// row, in order.
//
// Groups: the best k elements lie within the k groups that have the best keys, because a tie goes to the earlier group.
// So it is enough to sort the groups' best keys, and then only the members of the best k groups. With k = 2:
//
//   keys:  | 1 7 2 ... | 3 0 4 ... | 5 9 8 ... | 6 2 1 ... |    best keys: 7 4 9 6    sorted again: groups 0 and 2
//
// Ties: every sort is stable, and gets its keys in the order of their positions.
#pragma once

#include "../../common/cores.h"
#include "key_builder.h"
#include "shortcut_budget.h"

namespace ascend_reduce::kernel::top_k {

class TileTopK {
 public:
  __aicore__ TileTopK(ElementInfo info, Order order, const PayloadTable& payloads)
      : info_(info), order_(order), payloads_(payloads), builder_(info, order) {}

  // The rows of `winners` are WinnerPitch(shape.k) apart. If the tile is one row of sorted `lists`, they are only
  // merged.
  __aicore__ void Select(const Ints& winners, const Bytes& elements, const SelectShape& shape, Scratch scratch,
                         const SortedLists& lists = {}) {
    const bool tries = lists.count == 0 && approximation_.IsWorthTrying() && shape.TriesApproximateKeys(info_);
    const Range undecided =
        SelectBy(tries ? Precision::kApproximate : Precision::kExact, winners, elements, shape, lists, scratch);
    if (tries) approximation_.Note(2 * (undecided.end - undecided.begin) <= shape.rows);
    if (undecided.IsEmpty()) return;
    // Two rows are whole repeats.
    const auto first = static_cast<uint32_t>(RoundDown(undecided.begin, 2U));
    const SelectShape part{static_cast<uint32_t>(undecided.end) - first, shape.length, shape.k, shape.levels};
    const Ints theirs = winners[first * WinnerPitch(shape.k)];
    const uint32_t start = first * shape.Pitch();
    SelectBy(Precision::kExact, theirs, elements[start * info_.bytes], part, lists, scratch);
    if (first > 0)
      AddScalar(theirs, theirs, static_cast<int32_t>(start << kOffsetShift), part.rows * WinnerPitch(shape.k));
  }

 private:
  struct SortShape {
    uint32_t rows;
    uint32_t pitch;
    uint32_t keep;
  };

  // Returns the rows from the first to the last that approximate keys could not decide.
  __aicore__ Range SelectBy(Precision precision, const Ints& winners, const Bytes& elements, const SelectShape& shape,
                            const SortedLists& lists, Scratch scratch) {
    const TileLayout layout{shape.rows, shape.Pitch(), shape.length, lists};
    const TileKeys keys = builder_.Build(elements, layout, shape.levels, precision, scratch);
    if (keys.precision == Precision::kApproximate) return TryApproximateKeys(winners, keys, shape, scratch);
    const uint32_t keep = RecordsKept(shape.k);
    const bool merges = lists.count > 0 && keys.levels[0].count == 1;
    const Rows<int64_t> sorted =
        merges ? Merge(keys.levels[0].digits[0], layout, scratch) : SortBest(keys, shape, keep, scratch);
    ExtractOffsets(winners, sorted, shape.rows, keep);
    return {0, 0};
  }

  // The best `keep` records of each row, in scratch.
  __aicore__ Rows<int64_t> SortBest(const TileKeys& keys, const SelectShape& shape, uint32_t keep,
                                    Scratch& scratch) const {
    const Ints members = scratch.Take<int32_t>(shape.levels > 0 ? shape.rows * WinnerPitch(keep) * kGroupLanes : 0);
    SortShape sort{shape.rows, shape.TopLevelOf(shape.Pitch()), keep};
    for (uint32_t level = shape.levels; level > 0; --level) {
      Scratch temporary = scratch;
      const Rows<int64_t> groups =
          SortDigits(keys.levels[level], sort, temporary, level < shape.levels ? &members : nullptr);
      ListMembersByPosition(members, groups, sort, scratch);
      sort.pitch = keep * kGroupLanes;
    }
    return SortDigits(keys.levels[0], sort, scratch, shape.levels > 0 ? &members : nullptr);
  }

  // Sorts the first `sort.keep` groups of each row back into the order of their positions, and lists their members.
  // `groups` may lie in `scratch`.
  __aicore__ void ListMembersByPosition(const Ints& members, const Rows<int64_t>& groups, const SortShape& sort,
                                        Scratch scratch) const {
    // Shifted up by 6 bits, float payloads become floats from -2 down, which fall as the offsets rise.
    constexpr uint32_t kShift = 6;
    constexpr int32_t kAfterAllOffsets = kPayloadBase >> kShift;
    const Rows<int32_t> picked{members, RoundUp(sort.keep, kSortLanes)};
    const uint32_t count = sort.rows * picked.pitch;
    FillLanes(picked, sort.rows, sort.keep, picked.pitch, kFloatPayloadBase + kAfterAllOffsets);
    ExtractFloatPayloads(picked, groups, sort.rows, sort.keep);
    Scratch temporary = scratch;
    const SortBuffers buffers = TakeSortBuffers(count, temporary);
    ShiftUp(As<int32_t>(buffers.pong), members, kShift, count);
    AddScalar(members, members, kPayloadBase - kFloatPayloadBase, count);
    const Rows<int64_t> byPosition =
        SortRows(buffers, As<float>(buffers.pong), members, sort.rows, picked.pitch, sort.keep);
    ExtractFloatPayloads({members, WinnerPitch(sort.keep)}, byPosition, sort.rows, sort.keep);
    payloads_.ListMembers(members, members, kFloatPayloadBase, sort.rows, sort.keep, scratch);
  }

  // Selects by approximate keys. That is exact for a row if each of its best k keys differs from the next.
  __aicore__ Range TryApproximateKeys(const Ints& winners, const TileKeys& keys, const SelectShape& shape,
                                      Scratch scratch) const {
    const uint32_t pitch = WinnerPitch(shape.k + 1);
    const uint32_t count = shape.rows * pitch;
    const bool samePitch = pitch == WinnerPitch(shape.k);
    const Ints offsets = samePitch ? winners : scratch.Take<int32_t>(count);
    Scratch temporary = scratch;
    const Rows<int64_t> sorted = SortBest(keys, shape, RecordsKept(shape.k + 1), temporary);
    ExtractOffsets(offsets, sorted, shape.rows, pitch);
    if (!samePitch) ExtractOffsets(winners, sorted, shape.rows, shape.k);
    const Floats best = scratch.Take<float>(count + 1);
    const Ints ownOffsets = scratch.Take<int32_t>(count);
    const Floats next = scratch.Take<float>(count);
    GatherLanes(best, keys.levels[0].digits[0], offsets, count);
    payloads_.WriteOffsets(ownOffsets, count);
    GatherLanes(next, best, ownOffsets, count, kWordBytes);
    PipeBarrier<PIPE_V>();
    Sub(next, order_.max ? next : best, order_.max ? best : next, count);
    PipeBarrier<PIPE_V>();
    FillLanes({As<int32_t>(next), pitch}, shape.rows, shape.k, pitch, MaxOrder().Identity<float>());
    PipeBarrier<PIPE_V>();
    if (FloatFromBits(ReduceToScalar(MaxOrder(), next, count, scratch)) < 0) return {0, 0};
    const Floats leastSteps = scratch.Take<float>(RoundUpToOdd(shape.rows, kStrips));
    ReduceRows<float>(MaxOrder(), leastSteps, {next, pitch}, shape.rows, pitch, scratch);
    SYNC_PIPES(V_S);
    Range undecided{0, shape.rows};
    while (leastSteps.GetValue(undecided.begin) < 0) ++undecided.begin;
    while (leastSteps.GetValue(undecided.end - 1) < 0) --undecided.end;
    SYNC_PIPES(S_V);
    return undecided;
  }

  __aicore__ bool KeysAreSortable() const { return order_.max && info_.IsInteger(); }

  // Makes the best key the greatest, and turns -0 into +0. It gives `dst`, or `keys` if they need no change.
  __aicore__ Floats MakeSortable(const Floats& dst, const Floats& keys, uint32_t count) const {
    if (KeysAreSortable()) return keys;
    if (!order_.max) {
      Muls(dst, keys, -1.0F, count);
      PipeBarrier<PIPE_V>();
    }
    if (info_.IsInteger()) return dst;
    Adds(dst, order_.max ? keys : dst, 0.0F, count);
    PipeBarrier<PIPE_V>();
    return dst;
  }

  // A radix sort, from the last digit to the first. It sorts all keys, or only those at the `listed` offsets, which it
  // overwrites. The result is in scratch.
  __aicore__ Rows<int64_t> SortDigits(const RadixKeys& keys, const SortShape& sort, Scratch& scratch,
                                      const Ints* listed = nullptr) const {
    const uint32_t count = sort.rows * sort.pitch;
    const SortBuffers buffers = TakeSortBuffers(count, scratch);
    const Ints offsets = listed != nullptr ? *listed : scratch.Take<int32_t>(keys.count > 1 ? count : 0);
    const Floats copy = As<float>(buffers.pong);
    for (uint32_t digit = keys.count - 1;; --digit) {
      const bool gathers = listed != nullptr || digit + 1 < keys.count;
      if (gathers) {
        GatherLanes(copy, keys.digits[digit], offsets, count);
        PipeBarrier<PIPE_V>();
        Adds(offsets, offsets, kPayloadBase, count);
        if (KeysAreSortable()) PipeBarrier<PIPE_V>();  // Otherwise MakeSortable has one.
      }
      const Rows<int64_t> sorted =
          SortRows(buffers, MakeSortable(copy, gathers ? copy : keys.digits[digit], count),
                   gathers ? offsets : payloads_.Lanes(), sort.rows, sort.pitch, digit == 0 ? sort.keep : sort.pitch);
      if (digit == 0) return sorted;
      ExtractOffsets(offsets, sorted, sort.rows, sort.pitch);
    }
  }

  // Lists that are sorted already need only be joined with their payloads and merged. The result is in scratch.
  __aicore__ Rows<int64_t> Merge(const Floats& keys, const TileLayout& layout, Scratch& scratch) const {
    const Planes<int32_t> words = scratch.TakePlanes<int32_t>(2, layout.pitch);
    CopyLanes(words[1], payloads_.Lanes(), layout.pitch);
    if (KeysAreSortable()) {
      CopyLanes(As<float>(words[0]), keys, layout.pitch);
      PipeBarrier<PIPE_V>();
    }
    MakeSortable(As<float>(words[0]), keys, layout.pitch);
    // JoinWords has read all the words before it writes a record, so the records can take their place.
    const Records records = As<int64_t>(words.low);
    JoinWords(As<uint8_t>(records), words, layout.pitch, scratch);
    if (layout.lists.count == 1) return {records, layout.pitch};
    const Records merged = scratch.Take<int64_t>(layout.pitch);
    MergeLists(merged, records, layout.lists, 1);
    PipeBarrier<PIPE_V>();
    return {merged, layout.pitch};
  }

  ElementInfo info_;
  Order order_;
  const PayloadTable& payloads_;
  KeyBuilder builder_;
  ShortcutBudget approximation_;
};

}  // namespace ascend_reduce::kernel::top_k
