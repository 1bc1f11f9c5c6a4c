// Sort and TopK. They work on records of 8 bytes, each a value and an index, as Sort32 and MrgSort do.
#pragma once

#include "ascendc/high_level/fill.h"
#include "ascendc/high_level/shared.h"
#include "ascendc/high_level/tile.h"
#include "ascendc/sort.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

// Both convert a number of records to a number of elements.
template <class T>
constexpr uint32_t GetSortLen(uint32_t records) {
  return records * (8 / sizeof(T));
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t records) {
  return GetSortLen<T>(records);
}

// On an Atlas A2, Sort needs no preparation. So the result is the source itself.
template <class T>
void Concat(LocalTensor<T>& result, const LocalTensor<T>& src, const LocalTensor<T>& /*scratch*/, int32_t /*repeats*/) {
  result = src;
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const uint16_t lengths[4], uint32_t taken[4],
             uint16_t validBits, int32_t repeats, ASCEND_SIM_SITE) {
  MrgSort(dst, lists, MrgSort4Info(lengths, isExhaustedSuspension, validBits, repeats), site);
  if constexpr (isExhaustedSuspension) {
    uint16_t counts[4] = {};
    detail::Order<HardEvent::V_S>(site);
    GetMrgSortResult(counts[0], counts[1], counts[2], counts[3], site);
    for (int i = 0; i < 4; ++i) taken[i] = counts[i];
  }
}

namespace detail {

constexpr uint32_t kSortedRun = 32;

// Merges the runs that Sort32 has left in `records`, four at a time. Each level's result is copied back.
template <class T>
void MergeRuns(const LocalTensor<T>& records, const LocalTensor<T>& spare, uint32_t count, Site site) {
  const auto at = [](const LocalTensor<T>& tensor, uint32_t record) { return tensor[GetSortOffset<T>(record)]; };
  for (uint32_t run = kSortedRun; run < count; run *= 4) {
    const auto merge = [&](uint32_t first, uint32_t length, uint32_t repeats) {
      uint16_t lengths[4] = {};
      LocalTensor<T> lists[4] = {records, records, records, records};
      ForEachPiece(length, run, [&](uint32_t start, uint32_t size) {
        lengths[start / run] = size;
        lists[start / run] = at(records, first + start);
      });
      MrgSort(at(spare, first), MrgSortSrcList<T>(lists[0], lists[1], lists[2], lists[3]),
              MrgSort4Info(lengths, false, (1 << DivCeil(length, run)) - 1, repeats), site);
    };
    const uint32_t rest = count % (4 * run);
    if (count != rest) merge(0, 4 * run, count / (4 * run));
    if (rest > run) merge(count - rest, rest, 1);
    PipeBarrier<PIPE_V>(site);
    Rows<T>{1, GetSortLen<T>(rest > run ? count : count - rest), site}.Copy({records, 0}, {spare, 0});
  }
}

}  // namespace detail

// Sorts 32 values for each repeat, in descending order. Without isFullSort, each group of 32 is sorted by itself.
template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& values, const LocalTensor<uint32_t>& indexes,
          const LocalTensor<T>& scratch, int32_t repeats, ASCEND_SIM_SITE) {
  const detail::Routine routine("Sort", site);
  Sort32(dst, values, indexes, repeats, site);
  routine.Barrier();
  if (!isFullSort || repeats <= 1) return;
  const uint32_t count = repeats * detail::kSortedRun;
  routine.RequireOwnScratch({scratch, GetSortLen<T>(count)}, detail::Span(dst, GetSortLen<T>(count)));
  detail::MergeRuns(dst, scratch, count, site);
}

// `outter` rows that are `inner` elements long. The first n elements of a row are data, and the caller pads the rest.
struct TopKInfo {
  int32_t outter = 1;
  int32_t inner = 0;
  int32_t n = 0;
};

namespace detail {

// The scratch holds the records, then room for merging or for the negated values, and last the indexes.
template <class T>
struct TopKSelection {
  // Sorts each run of 32. The sort is always descending, so the smallest values are found by negating all.
  void SortRuns(const LocalTensor<T>& src, const LocalTensor<int32_t>& indexes, uint32_t count) const {
    if (!isLargest) Vec<T>{spare, count, site}.Muls({src, count, site}, -1);
    Sort32(records, isLargest ? src : spare, indexes.ReinterpretCast<uint32_t>(), count / kSortedRun, site);
    PipeBarrier<PIPE_V>(site);
  }

  // Takes the first k records of one sorted row.
  void Take(const LocalTensor<T>& values, const LocalTensor<int32_t>& indexes) const {
    uint64_t kept = 0;
    GatherMask(values, records, sizeof(T) == 2 ? 3 : 1, true, GetSortLen<T>(k), {1, 1, 8, 0}, kept, site);
    GatherMask(indexes, records.template ReinterpretCast<int32_t>(), 2, true, 2 * k, {1, 1, 8, 0}, kept, site);
    SetMaskNorm(site);
    PipeBarrier<PIPE_V>(site);
  }

