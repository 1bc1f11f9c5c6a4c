// Reads a core's segment of one row, chunk by chunk and as often as the search needs. A core that has a row to itself
// has all of it as its segment.
#pragma once

#include "../common/cores.h"
#include "../common/double_buffer.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_p {

struct Chunk {
  uint64_t start;   // This counts from the start of x.
  uint32_t length;  // It is 0 after the last chunk.
};

// For each row, call StartRow, then take its sample if the tiling has one, and then make passes over the segment.
//
// The next chunk is always on its way. After the last one that is the first again, because every row is read once more
// to write its result. After that last pass it is the first chunk of the next row. That row's sample is loaded while
// the search works on the findings of its first scan.
class RowReader {
 public:
  __aicore__ RowReader(TPipe& pipe, ElementInfo info, GM_ADDR x, uint64_t length, const RowReaderTiling& tiling)
      : bytes_(info.bytes),
        x_(x),
        length_(length),
        tiling_(tiling),
        input_(pipe, tiling.input),
        sample_(Allocate(pipe, tiling.sample)) {}

  // `segment` counts from the start of the row. `isFollowed` says that the next call is for all of the next row.
  __aicore__ void StartRow(uint64_t row, Range segment, bool isFollowed) {
    const bool isAhead = isFollowed_;
    const uint64_t rowStart = row * length_;
    segment_ = {rowStart + segment.begin, rowStart + segment.end};
    isFollowed_ = needsNextSample_ = isFollowed;
    if (isAhead) return;
    LoadSample(rowStart);
    SYNC_PIPES(MTE2_V);
    Load(First());
  }

  __aicore__ Chunk First() const { return From(segment_.begin, segment_.end); }
  __aicore__ Chunk After(Chunk chunk) const { return From(chunk.start + chunk.length, segment_.end); }

  __aicore__ const Bytes& BeginSample() const { return sample_; }
  __aicore__ static void EndSample() { SYNC_PIPES(V_MTE2); }

  // The caller may overwrite the elements until it calls End.
  __aicore__ Bytes Begin(Chunk chunk, bool isLastPass = false) {
    const Chunk next = After(chunk);
    if (next.length == 0 && needsNextSample_) {
      needsNextSample_ = false;
      LoadSample(segment_.end);
      // The vector pipe waits for this chunk or a later one before it reads the sample. A last pass has no such chunk.
      if (isLastPass) SYNC_PIPES(MTE2_V);
    }
    if (next.length > 0 || !isLastPass) {
      Load(next.length > 0 ? next : First());
    } else if (isFollowed_) {
      Load(From(segment_.end, segment_.end + length_));
    }
    return input_.BeginConsume();
  }

  __aicore__ void End() { input_.EndConsume(); }
  __aicore__ void Close() { input_.Close(); }

 private:
  // Unless it is the last, a chunk ends on a cache line, because those after it then load faster.
  __aicore__ Chunk From(uint64_t start, uint64_t segmentEnd) const {
    const uint64_t end = start + tiling_.chunkLength;
    const uint64_t stop = end >= segmentEnd ? segmentEnd : RoundDown(end, kLineBytes / bytes_);
    return {start, static_cast<uint32_t>(stop - start)};
  }

  __aicore__ void Load(Chunk chunk) { input_.Load(x_ + chunk.start * bytes_, Contiguous(chunk.length * bytes_)); }

  // A sample is of the whole row. It has one burst from the middle of each of many equal parts.
  __aicore__ void LoadSample(uint64_t rowStart) const {
    if (tiling_.sampleLength == 0) return;
    const uint32_t burst = tiling_.sampleLength / tiling_.sampleBursts;
    const uint64_t part = length_ / tiling_.sampleBursts;
    CopyIn(sample_, x_ + (rowStart + (part - burst) / 2) * bytes_,
           {tiling_.sampleBursts, burst * bytes_, part * bytes_, burst * bytes_});
  }

  uint32_t bytes_;
  GM_ADDR x_;
  uint64_t length_;
  const RowReaderTiling& tiling_;
  InputBuffer input_;
  Bytes sample_;
  Range segment_{};
  bool isFollowed_ = false;
  bool needsNextSample_ = false;
};

}  // namespace ascend_reduce::kernel::top_p
