// Top-k from start to end: which passes run, and what they hand each other through the workspace.
#pragma once

#include "passes/merge_pass.h"
#include "passes/tile_pass.h"
#include "threshold/sample_select.h"
#include "threshold/streaming_select.h"

namespace ascend_reduce::kernel::top_k {

// For plans of a single pass, and the first pass of the others.
__aicore__ inline void SelectRuns(TPipe& pipe, const Job& job, const Source& source, const Sink& sink,
                                  const TopKSelectPass& pass) {
  if (GetBlockIdx() >= pass.cores) return;
  if (pass.scans != 0) {
    StreamingSelectPass(pipe, job, source, sink, pass).Run();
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
        Round({x_ + from * bytes, ScalarMin(t.outer - outer, t.roundOuter), t.length,
               ScalarMin(t.inner - column, t.roundInner), t.inner},
              {output_.values + to * bytes, output_.indices + to * output_.indexBytes, output_.indexBytes});
      }
    }
  }

 private:
  __aicore__ void NextPass() const {
    Exchange::Meet();
    pipe_.Reset();
  }

  // The next pass needs nothing of the other cores.
  __aicore__ void NextOwnPass() const {
    PipeBarrier<PIPE_ALL>();
    pipe_.Reset();
  }

  __aicore__ void Round(const Source& source, const Sink& sink) const {
    const TopKTiling& t = tiling_;
    const uint32_t bytes = job_.format.bytes;
    const bool turns = t.turns != 0;
    const uint64_t lines = source.outer * source.width;
    const Sink turned{workspace_ + t.turnedValues, workspace_ + t.turnedIndices, sink.indexBytes};
    const Sink& rowSink = turns ? turned : sink;
    bool sieved = false;
    for (uint64_t start = 0; start < t.length; start += t.stretch) {
      const uint64_t length = ScalarMin(t.length - start, t.stretch);
      if (start > 0) NextPass();
      if (turns) {
        Turn(pipe_, bytes, {source.data + start * t.inner * bytes, source.outer, length, source.width, t.inner},
             workspace_, length, t.turnInput);
        NextPass();
      }
      const Source rows{turns ? workspace_ : source.data, lines, length, 1, 1, start / t.segment};
      sieved = t.sieve.capacity > 0 && Sieve(rows, rowSink);
      if (!sieved) SelectRuns(pipe_, job_, rows, RunsOf(job_, 0, rowSink), t.select);
    }
    if (!sieved) Merge(job_, lines, rowSink, t.merge);
    if (!turns) return;
    NextPass();
    Turn(pipe_, bytes, {turned.values, source.outer, source.width, t.k, t.k}, sink.values, t.inner, t.turnValues);
    NextOwnPass();
    Turn(pipe_, sink.indexBytes, {turned.indices, source.outer, source.width, t.k, t.k}, sink.indices, t.inner,
         t.turnIndices);
  }

  // Gives whether it has found the rows' results.
  __aicore__ bool Sieve(const Source& rows, const Sink& sink) const {
    const TopKSievePass& pass = tiling_.sieve;
    GM_ADDR tallies = workspace_ + tiling_.tallies;
    if (GetBlockIdx() < pass.sift.cores) {
      SampleSelectPass(pipe_, {job_.format, job_.getMax, job_.length, 0, pass.segment}, rows, Half(0), tallies, pass)
          .Run();
    }
    NextPass();
    Job job = job_;
    job.length = CompactPass(pipe_, job_, rows.outer, tallies, pass).Run(Half(0), Half(1));
    if (job.length == 0) {
      NextOwnPass();
      return false;
    }
    // As many runs as the fewest merges can take.
    for (job.segment = job.length; job.segment > pass.merge.window;) job.segment = CeilDiv(job.segment, kMergeWays);
    NextPass();
    MergePass(pipe_, job, Half(1), RunsOf(job, 0, sink), pass.merge).SortSegments(job, rows.outer);
    Merge(job, rows.outer, sink, pass.merge);
    return true;
  }

  __aicore__ Sink Half(uint32_t half) const {
    const uint32_t indexBytes = job_.length > kMaxNarrowLength ? sizeof(int64_t) : sizeof(int32_t);
    return {workspace_ + tiling_.runValues[half], workspace_ + tiling_.runIndices[half], indexBytes};
  }

  // Where the runs of `job` go: to `sink` if they are whole lines, else to each half of the workspace in turn.
  __aicore__ Sink RunsOf(const Job& job, uint32_t level, const Sink& sink) const {
    return job.Runs() == 1 ? sink : Half(level % 2);
  }

  __aicore__ void Merge(Job job, uint64_t lines, const Sink& sink, const TopKMergePass& pass) const {
    for (uint32_t level = 0; job.Runs() > 1; ++level) {
      Job merged = job;
      merged.segment = pass.reach == 0 ? job.length : job.segment * kMergeWays;
      NextPass();
      MergePass(pipe_, job, RunsOf(job, level, sink), RunsOf(merged, level + 1, sink), pass).Run(lines);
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
