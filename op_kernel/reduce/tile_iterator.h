// The tiles of one core, in order.
#pragma once

#include "../common/cores.h"
#include "tiling.h"

namespace ascend_reduce::kernel::reduce {

struct Tile {
  uint64_t step;
  uint64_t output;  // in elements, within the part's slot if the pass is split
  uint32_t part;
  uint32_t layers;
  uint32_t taskGroups;
  uint32_t firstGroup;  // within the task
  uint32_t groups;
  uint32_t rows;  // 0 if the reduced axis is empty
  uint32_t width;
  bool first;  // of this core's tiles for the task
  bool last;
};

// Neighbouring tasks, and the steps of a task, lie in the order of memory.
class TileIterator {
 public:
  __aicore__ TileIterator(const ReducePass& pass, const uint64_t* sizes)
      : pass_(pass),
        sizes_(sizes),
        columnChunks_(CeilDiv(pass.inner, pass.tileWidth)),
        groupChunks_(CeilDiv(pass.groups, pass.taskGroups)),
        rowChunks_(ScalarMax(CeilDiv(pass.rows, pass.tileRows), 1)),
        shares_(CoreShare(pass.tasks * pass.parts, pass.cores)) {}

  // Moves on to the next tile, if there is one.
  __aicore__ bool Next(Tile& tile) {
    tile.first = steps_.begin == steps_.end;
    if (tile.first) {
      if (shares_.begin == shares_.end) return false;
      BeginShare(shares_.begin++, tile);
    }
    tile.step = steps_.begin;
    tile.layers = static_cast<uint32_t>(ScalarMin(steps_.end - steps_.begin, pass_.layers));
    tile.rows = static_cast<uint32_t>(ScalarMin(pass_.rows - FirstRow(tile.step), pass_.tileRows));
    tile.firstGroup = Sliced() ? FirstGroup(tile.step) : 0;
    tile.groups = ScalarMin(tile.taskGroups - tile.firstGroup, pass_.tileGroups);
    steps_.begin += tile.layers;
    tile.last = steps_.begin == steps_.end;
    return true;
  }

  // Where a step of the latest tile's task starts in the input, in elements.
  __aicore__ uint64_t Input(uint64_t step) const {
    if (Sliced()) return taskInput_ + FirstGroup(step) * pass_.rows + FirstRow(step);
    return taskInput_ + OuterOffset(step / rowChunks_, true) + FirstRow(step) * pass_.rowStride;
  }

 private:
  __aicore__ bool Sliced() const { return pass_.tileGroups < pass_.taskGroups; }
  __aicore__ uint32_t FirstGroup(uint64_t step) const {
    return static_cast<uint32_t>(step / rowChunks_) * pass_.tileGroups;
  }
  __aicore__ uint64_t FirstRow(uint64_t step) const { return step % rowChunks_ * pass_.tileRows; }

  __aicore__ void BeginShare(uint64_t share, Tile& tile) {
    const uint64_t task = share / pass_.parts;
    const uint64_t column = task % columnChunks_ * pass_.tileWidth;
    const uint64_t group = task / columnChunks_ % groupChunks_ * pass_.taskGroups;
    const uint64_t outer = task / columnChunks_ / groupChunks_;
    tile.part = static_cast<uint32_t>(share % pass_.parts);
    tile.output = (outer * pass_.groups + group) * pass_.groupOutputs + column;
    tile.taskGroups = static_cast<uint32_t>(ScalarMin(pass_.groups - group, pass_.taskGroups));
    tile.width = static_cast<uint32_t>(ScalarMin(pass_.inner - column, pass_.tileWidth));
    taskInput_ = OuterOffset(outer, false) + group * pass_.rows * pass_.rowStride + column;
    steps_ = Sliced() ? Range{0, CeilDiv(tile.taskGroups, pass_.tileGroups) * rowChunks_}
                      : ShareOf(pass_.steps, pass_.parts, tile.part);
  }

  // Where position `index` of the outer reduced axes, or of the outer kept axes, starts.
  __aicore__ uint64_t OuterOffset(uint64_t index, bool reduced) const {
    uint64_t offset = 0;
    uint64_t stride = pass_.groups * pass_.rows * pass_.rowStride;
    for (int32_t axis = pass_.rowAxis - 2; index > 0; --axis) {
      if ((axis % 2 == 1) == reduced) {
        offset += index % sizes_[axis] * stride;
        index /= sizes_[axis];
      }
      stride *= sizes_[axis];
    }
    return offset;
  }

  const ReducePass& pass_;
  const uint64_t* sizes_;
  uint64_t columnChunks_;
  uint64_t groupChunks_;
  uint64_t rowChunks_;
  Range shares_;
  Range steps_{0, 0};
  uint64_t taskInput_ = 0;
};

}  // namespace ascend_reduce::kernel::reduce
