// The methods for the last axis, for types of up to 32 bits.
#pragma once

#include "../common/cores.h"
#include "../common/stream.h"
#include "keys.h"
#include "quick_search.h"
#include "results.h"
#include "row_search.h"

namespace ascend_reduce::kernel::arg {

// A task is some rows, or one part of one row.
template <class T>
class LastAxisSearch {
 public:
  __aicore__ LastAxisSearch(const ArgPass& pass, Goal goal, const Buffers& buffers, InputStream& input,
                            Results& results)
      : pass_(pass),
        goal_(goal),
        buffers_(buffers),
        input_(input),
        results_(results),
        search_(pass, goal, Keys<T>::kHasNan, buffers),
        quickSearch_(pass, goal.max, Keys<T>::kHasNan, buffers),
        quick_(kFloatKeys && !goal.last),
        chunkStarts_(buffers.Get<int32_t>(kArgChunkStarts)) {}

  __aicore__ void Run(GM_ADDR source) {
    const Range tasks = CoreShare(CeilDiv(pass_.outer, pass_.slabs) * pass_.parts, pass_.cores);
    const bool whole = pass_.method != kArgLongRows;
    if (whole) LoadRows(source, tasks.begin);
    for (uint64_t task = tasks.begin; task < tasks.end; ++task) {
      const uint64_t row = task / pass_.parts * pass_.slabs;
      const uint32_t rows = RowsFrom(row);
      results_.Reclaim();
      if (whole) {
        if (task + 1 < tasks.end) LoadRows(source, task + 1);
        if (task == tasks.begin) BuildTables();
      } else {
        GM_ADDR start = source + row * pass_.length * kBytes;
        const Part part = PartOf(pass_, task % pass_.parts);
        Find(chunkStarts_, BestOfChunks(start, rows, part, task == tasks.begin), rows, part.steps);
        StepsToStarts(chunkStarts_, rows, pass_.rows, pass_.length - pass_.rows - part.origin);
        LoadChunks(start + part.origin * kBytes, rows);
      }
      SearchAndWrite(rows, row * pass_.parts + task % pass_.parts);
    }
  }

 private:
  using Key = typename Keys<T>::Key;
  using Value = typename Keys<T>::Value;
  static constexpr uint32_t kBytes = sizeof(T);
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;
  static constexpr bool kFloatKeys = LaneTraits<Key>::kIsFloat;

  // While the first tile is on its way.
  __aicore__ void BuildTables() {
    if (quick_ && pass_.rows <= pass_.quickLanes) {
      quickSearch_.BuildTable();
    } else {
      search_.BuildTables();
    }
  }

  // Returns whether the search was quick, and so left the winners' keys in kArgRowBest.
  __aicore__ bool Find(const Positions& positions, const Rows<Key>& src, uint32_t rows, uint32_t length) {
    if constexpr (kFloatKeys) {
      if (quick_ && length <= pass_.quickLanes) {
        quick_ = quickSearch_.Find(positions, buffers_.Get<Key>(kArgRowBest), src, rows, length);
        if (quick_) return true;
      }
    }
    search_.BuildTables();
    search_.Find(positions, src, rows, length);
    return false;
  }

  __aicore__ uint32_t RowsFrom(uint64_t row) const {
    return static_cast<uint32_t>(Smaller(pass_.outer - row, pass_.slabs));
  }

  __aicore__ void LoadRows(GM_ADDR source, uint64_t task) {
    const uint64_t row = task * pass_.slabs;
    const uint32_t rowBytes = pass_.rows * kBytes;
    Load(source + row * rowBytes, {RowsFrom(row), rowBytes, rowBytes, pass_.slabPitch * kBytes});
  }

  __aicore__ void Load(GM_ADDR start, const Runs& runs) {
    CopyIn(input_.BeginFill(), start, runs);
    input_.EndFill();
  }

  __aicore__ Tile<T> Take(uint32_t lanes) { return Encode<T>(input_.BeginUse(), lanes, 0, goal_, buffers_); }

