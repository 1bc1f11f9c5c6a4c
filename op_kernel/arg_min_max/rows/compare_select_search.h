// Finds the winner of each row of a tile, for any keys of one plane and either end.
//
// A hit is a lane that equals its row's best key or is NaN, and the best lane number among the hits wins. A row of many
// repeats is first narrowed to the group of one repeat that holds its winner.
#pragma once

#include "../row_best.h"
#include "matches.h"
#include "transposed_search.h"

namespace ascend_reduce::kernel::arg {

// At most 255 rows, but for strips and blocks. Sync: keys are only read, and everything is finished on return.
template <class Key>
class CompareSelectSearch {
 public:
  using Number = NumberOf<Key>;

  __aicore__ CompareSelectSearch(const ArgPass& pass, SearchMode goal, bool hasNan, const Buffers& buffers)
      : pass_(pass),
        goal_(goal),
        hasNan_(hasNan),
        buffers_(buffers),
        rowBest_(buffers.Get<Key>(kArgRowBest)),
        rowNumbers_(buffers.Get<Number>(kArgRowNumbers)),
        rowStarts_(buffers.Get<int32_t>(kArgRowStarts)) {}

  // Before any search; only the first call does anything. Sync: a search starts with a barrier before it needs them.
  __aicore__ void BuildTables() {
    if (built_) return;
    built_ = true;
    constexpr auto kExact = AscendC::RoundMode::CAST_NONE;
    const uint32_t count = pass_.bufferBytes[kArgLaneNumbers] / sizeof(Key);
    const Positions counting = buffers_.Get<int32_t>(kArgCounting);
    Iota(counting, pass_.bufferBytes[kArgCounting] / sizeof(int32_t));
    AscendC::Muls(rowStarts_, counting, static_cast<int32_t>(pass_.slabPitch), static_cast<int32_t>(pass_.slabs));
    if (pass_.method == kArgStrips) BuildStripTables<Key>(pass_, counting, count, buffers_);
    if constexpr (sizeof(Key) == 4) {
      AscendC::Cast(buffers_.Get<Number>(kArgLaneNumbers), counting, kExact, count);
    } else {
      AscendC::Cast(buffers_.Get<int16_t>(kArgWork), counting, kExact, count);
      AscendC::PipeBarrier<PIPE_V>();
      AscendC::Cast(buffers_.Get<Number>(kArgLaneNumbers), buffers_.Get<int16_t>(kArgWork), kExact, count);
      AscendC::PipeBarrier<PIPE_V>();
    }
  }

  // Several rows longer than the pass's directLanes have the pass's own pitch. Leaves the best keys in kArgRowBest.
  __aicore__ void Find(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) {
    if (pass_.method == kArgStrips) {
      const StripSearch<Key> strips(pass_, goal_, buffers_);
      strips.BestKeys(src.data);
      if (pass_.bufferBytes[kArgRowBest] > 0) strips.PutInOrder(rowBest_, rows);
      strips.BestNumbers(rowNumbers_, rows, MayHoldNan(rows));
      ToPositions(positions, rows);
    } else if (length <= pass_.directLanes) {
      FindDirectly(positions, src, rows, length);
    } else if constexpr (LaneTraits<Key>::kIsFloat) {
      const Positions starts = buffers_.Get<int32_t>(kArgGroupStarts);
      FindDirectly(starts, ListGroups(src, rows, length), rows, CeilDiv(length, kLanes));
      BestHits(positions, GatherGroups(src.data, starts, rows, length), rows, kLanes, !plain_);
      AddTo(positions, starts, rows);
    }
  }

  // Whether no best key has been NaN or zero so far, so that they are the winners' keys bit for bit. Where one row's
  // is, so are many.
  __aicore__ bool Plain() const { return plain_; }
  __aicore__ void ExpectOddKeys() { plain_ = !hasNan_; }

  // The best key of each group of one repeat.
  __aicore__ Rows<Key> ListGroups(const Rows<Key>& src, uint32_t rows, uint32_t length) const {
    const Rows<Key> list{buffers_.Get<Key>(kArgGroupBest), RoundUp(CeilDiv(length, kLanes), kBlockLanes<Key>)};
    BestOfGroups<1>(list, src, rows, length, goal_.max, buffers_.Get<Key>(kArgWork));
    return list;
  }

  // One group of each row. `starts` comes as their numbers and is left as their positions: a short last group starts
  // early.
  __aicore__ Rows<Key> GatherGroups(const LocalTensor<Key>& keys, const Positions& starts, uint32_t rows,
                                    uint32_t length) const {
    constexpr uint32_t kWords = kRepeatLanes<int32_t>;
    constexpr uint8_t kPitch = kLanes / kBlockLanes<int32_t>;
    const Positions blocks = buffers_.Get<int32_t>(kArgWork);
    const Positions offsets = buffers_.Get<int32_t>(kArgOffsets);
    const Positions laneOffsets = blocks[RoundUp(rows, kRepeatBlocks) * kBlockLanes<int32_t>];
    const Rows<Key> groups{buffers_.Get<Key>(kArgGathered), kLanes};
    AscendC::Muls(laneOffsets, buffers_.Get<int32_t>(kArgCounting), int32_t{sizeof(Key)}, kLanes);
    StepsToStarts(starts, rows, kLanes, length - kLanes);
    Spread(blocks, ByteOffsets(starts, rows, sizeof(Key)), rows);
    for (uint32_t lane = 0; lane < kLanes; lane += kWords) {
      AscendC::Add(offsets[lane], blocks, laneOffsets[lane], uint64_t{kWords}, static_cast<uint8_t>(rows),
                   AscendC::BinaryRepeatParams(1, 0, 1, kPitch, 1, 0));
    }
    AscendC::PipeBarrier<PIPE_V>();
    GatherLanes(groups.data, keys, offsets, rows * kLanes);
    AscendC::PipeBarrier<PIPE_V>();
    return groups;
  }

