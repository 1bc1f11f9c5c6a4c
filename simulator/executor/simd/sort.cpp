// Sort32 and MrgSort. Each record gets a key that holds its rank (see arch/sort_key.h) and its position. No two keys
// are equal, so sorting the keys is stable. The positions in the sorted keys then say which record goes where.
#include <memory>

#include "arch/sort_key.h"
#include "executor/simd/network.h"
#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

template <class V>
ASCEND_SIM_INLINE V LaneNumbers() {
  V numbers = {};
  for (int lane = 0; lane < kLanesOf<V>; ++lane) numbers[lane] = lane;
  return numbers;
}

// For a group of 32 records, a key has 32 bits. The position is stored as 31 - position, so that an earlier record wins
// a tie.
//
//   [ the top 27 bits of the rank, rounded | 31 - position, in 5 bits ]

using Words = Vec<uint32_t>;
constexpr int kWords = kLanesOf<Words>;
constexpr int kPerGroup = kSortGroup / kWords;
// Each step of a network waits for the previous one. So this many groups are sorted together, to keep the host busy.
constexpr int kTogether = kWidth == 64 ? 8 : kWidth / 16;
constexpr uint32_t kLastPosition = kSortGroup - 1;

struct Group {
  Words values[kPerGroup];
  Words indexes[kPerGroup];
};

ASCEND_SIM_INLINE Words GroupKeys(Words ranks, int vector) {
  return (ranks & ~kLastPosition) | (kLastPosition - (vector * kWords) - LaneNumbers<Words>());
}

// Shortens ranks to 27 bits by rounding to odd: the lowest kept bit is set if any dropped bit was. That never swaps two
// values. Two different values can become equal only if the result is odd.
ASCEND_SIM_INLINE Words RoundedRanks(Words values, uint32_t valueBytes) {
  const Words value = values << (32 - (8 * valueBytes));
  return SortRank<32, Ints>((value | ((value & kLastPosition) + kLastPosition)) & ~kLastPosition);
}

struct NextLane {
  static constexpr int At(int lane, int /*lanes*/) { return lane + 1; }
};

// Whether two neighbours among these sorted keys have the same rounded rank, and it is not exact. Then their order may
// be wrong. The keys of missing records are all 0, and they do not count.
template <int kCount>
ASCEND_SIM_INLINE bool AnyAmbiguous(const Words (&keys)[kCount]) {
  Words least = ~Words{};
#pragma GCC unroll 16
  for (int i = 0; i < kCount; ++i) {
    const Words own = keys[i];
    const Words next = Shuffle<NextLane>(own, (i + 1) % kPerGroup == 0 ? ~Words{} : keys[(i + 1) % kCount]);
    const Words exact = (own ^ (own >> 26)) & kSortGroup;  // set if the rounded value is even, and so exact
    least = Lesser(least, ((own ^ next) - 1) | exact);
  }
  return CompareLanes<Test::kEqual>(As<Ints>(least >> 5), Ints{}) != 0;
}

// Returns the words at the positions that these keys hold.
ASCEND_SIM_INLINE Words GatherByKeys(const Words (&words)[kPerGroup], Words keys) {
  const Words positions = keys ^ kLastPosition;
#ifdef __AVX512BW__  // NOLINTBEGIN(portability-simd-intrinsics)
  return As<Words>(_mm512_permutex2var_epi32(As<__m512i>(words[0]), As<__m512i>(positions), As<__m512i>(words[1])));
#elif defined(__AVX2__)
  const auto among = [&](int i) {
    return As<Words>(_mm256_permutevar8x32_epi32(As<__m256i>(words[i]), As<__m256i>(positions)));
  };
  const auto even = As<Ints>(keys << 28) < 0;
  return As<Ints>(keys << 27) < 0 ? (even ? among(0) : among(1)) : (even ? among(2) : among(3));
#else  // NOLINTEND(portability-simd-intrinsics)
  const Words at = (positions & kLastPosition) * 4;
  const auto word = [&](int lane) { return Load<uint32_t>(reinterpret_cast<const uint8_t*>(words) + at[lane]); };
  return Words{word(0), word(1), word(2), word(3)};
#endif
}

