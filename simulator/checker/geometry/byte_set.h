// A set of addresses.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "checker/geometry/regions.h"

namespace ascend_sim::checker {

// A bitmap with one bit for each address, divided into pages. A page that is empty, or that was added whole, needs no
// bitmap. So long ranges are cheap.
class ByteSet {
 public:
  // Its time is proportional to what was added. It keeps the allocated memory.
  void Clear();
  bool Empty() const { return used_.empty(); }

  void Add(Range range);
  void Add(const Region& region);

  // These return the first address of `range` that is in the set, or that is not in it. If there is none, they return
  // range.end.
  uint64_t FirstIn(Range range) const { return Find<true>(range); }
  uint64_t FirstNotIn(Range range) const { return Find<false>(range); }

  // Returns one range of bytes that are in both the set and the region. It is empty if there are none.
  Range Common(const Region& region) const;

 private:
  static constexpr uint64_t kPageBytes = 4096;
  static constexpr uint32_t kEmpty = 0;
  static constexpr uint32_t kFull = 1;
  static constexpr uint32_t kFirstBitmap = 2;
  using Bitmap = std::array<uint64_t, kPageBytes / 64>;

  template <bool kMember>
  uint64_t Find(Range range) const;
  uint32_t State(uint64_t page) const { return page < pages_.size() ? pages_[page] : kEmpty; }
  uint32_t& Use(uint64_t page);
  uint64_t* Bits(uint64_t page);  // null for a full page
  uint64_t Word(uint64_t index) const;
  void AddToWord(uint64_t index, uint64_t bits);

  std::vector<uint32_t> pages_;  // kEmpty, kFull, or kFirstBitmap plus an index into bitmaps_
  std::vector<Bitmap> bitmaps_;
  std::vector<uint64_t> used_;  // the pages that are not empty
};

// Returns one range of bytes that both regions touch. It is empty if there are none. This overwrites `scratch`.
Range SharedBytes(const Region& a, const Region& b, ByteSet& scratch);

}  // namespace ascend_sim::checker
