// ReduceMax and ReduceMin: one core's pipeline, and the second pass that combines the parts of a split reduction.
#pragma once

#include "../common/double_buffer.h"
#include "codec.h"
#include "int64_prefilter.h"
#include "tile_reducer.h"

namespace ascend_reduce::kernel::reduce {

template <class T, class Direction>
class Pipeline {
 public:
  __aicore__ Pipeline(AscendC::TPipe& pipe, const ReducePass& pass, const uint64_t* sizes)
      : pass_(pass),
        input_(pipe, pass.buffers.inputBytes),
        output_(pipe, pass.buffers.outputBytes),
        scratch_(As<LaneOf<T>>(Allocate(pipe, ScratchBytes(pass.buffers)))),
        codec_(scratch_, pass.buffers),
        folder_(codec_.MakePicker(), pass, sizes, scratch_),
        sieve_(pipe, pass, scratch_),
        walk_(pass, sizes) {}

  // Each load is issued before the previous tile's vector work, which could fill the queue and hold it back.
  __aicore__ void Run(GM_ADDR x, const Exchange& y) {
    Tile next{};
    bool more = Fetch(x, next);
    while (more) {
      const Tile tile = next;
      more = Fetch(x, next);
      Reduce(tile, y);
    }
    input_.Close();
    output_.Close();
  }

 private:
  using Picker = typename Codec<T, Direction>::Picker;
  using Lanes = typename Picker::Tile;

  __aicore__ static uint32_t ScratchBytes(const ReduceBuffers& buffers) {
    return Picker::kPlanes * buffers.planeLanes * sizeof(LaneOf<T>) + buffers.wordSpareBytes;
  }

  __aicore__ bool Fetch(GM_ADDR x, Tile& tile) {
    if (!walk_.Next(tile)) return false;
    const Bytes slot = input_.BeginProduce();
    const uint32_t layerBytes = LayerLanes(InputExtent(pass_, tile)) * sizeof(T);
    for (uint32_t layer = 0; layer < tile.layers; ++layer) {
      LoadStep(slot[layer * layerBytes], x + walk_.Input(tile.step + layer) * sizeof(T), pass_, tile, sizeof(T));
    }
    input_.EndProduce();
    return true;
  }

  __aicore__ void Reduce(const Tile& tile, const Exchange& y) {
    const bool accumulates = pass_.period > 0;
    const uint32_t width = TurnedWidth(pass_);
    const Extent loaded = InputExtent(pass_, tile);
    const Extent step = pass_.turns ? Extent{1, loaded.length * width, 0} : loaded;
    const Extent best = folder_.BestExtent(tile, step);
    if (tile.first) folded_ = false;
    if (!pass_.sieves) BeginFolding(best);  // while the tile arrives
    const Bytes slot = input_.BeginConsume();
    Lanes lanes = scratch_;
    if (!sieve_.Take(slot, tile, loaded)) {
      BeginFolding(best);
      lanes = pass_.turns ? codec_.Turn(slot, loaded, width) : Decode(slot, tile, loaded);
      if (accumulates) folder_.Absorb(lanes, step, tile.layers, tile.firstGroup);
    }
    if (tile.last) Emit(tile, accumulates ? folder_.Best() : lanes, accumulates ? best : step, y.Slot(tile.part));
    input_.EndConsume();
  }

  __aicore__ void BeginFolding(const Extent& best) {
    if (pass_.period > 0 && !folded_) codec_.FillWorst(folder_.Best(), best.Lanes());
    folded_ = true;
  }

  __aicore__ Lanes Decode(const Bytes& slot, const Tile& tile, const Extent& step) const {
    if (tile.rows == 0) return scratch_;
    // Within one row the order of the elements does not matter.
    const bool wholeGranules =
        pass_.strategy == ReduceStrategy::kRows && (step.length | step.pitch) % kSplitGranule == 0;
    return codec_.Decode(slot, (tile.layers - 1) * LayerLanes(step) + step.Lanes(), wholeGranules || ShufflesResults());
  }

  // Whether all the elements that make one result are shuffled alike, so that only results need be put back in order.
  __aicore__ bool ShufflesResults() const {
    return TurnsPacked(pass_) || (pass_.strategy == ReduceStrategy::kColumns && pass_.pitch % kSplitGranule == 0);
  }

  __aicore__ void Emit(const Tile& tile, const Lanes& lanes, const Extent& extent, GM_ADDR y) {
    const Bytes slot = output_.BeginProduce();
    if (folded_) {
      folder_.Finish(codec_.Results(slot), lanes, extent, tile.taskGroups);
      codec_.Encode(slot, ResultLanes(pass_, tile), ShufflesResults());
    }
    sieve_.Deliver(slot, tile.taskGroups, folded_);
    output_.EndProduce();
    StoreResults(y, output_.BeginConsume(), pass_, tile, sizeof(T));
    output_.EndConsume();
  }

  const ReducePass& pass_;
  InputBuffer input_;
  OutputBuffer output_;
  Lanes scratch_;
  Codec<T, Direction> codec_;
  TileReducer<Picker> folder_;
  SieveFor<T, Direction> sieve_;
  TileIterator walk_;
  bool folded_ = false;  // whether the folder has had a tile of this task
};

// With no axis to reduce, the bytes pass through the buffer untouched.
__aicore__ inline void CopyThrough(AscendC::TPipe& pipe, GM_ADDR x, GM_ADDR y, const ReducePass& pass, uint32_t size) {
  RelayBuffer relay(pipe, pass.buffers.inputBytes);
  const Range tasks = CoreShare(pass.tasks, pass.cores);
  for (uint64_t task = tasks.begin; task < tasks.end; ++task) {
    const uint64_t start = task * pass.tileWidth;
    Relay(relay, y + start * size, x + start * size,
          static_cast<uint32_t>(ScalarMin(pass.inner - start, pass.tileWidth)) * size);
  }
  relay.Close();
}

// With `kSplit`, the first pass leaves a whole output for each part in the workspace, and the second reduces those.
template <class T, class Direction, bool kSplit>
__aicore__ inline void Run(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, const ReduceTiling& tiling) {
  AscendC::TPipe pipe;
  const Exchange output(y, 0);
  if constexpr (kSplit) {
    const Exchange parts(workspace, tiling.slotBytes);
    Pipeline<T, Direction>(pipe, tiling.first, tiling.sizes).Run(x, parts);
    Exchange::Meet();
    if (AscendC::GetBlockIdx() >= tiling.second.cores) return;
    pipe.Reset();
    Pipeline<T, Direction>(pipe, tiling.second, tiling.sizes).Run(parts.Slot(0), output);
  } else if (tiling.first.strategy == ReduceStrategy::kCopy) {
    CopyThrough(pipe, x, y, tiling.first, sizeof(T));
  } else {
    Pipeline<T, Direction>(pipe, tiling.first, tiling.sizes).Run(x, output);
  }
}

}  // namespace ascend_reduce::kernel::reduce
