// Stable sorts of many rows of records at once, with the greatest key first. No key may be NaN, and the keys may not
// hold both +0 and -0. Sort32 makes sorted *lists* of 32 records, and MrgSort then merges them four at a time.
#pragma once

#include "../../common/order.h"
#include "../../common/tile/fill.h"
#include "payloads.h"

namespace ascend_reduce::kernel::top_k {

// Where up to four sorted lists lie in one buffer.
struct SortedLists {
  uint32_t count = 0;
  uint32_t starts[kMergeWays] = {};
  uint16_t lengths[kMergeWays] = {};

  __aicore__ void Add(uint32_t start, uint32_t length) {
    starts[count] = start;
    lengths[count++] = static_cast<uint16_t>(length);
  }
  __aicore__ uint32_t End() const { return count == 0 ? 0 : starts[count - 1] + lengths[count - 1]; }
};

// Merges two lists or more. With `repeats` above 1 they are four adjacent lists of equal length, and so are those that
// follow. Sync: no barrier follows.
__aicore__ inline void MergeLists(const Records& dst, const Records& src, const SortedLists& lists, uint32_t repeats) {
  const MrgSortSrcList<float> sources(As<float>(src[lists.starts[0]]), As<float>(src[lists.starts[1]]),
                                      As<float>(src[lists.starts[2]]), As<float>(src[lists.starts[3]]));
  const auto valid = static_cast<uint16_t>((1U << lists.count) - 1);
  MrgSort(As<float>(dst), sources, MrgSort4Info(lists.lengths, false, valid, static_cast<uint16_t>(repeats)));
}

// Copies the first `count` records of each row. All sizes are whole blocks. Sync: no barrier follows.
__aicore__ inline void CopyRecords(const Rows<int64_t>& dst, const Rows<int64_t>& src, uint32_t rows, uint32_t count) {
  const uint32_t blocks = count / kBlockLanes<int64_t>;
  DataCopy(dst.data, src.data, DataCopyParams(rows, blocks, src.PitchBlocks() - blocks, dst.PitchBlocks() - blocks));
}

constexpr uint32_t kManyMerges =
    4;  // From this many on, it pays to arrange the lists so that one call merges them all.

// Merges the lists of each row four at a time. They start `listPitch` apart, and only their first `keep` records count.
__aicore__ inline void MergeInFours(const Records& dst, const Records& src, uint32_t rows, uint32_t pitch,
                                    uint32_t listPitch, uint32_t keep) {
  // The halves of two lists are four lists.
  if (pitch == 2 * listPitch && listPitch <= ScalarMin(keep, kSortLanes) && rows >= kManyMerges) listPitch /= 2;
  const uint32_t span = kMergeWays * listPitch;
  if (pitch % span == 0) {
    pitch *= rows;
    rows = 1;
  }
  for (uint32_t start = 0; start < pitch;) {
    SortedLists lists;
    for (uint32_t at = start; at < ScalarMin(start + span, pitch); at += listPitch) {
      lists.Add(at, ScalarMin(ScalarMin(listPitch, keep), pitch - at));
    }
    const uint32_t repeats = keep < listPitch ? 1 : ScalarMax((pitch - start) / span, 1U);
    if (lists.count == 1) {
      CopyRecords({dst[start], pitch}, {src[start], pitch}, rows, lists.lengths[0]);
    } else {
      for (uint32_t row = 0; row < rows; ++row) MergeLists(dst[row * pitch + start], src[row * pitch], lists, repeats);
    }
    start += repeats * span;
  }
  PipeBarrier<PIPE_V>();
}

// Lists that are cut to `keep` have gaps between them, so each merge would need a call of its own. This copies them
// together, in pairs or fours. If that costs less than the calls, it fills up each row's last four with lists of -inf.
// It returns the new pitch, or 0 if it has done nothing.
__aicore__ inline uint32_t CloseGaps(const Records& dst, const Records& src, uint32_t rows, uint32_t pitch,
                                     uint32_t listPitch, uint32_t keep) {
  constexpr uint32_t kRecordsForOneCall = 8;
  const uint32_t lists = CeilDiv(pitch, listPitch);
  const uint32_t merges = CeilDiv(lists, kMergeWays);
  if (keep >= listPitch || rows * merges < kManyMerges) return 0;
  const bool even = pitch % (kMergeWays * listPitch) == 0 || (pitch == 2 * listPitch && keep <= kSortLanes);
  const uint32_t closed = (even ? lists : merges * kMergeWays) * keep;
  if (even) {
    CopyRecords({dst, keep}, {src, listPitch}, rows * lists, keep);
  } else {
    const bool pays = ScalarMax(closed - lists * keep, keep) <= kRecordsForOneCall * merges && lists <= rows;
    if (!pays || keep > kSortLanes || closed > pitch) return 0;
    FillBits(As<float>(dst), MaxOrder().Identity<float>(), 2 * rows * closed);
    for (uint32_t list = 0; list < lists; ++list)
      CopyRecords({dst[list * keep], closed}, {src[list * listPitch], pitch}, rows, keep);
  }
  PipeBarrier<PIPE_V>();
  return closed;
}

// Five to seven lists would take two whole rounds of merges. It costs less to merge all but the first three, and then
// those with the result. The records end in `dst`.
__aicore__ inline void MergeTailFirst(const Records& dst, const Records& src, uint32_t rows, uint32_t pitch,
                                      uint32_t listPitch, uint32_t keep) {
  const uint32_t tailStart = (kMergeWays - 1) * listPitch;
  const uint32_t tailKept = ScalarMin(pitch - tailStart, keep);
  SortedLists last;
  SortedLists tail;
  for (uint32_t at = 0; at < pitch; at += listPitch)
    (at < tailStart ? last : tail).Add(at, ScalarMin(ScalarMin(listPitch, keep), pitch - at));
  last.Add(tailStart, tailKept);
  for (uint32_t row = 0; row < rows; ++row) MergeLists(dst[row * pitch], src[row * pitch], tail, 1);
  PipeBarrier<PIPE_V>();
  CopyRecords({src[tailStart], pitch}, {dst, pitch}, rows, tailKept);
  PipeBarrier<PIPE_V>();
  for (uint32_t row = 0; row < rows; ++row) MergeLists(dst[row * pitch], src[row * pitch], last, 1);
  PipeBarrier<PIPE_V>();
}

// The two buffers between which a sort goes back and forth.
struct SortBuffers {
  Records ping;
  Records pong;
};

__aicore__ inline SortBuffers TakeSortBuffers(uint32_t records, Scratch& scratch) {
  return {scratch.Take<int64_t>(RoundUp(records, kRepeatWords)), scratch.Take<int64_t>(RoundUp(records, kRepeatWords))};
}

// Sorts rows of `pitch` keys, which is a multiple of 32, until the first `keep` records of each row are in place.
// `keep` is whole blocks. The result is in one of the two buffers. `keys` may lie in `pong`.
__aicore__ inline Rows<int64_t> SortRows(SortBuffers buffers, const Floats& keys, const Ints& payloads, uint32_t rows,
                                         uint32_t pitch, uint32_t keep) {
  const uint32_t repeats = rows * pitch / kSortLanes;
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    const uint32_t lane = done * kSortLanes;
    Sort32(As<float>(buffers.ping[lane]), keys[lane], As<uint32_t>(payloads[lane]),
           ScalarMin(repeats - done, kMaxRepeats));
  }
  PipeBarrier<PIPE_V>();
  for (uint32_t listPitch = kSortLanes; listPitch < pitch; listPitch *= kMergeWays) {
    if (const uint32_t closed = CloseGaps(buffers.pong, buffers.ping, rows, pitch, listPitch, keep); closed > 0) {
      pitch = closed;
      listPitch = keep;
      buffers = {buffers.pong, buffers.ping};
    }
    if (MergesTailFirst(pitch, listPitch)) {
      MergeTailFirst(buffers.pong, buffers.ping, rows, pitch, listPitch, keep);
      return {buffers.pong, pitch};
    }
    MergeInFours(buffers.pong, buffers.ping, rows, pitch, listPitch, keep);
    buffers = {buffers.pong, buffers.ping};
  }
  return {buffers.ping, pitch};
}

}  // namespace ascend_reduce::kernel::top_k