  // Wraps each chunk of each row onto one repeat, and gives the best key of each. The last chunk of a row may be short;
  // the worst key fills it up, which is safe because the chunk also holds a real key, and that is no worse.
  __aicore__ Rows<Key> BestOfChunks(GM_ADDR start, uint32_t rows, const Part& part, bool firstTask) {
    const EitherPicker<Key> picker(goal_.max);
    const uint32_t chunk = pass_.rows;
    const Rows<Key> list{buffers_.Get<Key>(kArgChunkBest), RoundUp(part.steps, kBlockLanes<Key>)};
    const Rows<Key> table{buffers_.Get<Key>(kArgChunkRepeats), list.pitch * kLanes};
    const uint32_t entries = (rows - 1) * list.pitch + part.steps;
    FillBits(table.data, picker.Worst(), entries * kLanes);
    for (uint32_t row = 0; row < rows; ++row) {
      for (uint32_t step = 0; step < part.steps; step += pass_.tileChunks) {
        const uint64_t position = (part.firstStep + step) * chunk;
        const auto count = static_cast<uint32_t>(
            Smaller(pass_.length - position, Smaller(part.steps - step, pass_.tileChunks) * chunk));
        Load(start + (row * pass_.length + position) * kBytes, OneRun(count * kBytes));
        if (firstTask && row == 0 && step == 0) BuildTables();
        const Rows<Key> chunks{Take(count).keys.low, chunk};
        const Rows<Key> best{table.Row(row)[step * kLanes], kLanes};
        const uint32_t whole = count / chunk;
        if (whole > 0) Accumulate(picker, best, chunks, {whole, chunk, kLanes});
        Accumulate(picker, best.From(whole * kLanes), chunks.From(whole * chunk), {1, count % chunk, kLanes});
        input_.EndUse();
      }
    }
    BestOfShortRows(list.data, {table.data, kLanes}, entries, kLanes, goal_.max, buffers_.Get<Key>(kArgSpare));
    return list;
  }

  // Reads each row's best chunk again.
  __aicore__ void LoadChunks(GM_ADDR origin, uint32_t rows) {
    const Bytes slot = input_.BeginFill();
    AWAIT(V_S);
    for (uint32_t row = 0; row < rows; ++row) {
      const uint64_t position = row * pass_.length + chunkStarts_.GetValue(row);
      CopyIn(slot[row * pass_.slabPitch * kBytes], origin + position * kBytes, OneRun(pass_.rows * kBytes));
    }
    input_.EndFill();
    AWAIT(S_V);
  }

  // A key that the quick search accepts is neither NaN nor zero, so it has only one set of bits.
  __aicore__ LocalTensor<Value> Winners(const Tile<T>& tile, const Positions& positions, uint32_t rows, bool quickly) {
    const LocalTensor<Value> winners = buffers_.Get<Value>(kArgWinners);
    if (quickly && !Keys<T>::kValuesApart) return buffers_.Get<Value>(kArgRowBest);
    if constexpr (kIsSame<T, bfloat16_t>) {
      if (quickly) {
        Narrow<T>(As<uint8_t>(winners), buffers_.Get<Key>(kArgRowBest), rows);
        return winners;
      }
    }
    search_.BuildTables();
    search_.Fetch(winners, tile.values.low, positions, rows);
    return winners;
  }

  __aicore__ void SearchAndWrite(uint32_t rows, uint64_t firstOutput) {
    const Positions positions = buffers_.Get<int32_t>(kArgPositions);
    const Tile<T> tile = Take((rows - 1) * pass_.slabPitch + pass_.rows);
    const bool quickly = Find(positions, {tile.keys.low, pass_.slabPitch}, rows, pass_.rows);
    const Planes<Value> winners{Winners(tile, positions, rows, quickly), 0};
    input_.EndUse();
    if (pass_.method == kArgLongRows) AddTo(positions, chunkStarts_, rows);
    results_.Write(Decode<T>(winners, rows, buffers_), positions, {firstOutput, 1, rows, rows}, buffers_);
  }

  const ArgPass& pass_;
  Goal goal_;
  const Buffers& buffers_;
  InputStream& input_;
  Results& results_;
  RowSearch<Key> search_;
  QuickSearch<Key> quickSearch_;
  bool quick_;  // until it has failed once: where one row's best is zero or NaN, so are many
  Positions chunkStarts_;
};

}  // namespace ascend_reduce::kernel::arg
