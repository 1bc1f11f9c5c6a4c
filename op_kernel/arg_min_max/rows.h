// The last axis, for types of up to 32 bits: tiles of whole rows.
#pragma once

#include "../common/cores.h"
#include "keys.h"
#include "quick_search.h"
#include "row_search.h"
#include "sweep.h"

namespace ascend_reduce::kernel::arg {

// Finds positions in rows of keys: quickly for as long as that works, and otherwise in the way that always does.
// Sync: everything is finished on return.
template <class Key>
class RowFinder {
 public:
  __aicore__ RowFinder(const ArgPass& pass, Goal goal, bool hasNan, const Buffers& buffers)
      : pass_(pass),
        rowBest_(buffers.Get<Key>(kArgRowBest)),
        groupStarts_(buffers.Get<int32_t>(kArgGroupStarts)),
        search_(pass, goal, hasNan, buffers),
        quickSearch_(pass, goal.max, buffers),
        hasNan_(hasNan),
        quick_(pass.quickLanes > 0 && !goal.last) {}

  // Once a pass, and best while the first tile is on its way.
  __aicore__ void BuildTables() {
    const bool grouped = pass_.rows > pass_.quickLanes;
    if (!quick_ || grouped) search_.BuildTables();
    if (quick_) quickSearch_.BuildTable(grouped ? CeilDiv(pass_.rows, kLanes) : pass_.rows);
  }

  // Returns whether the search was quick, and so left the winners' keys in kArgRowBest.
  __aicore__ bool Find(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) {
    if constexpr (LaneTraits<Key>::kIsFloat) {
      quick_ = quick_ && FindQuickly(positions, src, rows, length);
      if (quick_) return true;
    }
    Exact().Find(positions, src, rows, length);
    return false;
  }

  __aicore__ const RowSearch<Key>& Exact() {
    search_.BuildTables();
    return search_;
  }

 private:
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;

  __aicore__ bool FindQuickly(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) {
    if (length <= pass_.quickLanes) return quickSearch_.Find(positions, rowBest_, src, rows, length, hasNan_);
    const Rows<Key> list = Exact().ListGroups(src, rows, length);
    if (!quickSearch_.Find(groupStarts_, rowBest_, list, rows, CeilDiv(length, kLanes), hasNan_)) return false;
    quickSearch_.Find(positions, rowBest_, search_.GatherGroups(src.data, groupStarts_, rows, length), rows, kLanes,
                      false);
    AddTo(positions, groupStarts_, rows);
    return true;
  }

  const ArgPass& pass_;
  LocalTensor<Key> rowBest_;
  Positions groupStarts_;
  RowSearch<Key> search_;
  QuickSearch<Key> quickSearch_;
  bool hasNan_;
  bool quick_;  // until it has failed once: where one row's best is zero or NaN, so are many
};

// The values of the winners at `positions` in a tile. A key that the quick search accepts is neither NaN nor zero, so
// it has only one set of bits.
template <class T, class Key = typename Keys<T>::Key, class Value = typename Keys<T>::Value>
__aicore__ inline LocalTensor<Value> RowWinners(RowFinder<Key>& finder, const Tile<T>& tile, const Positions& positions,
                                                uint32_t rows, bool quickly, const Buffers& buffers) {
  const LocalTensor<Value> winners = buffers.Get<Value>(kArgWinners);
  if (quickly && !Keys<T>::kValuesApart) return buffers.Get<Value>(kArgRowBest);
  if constexpr (kIsSame<T, bfloat16_t>) {
    if (quickly) {
      Narrow<T>(As<uint8_t>(winners), buffers.Get<Key>(kArgRowBest), rows);
      return winners;
    }
  }
  finder.Exact().Fetch(winners, tile.values.low, positions, rows);
  return winners;
}

// Searches the stream's next tile, of `rows` rows, and writes the results. For chunks, positions count from
// kArgChunkStarts. Sync: call Results::Reclaim first.
template <class T>
__aicore__ inline void SearchTile(const Sweep& sweep, RowFinder<typename Keys<T>::Key>& finder, uint32_t rows,
                                  uint64_t firstOutput, bool chunks) {
  const ArgPass& pass = sweep.pass;
  const Buffers& buffers = sweep.buffers;
  const Positions positions = buffers.Get<int32_t>(kArgPositions);
  const Tile<T> tile =
      Encode<T>(sweep.input.BeginUse(), (rows - 1) * pass.slabPitch + pass.rows, 0, sweep.goal, buffers);
  const bool quickly = finder.Find(positions, {tile.keys.low, pass.slabPitch}, rows, pass.rows);
  const Planes<typename Keys<T>::Value> winners{RowWinners<T>(finder, tile, positions, rows, quickly, buffers), 0};
  sweep.input.EndUse();
  if (chunks) AddTo(positions, buffers.Get<int32_t>(kArgChunkStarts), rows);
  sweep.results.Write(Decode<T>(winners, rows, buffers), positions, {firstOutput, 1, rows, rows}, buffers);
}

__aicore__ inline uint32_t RowsFrom(const ArgPass& pass, uint64_t row) {
  return static_cast<uint32_t>(Smaller(pass.outer - row, pass.slabs));
}

__aicore__ inline void LoadRows(const Sweep& sweep, uint64_t task, uint32_t elementBytes) {
  const ArgPass& pass = sweep.pass;
  const uint64_t row = task * pass.slabs;
  const uint32_t rowBytes = pass.rows * elementBytes;
  sweep.Load(row * rowBytes, {RowsFrom(pass, row), rowBytes, rowBytes, pass.slabPitch * elementBytes});
}

// A task is one tile.
template <class T>
__aicore__ inline void SearchRows(const Sweep& sweep) {
  const ArgPass& pass = sweep.pass;
  const Range tasks = CoreShare(CeilDiv(pass.outer, pass.slabs), pass.cores);
  RowFinder<typename Keys<T>::Key> finder(pass, sweep.goal, Keys<T>::kHasNan, sweep.buffers);
  LoadRows(sweep, tasks.begin, sizeof(T));
  finder.BuildTables();
  for (uint64_t task = tasks.begin; task < tasks.end; ++task) {
    if (task + 1 < tasks.end) LoadRows(sweep, task + 1, sizeof(T));
    sweep.results.Reclaim();
    SearchTile<T>(sweep, finder, RowsFrom(pass, task * pass.slabs), task * pass.slabs, false);
  }
}

}  // namespace ascend_reduce::kernel::arg
