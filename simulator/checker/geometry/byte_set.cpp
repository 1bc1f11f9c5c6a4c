#include "checker/geometry/byte_set.h"

namespace ascend_sim::checker {

void ByteSet::Clear() {
  for (const uint64_t page : used_) pages_[page] = kEmpty;
  used_.clear();
  bitmaps_.clear();
}

uint32_t& ByteSet::Use(uint64_t page) {
  if (page >= pages_.size()) pages_.resize(page + 1, kEmpty);
  if (pages_[page] == kEmpty) used_.push_back(page);
  return pages_[page];
}

uint64_t* ByteSet::Bits(uint64_t page) {
  uint32_t& state = Use(page);
  if (state == kFull) return nullptr;
  if (state == kEmpty) {
    state = kFirstBitmap + static_cast<uint32_t>(bitmaps_.size());
    bitmaps_.emplace_back();
  }
  return bitmaps_[state - kFirstBitmap].data();
}

uint64_t ByteSet::Word(uint64_t index) const {
  const uint32_t state = State(index * 64 / kPageBytes);
  if (state < kFirstBitmap) return state == kFull ? ~uint64_t{0} : 0;
  return bitmaps_[state - kFirstBitmap][index % (kPageBytes / 64)];
}

void ByteSet::AddToWord(uint64_t index, uint64_t bits) {
  if (uint64_t* words = Bits(index * 64 / kPageBytes)) words[index % (kPageBytes / 64)] |= bits;
}

void ByteSet::Add(Range range) {
  while (!range.Empty()) {
    const uint64_t page = range.begin / kPageBytes;
    const uint64_t start = page * kPageBytes;
    const uint64_t stop = std::min(range.end, start + kPageBytes);
    if (stop - range.begin == kPageBytes) {
      Use(page) = kFull;
    } else if (uint64_t* words = Bits(page)) {
      FillBits<true>(words, range.begin - start, stop - start);
    }
    range.begin = stop;
  }
}

void ByteSet::Add(const Region& region) {
  if (region.dense || !region.masked) {
    return ForEachRange(region, [&](uint64_t address, uint64_t bytes) { Add(Range{address, address + bytes}); });
  }
  ForEachChunk(region, [&](const Chunk& chunk) {
    const uint64_t shift = chunk.address % 64;
    AddToWord(chunk.address / 64, uint64_t{chunk.bytes} << shift);
    if (shift > kBlockBytes) AddToWord((chunk.address / 64) + 1, chunk.bytes >> (64 - shift));
  });
}

template <bool kMember>
uint64_t ByteSet::Find(Range range) const {
  while (!range.Empty()) {
    const uint64_t page = range.begin / kPageBytes;
    const uint64_t start = page * kPageBytes;
    const uint64_t stop = std::min(range.end, start + kPageBytes);
    const uint32_t state = State(page);
    if (state == (kMember ? kFull : kEmpty)) return range.begin;
    if (state >= kFirstBitmap) {
      const uint64_t at = FindBit<kMember>(bitmaps_[state - kFirstBitmap].data(), range.begin - start, stop - start);
      if (start + at < stop) return start + at;
    }
    range.begin = stop;
  }
  return range.end;
}

template uint64_t ByteSet::Find<true>(Range) const;
template uint64_t ByteSet::Find<false>(Range) const;

Range ByteSet::Common(const Region& region) const {
  Range common;
  if (Empty()) return common;
  if (region.dense || !region.masked) {
    ForEachRange(region, [&](uint64_t address, uint64_t bytes) {
      if (!common.Empty()) return;
      const uint64_t first = FirstIn({address, address + bytes});
      common = {first, FirstNotIn({first, address + bytes})};
    });
    return common;
  }
  ForEachChunk(region, [&](const Chunk& chunk) {
    const uint64_t shift = chunk.address % 64;
    uint64_t members = Word(chunk.address / 64) >> shift;
    if (shift > kBlockBytes) members |= Word((chunk.address / 64) + 1) << (64 - shift);
    members &= chunk.bytes;
    if (members == 0 || !common.Empty()) return;
    const int first = __builtin_ctzll(members);
    common = {chunk.address + first, chunk.address + first + __builtin_ctzll(~(members >> first))};
  });
  return common;
}

Range SharedBytes(const Region& a, const Region& b, ByteSet& scratch) {
  const Range both = BoundsOf(a) & BoundsOf(b);
  if (both.Empty() || (a.dense && b.dense)) return both;
  if (Interleaved(a, b)) return {};
  scratch.Clear();
  if (a.dense || b.dense) {
    scratch.Add(both);
    return scratch.Common(a.dense ? b : a);
  }
  scratch.Add(a);
  return scratch.Common(b);
}

}  // namespace ascend_sim::checker
