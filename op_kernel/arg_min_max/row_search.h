// Finds the winner of each row of a tile, for any keys of one plane and either end.
//
// A hit is a lane that equals its row's best key or is NaN, and the best lane number among the hits wins. A row of many
// repeats is first narrowed to the group of one repeat that holds its winner.
#pragma once

#include "masks.h"
#include "row_best.h"

namespace ascend_reduce::kernel::arg {

// At most 255 rows. Sync: keys are only read, and everything is finished on return.
template <class Key>
class RowSearch {
 public:
  __aicore__ RowSearch(const ArgPass& pass, Goal goal, bool hasNan, const Buffers& buffers)
      : pass_(pass),
        goal_(goal),
        hasNan_(hasNan),
        buffers_(buffers),
        rowBest_(buffers.Get<Key>(kArgRowBest)),
        rowStarts_(buffers.Get<int32_t>(kArgRowStarts)) {}

  // Before any search. Only the first call does anything.
  __aicore__ void BuildTables() {
    if (built_) return;
    built_ = true;
    constexpr auto kExact = AscendC::RoundMode::CAST_NONE;
    const uint32_t count = pass_.bufferBytes[kArgLaneNumbers] / sizeof(Key);
    const Positions counting = buffers_.Get<int32_t>(kArgCounting);
    Iota(counting, count);
    if constexpr (sizeof(Key) == 4) {
      AscendC::Cast(buffers_.Get<Number>(kArgLaneNumbers), counting, kExact, count);
    } else {
      AscendC::Cast(buffers_.Get<int16_t>(kArgWork), counting, kExact, count);
      AscendC::PipeBarrier<PIPE_V>();
      AscendC::Cast(buffers_.Get<Number>(kArgLaneNumbers), buffers_.Get<int16_t>(kArgWork), kExact, count);
    }
    AscendC::Muls(rowStarts_, counting, static_cast<int32_t>(pass_.slabPitch), static_cast<int32_t>(pass_.slabs));
    AscendC::PipeBarrier<PIPE_V>();
  }

  // A row longer than the pass's directLanes has the pass's own length and pitch.
  __aicore__ void Find(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) const {
    if (length <= pass_.directLanes) {
      FindDirectly(positions, src, rows, length);
    } else if constexpr (LaneTraits<Key>::kIsFloat) {
      const uint32_t groups = CeilDiv(length, kLanes);
      const Rows<Key> groupBest{buffers_.Get<Key>(kArgGroupBest), RoundUp(groups, kBlockLanes<Key>)};
      const Positions starts = buffers_.Get<int32_t>(kArgGroupStarts);
      BestOfGroups(groupBest, src, rows, length, goal_.max, buffers_.Get<Key>(kArgWork));
      FindDirectly(starts, groupBest, rows, groups);
      StepsToStarts(starts, rows, kLanes, length - kLanes);
      BestHits(positions, GatherGroups(src.data, starts, rows), rows, kLanes);
      AddTo(positions, starts, rows);
    }
  }

  // The values at `positions` of a tile.
  template <class Value>
  __aicore__ void Fetch(const LocalTensor<Value>& winners, const LocalTensor<Value>& values, const Positions& positions,
                        uint32_t rows) const {
    GatherLanes(winners, values, ByteOffsets(positions, rows, sizeof(Value)), rows);
    AscendC::PipeBarrier<PIPE_V>();
  }

 private:
  using Number = typename MoverOf<sizeof(Key)>::Type;  // half counts exactly to 2048, more than any direct row
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;

  // rowBest_ = the greatest or least lane of each row.
  template <class Lane>
  __aicore__ void ReduceRows(const Rows<Lane>& src, uint32_t rows, uint32_t length, bool max) const {
    const Rows<Lane> repeats{buffers_.Get<Lane>(kArgRowRepeats), kLanes};
    if (length > kLanes) {
      const EitherPicker<Lane> picker(max);
      const uint32_t seeded = length < 2 * kLanes ? kLanes : 2 * kLanes;
      PickRows(picker, repeats, src, src.From(seeded - kLanes), rows, kLanes);
      Accumulate(picker, repeats, src.From(seeded), {rows, length - seeded, kLanes});
    }
    BestOfShortRows(As<Lane>(rowBest_), length > kLanes ? repeats : src, rows, Smaller(length, kLanes), max,
                    buffers_.Get<Lane>(kArgSpare));
  }

  // One block for each of `rows` lanes.
  template <class Lane>
  __aicore__ static void Spread(const LocalTensor<Lane>& blocks, const LocalTensor<Lane>& lanes, uint32_t rows) {
    AscendC::Brcb(blocks, lanes, static_cast<uint8_t>(CeilDiv(rows, kRepeatBlocks)),
                  AscendC::BrcbRepeatParams(1, kRepeatBlocks));
    AscendC::PipeBarrier<PIPE_V>();
  }

  __aicore__ void FindDirectly(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) const {
    ReduceRows(src, rows, length, goal_.max);
    Spread(buffers_.Get<Key>(kArgRowBlocks), rowBest_, rows);
    BestHits(positions, src, rows, length);
  }

