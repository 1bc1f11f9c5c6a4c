// ReduceMax and ReduceMin: the pipeline of one core, and the passes of a launch.
#pragma once

#include "../common/double_buffer.h"
#include "codec.h"
#include "int64_prefilter.h"
#include "tile_iterator.h"
#include "tile_reducer.h"

namespace ascend_reduce::kernel::reduce {

template <class T>
class Pipeline {
 public:
  __aicore__ Pipeline(TPipe& pipe, Order order, const ReducePass& pass, const uint64_t* sizes)
      : pass_(pass),
        input_(pipe, pass.buffers.input),
        output_(pipe, pass.buffers.output),
        codec_(order),
        reducer_(pipe, codec_.KeyOrder(), pass, sizes),
        prefilter_(pipe, order, pass),
        scratch_(pipe, pass.buffers.scratch),
        tiles_(pass, sizes, sizeof(T)) {}

  // The results of each part start `partBytes` after those of the part before. Each load is issued before the vector
  // work of the previous tile, which could otherwise fill the instruction queue and delay it.
  __aicore__ void Run(GM_ADDR x, GM_ADDR y, uint64_t partBytes = 0) {
    TileCoord next{};
    for (bool more = LoadNext(x, next); more;) {
      const TileCoord tile = next;
      more = LoadNext(x, next);
      ReduceTile(tile, y + tile.part * partBytes);
    }
    input_.Close();
    output_.Close();
  }

 private:
  using Keys = Planes<LaneOf<T>>;

  __aicore__ bool Prefilters() const { return sizeof(T) == 8 && pass_.method == ReduceMethod::kPrefilteredRows; }

  __aicore__ bool LoadNext(GM_ADDR x, TileCoord& tile) {
    if (!tiles_.Next(tile)) return false;
    tiles_.Load(input_.BeginProduce(), x, tile);
    input_.EndProduce();
    return true;
  }

  __aicore__ void ReduceTile(const TileCoord& tile, GM_ADDR y) {
    const StepShape step = ShapeOfStep(pass_, tile.items, tile.length, tile.inner);
    const StepShape accumulated = reducer_.AccumulatorShape(tile.taskItems, step);
    if (tile.first) {
      reducerStarted_ = false;
      prefilter_.BeginTask();
    }
    if (!Prefilters()) StartReducer(accumulated);  // This overlaps the tile's arrival.
    const Bytes elements = input_.BeginConsume();
    Scratch scratch = scratch_;
    Keys keys;
    if (!Prefilters() || !prefilter_.TryTile(elements, step, tile.firstItem, scratch)) {
      StartReducer(accumulated);
      if (tile.length > 0) {
        keys = codec_.ToKeys(elements, step.LanesOfSteps(tile.steps), pass_.tileLanes, scratch);
        if (pass_.Accumulates()) reducer_.Accumulate(keys, step, tile.steps, tile.firstItem, scratch);
      }
    }
    if (tile.last && pass_.Accumulates()) WriteResults(y, tile, reducer_.Accumulator(), accumulated, scratch_);
    if (!pass_.Accumulates()) WriteResults(y, tile, keys, step, scratch);
    input_.EndConsume();
  }

  __aicore__ void StartReducer(const StepShape& accumulated) {
    if (pass_.Accumulates() && !reducerStarted_) codec_.FillIdentity(reducer_.Accumulator(), accumulated.Lanes());
    reducerStarted_ = true;
  }

  __aicore__ void WriteResults(GM_ADDR y, const TileCoord& tile, const Keys& keys, const StepShape& shape,
                               Scratch scratch) {
    const Bytes slot = output_.BeginProduce();
    if (reducerStarted_) {
      const Keys results = codec_.ResultKeys(slot, ResultCapacity(pass_), scratch);
      reducer_.Finalize(results, keys, shape, tile.taskItems, scratch);
      codec_.FromKeys(slot, results, ResultLanes(pass_, tile.taskItems), scratch);
    }
    if (Prefilters()) prefilter_.WriteResults(slot, tile.taskItems, /*merges=*/reducerStarted_);
    output_.EndProduce();
    tiles_.Store(y, output_.BeginConsume(), tile);
    output_.EndConsume();
  }

  const ReducePass& pass_;
  InputBuffer input_;
  OutputBuffer output_;
  Codec<T> codec_;
  TileReducer<T> reducer_;
  Int64Prefilter<T> prefilter_;
  Scratch scratch_;
  TileIterator tiles_;
  bool reducerStarted_ = false;  // It stays false for as long as the prefilter deals with all tiles of the task.
};

template <class T>
__aicore__ inline void RunOnePass(Order order, GM_ADDR x, GM_ADDR y, const ReduceTiling& tiling) {
  const ReducePass& pass = tiling.mainPass;
  TPipe pipe;
  if (pass.method != ReduceMethod::kCopy) return Pipeline<T>(pipe, order, pass, tiling.sizes).Run(x, y);
  RelayBuffer relay(pipe, pass.buffers.input);
  const Range tasks = CoreShare(pass.tasks, pass.cores);
  const uint64_t begin = tasks.begin * pass.tileInner * sizeof(T);
  const uint64_t end = ScalarMin(tasks.end * pass.tileInner, pass.inner) * sizeof(T);
  Relay(relay, pass.tileInner * sizeof(T), y + begin, x + begin, end - begin);
  relay.Close();
}

// The main pass leaves a whole output for each part in the workspace, and the merge pass reduces those.
template <class T>
__aicore__ inline void RunTwoPasses(Order order, GM_ADDR x, GM_ADDR y, GM_ADDR workspace, const ReduceTiling& tiling) {
  TPipe pipe;
  Pipeline<T>(pipe, order, tiling.mainPass, tiling.sizes).Run(x, workspace, tiling.partBytes);
  NextPassOfAllCores(pipe);
  if (GetBlockIdx() < tiling.mergePass.cores)
    Pipeline<T>(pipe, order, tiling.mergePass, tiling.sizes).Run(workspace, y);
}

}  // namespace ascend_reduce::kernel::reduce
