// Sort32 and MrgSort, by bitonic networks. A record's key and its position make one ticket, so no two tickets tie and
// the order is stable. Tickets are positive doubles, because every host has a vector Max and Min for those.
#include <memory>

#include "executor/simd/repeats.h"
#include "executor/sort_key.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

using Tickets = Vec<double>;
using Words = Vec<uint64_t>;
constexpr int kPerVector = kLanesOf<Tickets>;

constexpr uint64_t kTicketExponent = uint64_t{0x433} << 52;
constexpr int kPositionBits = 15;  // enough for every record of the unified buffer
constexpr uint64_t kPositions = (1 << kPositionBits) - 1;
constexpr uint64_t kPlaces = (1 << 20) - 1;  // the list and the position, counted down
constexpr uint32_t kStep = 16;               // tickets that a merge takes at a time
constexpr uint32_t kLongestMerge = (5 * 4096) + (16 * kStep);

// NOLINTBEGIN(portability-simd-intrinsics)
#ifdef __AVX512BW__
ASCEND_SIM_INLINE Tickets Earlier(Tickets a, Tickets b) { return _mm512_max_pd(a, b); }
ASCEND_SIM_INLINE Tickets Later(Tickets a, Tickets b) { return _mm512_min_pd(a, b); }
#elif defined(__AVX2__)
ASCEND_SIM_INLINE Tickets Earlier(Tickets a, Tickets b) { return _mm256_max_pd(a, b); }
ASCEND_SIM_INLINE Tickets Later(Tickets a, Tickets b) { return _mm256_min_pd(a, b); }
#elif defined(__x86_64__)
ASCEND_SIM_INLINE Tickets Earlier(Tickets a, Tickets b) { return _mm_max_pd(a, b); }
ASCEND_SIM_INLINE Tickets Later(Tickets a, Tickets b) { return _mm_min_pd(a, b); }
#else
ASCEND_SIM_INLINE Tickets Earlier(Tickets a, Tickets b) { return vmaxq_f64(a, b); }
ASCEND_SIM_INLINE Tickets Later(Tickets a, Tickets b) { return vminq_f64(a, b); }
#endif
// NOLINTEND(portability-simd-intrinsics)

template <int kDistance>
struct Partner {
  static constexpr int At(int lane, int /*lanes*/) { return lane ^ kDistance; }
};

// The earlier ticket in the lower lane of each pair, and the later one in the higher.
template <int kDistance>
ASCEND_SIM_INLINE Tickets OrderPairs(Tickets tickets, Tickets partner) {
#ifdef __AVX512BW__  // NOLINTBEGIN(portability-simd-intrinsics): g++ would blend with a slow shuffle
  return _mm512_mask_min_pd(Earlier(tickets, partner),
                            kDistance >= 4   ? 0xF0
                            : kDistance >= 2 ? 0xCC
                                             : 0xAA,
                            tickets, partner);
#elif defined(__AVX2__)
  return _mm256_blend_pd(Earlier(tickets, partner), Later(tickets, partner), kDistance >= 2 ? 0xC : 0xA);
#else  // NOLINTEND(portability-simd-intrinsics)
  return Tickets{Earlier(tickets, partner)[0], Later(tickets, partner)[1]};
#endif
}

// Orders each ticket i with ticket i ^ kDistance, which is a power of two or one less.
template <int kDistance, int kCount>
ASCEND_SIM_INLINE void Exchange(Tickets (&tickets)[kCount]) {
  using Within = Partner<kDistance % kPerVector>;
#pragma GCC unroll 16
  for (int i = 0; i < kCount; ++i) {
    const int other = i ^ (kDistance / kPerVector);
    if (other < i) continue;
    const Tickets partner = Shuffle<Within>(tickets[other], tickets[other]);
    if constexpr (kDistance < kPerVector) {
      tickets[i] = OrderPairs<kDistance>(tickets[i], partner);
    } else {
      // A reversed vector is not turned back: it stays bitonic, which is all that the next steps need.
      tickets[other] = Later(tickets[i], partner);
      tickets[i] = Earlier(tickets[i], partner);
    }
  }
}

template <int kDistance, int kCount>
ASCEND_SIM_INLINE void SortBitonic(Tickets (&tickets)[kCount]) {
  if constexpr (kDistance > 0) {
    Exchange<kDistance>(tickets);
    SortBitonic<kDistance / 2>(tickets);
  }
}

// Merges neighbouring sorted runs into runs of `kRun`.
template <int kRun, int kCount>
ASCEND_SIM_INLINE void MergeRuns(Tickets (&tickets)[kCount]) {
  Exchange<kRun - 1>(tickets);
  SortBitonic<kRun / 4>(tickets);
}

ASCEND_SIM_INLINE Words LaneNumbers() {
  Words numbers = {};
  for (int lane = 0; lane < kPerVector; ++lane) numbers[lane] = lane;
  return numbers;
}