ASCEND_SIM_INLINE Group Reordered(const Group& group, const Words* keys) {
  Group result;
#pragma GCC unroll 16
  for (int i = 0; i < kPerGroup; ++i) {
    result.values[i] = GatherByKeys(group.values, keys[i]);
    result.indexes[i] = GatherByKeys(group.indexes, keys[i]);
  }
  return result;
}

template <int kHigh>
struct Interleave {
  static constexpr int At(int lane, int lanes) { return (lane % 2 * lanes) + (kHigh * lanes / 2) + (lane / 2); }
};

// Writes the first `count` records.
ASCEND_SIM_INLINE void StoreGroup(uint8_t* dst, const Group& group, uint32_t count) {
  const uint64_t words = static_cast<uint64_t>(FirstLanes(2 * count));
#pragma GCC unroll 16
  for (int i = 0; i < 2 * kPerGroup; ++i) {
    const Words records = i % 2 == 0 ? Shuffle<Interleave<0>>(group.values[i / 2], group.indexes[i / 2])
                                     : Shuffle<Interleave<1>>(group.values[i / 2], group.indexes[i / 2]);
    const uint64_t lanes = words >> (i * kWords) & kAllLanes<Words>;
    if (lanes == kAllLanes<Words>) {
      Store(dst + (i * sizeof(Words)), records);
    } else if (lanes != 0) {
      StoreSome(dst + (i * sizeof(Words)), records, lanes);
    }
  }
}

// Sorts groups that consist of sorted runs of `kRun` records, and stores them one after another. `present` has a bit
// for each record of a group that exists. It returns false, and writes nothing, if the rounded ranks are ambiguous.
template <int kRun, int kGroups>
ASCEND_SIM_INLINE bool SortByRoundedRanks(uint8_t* dst, const Group (&groups)[kGroups], uint32_t valueBytes,
                                          uint32_t present) {
  Words keys[kGroups * kPerGroup];
#pragma GCC unroll 16
  for (int i = 0; i < kGroups * kPerGroup; ++i) {
    const int within = i % kPerGroup;
    keys[i] = GroupKeys(RoundedRanks(groups[i / kPerGroup].values[within], valueBytes), within);
    if (present != UINT32_MAX) keys[i] = Blend(present >> (within * kWords), keys[i], Words{});
  }
  MergeRuns<kRun, kSortGroup>(keys);
  if (AnyAmbiguous(keys)) return false;
  const uint32_t count = __builtin_popcount(present);
#pragma GCC unroll 16
  for (int i = 0; i < kGroups; ++i) {
    StoreGroup(dst + (size_t{count} * i * kRecordBytes), Reordered(groups[i], keys + (i * kPerGroup)), count);
  }
  return true;
}

// Sorts floats exactly, in two stable passes. The first sorts by the low 16 bits of each rank, and the second by the
// high 16 bits.
template <int kGroups>
ASCEND_SIM_INLINE void SortByHalves(uint8_t* dst, Group (&groups)[kGroups]) {
  for (const int shift : {16, 0}) {
    Words keys[kGroups * kPerGroup];
#pragma GCC unroll 16
    for (int i = 0; i < kGroups * kPerGroup; ++i) {
      const Words ranks = SortRank<32, Ints>(groups[i / kPerGroup].values[i % kPerGroup]);
      keys[i] = GroupKeys(ranks << shift & 0xFFFF0000, i % kPerGroup);
    }
    MergeRuns<1, kSortGroup>(keys);
#pragma GCC unroll 16
    for (int i = 0; i < kGroups; ++i) groups[i] = Reordered(groups[i], keys + (i * kPerGroup));
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kGroups; ++i) StoreGroup(dst + (i * kRepeatBytes), groups[i], kSortGroup);
}

// Returns the value words of the records. The simulator is pessimistic: a NaN loses its payload and gets a sign that
// depends on its lane, and the two unused bytes beside a half hold garbage.
template <class T>
ASCEND_SIM_INLINE Ints RecordValues(const uint8_t* values) {
  constexpr int kBits = 8 * sizeof(T);
  const Ints raw = Widen(Load<Narrow<Int<sizeof(T)>>>(values));
  const Ints nans = As<Ints>(Splat<Vec<uint64_t>>(uint64_t{1} << (31 + kBits))) | kMagnitude<T>;
  const Ints value = (raw & kMagnitude<T>) > kInfinity<T> ? nans : raw;
  return sizeof(T) == 2 ? (value & 0xFFFF) | 0x7EA50000 : value;
}

