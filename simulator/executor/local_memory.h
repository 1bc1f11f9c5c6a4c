// A core's unified buffer, with deferred copies.
//
// A copy from a read-only input is not made at once. Instructions that read its destination read the input instead. The
// bytes are materialised, which means really copied, only if an instruction needs them in the buffer:
//
//   DataCopy(a, input, n)    records that `a` stands for `input`
//   Max(b, a, b, n)          reads `input` in place
//   Adds(a, a, 1, n)         reads and writes `a`, so the copy is made first
//
// A conversion of such a tile can be deferred too; see conversions.h. No result depends on any of this.
#pragma once

#include <cstdint>

#include "ascend_sim/launch.h"
#include "executor/fast_paths/deferred_copy.h"
#include "executor/fast_paths/prefetcher.h"
#include "support/aligned_mapping.h"
#include "support/raw_bytes.h"

namespace ascend_sim {

// A smaller conversion is not deferred, because its result fits the host's fastest cache anyway.
constexpr uint32_t kMinDeferredConversionBytes = 16 * 1024;

class LocalMemory {
 public:
  LocalMemory() { FillWithGarbage(bytes_, kBytes); }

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

  // Returns the buffer's first byte. The contents are valid only where no copy is deferred.
  uint8_t* Bytes() { return bytes_; }

  // Materialises bytes [begin, end), and returns the buffer's first byte.
  uint8_t* Materialized(uint64_t begin, uint64_t end) {
    if (OverlapsDeferred(begin, end)) Materialize(begin, end);
    return bytes_;
  }

  // Copies in the blocks that contain the bytes base + offsets[i], which all lie inside `span`. The copies stay
  // deferred.
  void FetchBlocks(const Region& span, uint64_t base, const uint8_t* offsets, uint32_t count);

  // Call this before an instruction writes `region`. `reads` are that instruction's sources.
  void PrepareWrite(const Region& region, Slice<Region> reads) {
    if (OverlapsDeferred(region.address, region.end)) InvalidateForWrite(region, reads);
  }

  // Points `view` at row `row` of `region`, wherever that row is now. `segment` says for how many rows the view is
  // valid. If `mayConvert` is set, the view may show elements that are not converted yet.
  [[gnu::always_inline]] void Resolve(const Region& region, uint32_t row, View& view, Segment& segment,
                                      bool mayConvert) {
    const uint64_t start = region.address + (row * region.pitch);
    view = {bytes_ + start, static_cast<ptrdiff_t>(region.pitch), region.blockPitch, bytes_, 0};
    segment = {region.rows - row, 0, 0, nullptr};
    if (NearDeferred(start, region.end)) ResolveDeferred(region, row, view, segment, mayConvert);
  }

  // Points `view` at all of `region`. It materialises the region, unless that lies inside one burst of a deferred copy.
  void Whole(const Region& region, View& view) {
    if (!ResolveWhole(region, view)) Materialize(region.address, region.end);
  }

  // A faster Resolve for the common cases. It returns false unless `region` is either all in the buffer, or all inside
  // one burst of a deferred copy that has no conversion.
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

  // Lets a routine prefetch the next tile while it reads `view`. It prefetches as many bytes as it reads.
  [[gnu::always_inline]] void AddPrefetch(View& view, uint32_t rows, uint32_t rowBytes) {
    if (prefetcher_.HasWork()) prefetcher_.Assign(view, rows, rowBytes);
  }

  bool Contains(const View& view) const { return view.data >= bytes_ && view.data < bytes_ + kUbBytes; }
  uint64_t Element(const Region& region);
  void CopyIn(const Instruction& instruction);
  // Defers the first rows of a conversion, if its source is a deferred copy and it is large enough. Returns the number
  // of rows that it has deferred or done.
  uint32_t DeferConversion(const Instruction& instruction, Routine routine);
  // Returns false only if no conversion is deferred.
  bool MayConvert() const { return converts_; }

 private:
  static constexpr uint32_t kBytes = kUbBytes + kRepeatBytes;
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
  bool ConvertBursts(const Region& dst, const Region& src, const Conversion& conversion);
  void AddDeferred(const DeferredCopy& copy);
  void RemoveDeferred(uint32_t index) { copies_[index] = copies_[--deferred_]; }

  const Allocation* allocations_ = nullptr;
  FastPaths fastPaths_;
  // This is turned off for the rest of the block once most of a large conversion has had to be materialised.
  bool defersConversions_ = true;
  bool converts_ = false;
  uint32_t deferred_ = 0;
  uint64_t spanBegin_ = 0;  // Everything that is deferred lies between spanBegin_ and spanEnd_.
  uint64_t spanEnd_ = 0;
  Prefetcher prefetcher_;
  DeferredCopy copies_[kMaxDeferred];  // These never overlap each other.
  AlignedMapping mapping_{kBytes};
  uint8_t* const bytes_ = mapping_.Data();
};

}  // namespace ascend_sim