ASCEND_SIM_INLINE Tickets TicketsFor(Words records, uint32_t valueBytes, uint64_t place) {
  return As<Tickets>(SortKey<Vec<int64_t>>(records, valueBytes) >> 12 |
                     ((kTicketExponent | kPlaces) - place - LaneNumbers()));
}

ASCEND_SIM_INLINE void Redeem(const double* tickets, uint32_t count, const uint8_t* records, uint8_t* dst) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    Store(dst + (i * kRecordBytes),
          Load<uint64_t>(records + ((~As<uint64_t>(tickets[i]) & kPositions) * kRecordBytes)));
  }
}

template <int kHigh>
struct Interleave {
  static constexpr int At(int lane, int lanes) { return (lane % 2 * lanes) + (kHigh * lanes / 2) + (lane / 2); }
};

// A NaN loses its payload and takes its sign from its lane, and the spare bytes beside a half hold garbage.
template <class T>
ASCEND_SIM_INLINE Ints RecordValues(const uint8_t* values) {
  constexpr int kBits = 8 * sizeof(T);
  const Ints raw = Widen(Load<Narrow<Int<sizeof(T)>>>(values));
  const Ints nans = As<Ints>(Splat<Words>(uint64_t{1} << (31 + kBits))) | kMagnitude<T>;
  const Ints value = (raw & kMagnitude<T>) > kInfinity<T> ? nans : raw;
  return sizeof(T) == 2 ? (value & 0xFFFF) | 0x7EA50000 : value;
}

// Puts a group's records in the order of its tickets.
ASCEND_SIM_INLINE void RedeemGroup(const Tickets* tickets, const Words* records, uint8_t* dst) {
#ifdef __AVX512BW__  // NOLINTBEGIN(portability-simd-intrinsics)
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    const Words position = ~As<Words>(tickets[i]);
    const auto among = [&](int first) {
      return As<Words>(_mm512_permutex2var_epi64(As<__m512i>(records[first]), As<__m512i>(position),
                                                 As<__m512i>(records[first + 1])));
    };
    Store(dst + (i * sizeof(Words)), (position & 16) == 0 ? among(0) : among(2));
  }
#else  // NOLINTEND(portability-simd-intrinsics)
  double sorted[kSortGroup];
  std::memcpy(sorted, tickets, sizeof(sorted));
  Redeem(sorted, kSortGroup, reinterpret_cast<const uint8_t*>(records), dst);
#endif
}

// Each step of a network waits for the one before, so several groups go through it side by side.
template <class T, int kGroups>
ASCEND_SIM_INLINE void SortSideBySide(Cursor<true>& dst, Cursor<true>& values, Cursor<true>& indexes) {
  constexpr int kPerGroup = kSortGroup / kPerVector;
  Words records[kGroups * kPerGroup];
  Tickets tickets[kGroups * kPerGroup];
#pragma GCC unroll 16
  for (int i = 0; i < kGroups * kPerGroup; i += 2) {
    const int within = i % kPerGroup;
    const Ints value = RecordValues<T>(values.Row() + (within * kPerVector * sizeof(T)));
    const Ints index = indexes.Read<Ints>(within / 2, kAllLanes<Ints>);
    records[i] = As<Words>(Shuffle<Interleave<0>>(value, index));
    records[i + 1] = As<Words>(Shuffle<Interleave<1>>(value, index));
    tickets[i] = TicketsFor(records[i], sizeof(T), within * kPerVector);
    tickets[i + 1] = TicketsFor(records[i + 1], sizeof(T), (within + 1) * kPerVector);
    if (within + 2 < kPerGroup) continue;
    values.Next();
    indexes.Next();
  }
  MergeRuns<2>(tickets);
  MergeRuns<4>(tickets);
  MergeRuns<8>(tickets);
  MergeRuns<16>(tickets);
  MergeRuns<32>(tickets);
#pragma GCC unroll 4
  for (int i = 0; i < kGroups * kPerGroup; i += kPerGroup, dst.Next()) RedeemGroup(tickets + i, records + i, dst.Row());
}

template <class T>
void SortGroups(const Work& work) {
  constexpr int kTogether = kWidth == 64 ? 3 : 1;
  Cursor<true> dst(work.dst);
  Cursor<true> values(work.src[0]);
  Cursor<true> indexes(work.src[1]);
  uint32_t rows = work.rows;
  for (; kTogether > 1 && rows >= kTogether; rows -= kTogether) SortSideBySide<T, kTogether>(dst, values, indexes);
  for (; rows != 0; --rows) SortSideBySide<T, 1>(dst, values, indexes);
}

// Sorted tickets. Zeros, which come last, follow them to the end of a step and for one step more.
struct List {
  double* tickets;
  uint32_t length;

