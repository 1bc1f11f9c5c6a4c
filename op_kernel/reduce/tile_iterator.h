// Goes through the tiles of one core, and copies each tile in and its task's results out.
#pragma once

#include "../common/copy.h"
#include "../common/cores.h"
#include "tiling.h"

namespace ascend_reduce::kernel::reduce {

// Where a tile lies, and its size. At the edges of the input it is smaller than planned.
struct TileCoord {
  uint64_t firstStep;
  uint64_t output;  // The element of the output, or of its part's copy of the output, where the task's results start.
  uint32_t part;
  uint32_t steps;
  uint32_t taskItems;
  uint32_t firstItem;  // This counts within the task.
  uint32_t items;
  uint32_t length;  // It is 0 if the reduced axis is empty.
  uint32_t inner;
  bool first;  // Whether it is the first, or the last, of this core's tiles for the task.
  bool last;
};

// The tasks, and the steps of a task, come in the order in which they lie in memory.
class TileIterator {
 public:
  __aicore__ TileIterator(const ReducePass& pass, const uint64_t* sizes, uint32_t elementBytes)
      : pass_(pass),
        sizes_(sizes),
        bytes_(elementBytes),
        innerPieces_(CeilDiv(pass.inner, pass.tileInner)),
        keptPieces_(CeilDiv(pass.kept, pass.taskItems)),
        lengthPieces_(ScalarMax(CeilDiv(pass.length, pass.tileLength), 1U)),
        taskParts_(CoreShare(pass.tasks * pass.parts, pass.cores)) {}

  // Moves `tile` on to the next tile. Returns false if there is none.
  __aicore__ bool Next(TileCoord& tile) {
    tile.first = steps_.IsEmpty();
    if (tile.first) {
      if (taskParts_.IsEmpty()) return false;
      BeginTask(taskParts_.begin++, tile);
    }
    tile.firstStep = steps_.begin;
    tile.steps = ScalarMin(steps_.end - steps_.begin, pass_.tileSteps);
    tile.length = ScalarMin(pass_.length - FirstPosition(tile.firstStep), pass_.tileLength);
    tile.firstItem = ItemsComeInTurn() ? FirstItem(tile.firstStep) : 0;
    tile.items = ScalarMin(tile.taskItems - tile.firstItem, pass_.tileItems);
    steps_.begin += tile.steps;
    tile.last = steps_.IsEmpty();
    return true;
  }

  // Copies in the tile that Next gave last. Sync: the caller orders the copies.
  __aicore__ void Load(const Bytes& dst, GM_ADDR x, const TileCoord& tile) const {
    const uint32_t stepBytes = ShapeOfStep(pass_, tile.items, tile.length, tile.inner).Span() * bytes_;
    for (uint32_t step = 0; step < tile.steps; ++step) {
      LoadStep(dst[step * stepBytes], x + StartOfStep(tile.firstStep + step) * bytes_, tile);
    }
  }

  // Copies out the results of the tile's task. Sync: the caller orders the copies.
  __aicore__ void Store(GM_ADDR y, const Bytes& src, const TileCoord& tile) const {
    GM_ADDR dst = y + tile.output * bytes_;
    const uint32_t pitch = pass_.resultPitch * bytes_;
    const uint32_t itemBytes = static_cast<uint32_t>(pass_.itemOutputs) * bytes_;
    if (pass_.method == ReduceMethod::kColumns) {
      CopyOut(dst, src, {tile.items, tile.inner * bytes_, pass_.itemOutputs * bytes_, pitch});
    } else if (pass_.method == ReduceMethod::kKeptStrips) {
      CopyStrips<CopyDirection::kOut>(src, dst, tile.items * itemBytes, pass_.stripItems * itemBytes, pitch);
    } else {
      CopyOut(dst, src, Contiguous(tile.taskItems * itemBytes));
    }
  }

