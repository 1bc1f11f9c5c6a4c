// TopKTopP keeps the elements of each row that are above one cut, and writes -inf in place of the others.
//
// For each row, search.h finds the cut, and the row is then read once more to write the result. The first rows each go
// to one core. Rows that would leave cores idle are shared by teams; see team.h.
#pragma once

#include "search.h"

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
      : info_(info),
        y_(tensors.y),
        tiling_(tiling),
        scratch_(pipe, tiling.scratch),
        limits_(pipe, info, tensors.k, tensors.p, tiling.limits),
        reader_(pipe, info, tensors.x, tiling.length, tiling.reader),
        search_(pipe, info, reader_, tiling),
        output_(pipe, tiling.output),
        dropped_(Allocate<int32_t>(pipe, tiling.dropped)) {
    // These are the bits of two elements of -inf.
    constexpr uint32_t kHalves = 0xFC00FC00;
    constexpr uint32_t kBfloats = 0xFF80FF80;
    const auto pair = static_cast<int32_t>(info.kind == NumberKind::kBfloat ? kBfloats : kHalves);
    FillBits(dropped_, info.IsFloat32() ? MaxOrder().Identity<float>() : pair, kRepeatWords);
  }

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

  __aicore__ void Close() {
    reader_.Close();
    output_.Close();
  }

 private:
  __aicore__ void Filter(uint64_t row, uint64_t endRow, Range segment, Team* team) {
    reader_.StartRow(row, segment);
    const Cut cut = search_.Find(limits_.Of(row, endRow), team, scratch_);
    SYNC_PIPES(S_V);
    for (Chunk chunk = reader_.First(); chunk.length > 0; chunk = reader_.After(chunk)) Write(chunk, cut, scratch_);
  }

  __aicore__ void Write(Chunk chunk, Cut cut, Scratch scratch) {
    const Bytes elements = reader_.Begin(chunk, /*isLastPass=*/true);
    const Bytes drops = scratch.TakeMask(chunk.length);
    MarkBelow(drops, ToApproximateKeys(info_, elements, chunk.length, scratch), cut, chunk.length);
    PipeBarrier<PIPE_V>();
    const Bytes result = output_.BeginProduce();
    info_.IsFloat32() ? Drop<float>(result, drops, elements, chunk.length)
                      : Drop<half>(result, drops, elements, chunk.length);
    output_.EndProduce();
    reader_.End();
    CopyOut(y_ + chunk.start * info_.bytes, output_.BeginConsume(), Contiguous(chunk.length * info_.bytes));
    output_.EndConsume();
  }

  // dst = drops ? -inf : elements, for whole repeats.
  template <class Lane>
  __aicore__ void Drop(const Bytes& dst, const Bytes& drops, const Bytes& elements, uint32_t count) const {
    Select(As<Lane>(dst), drops, As<Lane>(dropped_), As<Lane>(elements), SELMODE::VSEL_TENSOR_TENSOR_MODE,
           uint64_t{kRepeatLanes<Lane>}, CeilDiv(count, kRepeatLanes<Lane>),
           BinaryRepeatParams(1, 1, 1, kRepeatBlocks, 0, kRepeatBlocks));
    PipeBarrier<PIPE_V>();
  }

  ElementInfo info_;
  GM_ADDR y_;
  const TopKTopPTiling& tiling_;
  Scratch scratch_;
  RowLimits limits_;
  RowReader reader_;
  CutSearch search_;
  OutputBuffer output_;
  Ints dropped_;
};

}  // namespace ascend_reduce::kernel::top_p
