// Finds races between the pipes of one core. Each new access is compared with the earlier accesses that are not known
// to have finished.
#pragma once

#include "checker/races/access_list.h"
#include "checker/races/address_space.h"
#include "checker/races/global_flags.h"
#include "checker/races/pipe_order.h"

namespace ascend_sim {
class CoreState;
}

namespace ascend_sim::checker {

class PipeRaces {
 public:
  void Start(CoreState& core, const AddressSpace& addresses, GlobalFlags& flags, uint64_t launchSerial);
  // Forgets all synchronisation, so that it can be replayed. No access to the unified buffer may have been recorded.
  void Rewind();

  void Barrier(Pipe pipe, uint64_t number) {
    order_.Barrier(pipe, number);
    if (pipe != Pipe::kV) return;
    PendingOn(pipe, false).bounds = kEmptyBounds;
    PendingOn(pipe, true).bounds = kEmptyBounds;
    sequence_ = emptySequence_;
    sequenceStart_ = number;
  }
  void OnFlag(const Instruction& instruction, uint64_t number) {
    if (instruction.mode != 0) return OnFlagWithMoreSets(instruction, number);
    if (instruction.op == Op::kWaitFlag) return order_.Wait(instruction.otherPipe, instruction.pipe, instruction.flag);
    order_.Set(instruction.pipe, instruction.otherPipe, instruction.flag, number);
  }
  // Handles any other instruction that touches no memory.
  void Synchronize(const Instruction& instruction, uint64_t number);

  // Records a fault if `region` races with a recorded access. Check all regions of an instruction before you record any
  // of them.
  void Check(const Instruction& instruction, const Region& region, bool write) {
    const Pipe pipe = instruction.pipe;
#pragma GCC unroll 4
    for (const Pipe other : kAllPipes) {
      if (other == pipe && OrdersItself(pipe)) continue;
      AccessList& reads = List(region.space, other, false);
      AccessList& writes = List(region.space, other, true);
      if (write && reads.HasAfter(order_.Known(pipe)[other])) Search(instruction, region, write, reads, other);
      if (writes.HasAfter(order_.Known(pipe)[other])) Search(instruction, region, write, writes, other);
    }
  }

  // Checks and records all regions of a vector instruction. It is faster than Check, because it first compares each
  // region with the bounds in Pending.
  [[gnu::always_inline]] void OnVector(const Instruction& instruction, uint64_t number, Slice<Region> writes,
                                       Slice<Region> reads) {
    if (fastPaths_.pendingBounds) {
      for (const Region& read : reads) CheckVector<false>(instruction, read);
      for (const Region& write : writes) CheckVector<true>(instruction, write);
      ExtendSequence(instruction.checkCache);
    } else {
      CheckVectorWithoutBounds(instruction, writes, reads);
    }
    for (const Region& read : reads) {
      if (!SameBytes(read, writes[0])) RecordLocal(instruction, number, read, Pipe::kV, false);
    }
    for (const Region& write : writes) RecordLocal(instruction, number, write, Pipe::kV, true);
  }

  void RecordGlobal(const Access& access) {
    AccessList& list = List(Space::kGlobal, access.OnPipe(), access.write);
    // A poll reads the same bytes many times, and only the last read since the core has learnt something matters.
    if (!access.write) list.RemoveLastIfSame(access, acquired_);
    if (list.Full()) Compact(list, Space::kGlobal, access.OnPipe());
    list.AppendGlobal(access);
  }

  [[gnu::always_inline]] void RecordLocal(const Instruction& instruction, uint64_t number, const Region& region,
                                          Pipe pipe, bool write) {
    AccessList& list = List(Space::kLocal, pipe, write);
    if (list.Full()) Compact(list, Space::kLocal, pipe);
    list.AppendLocal(instruction, number, region, write);
    Range& bounds = PendingOn(pipe, write).bounds;
    bounds = bounds | BoundsOf(region);
  }

  const VectorClock& Known(Pipe pipe) const { return order_.Known(pipe); }
  // Calls visit(bounds) for each write to the unified buffer that may still be running when a vector instruction
  // starts.
  template <class Visit>
  void ForEachUnfinishedWrite(Visit&& visit) {
    ForEachConflictingList(false, [&](Pipe pipe, bool wrote) {
      const Slice<Access> writes = List(Space::kLocal, pipe, wrote).Accesses();
      for (uint32_t i = writes.size; i > 0 && writes[i - 1].number > Known(Pipe::kV)[pipe]; --i)
        visit(BoundsOf(writes[i - 1].region));
    });
  }
  // Returns the work that a cross-core flag on `pipe` waits for. Other cores may learn this.
  VectorClock OnCrossCoreSet(Pipe pipe, uint64_t number) {
    return released_.emplace_back(order_.Finishing(pipe, number));
  }
  Slice<Access> GlobalWrites(Pipe pipe) { return List(Space::kGlobal, pipe, true).Accesses(); }
  // Moves every access to global memory into `log`. All pipes must have finished, or the kernel must have ended.
  void TakeGlobal(std::vector<Access>& log);

