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

// The next chunk is always on its way. After the last one that is the first again, because every row is read once more
// to write its result.
class RowReader {
 public:
  __aicore__ RowReader(TPipe& pipe, ElementInfo info, GM_ADDR x, uint64_t length, const RowReaderTiling& tiling)
      : bytes_(info.bytes), x_(x), length_(length), chunkLength_(tiling.chunkLength), input_(pipe, tiling.input) {}

  // `segment` counts from the start of the row.
  __aicore__ void StartRow(uint64_t row, Range segment) {
    rowStart_ = row * length_;
    segment_ = {rowStart_ + segment.begin, rowStart_ + segment.end};
  }

  __aicore__ Chunk First() const { return From(segment_.begin); }
  __aicore__ Chunk After(Chunk chunk) const { return From(chunk.start + chunk.length); }

  // The caller may overwrite the elements until it calls End.
  __aicore__ Bytes Begin(Chunk chunk, bool isLastPass = false) {
    if (!isAhead_) Load(chunk);
    const Chunk next = After(chunk);
    isAhead_ = next.length > 0 || !isLastPass;
    if (isAhead_) Load(next.length > 0 ? next : First());
    return input_.BeginConsume();
  }

  // A sample of the whole row: one burst from the middle of each of many equal parts. `count` is a power of two.
  __aicore__ Bytes BeginSample(uint32_t count) {
    constexpr uint32_t kMostBursts = 32;
    const uint32_t burst = ScalarMax(count / kMostBursts, kShortestSample / kBlockLanes<half>);
    const uint64_t part = length_ / (count / burst);
    input_.Discard();
    input_.Load(x_ + (rowStart_ + (part - burst) / 2) * bytes_,
                {count / burst, burst * bytes_, part * bytes_, burst * bytes_});
    Load(First());
    isAhead_ = true;
    return input_.BeginConsume();
  }

  __aicore__ void End() { input_.EndConsume(); }
  __aicore__ void Close() { input_.Close(); }

 private:
  // Unless it is the last, a chunk ends on a cache line, because those after it then load faster.
  __aicore__ Chunk From(uint64_t start) const {
    const uint64_t end = start + chunkLength_;
    const uint64_t stop = end >= segment_.end ? segment_.end : RoundDown(end, kLineBytes / bytes_);
    return {start, static_cast<uint32_t>(stop - start)};
  }

  __aicore__ void Load(Chunk chunk) { input_.Load(x_ + chunk.start * bytes_, Contiguous(chunk.length * bytes_)); }

  uint32_t bytes_;
  GM_ADDR x_;
  uint64_t length_;
  uint32_t chunkLength_;
  InputBuffer input_;
  uint64_t rowStart_ = 0;
  Range segment_{};
  bool isAhead_ = false;  // The chunk for the next call of Begin has been asked for.
};

}  // namespace ascend_reduce::kernel::top_p