  // How calls cover the rows: one for each row, or one for each strip of one repeat, whichever takes fewer.
  struct Cover {
    bool byRows;
    uint32_t calls;
    uint8_t repeats;
    uint8_t repeatBlocks;
    uint32_t callLanes;  // from one call's first key to the next's
    uint32_t maskBytes;  // for each call
  };

  __aicore__ static Cover CoverOf(const Rows<Key>& src, uint32_t rows, uint32_t length) {
    const uint32_t strips = CeilDiv(length, kLanes);
    const bool byRows = rows < strips || src.PitchBlocks() > kMaxStrideBlocks;
    const uint32_t repeats = byRows ? strips : rows;
    return {byRows,
            byRows ? rows : strips,
            static_cast<uint8_t>(repeats),
            static_cast<uint8_t>(byRows ? kRepeatBlocks : src.PitchBlocks()),
            byRows ? src.pitch : kLanes,
            RoundUp(repeats * kLanes / 8, kBlockBytes)};
  }

  // Mask 0 = the hits of rows whose best key fills their block of kArgRowBlocks.
  __aicore__ void MarkHits(const Rows<Key>& src, const Cover& cover) const {
    constexpr auto kEqual = AscendC::CMPMODE::EQ;
    const Bytes hits = buffers_.Mask(0);
    const Bytes numbers = buffers_.Mask(1);
    const Rows<Key> best{buffers_.Get<Key>(kArgRowBlocks), cover.byRows ? kBlockLanes<Key> : 0};
    const uint8_t step = cover.repeatBlocks;
    for (uint32_t call = 0; call < cover.calls; ++call) {
      const LocalTensor<Key> keys = src.data[call * cover.callLanes];
      AscendC::Compare(hits[call * cover.maskBytes], keys, best.Row(call), kEqual, uint64_t{kLanes}, cover.repeats,
                       AscendC::BinaryRepeatParams(1, 1, 0, kRepeatBlocks, step, cover.byRows ? 0 : 1));
      if (!hasNan_) continue;
      AscendC::Compare(numbers[call * cover.maskBytes], keys, keys, kEqual, uint64_t{kLanes}, cover.repeats,
                       AscendC::BinaryRepeatParams(1, 1, 1, kRepeatBlocks, step, step));
    }
    AscendC::PipeBarrier<PIPE_V>();
    if (hasNan_) AddMissing(hits, numbers, cover.calls * cover.maskBytes * 8);
  }

  // The position of each row's winning hit.
  __aicore__ void BestHits(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) const {
    constexpr auto kOrScalar = AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
    const Cover cover = CoverOf(src, rows, length);
    const Rows<Number> candidates{buffers_.Get<Number>(kArgWork), src.pitch};
    const LocalTensor<Number> numbers = buffers_.Get<Number>(kArgLaneNumbers);
    const auto loser = static_cast<Number>(goal_.last ? -1.0F : 32768.0F);
    MarkHits(src, cover);
    for (uint32_t call = 0; call < cover.calls; ++call) {
      const uint32_t lane = call * cover.callLanes;
      const Bytes hits = buffers_.Mask(0)[call * cover.maskBytes];
      if (cover.byRows) {
        AscendC::Select(candidates.data[lane], hits, numbers, loser, kOrScalar, length);
      } else {
        AscendC::Select(candidates.data[lane], hits, numbers[lane], loser, kOrScalar,
                        uint64_t{Smaller(length - lane, kLanes)}, cover.repeats,
                        AscendC::BinaryRepeatParams(1, 1, 1, cover.repeatBlocks, 0, 0));
      }
    }
    AscendC::PipeBarrier<PIPE_V>();
    ReduceRows(candidates, rows, length, goal_.last);
    AscendC::Cast(positions, As<Number>(rowBest_), AscendC::RoundMode::CAST_RINT, rows);
    AscendC::PipeBarrier<PIPE_V>();
  }

  // Where in a tile of `laneBytes` lanes each row's position lies.
  __aicore__ Positions ByteOffsets(const Positions& positions, uint32_t rows, uint32_t laneBytes) const {
    const Positions offsets = As<int32_t>(rowBest_);
    Sum(offsets, positions, rowStarts_, rows);
    ShiftUp(offsets, offsets, laneBytes / 2, rows);
    return offsets;
  }

  // One repeat of each row, from its own start on.
  __aicore__ Rows<Key> GatherGroups(const LocalTensor<Key>& keys, const Positions& starts, uint32_t rows) const {
    constexpr uint32_t kWords = kRepeatLanes<int32_t>;
    constexpr uint8_t kPitch = kLanes / kBlockLanes<int32_t>;
    const Positions blocks = buffers_.Get<int32_t>(kArgWork);
    const Positions offsets = buffers_.Get<int32_t>(kArgOffsets);
    const Positions laneOffsets = blocks[RoundUp(rows, kRepeatBlocks) * kBlockLanes<int32_t>];
    const Rows<Key> groups{buffers_.Get<Key>(kArgGathered), kLanes};
    AscendC::Muls(laneOffsets, buffers_.Get<int32_t>(kArgCounting), int32_t{sizeof(Key)}, kLanes);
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

  const ArgPass& pass_;
  Goal goal_;
  bool hasNan_;
  const Buffers& buffers_;
  LocalTensor<Key> rowBest_;
  Positions rowStarts_;
  bool built_ = false;
};

}  // namespace ascend_reduce::kernel::arg
