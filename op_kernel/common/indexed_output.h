// Writes values and their indices to global memory.
#pragma once

#include "copy.h"
#include "scratch.h"
#include "shared/output_buffers.h"
#include "tile/fill.h"

namespace ascend_reduce::kernel {

// Two arrays of the same shape in global memory. An index has 4 or 8 bytes.
struct IndexedArrays {
  GM_ADDR values;
  GM_ADDR indices;
  uint32_t valueBytes;
  uint32_t indexBytes;

  // The same arrays, from element `element` on.
  __aicore__ IndexedArrays From(uint64_t element) const {
    return {values + element * valueBytes, indices + element * indexBytes, valueBytes, indexBytes};
  }
};

// For each batch of results: call Begin and fill the buffer that it gives, call PutIndices or fill Indices(), and call
// Store. The copies of a batch overlap all vector work up to the next Begin.
class IndexedOutput {
 public:
  __aicore__ IndexedOutput(TPipe& pipe, const OutputBuffers& buffers, const IndexedArrays& dst)
      : pipe_(pipe),
        dst_(dst),
        values_(Allocate(pipe, buffers.values)),
        indices_(Allocate(pipe, buffers.indices)),
        storedFlag_(pipe.AllocEventID<HardEvent::MTE3_V>()) {}

  __aicore__ uint32_t IndexBytes() const { return dst_.indexBytes; }
  __aicore__ const Bytes& Indices() const { return indices_; }

  // Makes the vector pipe wait until the previous batch has left, and gives the buffer for the values.
  __aicore__ const Bytes& Begin() {
    if (storing_) WaitFlag<HardEvent::MTE3_V>(storedFlag_);
    storing_ = false;
    return values_;
  }

  // The indices are `first` + `positions`, and no multiple of 2^31 may lie between two of them. It may overwrite
  // `positions`.
  __aicore__ void PutIndices(const Ints& positions, uint32_t count, uint64_t first = 0) const {
    const bool narrow = dst_.indexBytes == kWordBytes;
    if (narrow || first > 0) {
      Adds(narrow ? As<int32_t>(indices_) : positions, positions, static_cast<int32_t>(first), count);
      PipeBarrier<PIPE_V>();
    }
    if (narrow) return;
    Cast(As<int64_t>(indices_), positions, RoundMode::CAST_NONE, count);
    PipeBarrier<PIPE_V>();
    if (first >= kMaxInt32Length) FillHighWords(As<int32_t>(indices_), static_cast<int32_t>(first >> 32), count);
  }

  // Stores `rows` rows of `width` results, from element `at` of the arrays on. The pitches count elements.
  __aicore__ void Store(uint64_t at, uint32_t width, uint32_t rows = 1, uint64_t gmPitch = 0, uint32_t ubPitch = 0) {
    const IndexedArrays to = dst_.From(at);
    SYNC_PIPES(V_MTE3);
    CopyOut(to.values, values_, {rows, width * to.valueBytes, gmPitch * to.valueBytes, ubPitch * to.valueBytes});
    CopyOut(to.indices, indices_, {rows, width * to.indexBytes, gmPitch * to.indexBytes, ubPitch * to.indexBytes});
    SetFlag<HardEvent::MTE3_V>(storedFlag_);
    storing_ = true;
  }

  // Call it once, at the end.
  __aicore__ void Close() {
    Begin();
    pipe_.ReleaseEventID<HardEvent::MTE3_V>(storedFlag_);
  }

 private:
  TPipe& pipe_;
  IndexedArrays dst_;
  Bytes values_;
  Bytes indices_;
  TEventID storedFlag_;
  bool storing_ = false;
};

}  // namespace ascend_reduce::kernel
