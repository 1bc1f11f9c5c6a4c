// The happens-before relation between the four pipes of one core.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "checker/races/access_list.h"

namespace ascend_sim::checker {

// For each pipe, an instruction number. All work on that pipe up to this number is known to have finished.
class VectorClock {
 public:
  uint64_t& operator[](Pipe pipe) { return numbers_[static_cast<int>(pipe)]; }
  uint64_t operator[](Pipe pipe) const { return numbers_[static_cast<int>(pipe)]; }

  // This copies one number at a time. A wider load would stall the host's processor if one of them has just been
  // stored.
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

// Tracks which work is ordered before which among the pipes of one core. Each pipe and each raised flag has a vector
// clock. SetFlag copies its pipe's clock into the flag, and WaitFlag joins the flag's clock into that of its own pipe:
//
//   instruction 1  CopyIn             on MTE2
//   instruction 2  SetFlag MTE2_V     the flag's clock has MTE2: 2
//   instruction 3  WaitFlag MTE2_V    now Known(V)[MTE2] is 2
//   instruction 4  Add                on V; the copy is finished, because 1 <= Known(V)[MTE2]
class PipeOrder {
 public:
  void Reset() {
    known_ = {};
    raised_ = {};
    lastSet_ = {};
    queued_.clear();
  }

  // Returns the work that has finished before the next instruction on `pipe` starts.
  const VectorClock& Known(Pipe pipe) const { return known_[static_cast<int>(pipe)]; }

  void Set(Pipe from, Pipe to, uint8_t id, uint64_t number) {
    const int event = EventIndex({from, to});
    flags_[event][id].Assign(Known(from));
    flags_[event][id][from] = number;
    raised_[event] |= 1U << id;
    lastSet_[event] = number;
  }

  void Wait(Pipe from, Pipe to, uint8_t id) {
    const int event = EventIndex({from, to});
    if ((raised_[event] >> id & 1) != 0) JoinInto(to, flags_[event][id]);
    raised_[event] &= ~(1U << id);
  }

  // These two are for a flag that is set again before it is waited for. Each wait then pairs with the oldest set.
  void SetAgain(Pipe from, Pipe to, uint8_t id, uint64_t number) {
    queued_.push_back({EventIndex({from, to}), id, Finishing(from, number)});
  }
  void WaitWithMoreSets(Pipe from, Pipe to, uint8_t id) {
    const int event = EventIndex({from, to});
    JoinInto(to, flags_[event][id]);
    const auto next = std::find_if(queued_.begin(), queued_.end(),
                                   [&](const QueuedSet& set) { return set.event == event && set.id == id; });
    if (next == queued_.end()) return;
    flags_[event][id] = next->clock;
    queued_.erase(next);
  }

  // Returns the work that has finished when `pipe` has finished everything up to instruction `number`.
  VectorClock Finishing(Pipe pipe, uint64_t number) const {
    VectorClock clock = Known(pipe);
    clock[pipe] = number;
    return clock;
  }

  void Barrier(Pipe pipe, uint64_t number) { known_[static_cast<int>(pipe)][pipe] = number; }

  void Drain(uint64_t number) {
    VectorClock all;
    for (const Pipe pipe : kAllPipes) all[pipe] = number;
    known_.fill(all);
  }

  // Adds the ordering of a flag that the vendor's compiler would insert after instruction `number`.
  void Insert(Pipe from, Pipe to, uint64_t number) { JoinInto(to, Finishing(from, number)); }

  // Returns the number of the instruction that last set a flag of this event, or 0.
  uint64_t LastSet(Pipe from, Pipe to) const { return lastSet_[EventIndex({from, to})]; }

  // Computes the sync points for the accesses of `pipe`.
  void FindSyncPoints(Pipe pipe, SyncPoints& syncPoints) const {
    syncPoints.numbers.clear();
    syncPoints.finished = UINT64_MAX;
    for (const Pipe observer : kAllPipes) {
      if (observer == Pipe::kS && pipe == Pipe::kS) continue;
      syncPoints.numbers.push_back(Known(observer)[pipe]);
      syncPoints.finished = std::min(syncPoints.finished, Known(observer)[pipe]);
    }
    syncPoints.numbers.push_back(Known(Pipe::kS)[pipe]);
    for (const QueuedSet& set : queued_) syncPoints.numbers.push_back(set.clock[pipe]);
    for (int event = 0; event < kEvents; ++event) {
      ForEachBit(raised_[event], [&](uint32_t id) { syncPoints.numbers.push_back(flags_[event][id][pipe]); });
    }
  }

 private:
  struct QueuedSet {
    int event;
    uint8_t id;
    VectorClock clock;
  };

  // The scalar pipe issues every instruction. So when it waits, all later instructions on every pipe wait too.
  void JoinInto(Pipe pipe, const VectorClock& clock) {
    if (pipe != Pipe::kS) return known_[static_cast<int>(pipe)].Join(clock);
    for (VectorClock& known : known_) known.Join(clock);
  }

  std::array<VectorClock, kPipes> known_;
  std::array<uint8_t, kEvents> raised_ = {};
  std::array<uint64_t, kEvents> lastSet_ = {};
  VectorClock flags_[kEvents][kFlagsPerEvent];
  std::vector<QueuedSet> queued_;
};

}  // namespace ascend_sim::checker
