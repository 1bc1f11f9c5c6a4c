// Stable, descending sorts of many rows at once. A record is a float key and a tag. Keys hold no NaN, and not both
// zeros. Sync: finished on return, unless stated.
#pragma once

#include "../../common/tile/gather.h"

namespace ascend_reduce::kernel::top_k {

using Records = LocalTensor<int64_t>;

// Rows of records, `pitch` apart, that start with their best.
struct Sorted {
  Records records;
  uint32_t pitch;
};

// A tag is an offset plus kTagBase. That one high bit fixes the exponent of the whole record read as an integer, so
// rounding the record down to a float leaves exactly the offset in the mantissa. Such a float, a mark, comes at a ninth
// of the cost of separating the tags with GatherMask.
constexpr int32_t kTagBase = 1 << 23;

// The marks of the first `count` records of each row, for at most kMaxRepeats rows. Pitches are multiples of 8.
__aicore__ inline void ExtractMarks(const Floats& dst, uint32_t dstPitch, const Sorted& sorted, uint32_t rows,
                                    uint32_t count) {
  const Records& src = sorted.records;
  const uint32_t srcPitch = sorted.pitch;
  constexpr uint32_t kRecordLanes = kRepeatLanes<int64_t>;
  const uint32_t srcBlocks = srcPitch / kBlockLanes<int64_t>;
  if (count == srcPitch && count == dstPitch) {
    Cast(dst, src, RoundMode::CAST_FLOOR, rows * count);
  } else if (srcBlocks > kMaxStrideBlocks || count > rows * kRecordLanes) {
    for (uint32_t row = 0; row < rows; ++row)
      Cast(dst[row * dstPitch], src[row * srcPitch], RoundMode::CAST_FLOOR, count);
  } else {
    const UnaryRepeatParams strides(1, 1, dstPitch / kBlockLanes<float>, srcBlocks);
    for (uint32_t lane = 0; lane < count; lane += kRecordLanes) {
      Cast(dst[lane], src[lane], RoundMode::CAST_FLOOR, uint64_t{ScalarMin(count - lane, kRecordLanes)},
           static_cast<uint8_t>(rows), strides);
    }
  }
  PipeBarrier<PIPE_V>();
}

// Up to four sorted lists, each at a place in one buffer.
struct Lists {
  uint32_t count = 0;
  uint32_t starts[kMergeWays] = {};
  uint16_t lengths[kMergeWays] = {};

