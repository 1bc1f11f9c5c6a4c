// Finds the waits that a kernel does not state, but that the vendor's compiler adds.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "arch/instruction.h"
#include "timing/log.h"

namespace ascend_sim::timing {

// The latest operands that one pipe has used in the unified buffer. Older ones count as complete.
class RecentOperands {
 public:
  bool Empty() const { return count_ == 0; }
  void Clear() { count_ = 0; }

  void Note(const Region& region, bool written) {
    operands_[count_++ % kMaxOperands] = {static_cast<uint32_t>(region.address), static_cast<uint32_t>(region.end),
                                          written};
  }

  // Whether an access to the region must wait for any of them.
  bool Conflict(const Region& region, bool written) const {
    return std::any_of(operands_.begin(), operands_.begin() + std::min(count_, kMaxOperands),
                       [&](const Operand& other) {
                         return (written || other.written) && other.begin < region.end && region.address < other.end;
                       });
  }

 private:
  static constexpr uint32_t kMaxOperands = 16;

  struct Operand {
    uint32_t begin;
    uint32_t end;
    bool written;
  };

  std::array<Operand, kMaxOperands> operands_;
  uint32_t count_ = 0;
};

// Remembers the operands of the vector pipe since its last barrier.
class VectorHazards {
 public:
  // A compiler sees whole tensors, so it also orders operands that only interleave.
  explicit VectorHazards(bool interleavedToo) : interleavedToo_(interleavedToo) {}

  void Clear() { recent_.Clear(); }

  // Notes an instruction's operands, and returns whether it must wait for earlier ones.
  bool Add(const Instruction& instruction) {
    const bool waits = !recent_.Empty() && (Conflicts(instruction.writes, true) || Conflicts(instruction.reads, false));
    if (waits) Clear();
    Note(instruction.reads, false);
    Note(instruction.writes, true);
    return waits;
  }

 private:
  bool Counts(const Region& region) const { return region.dense || interleavedToo_; }

  bool Conflicts(Slice<Region> regions, bool written) const {
    return std::any_of(regions.begin(), regions.end(),
                       [&](const Region& region) { return Counts(region) && recent_.Conflict(region, written); });
  }

  void Note(Slice<Region> regions, bool written) {
    for (const Region& region : regions) {
      if (Counts(region)) recent_.Note(region, written);
    }
  }

  RecentOperands recent_;
  bool interleavedToo_;
};

// Remembers the operands of each pipe since the scalar pipe last waited for it.
class ScalarHazards {
 public:
  void Add(const Instruction& instruction) {
    RecentOperands& recent = pipes_[static_cast<int>(instruction.pipe)];
    for (const bool written : {false, true}) {
      for (const Region& region : written ? instruction.writes : instruction.reads) {
        if (region.space == Space::kLocal) recent.Note(region, written);
      }
    }
  }

  // Returns the PipeBit of each pipe that a scalar access must wait for, and forgets the operands of those pipes.
  uint32_t Await(const Region& region, bool write) {
    uint32_t pipes = 0;
    for (const Pipe pipe : kQueuedPipes) {
      RecentOperands& recent = pipes_[static_cast<int>(pipe)];
      if (!recent.Conflict(region, write)) continue;
      pipes |= PipeBit(pipe);
      recent.Clear();
    }
    return pipes;
  }

 private:
  std::array<RecentOperands, kPipes> pipes_;
};

}  // namespace ascend_sim::timing
