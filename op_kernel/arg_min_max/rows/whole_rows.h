// The last axis: tiles of whole rows.
#pragma once

#include "../keys.h"
#include "../pass_context.h"
#include "row_arg_max.h"

namespace ascend_reduce::kernel::arg {

// Searches tiles of rows, of a type of up to 32 bits, by its exact keys. Sync: finished on return.
template <class T>
class ExactTiles {
 public:
  using Key = typename Keys<T>::Key;
  static constexpr bool kMayFail = false;
  static constexpr uint32_t kStride = 1;  // lanes from one element's key to the next

  __aicore__ explicit ExactTiles(const PassContext& sweep)
      : sweep_(sweep), buffers_(sweep.buffers), finder_(sweep.pass, sweep.goal, Keys<T>::kHasNan, buffers_) {}

  __aicore__ RowArgMax<Key>& Finder() { return finder_; }

  __aicore__ LocalTensor<Key> KeysOf(const Bytes& elements, uint32_t count) const {
    return Encode<T>(elements, count, 0, sweep_.goal, buffers_).keys.low;
  }

  // Puts each row's winner in kArgPositions, after which the elements are not needed. Gives whether it could.
  // Sync: call Results::Reclaim first.
  __aicore__ bool Search(const Bytes& elements, uint32_t rows) {
    const ArgPass& pass = sweep_.pass;
    const Positions positions = buffers_.Get<int32_t>(kArgPositions);
    const Tile<T> tile = Encode<T>(elements, (rows - 1) * pass.slabPitch + pass.rows, 0, sweep_.goal, buffers_);
    finder_.Find(positions, {tile.keys.low, pass.slabPitch}, rows, pass.rows);
    winners_ = buffers_.Get<Value>(finder_.Plain() && !Keys<T>::kValuesApart ? kArgRowBest : kArgWinners);
    if (!finder_.Plain() || kIsSame<T, bool>) {
      finder_.Exact().Fetch(winners_, tile.values.low, positions, rows);
    } else if constexpr (kIsSame<T, bfloat16_t>) {
      Narrow<T>(As<uint8_t>(winners_), buffers_.Get<Key>(kArgRowBest), rows);
    }
    return true;
  }

  // The elements that Search has found. Sync: a copy out needs V_MTE3.
  __aicore__ Bytes Winners(uint32_t rows) const { return Decode<T>({winners_, 0}, rows, buffers_); }

 private:
  using Value = typename Keys<T>::Value;

  const PassContext& sweep_;
  const Buffers& buffers_;
  RowArgMax<Key> finder_;
  LocalTensor<Value> winners_;
};

// Writes the winners that `tiles` has found. If it searched only a piece of each row, that starts at kArgChunkStarts.
template <class Tiles>
__aicore__ inline void WriteWinners(const PassContext& sweep, const Tiles& tiles, uint32_t rows, uint64_t firstOutput) {
  const Positions positions = sweep.buffers.Get<int32_t>(kArgPositions);
  if (sweep.pass.method >= kArgWindows) AddTo(positions, sweep.buffers.Get<int32_t>(kArgChunkStarts), rows);
  sweep.results.Write(tiles.Winners(rows), positions, {firstOutput, 1, rows, rows}, sweep.buffers);
}

__aicore__ inline uint32_t RowsFrom(const ArgPass& pass, uint64_t row) {
  return static_cast<uint32_t>(ScalarMin(pass.outer - row, pass.slabs));
}

// This core's rows, which it takes `slabs` at a time.
__aicore__ inline Range OwnRows(const ArgPass& pass) {
  const Range tasks = OwnTasks(pass, CeilDiv(pass.outer, pass.slabs));
  return {tasks.begin * pass.slabs, ScalarMin(tasks.end * pass.slabs, pass.outer)};
}

__aicore__ inline void LoadRows(const PassContext& sweep, uint64_t row, uint32_t elementBytes) {
  const ArgPass& pass = sweep.pass;
  const uint32_t rowBytes = pass.rows * elementBytes;
  sweep.Load(row * rowBytes, {RowsFrom(pass, row), rowBytes, rowBytes, pass.slabPitch * elementBytes});
}

// A task is one tile. Returns the rows that this core leaves undone.
template <class T, class Tiles>
__aicore__ inline Range SearchRows(const PassContext& sweep) {
  const ArgPass& pass = sweep.pass;
  const Range own = OwnRows(pass);
  Tiles tiles(sweep);
  LoadRows(sweep, own.begin, sizeof(T));
  tiles.Finder().BuildTables(pass.rows);
  for (uint64_t row = own.begin; row < own.end; row += pass.slabs) {
    const bool more = row + pass.slabs < own.end;
    if (more) LoadRows(sweep, row + pass.slabs, sizeof(T));
    sweep.results.Reclaim();
    const bool found = tiles.Search(sweep.input.BeginConsume(), RowsFrom(pass, row));
    sweep.input.EndConsume();
    if (!found) {
      if (more) sweep.Drop();
      return {row, own.end};
    }
    WriteWinners(sweep, tiles, RowsFrom(pass, row), row);
  }
  return {0, 0};
}

}  // namespace ascend_reduce::kernel::arg
