// While instructions work on one tile, they prefetch the input of the probable next tile into the host's cache.
#pragma once

#include <algorithm>

#include "ascend_sim/launch.h"
#include "executor/fast_paths/deferred_copy.h"

namespace ascend_sim {

class Prefetcher {
 public:
  // Predicts the next tile. It assumes the same distance as between this tile and the previous one.
  void OnCopy(const DeferredCopy& copy, const Allocation& input) {
    const uint8_t* end = copy.source + ((copy.Bursts() - 1) * copy.sourcePitch) + copy.dataBytes;
    const uint8_t* next = last_ != nullptr && last_ < copy.source ? copy.source + (copy.source - last_) : end;
    // If the previous prediction is not fully prefetched yet, that work continues first.
    if (next != end || next_ < copy.source || next_ > end) next_ = next;
    const uint8_t* inputEnd = static_cast<const uint8_t*>(input.data) + input.bytes;
    end_ = copy.IsNearlyContiguous() ? std::min(next + (end - copy.source), inputEnd) : next_;
    last_ = copy.source;
  }

  bool HasWork() const { return next_ < end_; }

  // If `view` has nothing to prefetch, gives it the next `rows` times `pitch` bytes of the predicted tile.
  [[gnu::always_inline]] void Assign(View& view, uint32_t rows, uint32_t pitch) {
    if (view.prefetchPitch != 0) return;
    view.prefetch = next_;
    view.prefetchPitch = pitch;
    next_ += size_t{rows} * pitch;
  }

 private:
  const uint8_t* next_ = nullptr;
  const uint8_t* end_ = nullptr;
  const uint8_t* last_ = nullptr;  // the last tile's start
};

}  // namespace ascend_sim