// After rounded ranks have been ambiguous this many times in a row, an instruction stops trying them.
constexpr uint32_t kMaxFailures = 2;

// Sorts the groups from `done` on, `kGroups` at a time, and then the remaining ones in smaller batches.
template <class T, int kGroups>
void SortBatches(const Work& work, uint32_t done) {
  // A half always fits a rounded rank exactly, so for halves this is the only method, and it never fails.
  const bool triesRounded = work.shortcuts || sizeof(T) == 2;
  for (uint32_t failures = triesRounded ? 0 : kMaxFailures; done + kGroups <= work.rows; done += kGroups) {
    Group groups[kGroups];
#pragma GCC unroll 16
    for (int i = 0; i < kGroups * kPerGroup; ++i) {
      const ptrdiff_t row = done + (i / kPerGroup);
      const size_t lane = size_t{kWords} * (i % kPerGroup);
      Group& group = groups[i / kPerGroup];
      group.values[i % kPerGroup] =
          As<Words>(RecordValues<T>(work.src[0].data + (row * work.src[0].pitch) + (lane * sizeof(T))));
      group.indexes[i % kPerGroup] = Load<Words>(work.src[1].data + (row * work.src[1].pitch) + (lane * 4));
    }
    uint8_t* dst = work.dst.data + (size_t{done} * kRepeatBytes);
    failures = failures < kMaxFailures && SortByRoundedRanks<1>(dst, groups, sizeof(T), UINT32_MAX) ? 0 : failures + 1;
    if (sizeof(T) == 4 && failures > 0) SortByHalves(dst, groups);
  }
  if constexpr (kGroups > 1) {
    if (done < work.rows) SortBatches<T, kGroups / 2>(work, done);
  }
}

template <class T>
void SortGroups(const Work& work) {
  SortBatches<T, kTogether>(work, 0);
}

// For longer merges, a key is a positive double, so that the host's Max and Min for doubles can order it. The list and
// the address are inverted, so that an earlier record wins a tie.
//
//   [ a fixed exponent, 12 bits | rank, 32 bits | list, 4 bits | the record's address / 8, 16 bits ]

using WideKeys = Vec<double>;
using Records = Vec<uint64_t>;
constexpr int kPerVector = kLanesOf<WideKeys>;

constexpr uint64_t kKeyExponent = uint64_t{0x433} << 52;
constexpr int kPositionBits = 16;  // more than enough for every record of the unified buffer
constexpr uint64_t kPositionMask = (1 << 20) - 1;
constexpr uint32_t kStep = kWidth == 64 ? 32 : 16;  // the number of keys that a merge takes at a time
constexpr int kPerStep = kStep / kPerVector;
constexpr uint32_t kMaxMergeKeys = (5 * 4096) + (16 * kStep);

uint32_t TotalOf(const MergeWork& work) { return work.length[0] + work.length[1] + work.length[2] + work.length[3]; }

// Computes the keys of one list, one vector at a time. It does not stop at the list's end. `skip` is the number of
// records in earlier repeats.
class KeyReader {
 public:
  ASCEND_SIM_INLINE KeyReader(const MergeWork& work, uint32_t skip, uint32_t list)
      : records_(work.memory + work.address[list] + (size_t{skip} * kRecordBytes)),
        valueBytes_(work.valueBytes),
        positions_((kKeyExponent | kPositionMask) - (list << kPositionBits) - (work.address[list] / kRecordBytes) -
                   skip - LaneNumbers<Records>()) {}

  ASCEND_SIM_INLINE WideKeys Next() {
    const Records keys = SortKey<Vec<int64_t>>(LoadOnce<Records>(records_), valueBytes_) >> 12 | positions_;
    records_ += sizeof(Records);
    positions_ -= kPerVector;
    return As<WideKeys>(keys);
  }

 private:
  const uint8_t* records_;
  uint32_t valueBytes_;
  Records positions_;
};

