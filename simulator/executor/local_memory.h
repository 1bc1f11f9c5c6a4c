// A core's unified buffer. A copy from a read-only input is put off: instructions read the input in place, and the
// bytes arrive only if something needs them here. So is a conversion of such a tile, which its readers then do piece by
// piece, within the host's nearest cache. No result depends on any of this.
#pragma once

#include <cstdint>

#include "ascend_sim/launch.h"
#include "executor/fast_paths/deferred_copy.h"
#include "executor/fast_paths/prefetcher.h"
#include "support/raw_bytes.h"

namespace ascend_sim {

// A smaller conversion is not put off, since its result fits the nearest cache anyway.
constexpr uint32_t kMinDeferredConversionBytes = 16 * 1024;

class LocalMemory {
 public:
  LocalMemory() { FillWithGarbage(bytes_, sizeof(bytes_)); }

  void Reset(bool refill, const Allocation* allocations, const FastPaths& fastPaths) {
    if (refill) FillWithGarbage(bytes_, kUbBytes);
    allocations_ = allocations;
    fastPaths_ = fastPaths;
    defersConversions_ = fastPaths.deferredConversions;
    deferred_ = 0;
    spanBegin_ = spanEnd_ = 0;
    converts_ = false;
    prefetcher_ = {};
  }

  const FastPaths& EnabledFastPaths() const { return fastPaths_; }

  // Valid only where no copy is put off.
  uint8_t* Bytes() { return bytes_; }

  // Brings in bytes [begin, end), and gives the buffer's first byte.
  uint8_t* Materialized(uint64_t begin, uint64_t end) {
    if (OverlapsDeferred(begin, end)) Materialize(begin, end);
    return bytes_;
  }

  // Puts in place the blocks that hold bytes base + offsets[i], all within `span`. Their copies stay put off.
  void FetchBlocks(const Region& span, uint64_t base, const uint8_t* offsets, uint32_t count);

  // Readies `region` to be written by an instruction that reads `reads`.
  void PrepareWrite(const Region& region, Slice<Region> reads) {
    if (OverlapsDeferred(region.address, region.end)) InvalidateForWrite(region, reads);
  }

  // Points `view` at row `row` of `region`.
  [[gnu::always_inline]] void Resolve(const Region& region, uint32_t row, View& view, Segment& segment,
                                      bool mayConvert) {
    const uint64_t start = region.address + (row * region.pitch);
    view = {bytes_ + start, static_cast<ptrdiff_t>(region.pitch), region.blockPitch, bytes_, 0};
    segment = {region.rows - row, 0, 0, nullptr};
    if (NearDeferred(start, region.end)) ResolveDeferred(region, row, view, segment, mayConvert);
  }

  // Points `view` at all of `region`, which is brought in unless it lies within one plain burst.
  void Whole(const Region& region, View& view) {
    if (!ResolveWhole(region, view)) Materialize(region.address, region.end);
  }

  // The common case of Resolve, quickly: gives false unless `region` is all here, or all within one plain burst.
  [[gnu::always_inline]] bool ResolveWhole(const Region& region, View& view) {
    view = {bytes_ + region.address, static_cast<ptrdiff_t>(region.pitch), region.blockPitch, bytes_, 0};
    if (!NearDeferred(region.address, region.end)) return true;
    for (uint32_t i = 0; i < deferred_; ++i) {
      const DeferredCopy& copy = copies_[i];
      if (region.address >= copy.end || region.end <= copy.begin) continue;
      if (region.address < copy.begin || region.end > copy.begin + copy.dataBytes || copy.Converts()) return false;
      view.data = const_cast<uint8_t*>(copy.source) + (region.address - copy.begin);
      if (region.dense) PrefetchAlong(view, kPrefetchBytes);
      break;
    }
    return true;
  }

  // Lets a source prefetch: at the memory's pace if it is input itself, and otherwise at half that, so as not to hold
  // up the arithmetic.
  [[gnu::always_inline]] void AddPrefetch(View& view, uint32_t rows, uint32_t rowBytes) {
    if (prefetcher_.HasWork()) prefetcher_.Assign(view, rows, rowBytes / (Contains(view) ? 2 : 1));
  }

  bool Contains(const View& view) const { return view.data >= bytes_ && view.data < bytes_ + kUbBytes; }
  uint64_t Element(const Region& region);
  void CopyIn(const Instruction& instruction);
  // Puts off the first rows of a conversion, as far as its source is input that is read in place, if that pays. Gives
  // how many.
  uint32_t DeferConversion(const Instruction& instruction, Routine routine);
  // False only if no conversion is put off.
  bool MayConvert() const { return converts_; }

 private:
  static constexpr uint32_t kMaxDeferred = 8;

  bool NearDeferred(uint64_t begin, uint64_t end) const { return begin < spanEnd_ && spanBegin_ < end; }

  bool OverlapsDeferred(uint64_t begin, uint64_t end) const {
    if (!NearDeferred(begin, end)) return false;
    for (uint32_t i = 0; i < deferred_; ++i) {
      if (begin < copies_[i].end && copies_[i].begin < end) return true;
    }
    return false;
  }

  void Materialize(uint64_t begin, uint64_t end);
  void InvalidateForWrite(const Region& region, Slice<Region> reads);
  void ResolveDeferred(const Region& region, uint32_t row, View& view, Segment& segment, bool mayConvert);
  void AddDeferred(const DeferredCopy& copy);
  void RemoveDeferred(uint32_t index) { copies_[index] = copies_[--deferred_]; }

  const Allocation* allocations_ = nullptr;
  FastPaths fastPaths_;
  bool defersConversions_ = true;  // until the kernel turns out to need a converted tile whole
  bool converts_ = false;
  uint32_t deferred_ = 0;
  uint64_t spanBegin_ = 0;  // all that is put off lies between these two
  uint64_t spanEnd_ = 0;
  Prefetcher prefetcher_;
  DeferredCopy copies_[kMaxDeferred];  // they never overlap
  alignas(64) uint8_t bytes_[kUbBytes + kRepeatBytes];
};

}  // namespace ascend_sim
