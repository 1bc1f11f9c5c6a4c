// While instructions work on one tile, they fetch the input that probably comes next into the host's cache.
#pragma once

#include <algorithm>

#include "ascend_sim/launch.h"
#include "executor/fast_paths/deferred_copy.h"

namespace ascend_sim {

class Prefetcher {
 public:
  // Guesses that a contiguous tile is followed by another, as far on as this one is from the last.
  void OnCopy(const DeferredCopy& copy, const Allocation& input) {
    const uint8_t* end = copy.source + ((copy.Bursts() - 1) * copy.sourcePitch) + copy.dataBytes;
    const uint8_t* next = last_ != nullptr && last_ < copy.source ? copy.source + (copy.source - last_) : end;
    // What was expected and is not fetched yet comes first.
    if (next != end || next_ < copy.source || next_ > end) next_ = next;
    const uint8_t* inputEnd = static_cast<const uint8_t*>(input.data) + input.bytes;
    end_ = copy.IsNearlyContiguous() ? std::min(next + (end - copy.source), inputEnd) : next_;
    last_ = copy.source;
  }

  bool HasWork() const { return next_ < end_; }

  // Gives the next part to a view that has nothing else to prefetch, for `rows` rows of `pitch` bytes.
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