// Copies the records that the first `count` keys stand for.
template <int kCount>
ASCEND_SIM_INLINE void GatherByKeys(uint8_t* dst, const uint8_t* memory, const WideKeys* keys, size_t count) {
  alignas(kWidth) uint16_t positions[4 * kCount * kPerVector];
#pragma GCC unroll 16
  for (int i = 0; i < kCount; ++i) Store(positions + (4 * i * kPerVector), As<Records>(keys[i]) ^ kPositionMask);
  const auto copy = [&](size_t i) {
    Store(dst + (i * kRecordBytes), Load<uint64_t>(memory + (size_t{positions[4 * i]} * kRecordBytes)));
  };
  size_t done = 0;
  for (; done + 8 <= count; done += 8) {
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i) copy(done + i);
  }
  for (; done < count; ++done) copy(done);
}

// A sorted list of keys. It is padded with zeros, which sort last, to the end of a step and for one more step.
struct List {
  double* keys;
  uint32_t length;

  uint32_t Rounded() const { return (length + kStep - 1) / kStep * kStep; }
  double* End() const { return keys + Rounded() + kStep; }
};

// Merges two lists, kStep keys at a time. Each round takes kStep keys from the list whose next key is greater, and
// merges them with the kStep keys left from the previous round. It calls take(keys, position) with the greater half,
// and keeps the other half.
template <class Take>
ASCEND_SIM_INLINE void MergeTwo(const List& first, const List& second, const Take& take) {
  const uint32_t total = first.length + second.length;
  const double* a = first.keys + kStep;
  const double* b = second.keys;
  WideKeys both[2 * kPerStep];
#pragma GCC unroll 16
  for (int i = 0; i < kPerStep; ++i) both[kPerStep + i] = Load<WideKeys>(first.keys + (i * kPerVector));
  for (uint32_t done = 0; done < total; done += kStep) {
    const bool fromFirst = Load<uint64_t>(a) > Load<uint64_t>(b);
    const double* next = fromFirst ? a : b;
    a += kStep * static_cast<int>(fromFirst);
    b += kStep * static_cast<int>(!fromFirst);
#pragma GCC unroll 16
    for (int i = 0; i < kPerStep; ++i) {
      both[i] = both[kPerStep + i];
      both[kPerStep + i] = Load<WideKeys>(next + (i * kPerVector));
    }
    MergeRuns<kStep, 2 * kStep>(both);
    take(both, done);
  }
}

List Merged(const List& first, const List& second, double* into) {
  const List merged = {into, first.length + second.length};
  MergeTwo(first, second, [into](const WideKeys* keys, uint32_t rank) {
#pragma GCC unroll 16
    for (int i = 0; i < kPerStep; ++i) Store(into + rank + (i * kPerVector), keys[i]);
  });
  std::memset(into + merged.Rounded(), 0, kStep * sizeof(double));
  return merged;
}

void MergeLong(const MergeWork& work, uint32_t skip) {
  struct alignas(kWidth) Scratch {
    double keys[2][kMaxMergeKeys];
  };
  static thread_local const std::unique_ptr<Scratch> kScratch = std::make_unique<Scratch>();
  Scratch& scratch = *kScratch;
  // The stores below cannot change a local copy, so the compiler keeps it in registers.
  const MergeWork own = work;
  List lists[4];
  double* free = scratch.keys[0];
  for (uint32_t i = 0; i < Greater(own.lists, 2U); free = lists[i++].End()) {
    lists[i] = {free, own.length[i]};
    KeyReader reader(own, skip, i);
    for (uint32_t at = 0; at < own.length[i]; at += kPerVector) Store(free + at, reader.Next());
    std::memset(free + own.length[i], 0, sizeof(double) * 2 * kStep);
  }
  if (own.lists > 2) {
    lists[0] = Merged(lists[0], lists[1], scratch.keys[1]);
    lists[1] = own.lists == 3 ? lists[2] : Merged(lists[2], lists[3], lists[0].End());
  }
  // Each step of a merge waits for the previous one, so the host can copy the records in the meantime.
  uint8_t* dst = own.memory + own.dst + (size_t{skip} * kRecordBytes);
  const uint32_t total = TotalOf(own);
  MergeTwo(lists[0], lists[1], [&](const WideKeys* keys, uint32_t rank) {
    GatherByKeys<kPerStep>(dst + (size_t{rank} * kRecordBytes), own.memory, keys, Lesser(total - rank, kStep));
  });
}