  // Takes one field, which is element `field` of a record, from the first k records of each run.
  template <class U>
  void TakeFromRuns(const LocalTensor<U>& dst, uint32_t field, uint32_t runs, const Scratch& room) const {
    using Word = std::conditional_t<sizeof(U) == 2, uint16_t, uint32_t>;
    uint64_t bits[2] = {};
    for (uint32_t lane = field; lane < GetSortLen<U>(k); lane += GetSortLen<U>(1))
      bits[lane / 64] |= uint64_t{1} << (lane % 64);
    Order<HardEvent::V_S>(site);
    for (uint32_t i = 0; i < 2; ++i) room.ReinterpretCast<uint64_t>().SetValue(i, bits[i], site);
    Order<HardEvent::S_V>(site);
    uint64_t kept = 0;
    GatherMask(dst, records.template ReinterpretCast<U>(), room.ReinterpretCast<Word>(), false, 0,
               GatherMaskParams(1, runs, 8, 0), kept, site);
    PipeBarrier<PIPE_V>(site);
  }

  LocalTensor<T> records;
  LocalTensor<T> spare;
  uint32_t k;
  bool isLargest;
  Site site;
};

}  // namespace detail

// In the normal mode each row of the results starts on a block. In the mode for rows of 32, the results are packed.
template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode mode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indexes, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndexes, const LocalTensor<bool>& finished, const detail::Scratch& scratch,
          int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& shape, bool isLargest = true, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(TopK, T, ASCEND_SIM_FLOATS);
  constexpr bool kSmall = mode == TopKMode::TOPK_NSMALL;
  const detail::Routine routine("TopK", site);
  routine.Require(shape.inner % 32 == 0 && shape.inner <= (kSmall ? 32 : 4096),
                  kSmall ? "inner is 32" : "inner is a multiple of 32, and at most 4096");
  routine.Require(k >= 1 && k <= shape.inner, "k is between 1 and inner");
  const uint32_t rows = shape.outter;
  const uint32_t sorted = kSmall ? rows * shape.inner : shape.inner;
  const uint32_t bytes = detail::TopKScratch(shape.inner, rows, isInitIndex, mode, isLargest);
  const uint32_t valuePitch = kSmall ? k : AlignUp(k, detail::kPerBlock<T>);
  routine.RequireScratch(scratch, bytes);
  routine.RequireOwnScratch({scratch, bytes}, detail::Span(values, rows * valuePitch),
                            detail::Span(src, rows * shape.inner));

  const auto records = scratch.ReinterpretCast<T>();
  const detail::TopKSelection<T> selection{records, records[GetSortLen<T>(sorted)], static_cast<uint32_t>(k), isLargest,
                                           site};
  const uint32_t indexesAt = bytes - (isInitIndex ? 0 : sorted * sizeof(int32_t));
  const LocalTensor<int32_t> order = isInitIndex ? srcIndexes : scratch[indexesAt].ReinterpretCast<int32_t>();
  if (!isInitIndex) {
    detail::Order<HardEvent::V_S>(site);
    ArithProgression(order, 0, 1, shape.inner, site);
    if (kSmall) detail::Rows<int32_t>{rows - 1, 32, site}.Copy({order[32], 32}, {order, 0});
  }

  if constexpr (kSmall) {
    selection.SortRuns(src, order, sorted);
    selection.TakeFromRuns(values, 0, rows, scratch[indexesAt - (2 * ascend_sim::kBlockBytes)]);
    selection.TakeFromRuns(indexes, 1, rows, scratch[indexesAt - ascend_sim::kBlockBytes]);
  } else {
    for (uint32_t row = 0; row < rows; ++row) {
      const detail::Vec<int32_t> best{indexes[row * AlignUp(k, detail::kPerBlock<int32_t>)], selection.k, site};
      selection.SortRuns(src[row * shape.inner], order, sorted);
      detail::MergeRuns(records, selection.spare, sorted, site);
      selection.Take(values[row * valuePitch], best.tensor);
      if (isHasfinish && finished.GetValue(row, site)) best.Fill(shape.n);
    }
  }
  if (!isLargest) detail::Vec<T>{values, rows * valuePitch, site}.Muls(-1);
}

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode mode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indexes, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndexes, const LocalTensor<bool>& finished, int32_t k,
          const TopkTiling& tiling, const TopKInfo& shape, bool isLargest = true, ASCEND_SIM_SITE) {
  TopK<T, isInitIndex, isHasfinish, isReuseSrc, mode>(values, indexes, src, srcIndexes, finished, detail::FreeMemory(),
                                                      k, tiling, shape, isLargest, site);
}

}  // namespace AscendC