  __aicore__ void Add(uint32_t start, uint32_t length) {
    starts[count] = start;
    lengths[count++] = static_cast<uint16_t>(length);
  }
};

// Merges two lists or more. With `repeats` above 1 they are four, equal and adjacent, and so are the next. Sync: none.
__aicore__ inline void MergeLists(const Records& dst, const Records& src, const Lists& lists, uint32_t repeats) {
  const MrgSortSrcList<float> sources(As<float>(src[lists.starts[0]]), As<float>(src[lists.starts[1]]),
                                      As<float>(src[lists.starts[2]]), As<float>(src[lists.starts[3]]));
  const auto valid = static_cast<uint16_t>((1U << lists.count) - 1);
  MrgSort(As<float>(dst), sources, MrgSort4Info(lists.lengths, false, valid, static_cast<uint16_t>(repeats)));
}

// Copies `rows` runs of `count` records; all sizes are multiples of 4. Sync: none.
__aicore__ inline void CopyRecords(const Records& dst, uint32_t dstPitch, const Records& src, uint32_t srcPitch,
                                   uint32_t rows, uint32_t count) {
  constexpr uint32_t kPerBlock = kBlockLanes<int64_t>;
  DataCopy(dst, src,
           DataCopyParams{static_cast<uint16_t>(rows), static_cast<uint16_t>(count / kPerBlock),
                          static_cast<uint16_t>((srcPitch - count) / kPerBlock),
                          static_cast<uint16_t>((dstPitch - count) / kPerBlock)});
}

// Only fours of runs that are equal and adjacent can share a call; any other merge takes one of its own.
constexpr uint32_t kManyMerges = 4;

// Runs that are cut short no longer adjoin. This closes them up into pairs, or into fours with runs of -inf after each
// row's own. It gives the new pitch, or 0 if that does not pay.
__aicore__ inline uint32_t CloseUp(const Records& dst, const Records& src, uint32_t rows, uint32_t pitch, uint32_t run,
                                   uint32_t keep) {
  constexpr uint32_t kCallRecords = 8;  // merging this many more costs less than a call
  const uint32_t span = kMergeWays * run;
  if (keep >= run || rows * CeilDiv(pitch, span) < kManyMerges) return 0;
  if (pitch % span == 0 || (pitch == 2 * run && keep <= kSortLanes)) {
    CopyRecords(dst, keep, src, run, rows * pitch / run, keep);
    PipeBarrier<PIPE_V>();
    return pitch / run * keep;
  }
  const uint32_t runs = CeilDiv(pitch, run);
  const uint32_t ways = RoundUp(runs, kMergeWays);
  const bool pays = ScalarMax(ways - runs, 1) * keep <= kCallRecords * ways / kMergeWays && runs <= rows;
  if (!pays || keep > kSortLanes || ways * keep > pitch) return 0;
  FillBits(As<float>(dst), LaneTraits<float>::kWorst<Greatest>, 2 * rows * ways * keep);
  for (uint32_t way = 0; way < runs; ++way)
    CopyRecords(dst[way * keep], ways * keep, src[way * run], pitch, rows, keep);
  PipeBarrier<PIPE_V>();
  return ways * keep;
}

// Merges each row's sorted runs of `run` records in fours. Only the first `keep` of a run take part.
__aicore__ inline void MergeRuns(const Records& dst, const Records& src, uint32_t rows, uint32_t pitch, uint32_t run,
                                 uint32_t keep) {
  // The halves of a pair of runs are four.
  if (pitch == 2 * run && run <= ScalarMin(keep, kSortLanes) && rows >= kManyMerges) run /= 2;
  const uint32_t span = kMergeWays * run;
  if (pitch % span == 0) {
    pitch *= rows;
    rows = 1;
  }
  for (uint32_t start = 0; start < pitch;) {
    Lists lists;
    for (uint32_t at = start; at < ScalarMin(start + span, pitch); at += run) {
      lists.Add(at, ScalarMin(ScalarMin(run, keep), pitch - at));
    }
    const uint32_t repeats = keep < run ? 1 : ScalarMax((pitch - start) / span, 1);
    if (lists.count == 1) {
      CopyRecords(dst[start], pitch, src[start], pitch, rows, lists.lengths[0]);
    } else {
      for (uint32_t row = 0; row < rows; ++row) MergeLists(dst[row * pitch + start], src[row * pitch], lists, repeats);
    }
    start += repeats * span;
  }
  PipeBarrier<PIPE_V>();
}

// Sorts rows of `pitch` keys, a multiple of kSortLanes, so far that the first `keep` records of each, a multiple of 4,
// are in place. It works between `here` and `there`, and returns the one with the result. `keys` may lie in `there`.
__aicore__ inline Sorted SortRows(Records here, Records there, const Floats& keys, const Ints& tags, uint32_t rows,
                                  uint32_t pitch, uint32_t keep) {
  const uint32_t repeats = rows * pitch / kSortLanes;
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    const uint32_t lane = done * kSortLanes;
    Sort32(As<float>(here[lane]), keys[lane], As<uint32_t>(tags[lane]),
           static_cast<int32_t>(ScalarMin(repeats - done, kMaxRepeats)));
  }
  PipeBarrier<PIPE_V>();
  for (uint32_t run = kSortLanes; run < pitch; run *= kMergeWays) {
    if (const uint32_t closed = CloseUp(there, here, rows, pitch, run, keep); closed > 0) {
      pitch = closed;
      run = keep;
      MergeRuns(here, there, rows, pitch, run, keep);
    } else {
      MergeRuns(there, here, rows, pitch, run, keep);
      const Records merged = there;
      there = here;
      here = merged;
    }
  }
  return {here, pitch};
}

// Turns `groups` tags or marks of each row into the offsets of those groups' members, 8 x `groups` to a row.
// `picks` has rows of `groups` rounded up to 8, each an offset plus `base`, and is lost; it may be `dst`. `room` is 8
// times as large. `tags` starts with those of positions 0 to 7.
__aicore__ inline void ExpandGroups(const Ints& dst, const Ints& picks, int32_t base, uint32_t rows, uint32_t groups,
                                    const Ints& tags, const Ints& room) {
  const uint32_t pitch = RoundUp(groups, kRepeatBlocks);
  const uint32_t repeats = rows * pitch / kRepeatBlocks;
  Adds(picks, picks, -base - kTagBase / static_cast<int32_t>(kGroupLanes), static_cast<int32_t>(rows * pitch));
  PipeBarrier<PIPE_V>();
  Muls(picks, picks, static_cast<int32_t>(kGroupLanes), static_cast<int32_t>(rows * pitch));
  PipeBarrier<PIPE_V>();
  Brcb(room, picks, static_cast<uint8_t>(repeats), BrcbRepeatParams(1, kRepeatBlocks));
  PipeBarrier<PIPE_V>();
  if (rows == 1 || groups == pitch) {
    Add(dst, room, tags, uint64_t{kLanes}, static_cast<uint8_t>(repeats),
        BinaryRepeatParams(1, 1, 0, kRepeatBlocks, kRepeatBlocks, 0));
  } else {
    for (uint32_t lane = 0; lane < groups * kGroupLanes; lane += kLanes) {
      Add(dst[lane], room[lane], tags, uint64_t{ScalarMin(groups * kGroupLanes - lane, kLanes)},
          static_cast<uint8_t>(rows), BinaryRepeatParams(1, 1, 0, groups, pitch, 0));
    }
  }
  PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel::top_k
