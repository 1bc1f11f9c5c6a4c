// A core's unified buffer. A copy from a read-only input is put off: instructions read the input in place, and the
// bytes arrive only if something needs them here. No result depends on which happens.
#pragma once

#include <cstdint>

#include "ascend_sim/launch.h"
#include "executor/routines.h"
#include "machine/instruction.h"

namespace ascend_sim {

// Fills memory with what a device might have left there, the same on every run.
void FillWithGarbage(uint8_t* bytes, size_t count);

inline uint64_t LoadElement(const uint8_t* at, uint32_t bytes) {
  uint64_t bits = 0;
  switch (bytes) {
    case 2:
      __builtin_memcpy(&bits, at, 2);
      return bits;
    case 4:
      __builtin_memcpy(&bits, at, 4);
      return bits;
    case 8:
      __builtin_memcpy(&bits, at, 8);
      return bits;
    default:
      return *at;
  }
}

// An inbound copy, or what is left of one.
struct Inbound {
  const uint8_t* source;
  const uint8_t* firstElement;  // of the first burst, which may have been cut off since
  uint64_t sourcePitch;
  uint64_t padValue;
  uint32_t begin;
  uint32_t end;
  uint32_t pitch;  // of the bursts here; 0 if there is only one
  uint32_t dataBytes;
  uint32_t paddedBytes;
  uint8_t leftPadBytes;
  uint8_t laneBytes;
  Padding padding;
};

// How many rows a view is good for. If they are one whole burst, the same may hold `again` times more, each time after
// a jump of `skip` bytes.
struct Stretch {
  uint32_t rows;
  uint32_t again;
  ptrdiff_t skip;
};

class LocalMemory {
 public:
  LocalMemory() { FillWithGarbage(bytes_, sizeof(bytes_)); }

  void Reset(bool refill, const Allocation* allocations, bool eager) {
    if (refill) FillWithGarbage(bytes_, kUbBytes);
    allocations_ = allocations;
    eager_ = eager;
    deferred_ = 0;
    ahead_ = aheadEnd_ = lastSource_ = nullptr;
  }

  // Valid only where no copy is put off.
  uint8_t* Bytes() { return bytes_; }

  // Brings in bytes [begin, end), and gives the buffer's first byte.
  uint8_t* Settled(uint64_t begin, uint64_t end) {
    if (Defers(begin, end)) Settle(begin, end);
    return bytes_;
  }

  // Readies `region` to be written by an instruction that reads `reads`.
  void Claim(const Region& region, Slice<Region> reads) {
    if (Defers(region.address, region.end)) Displace(region, reads);
  }

  // Points `view` at row `row` of `region`.
  [[gnu::always_inline]] Stretch Resolve(const Region& region, uint32_t row, View& view) {
    const uint64_t start = region.address + (row * region.pitch);
    view = {bytes_ + start, static_cast<ptrdiff_t>(region.pitch), region.blockPitch, bytes_, 0};
    return Defers(start, region.end) ? Redirect(region, row, view) : Stretch{region.rows - row, 0, 0};
  }

  // While instructions work on one tile, they fetch the input that probably comes next into the host's cache. This
  // gives the next part of it to a view that has nothing else to prefetch, for `rows` rows of `pitch` bytes.
  [[gnu::always_inline]] void LookAhead(View& view, uint32_t rows, uint32_t pitch) {
    if (view.prefetchPitch != 0 || ahead_ >= aheadEnd_) return;
    view.prefetch = ahead_;
    view.prefetchPitch = pitch;
    ahead_ += size_t{rows} * pitch;
  }

  uint64_t Element(const Region& region);
  void CopyIn(const Instruction& instruction);

 private:
  static constexpr uint32_t kMostDeferred = 8;

  bool Defers(uint64_t begin, uint64_t end) const {
    for (uint32_t i = 0; i < deferred_; ++i) {
      if (begin < copies_[i].end && copies_[i].begin < end) return true;
    }
    return false;
  }

  void Settle(uint64_t begin, uint64_t end);
  void Displace(const Region& region, Slice<Region> reads);
  void Expect(const Inbound& copy, const Allocation& input);
  Stretch Redirect(const Region& region, uint32_t row, View& view);
  void Perform(const Inbound& copy, uint32_t begin, uint32_t end);
  void Forget(uint32_t index) { copies_[index] = copies_[--deferred_]; }

  const Allocation* allocations_ = nullptr;
  bool eager_ = false;
  uint32_t deferred_ = 0;
  const uint8_t* ahead_ = nullptr;
  const uint8_t* aheadEnd_ = nullptr;
  const uint8_t* lastSource_ = nullptr;
  Inbound copies_[kMostDeferred];  // they never overlap
  alignas(64) uint8_t bytes_[kUbBytes + kRepeatBytes];
};

}  // namespace ascend_sim