  // Marks the hits of rows whose best keys are in kArgRowBest, and spreads those over kArgRowBlocks.
  __aicore__ void MarkBest(const Rows<Key>& src, uint32_t rows, uint32_t length, bool hasNan) const {
    Spread(buffers_.Get<Key>(kArgRowBlocks), rowBest_, rows);
    MarkHits(src, CoverFor(src, rows, length), hasNan, buffers_);
  }

  // After MarkBest or a direct Find: the position of each row's first or last hit. Without a hit, the two differ.
  __aicore__ const LocalTensor<Number>& BestNumbers(const Rows<Key>& src, uint32_t rows, uint32_t length,
                                                    bool last) const {
    const Candidates<Number> candidates =
        NumberHits<Key>(CoverFor(src, rows, length), length, ScalarMin(src.pitch, kLanes), last, buffers_);
    ReduceRows(rowNumbers_, candidates.rows, candidates.rows, rows, candidates.length, last);
    return rowNumbers_;
  }

  // Where in a tile of `laneBytes` lanes each row's position lies.
  __aicore__ Positions ByteOffsets(const Positions& positions, uint32_t rows, uint32_t laneBytes) const {
    const Positions offsets = As<int32_t>(rowNumbers_);
    Sum(offsets, positions, rowStarts_, rows);
    ShiftUp(offsets, offsets, Log2(laneBytes), rows);
    return offsets;
  }

  // The values at `positions` of a tile.
  template <class Value>
  __aicore__ void Fetch(const LocalTensor<Value>& winners, const LocalTensor<Value>& values, const Positions& positions,
                        uint32_t rows) const {
    GatherLanes(winners, values, ByteOffsets(positions, rows, sizeof(Value)), rows);
    AscendC::PipeBarrier<PIPE_V>();
  }

 private:
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;

  // dst = the greatest or least lane of each row. Longer rows are first wrapped onto `repeats`, which may be their own.
  template <class Lane>
  __aicore__ void ReduceRows(const LocalTensor<Lane>& dst, const Rows<Lane>& src, const Rows<Lane>& repeats,
                             uint32_t rows, uint32_t length, bool max) const {
    if constexpr (LaneTraits<Lane>::kIsFloat) {
      if (pass_.method == kArgBlocks) {
        BestOfWholeBlocks(dst, src, rows, max, buffers_.Get<Lane>(kArgRowBlocks));
        return;
      }
    }
    if (length > kLanes) {
      const EitherPicker<Lane> picker(max);
      const uint32_t seeded = length < 2 * kLanes ? kLanes : 2 * kLanes;
      Combine2D(picker, repeats, src, src.From(seeded - kLanes), rows, kLanes);
      Accumulate(picker, repeats, src.From(seeded), {rows, length - seeded, kLanes});
    }
    BestOfShortRows(dst, length > kLanes ? repeats : src, rows, ScalarMin(length, kLanes), max,
                    buffers_.Get<Lane>(kArgSpare));
  }

  __aicore__ CallLayout CoverFor(const Rows<Key>& src, uint32_t rows, uint32_t length) const {
    return CoverOf(src, rows, length, pass_.method == kArgBlocks);
  }

  // Looks at kArgRowBest, which costs less than looking for NaN in the tile.
  __aicore__ bool MayHoldNan(uint32_t rows) {
    if constexpr (LaneTraits<Key>::kIsFloat) {
      if (hasNan_ && plain_) plain_ = AllNonzeroNumbers(rowBest_, rows, buffers_.Get<Key>(kArgWork));
    }
    return !plain_;
  }

  __aicore__ void FindDirectly(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) {
    ReduceRows(rowBest_, src, {buffers_.Get<Key>(kArgWork), kLanes}, rows, length, goal_.max);
    BestHits(positions, src, rows, length, MayHoldNan(rows));
  }

  __aicore__ void BestHits(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length,
                           bool hasNan) const {
    MarkBest(src, rows, length, hasNan);
    BestNumbers(src, rows, length, goal_.last);
    ToPositions(positions, rows);
  }

  __aicore__ void ToPositions(const Positions& positions, uint32_t rows) const {
    AscendC::Cast(positions, rowNumbers_, AscendC::RoundMode::CAST_RINT, rows);
    AscendC::PipeBarrier<PIPE_V>();
  }

  const ArgPass& pass_;
  SearchMode goal_;
  bool hasNan_;
  const Buffers& buffers_;
  LocalTensor<Key> rowBest_;
  LocalTensor<Number> rowNumbers_;
  Positions rowStarts_;
  bool plain_ = true;
  bool built_ = false;
};

}  // namespace ascend_reduce::kernel::arg
