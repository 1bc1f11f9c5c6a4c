// Top-k from start to end: which passes run, and what they hand each other through the workspace.
#pragma once

#include "merge.h"
#include "scan.h"
#include "tiles.h"

namespace ascend_reduce::kernel::top_k {

// For plans of a single pass, and the first pass of the others.
__aicore__ inline void SelectRuns(TPipe& pipe, const Job& job, const Source& source, const Sink& sink,
                                  const TopKSelectPass& pass) {
  if (GetBlockIdx() >= pass.cores) return;
  if (pass.scans != 0) {
    ScanPass(pipe, job, source, sink, pass).Run();
  } else {
    TilePass(pipe, job, source, sink, pass).Run();
  }
}

class TopK {
 public:
  __aicore__ TopK(TPipe& pipe, Format format, const TopKTiling& tiling, GM_ADDR x, const Sink& output)
      : pipe_(pipe),
        tiling_(tiling),
        job_{format, tiling.getMax != 0, tiling.length, tiling.k, tiling.segment},
        x_(x),
        output_(output) {}

  __aicore__ void RunAlone() const {
    SelectRuns(pipe_, job_, {x_, tiling_.outer, tiling_.length, tiling_.inner, tiling_.inner}, output_, tiling_.select);
  }

  // Every core takes part in every pass, if only to meet the others.
  __aicore__ void RunTogether(GM_ADDR workspace) {
    const TopKTiling& t = tiling_;
    const uint32_t bytes = job_.format.bytes;
    workspace_ = workspace;
    for (uint64_t outer = 0; outer < t.outer; outer += t.roundOuter) {
      for (uint64_t column = 0; column < t.inner; column += t.roundInner) {
        if (outer > 0 || column > 0) NextPass();
        const uint64_t from = outer * t.length * t.inner + column;
        const uint64_t to = outer * t.k * t.inner + column;
        Round({x_ + from * bytes, Smaller(t.outer - outer, t.roundOuter), t.length,
               Smaller(t.inner - column, t.roundInner), t.inner},
              {output_.values + to * bytes, output_.indices + to * output_.indexBytes, output_.indexBytes});
      }
    }
  }

 private:
  __aicore__ void NextPass() const {
    Exchange::Meet();
    pipe_.Reset();
  }

  __aicore__ void Round(const Source& source, const Sink& sink) const {
    const TopKTiling& t = tiling_;
    const uint32_t bytes = job_.format.bytes;
    const bool turns = t.turns != 0;
    const uint64_t lines = source.outer * source.width;
    const Sink turned{workspace_ + t.turnedValues, workspace_ + t.turnedIndices, sink.indexBytes};
    for (uint64_t start = 0; start < t.length; start += t.stretch) {
      const uint64_t length = Smaller(t.length - start, t.stretch);
      if (start > 0) NextPass();
      if (turns) {
        Turn(pipe_, bytes, {source.data + start * t.inner * bytes, source.outer, length, source.width, t.inner},
             workspace_, length, t.turnInput);
        NextPass();
      }
      SelectRuns(pipe_, job_, {turns ? workspace_ : source.data, lines, length, 1, 1, start / t.segment},
                 RunsOf(job_, 0, turns ? turned : sink), t.select);
    }
    Merge(lines, turns ? turned : sink);
    if (!turns) return;
    NextPass();
    Turn(pipe_, bytes, {turned.values, source.outer, source.width, t.k, t.k}, sink.values, t.inner, t.turnValues);
    PipeBarrier<PIPE_ALL>();
    pipe_.Reset();
    Turn(pipe_, sink.indexBytes, {turned.indices, source.outer, source.width, t.k, t.k}, sink.indices, t.inner,
         t.turnIndices);
  }

  // Where the runs of `job` go: to `sink` if they are whole lines, else to each half of the workspace in turn.
  __aicore__ Sink RunsOf(const Job& job, uint32_t level, const Sink& sink) const {
    if (job.Runs() == 1) return sink;
    const uint32_t indexBytes = job.length > kMaxNarrowLength ? sizeof(int64_t) : sizeof(int32_t);
    return {workspace_ + tiling_.runValues[level % 2], workspace_ + tiling_.runIndices[level % 2], indexBytes};
  }

  __aicore__ void Merge(uint64_t lines, const Sink& sink) const {
    Job job = job_;
    for (uint32_t level = 0; job.Runs() > 1; ++level) {
      Job merged = job;
      merged.segment = tiling_.merge.reach == 0 ? job.length : job.segment * kMergeWays;
      NextPass();
      MergePass(pipe_, job, RunsOf(job, level, sink), RunsOf(merged, level + 1, sink), tiling_.merge).Run(lines);
      job = merged;
    }
  }

  TPipe& pipe_;
  const TopKTiling& tiling_;
  Job job_;
  GM_ADDR x_;
  Sink output_;
  GM_ADDR workspace_ = nullptr;
};

}  // namespace ascend_reduce::kernel::top_k