// Merges `kLists` lists of at most `kLength` records each, entirely in registers.
template <int kLists, int kLength>
void MergeShort(const MergeWork& work, uint32_t skip) {
  constexpr int kPerList = kLength / kPerVector;
  WideKeys keys[kLists * kPerList];
#pragma GCC unroll 16
  for (uint32_t list = 0; list < kLists; ++list) {
    KeyReader reader(work, skip, list);
    const uint64_t present = (uint64_t{1} << work.length[list]) - 1;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < kPerList; ++i) {
      keys[(list * kPerList) + i] = Blend(present >> (i * kPerVector), reader.Next(), WideKeys{});
    }
  }
  MergeRuns<kLength, kLists * kLength>(keys);
  GatherByKeys<kLists * kPerList>(work.memory + work.dst + (size_t{skip} * kRecordBytes), work.memory, keys,
                                  TotalOf(work));
}

constexpr uint32_t kQuarter = kSortGroup / 4;

// Merges lists of at most 8 records as one group of 32. It handles `kGroups` repeats at a time from repeat `done` on,
// and returns the first repeat that it has not handled.
template <int kGroups>
uint32_t MergeBatches(const MergeWork work, uint32_t done) {
  const uint32_t total = TotalOf(work);
  uint32_t present = 0;
  for (uint32_t list = 0; list < work.lists; ++list) present |= ((1U << work.length[list]) - 1) << (list * kQuarter);
  for (uint32_t failures = work.shortcuts ? 0 : kMaxFailures; done + kGroups <= work.repeats; done += kGroups) {
    const auto records = [&](int group, uint32_t first) {
      const size_t record = ((done + group) * total) + (first % kQuarter);
      return Load<Words>(work.memory + work.address[first / kQuarter] + (record * kRecordBytes));
    };
    Group groups[kGroups];
#pragma GCC unroll 16
    for (int i = 0; i < kGroups * kPerGroup; ++i) {
      const Words low = records(i / kPerGroup, i % kPerGroup * kWords);
      const Words high = records(i / kPerGroup, (i % kPerGroup * kWords) + (kWords / 2));
      groups[i / kPerGroup].values[i % kPerGroup] = Shuffle<EveryOther<0>>(low, high);
      groups[i / kPerGroup].indexes[i % kPerGroup] = Shuffle<EveryOther<1>>(low, high);
    }
    uint8_t* dst = work.memory + work.dst + (size_t{done} * total * kRecordBytes);
    failures = failures < kMaxFailures && SortByRoundedRanks<kQuarter>(dst, groups, work.valueBytes, present)
                   ? 0
                   : failures + 1;
    for (uint32_t i = 0; failures > 0 && i < kGroups; ++i) MergeShort<4, kQuarter>(work, (done + i) * total);
  }
  return done;
}

void Merge(const MergeWork& work) {
  constexpr uint32_t kMany = kWidth == 64 ? 4 : kTogether;
  const uint32_t longest = Greater(Greater(work.length[0], work.length[1]), Greater(work.length[2], work.length[3]));
  if (longest <= kQuarter) {
    MergeBatches<1>(work, work.repeats < kMany ? 0 : MergeBatches<kMany>(work, 0));
    return;
  }
  auto* merge = MergeLong;
  if constexpr (kWidth == 64) {
    if (longest <= 32) merge = work.lists == 2 ? MergeShort<2, 32> : MergeShort<4, 32>;
    if (longest <= 16) merge = work.lists == 2 ? MergeShort<2, 16> : MergeShort<4, 16>;
  }
  for (uint32_t repeat = 0; repeat < work.repeats; ++repeat) merge(work, repeat * TotalOf(work));
}

}  // namespace

void AddSorts(Routines& routines) {
  routines.Add(Op::kSort32, Type::kHalf, SortGroups<Half>);
  routines.Add(Op::kSort32, Type::kFloat, SortGroups<float>);
  routines.merge = Merge;
}

}  // namespace ascend_sim::ASCEND_SIM_SET
