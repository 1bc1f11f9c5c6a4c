// TopKTopP keeps the elements of each row that are above one cut, and writes -inf in place of the others.
//
// For each row, search.h finds the cut, and the row is then read once more to write the result. The first rows each go
// to one core. Rows that would leave cores idle are shared by teams; see team.h.
#pragma once

#include "search.h"
#include "writer.h"

namespace ascend_reduce::kernel::top_p {

struct Tensors {
  GM_ADDR x;
  GM_ADDR k;
  GM_ADDR p;
  GM_ADDR y;
};

class TopKTopP {
 public:
  __aicore__ TopKTopP(TPipe& pipe, ElementInfo info, const Tensors& tensors, const TopKTopPTiling& tiling)
      : tiling_(tiling),
        scratch_(pipe, tiling.scratch),
        limits_(pipe, info, tensors.k, tensors.p, tiling.limits),
        reader_(pipe, info, tensors.x, tiling.length, tiling.reader),
        search_(pipe, info, reader_, tiling),
        writer_(pipe, info, reader_, tensors.y, tiling.dropped) {}

  __aicore__ void FilterWholeRows() {
    const Range rows = CoreShare(tiling_.wholeRows, tiling_.cores);
    for (uint64_t row = rows.begin; row < rows.end; ++row) Filter(row, rows.end, {0, tiling_.length}, nullptr);
  }

  // All cores must call it.
  __aicore__ void FilterSharedRows(GM_ADDR workspace) {
    Team team(workspace, tiling_);
    const uint64_t row = tiling_.wholeRows + team.Number();
    if (team.Number() < tiling_.teams.rows) Filter(row, row + 1, team.Segment(), &team);
    team.WaitForOthers(scratch_);
  }

  __aicore__ void Close() { reader_.Close(); }

 private:
  __aicore__ void Filter(uint64_t row, uint64_t endRow, Range segment, Team* team) {
    const Limits limits = limits_.Of(row, endRow);
    reader_.StartRow(row, segment, row + 1 < endRow);
    const Cut cut = search_.Find(limits, team, scratch_);
    SYNC_PIPES(S_V);
    writer_.Write(cut, search_.Maximum(), scratch_);
  }

  const TopKTopPTiling& tiling_;
  Scratch scratch_;
  RowLimits limits_;
  RowReader reader_;
  CutSearch search_;
  Writer writer_;
};

}  // namespace ascend_reduce::kernel::top_p
