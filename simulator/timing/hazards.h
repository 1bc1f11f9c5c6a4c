// Finds the waits that a kernel does not state, but that the vendor's compiler adds.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "arch/instruction.h"
#include "timing/log.h"

namespace ascend_sim::timing {

// The smallest range that contains some bytes of the unified buffer.
struct ByteRange {
  uint32_t begin = UINT32_MAX;
  uint32_t end = 0;

  static ByteRange Of(const Region& region) {
    return {static_cast<uint32_t>(region.address), static_cast<uint32_t>(region.end)};
  }
  bool Overlaps(ByteRange other) const { return begin < other.end && other.begin < end; }
  void Cover(Slice<Region> regions) {
    for (const Region& region : regions) {
      if (region.space != Space::kLocal) continue;
      begin = std::min(begin, Of(region).begin);
      end = std::max(end, Of(region).end);
    }
  }
};

// Remembers the latest operands of the vector pipe since its last barrier.
class VectorHazards {
 public:
  // A compiler sees whole tensors, so it also orders operands that only interleave.
  explicit VectorHazards(bool interleavedToo) : interleavedToo_(interleavedToo) {}

  void Clear() { count_ = 0; }

  // Notes an instruction's operands, and returns whether it must wait for earlier ones.
  bool Add(const Instruction& instruction) {
    const bool waits = count_ > 0 && (Conflicts(instruction.writes, true) || Conflicts(instruction.reads, false));
    if (waits) Clear();
    Note(instruction.reads, false);
    Note(instruction.writes, true);
    return waits;
  }

 private:
  static constexpr uint32_t kMaxOperands = 16;

  struct Operand {
    ByteRange range;
    bool written;
  };

  bool Counts(const Region& region) const { return region.dense || interleavedToo_; }

  bool Conflicts(Slice<Region> regions, bool written) const {
    for (const Region& region : regions) {
      if (!Counts(region)) continue;
      for (uint32_t i = 0; i < std::min(count_, kMaxOperands); ++i) {
        if ((written || operands_[i].written) && operands_[i].range.Overlaps(ByteRange::Of(region))) return true;
      }
    }
    return false;
  }

  void Note(Slice<Region> regions, bool written) {
    for (const Region& region : regions) {
      if (Counts(region)) operands_[count_++ % kMaxOperands] = {ByteRange::Of(region), written};
    }
  }

  std::array<Operand, kMaxOperands> operands_;
  uint32_t count_ = 0;
  bool interleavedToo_;
};

// Remembers what each pipe has touched since the scalar pipe last waited for it.
class ScalarHazards {
 public:
  void Add(const Instruction& instruction) {
    Touched& touched = pipes_[static_cast<int>(instruction.pipe)];
    touched.read.Cover(instruction.reads);
    touched.written.Cover(instruction.writes);
  }

  // Returns the PipeBit of each pipe that a scalar access must wait for, and forgets what those pipes have touched.
  uint32_t Await(const Region& region, bool write) {
    const ByteRange range = ByteRange::Of(region);
    uint32_t pipes = 0;
    for (const Pipe pipe : kQueuedPipes) {
      Touched& touched = pipes_[static_cast<int>(pipe)];
      if (!touched.written.Overlaps(range) && !(write && touched.read.Overlaps(range))) continue;
      pipes |= PipeBit(pipe);
      touched = {};
    }
    return pipes;
  }

 private:
  struct Touched {
    ByteRange read;
    ByteRange written;
  };

  std::array<Touched, kPipes> pipes_;
};

}  // namespace ascend_sim::timing
