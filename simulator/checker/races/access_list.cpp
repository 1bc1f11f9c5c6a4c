#include "checker/races/access_list.h"

#include <algorithm>

namespace ascend_sim::checker {
namespace {

constexpr int kMaxExactBounds = 12;   // BoundsAfter computes exact bounds only for a tail up to this length.
constexpr int kMaxLinearSearch = 64;  // A tail up to this length is searched without counting the cost.
// The cost of adding or looking up one piece of a region in a ByteSet. The unit is one comparison of bounds.
constexpr uint64_t kPieceCost = 6;

uint32_t Hash(const Region& region) {
  const uint64_t key = (region.address * 0x9E3779B1) + region.end + (region.masked ? uint64_t(region.mask) % 8191 : 0);
  return static_cast<uint32_t>(key * 0x9E3779B97F4A7C15 >> 32);
}

bool SameKind(const Access& a, const Access& b) { return a.atomic == b.atomic && a.cached == b.cached; }

bool CanJoin(const Access& early, const Access& late) {
  return early.site.line == late.site.line && early.site.file == late.site.file && early.op == late.op &&
         early.region.allocation == late.region.allocation && SameKind(early, late) && early.region.dense &&
         late.region.dense && early.region.address <= late.region.end && late.region.address <= early.region.end;
}

}  // namespace

void AccessList::Clear() {
  if (last_ == 0) return;
  last_ = 0;
  modes_ = 0;
  size_ = 0;
  limit_ = kShortest;
  if (!tailIndexes_) return;
  for (TailIndex& index : *tailIndexes_) index.known = UINT64_MAX;
}

Range AccessList::BoundsAfter(uint64_t known) const {
  Range bounds = kEmptyBounds;
  auto access = Latest();
  for (int i = 0; i < kMaxExactBounds; ++i, ++access) {
    if (access == BeforeFirst() || access->number <= known) return bounds;
    bounds = bounds | BoundsOf(access->region);
  }
  return {0, UINT64_MAX};
}

const Access* AccessList::Find(const Region& region, uint64_t known, Pipe searcher, bool mayIndex, ByteSet& scratch) {
  auto access = Latest();
  for (int i = 0; i < kMaxLinearSearch; ++i, ++access) {
    if (access == BeforeFirst() || access->number <= known) return nullptr;
    if (BoundsOverlap(access->region, region)) break;
  }
  if (!tailIndexes_) tailIndexes_ = std::make_unique<std::array<TailIndex, kPipes>>();
  return SearchLong(region, known, (*tailIndexes_)[static_cast<int>(searcher)], mayIndex, scratch);
}

const Access* AccessList::SearchLong(const Region& region, uint64_t known, TailIndex& index, bool mayIndex,
                                     ByteSet& scratch) {
  if (index.known != known) {
    index.known = index.indexedUpTo = known;
    index.wasted = 0;
    index.active = false;
    index.bytes.Clear();
  }
  if (index.active) {
    for (auto access = Latest(); access != BeforeFirst() && access->number > index.indexedUpTo; ++access) {
      index.bytes.Add(access->region);
    }
    index.indexedUpTo = last_;
    if (index.bytes.Common(region).Empty()) return nullptr;
  }
  uint64_t spent = 0;
  uint64_t pieces = 0;
  for (auto access = Latest(); access != BeforeFirst() && access->number > known; ++access) {
    ++spent;
    pieces += CountPieces(access->region);
    if (!BoundsOverlap(access->region, region)) continue;
    spent += kPieceCost;
    if (Interleaved(access->region, region)) continue;
    if (!SharedBytes(access->region, region, scratch).Empty()) return &*access;
    spent += kPieceCost * (CountPieces(access->region) + CountPieces(region));
  }
  index.wasted += spent - std::min(spent, 2 * kPieceCost * CountPieces(region));
  index.active = mayIndex && index.wasted > kPieceCost * pieces;
  return nullptr;
}

// This goes from the latest access to the earliest, and moves those that it keeps to the end of the array.
// - It removes an access if a later one covers the same bytes. Anything that races with the earlier one races with the
// later one too.
// - It merges an access into the next one from the same source line, if their bytes are adjacent and no sync point lies
// between them.
void AccessList::Compact(const SyncPoints& syncPoints) {
  constexpr uint32_t kNone = UINT32_MAX;
  size_t slots = 2 * kShortest;
  while (slots < 2 * size_t{size_}) slots *= 2;
  table_.assign(slots, kNone);
  std::array<uint32_t, 64> nextOfLine;
  nextOfLine.fill(kNone);

  auto point = syncPoints.numbers.rbegin();
  uint64_t ceiling = UINT64_MAX;  // the lowest sync point at or after the current access
  uint32_t kept = size_;
  for (auto at = Latest(); at != BeforeFirst() && at->number > syncPoints.finished; ++at) {
    const Access& access = *at;
    for (; point != syncPoints.numbers.rend() && *point >= access.number; ++point) ceiling = *point;
    if (access.number > syncPoints.acquired) {
      uint32_t& sameBytes = table_[Hash(access.region) & (slots - 1)];
      const auto covers = [&](const Region& late) {
        return late.dense ? late.address <= access.region.address && access.region.end <= late.end
                          : SameBytes(late, access.region);
      };
      if (sameBytes != kNone && covers(accesses_[sameBytes].region) && SameKind(accesses_[sameBytes], access)) continue;
      uint32_t& next = nextOfLine[(access.site.line + (13 * access.region.allocation)) % nextOfLine.size()];
      if (next != kNone && accesses_[next].number <= ceiling && CanJoin(access, accesses_[next])) {
        Region& late = accesses_[next].region;
        late = DenseRegion(late, BoundsOf(late) | BoundsOf(access.region));
        sameBytes = next;
        continue;
      }
      sameBytes = next = kept - 1;
    }
    accesses_[--kept] = access;
  }
  if (kept != 0) std::copy(accesses_.begin() + kept, accesses_.begin() + size_, accesses_.begin());
  size_ -= kept;
  // Each compaction sorts the sync points, so many of them must make it rare too.
  limit_ = std::max({kShortest, 4 * size_, static_cast<uint32_t>(syncPoints.numbers.size())});
  if (accesses_.size() < limit_) accesses_.resize(limit_);
}

}  // namespace ascend_sim::checker
