#include "checker/races/access_list.h"

#include <algorithm>

namespace ascend_sim::checker {
namespace {

constexpr int kGlance = 12;         // a tail this short gets a hull of its own
constexpr int kQuickSearch = 64;    // and one this short is searched without keeping accounts
constexpr uint64_t kPieceCost = 6;  // of adding or looking up one piece of a region, in comparisons of hulls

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
  if (!memos_) return;
  for (Memo& memo : *memos_) memo.known = UINT64_MAX;
}

Range AccessList::HullAfter(uint64_t known) const {
  Range hull = kNoHull;
  auto access = Latest();
  for (int i = 0; i < kGlance; ++i, ++access) {
    if (access == BeforeFirst() || access->number <= known) return hull;
    hull = hull | Hull(access->region);
  }
  return {0, UINT64_MAX};
}

const Access* AccessList::Find(const Region& region, uint64_t known, Pipe asker, ByteSet& scratch) {
  auto access = Latest();
  for (int i = 0; i < kQuickSearch; ++i, ++access) {
    if (access == BeforeFirst() || access->number <= known) return nullptr;
    if (HullsMeet(access->region, region)) break;
  }
  if (!memos_) memos_ = std::make_unique<std::array<Memo, kPipes>>();
  return SearchLong(region, known, (*memos_)[static_cast<int>(asker)], scratch);
}

const Access* AccessList::SearchLong(const Region& region, uint64_t known, Memo& memo, ByteSet& scratch) {
  if (memo.known != known) {
    memo.known = memo.gathered = known;
    memo.wasted = 0;
    memo.gathering = false;
    memo.bytes.Clear();
  }
  if (memo.gathering) {
    for (auto access = Latest(); access != BeforeFirst() && access->number > memo.gathered; ++access) {
      memo.bytes.Add(access->region);
    }
    memo.gathered = last_;
    if (memo.bytes.Common(region).Empty()) return nullptr;
  }
  uint64_t spent = 0;
  uint64_t pieces = 0;
  for (auto access = Latest(); access != BeforeFirst() && access->number > known; ++access) {
    ++spent;
    pieces += Pieces(access->region);
    if (!HullsMeet(access->region, region)) continue;
    spent += kPieceCost;
    if (Interleaved(access->region, region)) continue;
    if (!Overlap(access->region, region, scratch).Empty()) return &*access;
    spent += kPieceCost * (Pieces(access->region) + Pieces(region));
  }
  memo.wasted += spent - std::min(spent, 2 * kPieceCost * Pieces(region));
  memo.gathering = memo.wasted > kPieceCost * pieces;
  return nullptr;
}

// Works from the latest access back, moving the survivors to the end. An access goes if a later one has the same bytes:
// whatever races with it races with that one too. It joins the next one from its line if they touch and no cut falls
// between them.
void AccessList::Compact(const Cuts& cuts) {
  constexpr uint32_t kNone = UINT32_MAX;
  size_t slots = 2 * kShortest;
  while (slots < 2 * size_t{size_}) slots *= 2;
  table_.assign(slots, kNone);
  std::array<uint32_t, 64> nextOfLine;
  nextOfLine.fill(kNone);

  auto cut = cuts.numbers.rbegin();
  uint64_t ceiling = UINT64_MAX;  // the lowest cut at or after the access in hand
  uint32_t kept = size_;
  for (auto at = Latest(); at != BeforeFirst() && at->number > cuts.finished; ++at) {
    const Access& access = *at;
    for (; cut != cuts.numbers.rend() && *cut >= access.number; ++cut) ceiling = *cut;
    if (access.number > cuts.acquired) {
      uint32_t& twin = table_[Hash(access.region) & (slots - 1)];
      const auto covers = [&](const Region& late) {
        return late.dense ? late.address <= access.region.address && access.region.end <= late.end
                          : SameBytes(late, access.region);
      };
      if (twin != kNone && covers(accesses_[twin].region) && SameKind(accesses_[twin], access)) continue;
      uint32_t& next = nextOfLine[(access.site.line + (13 * access.region.allocation)) % nextOfLine.size()];
      if (next != kNone && accesses_[next].number <= ceiling && CanJoin(access, accesses_[next])) {
        Region& late = accesses_[next].region;
        late = DenseRegion(late, Hull(late) | Hull(access.region));
        twin = next;
        continue;
      }
      twin = next = kept - 1;
    }
    accesses_[--kept] = access;
  }
  if (kept != 0) std::copy(accesses_.begin() + kept, accesses_.begin() + size_, accesses_.begin());
  size_ -= kept;
  limit_ = std::max(kShortest, 4 * size_);
  if (accesses_.size() < limit_) accesses_.resize(limit_);
}

}  // namespace ascend_sim::checker
