// Happens-before among the four pipes of one core.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "checker/races/access_list.h"

namespace ascend_sim::checker {

// For each pipe, the last instruction up to which all its work is known to be over.
class VectorClock {
 public:
  uint64_t& operator[](Pipe pipe) { return numbers_[static_cast<int>(pipe)]; }
  uint64_t operator[](Pipe pipe) const { return numbers_[static_cast<int>(pipe)]; }

  // By numbers: a wider load would stall the host on one that has only just been stored.
  void Assign(const VectorClock& other) {
#pragma GCC unroll 4
    for (int i = 0; i < kPipes; ++i) numbers_[i] = other.numbers_[i];
  }

  void Join(const VectorClock& other) {
#pragma GCC unroll 4
    for (int i = 0; i < kPipes; ++i) numbers_[i] = std::max(numbers_[i], other.numbers_[i]);
  }

 private:
  std::array<uint64_t, kPipes> numbers_ = {};
};

constexpr Pipe kAllPipes[] = {Pipe::kS, Pipe::kV, Pipe::kMte2, Pipe::kMte3};

class PipeOrder {
 public:
  void Reset() {
    known_ = {};
    raised_ = {};
    lastSet_ = {};
  }

  // What is over before the next instruction on `pipe` starts.
  const VectorClock& Known(Pipe pipe) const { return known_[static_cast<int>(pipe)]; }

  void Set(Pipe from, Pipe to, uint8_t id, uint64_t number) {
    const int pair = Pair(from, to);
    flags_[pair][id].Assign(Known(from));
    flags_[pair][id][from] = number;
    raised_[pair] |= 1U << id;
    lastSet_[pair] = number;
  }

  void Wait(Pipe from, Pipe to, uint8_t id) {
    const int pair = Pair(from, to);
    if ((raised_[pair] >> id & 1) != 0) JoinInto(to, flags_[pair][id]);
    raised_[pair] &= ~(1U << id);
  }

  void Barrier(Pipe pipe, uint64_t number) { known_[static_cast<int>(pipe)][pipe] = number; }

  void Drain(uint64_t number) {
    VectorClock all;
    for (const Pipe pipe : kAllPipes) all[pipe] = number;
    known_.fill(all);
  }

  // Acts as the flag that the vendor's compiler would put after instruction `number`.
  void Insert(Pipe from, Pipe to, uint64_t number) {
    VectorClock flag = Known(from);
    flag[from] = number;
    JoinInto(to, flag);
  }

  // The instruction that last set such a flag, or 0.
  uint64_t LastSet(Pipe from, Pipe to) const { return lastSet_[Pair(from, to)]; }

  // Fills in what the pipes can tell apart among the accesses of `pipe`.
  void FindSyncPoints(Pipe pipe, SyncPoints& syncPoints) const {
    syncPoints.numbers.clear();
    syncPoints.finished = UINT64_MAX;
    for (const Pipe observer : kAllPipes) {
      if (observer == Pipe::kS && pipe == Pipe::kS) continue;
      syncPoints.numbers.push_back(Known(observer)[pipe]);
      syncPoints.finished = std::min(syncPoints.finished, Known(observer)[pipe]);
    }
    syncPoints.numbers.push_back(Known(Pipe::kS)[pipe]);
    for (int pair = 0; pair < kPairs; ++pair) {
      ForEachBit(raised_[pair], [&](uint32_t id) { syncPoints.numbers.push_back(flags_[pair][id][pipe]); });
    }
  }

 private:
  static constexpr int kPairs = kPipes * kPipes;
  static constexpr int kIds = 8;

  static int Pair(Pipe from, Pipe to) { return (static_cast<int>(from) * kPipes) + static_cast<int>(to); }

  // The scalar pipe issues every instruction, so while it waits, all that comes later waits too.
  void JoinInto(Pipe pipe, const VectorClock& clock) {
    if (pipe != Pipe::kS) return known_[static_cast<int>(pipe)].Join(clock);
    for (VectorClock& known : known_) known.Join(clock);
  }

  std::array<VectorClock, kPipes> known_;
  std::array<uint8_t, kPairs> raised_ = {};
  std::array<uint64_t, kPairs> lastSet_ = {};
  VectorClock flags_[kPairs][kIds];
};

}  // namespace ascend_sim::checker