 private:
  __aicore__ bool ItemsComeInTurn() const { return pass_.tileItems < pass_.taskItems; }
  __aicore__ uint32_t FirstItem(uint64_t step) const { return step / lengthPieces_ * pass_.tileItems; }
  __aicore__ uint64_t FirstPosition(uint64_t step) const { return step % lengthPieces_ * pass_.tileLength; }

  __aicore__ void BeginTask(uint64_t taskPart, TileCoord& tile) {
    const uint64_t task = taskPart / pass_.parts;
    const uint64_t inner = task % innerPieces_ * pass_.tileInner;
    const uint64_t item = task / innerPieces_ % keptPieces_ * pass_.taskItems;
    const uint64_t outer = task / innerPieces_ / keptPieces_;
    tile.part = taskPart % pass_.parts;
    tile.output = (outer * pass_.kept + item) * pass_.itemOutputs + inner;
    tile.taskItems = ScalarMin(pass_.kept - item, pass_.taskItems);
    tile.inner = ScalarMin(pass_.inner - inner, pass_.tileInner);
    taskStart_ = OuterOffset(outer, /*reduced=*/false) + item * pass_.length * pass_.innerPitch + inner;
    steps_ = ItemsComeInTurn() ? Range{0, CeilDiv(tile.taskItems, pass_.tileItems) * lengthPieces_}
                               : ShareOf(pass_.taskSteps, pass_.parts, tile.part);
  }

  // The element of the input where a step of the current task starts.
  __aicore__ uint64_t StartOfStep(uint64_t step) const {
    if (ItemsComeInTurn()) return taskStart_ + FirstItem(step) * pass_.length + FirstPosition(step);
    return taskStart_ + OuterOffset(step / lengthPieces_, /*reduced=*/true) + FirstPosition(step) * pass_.innerPitch;
  }

  // The element where position `index` of the reduced outer axes starts, or that of the kept outer axes.
  __aicore__ uint64_t OuterOffset(uint64_t index, bool reduced) const {
    uint64_t offset = 0;
    uint64_t stride = pass_.kept * pass_.length * pass_.innerPitch;
    for (int32_t axis = pass_.axis - 2; index > 0; --axis) {
      if ((axis % 2 == 1) == reduced) {
        offset += index % sizes_[axis] * stride;
        index /= sizes_[axis];
      }
      stride *= sizes_[axis];
    }
    return offset;
  }

  __aicore__ void LoadStep(const Bytes& dst, GM_ADDR src, const TileCoord& tile) const {
    const uint32_t runBytes = tile.inner * bytes_;
    const uint32_t itemBytes = tile.length * runBytes;
    const uint32_t pitch = pass_.pitch * bytes_;
    if (pass_.method == ReduceMethod::kColumns) {
      CopyIn(dst, src, {tile.items * tile.length, runBytes, pass_.innerPitch * bytes_, pitch});
    } else if (pass_.method == ReduceMethod::kReducedStrips) {
      CopyStrips<CopyDirection::kIn>(dst, src, itemBytes, pass_.stripItems * runBytes, pitch);
    } else if (pass_.method == ReduceMethod::kPackedRows) {
      CopyIn(dst, src, Contiguous(tile.items * itemBytes));
    } else if (pass_.stripItems > 1) {
      CopyStrips<CopyDirection::kIn>(dst, src, tile.items * itemBytes, pass_.stripItems * itemBytes, pitch);
    } else {
      CopyIn(dst, src, {tile.items, itemBytes, pass_.length * runBytes, pitch});
    }
  }

  const ReducePass& pass_;
  const uint64_t* sizes_;
  uint32_t bytes_;
  uint64_t innerPieces_;
  uint64_t keptPieces_;
  uint64_t lengthPieces_;
  Range taskParts_;
  Range steps_{0, 0};
  uint64_t taskStart_ = 0;
};

}  // namespace ascend_reduce::kernel::reduce