  // Call this when a wait for another core has ended. What the core has learnt applies only to its later accesses, so
  // they must not be merged with earlier ones.
  void NoteAcquire(uint64_t number) { acquired_ = number; }

 private:
  bool OrdersItself(Pipe pipe) const { return pipe == Pipe::kS || (pipe == Pipe::kV && autoSync_); }
  AccessList& List(Space space, Pipe pipe, bool write) {
    return lists_[static_cast<int>(space)][static_cast<int>(pipe)][write ? 1 : 0];
  }

  // The bounds of the accesses in one list that the vector pipe does not know to have finished. They may be larger than
  // necessary.
  struct Pending {
    Range bounds = kEmptyBounds;
    uint64_t known = 0;  // the vector pipe's clock for that list when the bounds were last recomputed
  };
  Pending& PendingOn(Pipe pipe, bool write) { return pending_[write ? 1 : 0][static_cast<int>(pipe)]; }

  // Calls visit(pipe, wrote) for each list of accesses to the unified buffer that a vector access can race with.
  template <class Visit>
  [[gnu::always_inline]] static void ForEachConflictingList(bool write, Visit&& visit) {
    visit(Pipe::kV, true);
    visit(Pipe::kMte2, true);
    visit(Pipe::kS, true);
    if (!write) return;
    visit(Pipe::kV, false);
    visit(Pipe::kMte3, false);
    visit(Pipe::kS, false);
  }

  template <bool kWrite>
  [[gnu::always_inline]] void CheckVector(const Instruction& instruction, const Region& region) {
    ForEachConflictingList(kWrite, [&](Pipe other, bool wrote) {
      const Range bounds = PendingOn(other, wrote).bounds;
      if (region.address < bounds.end && bounds.begin < region.end)
        SearchPending(instruction, region, kWrite, other, wrote);
    });
  }
  void CheckVectorWithoutBounds(const Instruction& instruction, Slice<Region> writes, Slice<Region> reads);

  // Adds an instruction to the sequence, which is the list of vector instructions since the last vector barrier.
  //
  // Instructions with interleaved operands take long to compare, and a kernel issues the same sequence for every tile.
  // So an instruction caches the hash of a sequence with which it had no race, and skips the search when it follows
  // that sequence again. The hash is computed from the serial numbers of cached instructions, which determine their
  // regions. It has 64 bits, so a collision is too unlikely to matter. One instruction that is not cached makes the
  // sequence unknown until the next barrier.
  [[gnu::always_inline]] void ExtendSequence(CheckCache* checkCache) {
    if (checkCache == nullptr || sequence_ == kUnknownSequence) {
      sequence_ = kUnknownSequence;
      return;
    }
    if (order_.Known(Pipe::kV)[Pipe::kV] == sequenceStart_)
      // The search has covered the whole sequence only if no flag has ordered a part of it.
      checkCache->raceFreeWith = sequence_;
    const uint64_t mixed = (sequence_ ^ checkCache->serial) * 0x9E3779B97F4A7C15;
    sequence_ = mixed ^ (mixed >> 29);
  }

  void SearchPending(const Instruction& instruction, const Region& region, bool write, Pipe other, bool wrote);
  void Search(const Instruction& instruction, const Region& region, bool write, AccessList& list, Pipe other);
  void Compact(AccessList& list, Space space, Pipe pipe);
  void ReadResult(const Instruction& instruction);
  void OnFlagWithMoreSets(const Instruction& instruction, uint64_t number);
  [[gnu::cold]] void Record(const Access& early, const Access& late);

  static constexpr uint64_t kUnknownSequence = 0;

  CoreState* core_ = nullptr;
  const AddressSpace* addresses_ = nullptr;
  GlobalFlags* globalFlags_ = nullptr;
  bool autoSync_ = false;
  FastPaths fastPaths_;
  uint64_t acquired_ = 0;
  // The hash of the vector instructions since the barrier at sequenceStart_.
  uint64_t sequence_ = kUnknownSequence;
  uint64_t emptySequence_ = 0;  // It differs for each launch, so that no launch relies on the search of another.
  uint64_t sequenceStart_ = 0;
  Pending pending_[2][kPipes];
  AccessList lists_[kSpaces][kPipes][2];  // The last index is 1 for writes.
  PipeOrder order_;
  std::vector<VectorClock> released_;  // by the cross-core flags since the last SyncAll
  ByteSet scratch_;
  SyncPoints syncPoints_;
};

}  // namespace ascend_sim::checker
