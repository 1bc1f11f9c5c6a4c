// Reads some segments of long rows, chunk by chunk. A *task* is one segment of one row. It starts with
// a sample, if it has one, and then with its *head*, which is its first chunk.
#pragma once

#include "../pass_context.h"
#include "scratch.h"

namespace ascend_reduce::kernel::top_k {

struct Chunk {
  uint64_t task;
  uint32_t start;  // This is the position in the segment.
  uint32_t length;
  bool isSample;
};

enum class SampleOf : uint8_t { kSegment, kRow };

// While HasMore: call Begin, work on the Current chunk, call End, perhaps RestartAt, and Advance. The next chunk is
// always on its way.
class SegmentReader {
 public:
  __aicore__ SegmentReader(const PassContext& context, const Source& source, const SegmentReaderTiling& tiling,
                           SampleOf sampleOf, Range tasks)
      : info_(context.info),
        source_(source),
        tiling_(tiling),
        sampleOf_(sampleOf),
        segments_{source.length, context.segments.segmentLength, 0},
        rowTasks_(segments_.Count()),
        tasks_(tasks),
        input_(context.pipe, tiling.input),
        current_(FirstOf(tasks_.begin)),
        next_(current_) {
    Load(current_);
  }

  __aicore__ uint64_t RowOf(uint64_t task) const { return task / rowTasks_; }
  __aicore__ uint64_t SegmentOf(uint64_t task) const { return source_.firstSegment + task % rowTasks_; }

  // If it can, the head ends on a cache line, because the chunks after it then load faster.
  __aicore__ Chunk HeadOf(uint64_t task) const {
    const uint32_t head = tiling_.chunkLength;
    const auto excess = static_cast<uint32_t>((StartOf(task) + head) % (kLineBytes / info_.bytes));
    const bool aligns = LengthOf(task) > 2 * head && head >= tiling_.shortestHead + excess;
    return {task, 0, aligns ? head - excess : ScalarMin(LengthOf(task), head), false};
  }

  __aicore__ Chunk FirstOf(uint64_t task) const {
    const bool samples = tiling_.sampleLength > 0 && LengthOf(task) >= tiling_.shortestSampled;
    return samples ? Chunk{task, 0, tiling_.sampleLength, true} : HeadOf(task);
  }

  __aicore__ bool HasMore() const { return current_.task < tasks_.end; }
  __aicore__ Chunk Current() const { return current_; }

  // The widened elements of the current chunk.
  __aicore__ Bytes Begin(Scratch& scratch) {
    next_ = After(current_);
    Load(next_);
    return WidenBytes(info_, input_.BeginConsume(), current_.length, scratch, tiling_.chunkLength);
  }

  // Returns whether the chunk was the last of its task.
  __aicore__ bool End() {
    input_.EndConsume();
    return next_.task != current_.task;
  }

  __aicore__ void RestartAt(const Chunk& chunk) {
    input_.Discard();
    next_ = chunk;
    Load(next_);
  }

  __aicore__ void Advance() { current_ = next_; }
  __aicore__ void Close() { input_.Close(); }

 private:
  __aicore__ uint32_t LengthOf(uint64_t task) const {
    return static_cast<uint32_t>(segments_.LengthOf(task % rowTasks_));
  }
  __aicore__ uint64_t StartOf(uint64_t task) const {
    return RowOf(task) * source_.outerPitch + task % rowTasks_ * segments_.segmentLength;
  }

  __aicore__ Chunk After(const Chunk& chunk) const {
    if (chunk.isSample) return HeadOf(chunk.task);
    const uint32_t start = chunk.start + chunk.length;
    const uint32_t left = LengthOf(chunk.task) - start;
    return left == 0 ? FirstOf(chunk.task + 1) : Chunk{chunk.task, start, ScalarMin(left, tiling_.chunkLength), false};
  }

  __aicore__ void Load(const Chunk& chunk) {
    if (chunk.task >= tasks_.end) return;
    const uint32_t bytes = info_.bytes;
    if (chunk.isSample) return LoadSample(chunk.task);
    input_.Load(source_.data + (StartOf(chunk.task) + chunk.start) * bytes, Contiguous(chunk.length * bytes));
  }

  // The bursts of a sample are spread evenly, so that a trend in the data does not mislead it. Its two halves have
  // different steps, so that a period in the data does not either. One half includes both ends, and the other neither.
  __aicore__ void LoadSample(uint64_t task) {
    const bool ofRow = sampleOf_ == SampleOf::kRow;
    const uint32_t bytes = info_.bytes;
    const uint32_t bursts = tiling_.sampleBursts / 2;
    const uint32_t burstLength = tiling_.sampleLength / tiling_.sampleBursts;
    const uint32_t burstBytes = burstLength * bytes;
    const uint64_t span = (ofRow ? source_.length : LengthOf(task)) - burstLength;
    GM_ADDR first = source_.data + (ofRow ? RowOf(task) * source_.outerPitch : StartOf(task)) * bytes;
    const Bytes slot = input_.BeginProduce();
    CopyIn(slot, first, {bursts, burstBytes, span / (bursts - 1) * bytes, burstBytes});
    const uint64_t step = span / (bursts + 1) * bytes;
    CopyIn(slot[bursts * burstBytes], first + step, {bursts, burstBytes, step, burstBytes});
    input_.EndProduce();
  }

  ElementInfo info_;
  Source source_;
  const SegmentReaderTiling& tiling_;
  SampleOf sampleOf_;
  Segments segments_;  // These are the segments of the source alone.
  uint64_t rowTasks_;
  Range tasks_;
  InputBuffer input_;
  Chunk current_;
  Chunk next_;
};

}  // namespace ascend_reduce::kernel::top_k
