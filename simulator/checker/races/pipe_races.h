// Races among the pipes of one core.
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
  void Start(CoreState& core, const AddressSpace& addresses, GlobalFlags& flags);

  void Barrier(Pipe pipe, uint64_t number) {
    order_.Barrier(pipe, number);
    if (pipe != Pipe::kV) return;
    PendingOn(pipe, false).bounds = kEmptyBounds;
    PendingOn(pipe, true).bounds = kEmptyBounds;
    sequence_ = kEmptySequence;
    sequenceStart_ = number;
  }
  void OnFlag(const Instruction& instruction, uint64_t number) {
    if (instruction.op == Op::kWaitFlag) return order_.Wait(instruction.otherPipe, instruction.pipe, instruction.flag);
    order_.Set(instruction.pipe, instruction.otherPipe, instruction.flag, number);
  }
  // For any other instruction that touches no memory.
  void Synchronize(const Instruction& instruction, uint64_t number);

  // Throws if `region` races with an access that was recorded. Check all of an instruction's regions before any is.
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

  // The same as Check and RecordLocal for all of a vector instruction's regions, but quicker.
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
  Slice<Access> GlobalWrites(Pipe pipe) { return List(Space::kGlobal, pipe, true).Accesses(); }
  // Moves every access to global memory into `log`. The pipes must have been drained, or the kernel have ended.
  void TakeGlobal(std::vector<Access>& log);

  // The core has learnt of other cores' progress, which holds only for its accesses from here on.
  void NoteAcquire(uint64_t number) { acquired_ = number; }

 private:
  bool OrdersItself(Pipe pipe) const { return pipe == Pipe::kS || (pipe == Pipe::kV && autoSync_); }
  AccessList& List(Space space, Pipe pipe, bool write) {
    return lists_[static_cast<int>(space)][static_cast<int>(pipe)][write ? 1 : 0];
  }

  // Covers at least those accesses of one list that the vector pipe does not know to be over.
  struct Pending {
    Range bounds = kEmptyBounds;
    uint64_t known = 0;  // when the hull was last tightened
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

  // The instruction has no race with the run, of which it now becomes a part.
  [[gnu::always_inline]] void ExtendSequence(CheckCache* checkCache) {
    if (checkCache == nullptr || sequence_ == kUnknownSequence) {
      sequence_ = kUnknownSequence;
      return;
    }
    if (order_.Known(Pipe::kV)[Pipe::kV] == sequenceStart_)
      checkCache->raceFreeWith = sequence_;  // all the run was searched
    const uint64_t mixed = (sequence_ ^ checkCache->serial) * 0x9E3779B97F4A7C15;
    sequence_ = mixed ^ (mixed >> 29);
  }

  void SearchPending(const Instruction& instruction, const Region& region, bool write, Pipe other, bool wrote);
  void Search(const Instruction& instruction, const Region& region, bool write, AccessList& list, Pipe other);
  void Compact(AccessList& list, Space space, Pipe pipe);
  void ReadResult(const Instruction& instruction);
  [[noreturn, gnu::cold]] void Fail(const Access& early, const Access& late);

  static constexpr uint64_t kUnknownSequence = 0;
  static constexpr uint64_t kEmptySequence = 1;

  CoreState* core_ = nullptr;
  const AddressSpace* addresses_ = nullptr;
  GlobalFlags* globalFlags_ = nullptr;
  bool autoSync_ = false;
  FastPaths fastPaths_;
  uint64_t acquired_ = 0;
  // The vector instructions since the barrier at sequenceStart_, hashed. Interleaved ones take long to tell apart in
  // pairs.
  uint64_t sequence_ = kEmptySequence;
  uint64_t sequenceStart_ = 0;
  Pending pending_[2][kPipes];
  AccessList lists_[kSpaces][kPipes][2];  // The last index is 1 for writes.
  PipeOrder order_;
  ByteSet scratch_;
  SyncPoints syncPoints_;
};

}  // namespace ascend_sim::checker
