// Races among the pipes of one core.
#pragma once

#include "checker/access_list.h"
#include "checker/address_space.h"
#include "checker/pipe_order.h"

namespace ascend_sim {
class Core;
}

namespace ascend_sim::checker {

class PipeRaces {
 public:
  void Start(Core& core, const AddressSpace& addresses);

  // For an instruction that touches no memory.
  void Synchronize(const Instruction& instruction, uint64_t number);

  // Throws if `region` races with an access that was recorded. Check all of an instruction's regions before any is.
  void Check(const Instruction& instruction, const Region& region, bool write) {
    const Pipe pipe = instruction.pipe;
    for (const Pipe other : kAllPipes) {
      if (other == pipe && OrdersItself(pipe)) continue;
      for (int wrote = write ? 0 : 1; wrote < 2; ++wrote) {
        AccessList& list = List(region.space, other, wrote != 0);
        if (list.MayHold(region, order_.Known(pipe)[other])) Search(instruction, region, write, list, other);
      }
    }
  }

  void Record(const Instruction& instruction, uint64_t number, const Region& region, bool write) {
    AccessList& list = List(region.space, instruction.pipe, write);
    if (list.Long()) Compact(list, region.space, instruction.pipe);
    list.Append(instruction, number, region, write);
  }

  const Progress& Known(Pipe pipe) const { return order_.Known(pipe); }
  const std::vector<Access>& GlobalWrites(Pipe pipe) { return List(Space::kGlobal, pipe, true).Accesses(); }
  // Moves every access to global memory into `log`. The pipes must have been drained, or the kernel have ended.
  void TakeGlobal(std::vector<Access>& log);

  // Other cores can tell the accesses before one of these from those after it.
  void NoteAcquire(uint64_t number) { acquired_ = number; }
  void NoteRelease(uint64_t number) { released_ = number; }

 private:
  bool OrdersItself(Pipe pipe) const { return pipe == Pipe::kS || (pipe == Pipe::kV && autoSync_); }
  AccessList& List(Space space, Pipe pipe, bool write) {
    return lists_[static_cast<int>(space)][static_cast<int>(pipe)][write ? 1 : 0];
  }

  void Search(const Instruction& instruction, const Region& region, bool write, AccessList& list, Pipe other);
  void Compact(AccessList& list, Space space, Pipe pipe);
  void ReadResult(const Instruction& instruction);
  [[noreturn, gnu::cold]] void Fail(const Access& early, const Access& late);

  Core* core_ = nullptr;
  const AddressSpace* addresses_ = nullptr;
  bool autoSync_ = false;
  uint64_t acquired_ = 0;
  uint64_t released_ = 0;
  AccessList lists_[2][kPipes][2];
  PipeOrder order_;
  ByteSet scratch_;
  Cuts cuts_;
};

}  // namespace ascend_sim::checker