  uint32_t Rounded() const { return (length + kStep - 1) / kStep * kStep; }
  double* End() const { return tickets + Rounded() + kStep; }
};

// Takes the next step from the list whose head comes first. The later half of each merged pair waits for the next.
List MergeTwo(const List& first, const List& second, double* into) {
  constexpr int kCount = kStep / kPerVector;
  const List merged = {into, first.length + second.length};
  const double* a = first.tickets + kStep;
  const double* b = second.tickets;
  Tickets both[2 * kCount];
#pragma GCC unroll 8
  for (int i = 0; i < kCount; ++i) both[kCount + i] = Load<Tickets>(first.tickets + (i * kPerVector));
  for (const double* end = into + merged.Rounded(); into != end; into += kStep) {
    const bool fromFirst = Load<uint64_t>(a) > Load<uint64_t>(b);
    const double* next = fromFirst ? a : b;
    a += kStep * static_cast<int>(fromFirst);
    b += kStep * static_cast<int>(!fromFirst);
#pragma GCC unroll 8
    for (int i = 0; i < kCount; ++i) {
      both[i] = both[kCount + i];
      both[kCount + i] = Load<Tickets>(next + (i * kPerVector));
    }
    MergeRuns<2 * kStep>(both);
#pragma GCC unroll 8
    for (int i = 0; i < kCount; ++i) Store(into + (i * kPerVector), both[i]);
  }
  std::memset(into, 0, kStep * sizeof(double));
  return merged;
}

uint64_t PlaceOf(const MergeWork& work, uint32_t list) {
  return (list << kPositionBits) + (work.address[list] / kRecordBytes);
}

// Four lists of at most `kLength` records each, all in registers.
template <int kLength>
void MergeShort(const MergeWork& work) {
  constexpr int kPerList = kLength / kPerVector;
  Tickets tickets[4 * kPerList];
  uint32_t total = 0;
#pragma GCC unroll 4
  for (uint32_t list = 0; list < 4; ++list) {
    const uint32_t length = list < work.lists ? work.length[list] : 0;
    total += length;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < kPerList; ++i) {
      const uint32_t first = i * kPerVector;
      const auto records = Load<Words>(work.memory + work.address[list] + (size_t{first} * kRecordBytes));
      tickets[(list * kPerList) + i] =
          Blend(((uint64_t{1} << length) - 1) >> first,
                TicketsFor(records, work.valueBytes, PlaceOf(work, list) + first), Tickets{});
    }
  }
  MergeRuns<2 * kLength>(tickets);
  if (work.lists > 2) MergeRuns<4 * kLength>(tickets);
  alignas(kWidth) double sorted[4 * kLength];
#pragma GCC unroll 16
  for (int i = 0; i < 4 * kPerList; ++i) Store(sorted + (i * kPerVector), tickets[i]);
  Redeem(sorted, total, work.memory, work.memory + work.dst);
}

void Merge(const MergeWork& work) {
  const uint32_t longest = Greater(Greater(work.length[0], work.length[1]), Greater(work.length[2], work.length[3]));
  if (longest <= 8) return MergeShort<8>(work);
  if constexpr (kWidth == 64) {
    if (longest <= 16) return MergeShort<16>(work);
    if (longest <= 32) return MergeShort<32>(work);
  }
  struct alignas(kWidth) Scratch {
    double tickets[2][kLongestMerge];
  };
  static thread_local const std::unique_ptr<Scratch> kScratch = std::make_unique<Scratch>();
  Scratch& scratch = *kScratch;
  List lists[4];
  double* free = scratch.tickets[0];
  for (uint32_t i = 0; i < work.lists; free = lists[i++].End()) {
    lists[i] = {free, work.length[i]};
    const uint64_t place = PlaceOf(work, i);
    const uint8_t* records = work.memory + work.address[i];
    for (size_t at = 0; at < work.length[i]; at += kPerVector) {
      Store(free + at, TicketsFor(Load<Words>(records + (at * kRecordBytes)), work.valueBytes, place + at));
    }
    std::memset(free + work.length[i], 0, sizeof(double) * 2 * kStep);
  }
  if (work.lists > 1) lists[0] = MergeTwo(lists[0], lists[1], scratch.tickets[1]);
  if (work.lists == 4) lists[0] = MergeTwo(lists[0], MergeTwo(lists[2], lists[3], lists[0].End()), scratch.tickets[0]);
  if (work.lists == 3) lists[0] = MergeTwo(lists[0], lists[2], lists[0].End());
  Redeem(lists[0].tickets, lists[0].length, work.memory, work.memory + work.dst);
}

}  // namespace

void AddSorts(Routines& routines) {
  routines.Add(Op::kSort32, Type::kHalf, SortGroups<Half>);
  routines.Add(Op::kSort32, Type::kFloat, SortGroups<float>);
  routines.merge = Merge;
}

}  // namespace ascend_sim::ASCEND_SIM_SET
