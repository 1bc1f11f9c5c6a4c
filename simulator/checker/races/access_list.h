// What one pipe has read, or written, in one memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "checker/geometry/byte_set.h"
#include "state/report.h"

namespace ascend_sim::checker {

struct Access {
  Region region;    // in global memory, as AddressSpace numbers it
  uint64_t number;  // of its instruction on its core
  Site site;
  Op op;
  bool write;
  bool cached = false;  // a scalar access to global memory, through the core's cache
  Atomic atomic = Atomic::kNone;

  Access() = default;
  Access(const Instruction& instruction, uint64_t issued, const Region& bytes, bool writes)
      : region(bytes), number(issued), site(CopySite(instruction.site)), op(instruction.op), write(writes) {}

  static Access Global(const Instruction& instruction, uint64_t issued, const Region& bytes, bool writes) {
    Access access(instruction, issued, bytes, writes);
    access.cached = instruction.pipe == Pipe::kS && !instruction.bypassesCache;
    if (instruction.op == Op::kCopyOut) access.atomic = static_cast<Atomic>(instruction.mode);
    return access;
  }

  Pipe OnPipe() const { return Info(op).pipe; }
  ReportedInstruction Reported(uint32_t core) const {
    return {write ? "write" : "read", OnPipe(), op, site, core, number};
  }
};

inline bool Commute(const Access& a, const Access& b) { return a.atomic != Atomic::kNone && a.atomic == b.atomic; }

// What tells a list's accesses apart. An instruction number n separates the accesses up to n from those after it.
struct SyncPoints {
  uint64_t finished = 0;          // every pipe knows that accesses up to here are over, so they can go
  uint64_t acquired = 0;          // accesses up to here stay as they are
  std::vector<uint64_t> numbers;  // sorted: every number that a pipe or another core knows, or may learn from a flag
};

// Accesses in issue order. Knowing that a pipe has finished an instruction means knowing it of all earlier ones, so the
// accesses that could race with a new one are always the end of the list.
class AccessList {
 public:
  void Clear();
  Slice<Access> Accesses() const { return {accesses_.data(), size_}; }

  [[gnu::always_inline]] void AppendLocal(const Instruction& instruction, uint64_t number, const Region& region,
                                          bool write) {
    new (accesses_.data() + size_++) Access(instruction, number, region, write);
    last_ = number;
  }
  void AppendGlobal(const Access& access) {
    accesses_[size_++] = access;
    last_ = access.number;
    modes_ |= 1U << static_cast<int>(access.atomic);
  }

  // The latest access after instruction `known` that shares a byte with `region`, or null. `asker` only picks a memo.
  const Access* Find(const Region& region, uint64_t known, Pipe searcher, bool mayIndex, ByteSet& scratch);
  bool HasAfter(uint64_t known) const { return last_ > known; }
  // Covers at least the accesses after instruction `known`.
  Range BoundsAfter(uint64_t known) const;
  // Whether it has held writes in more than one atomic mode, counting none as one.
  bool Mixed() const { return (modes_ & (modes_ - 1)) != 0; }

  // Compacting when the list has grown fourfold keeps it within a few times the ranges touched, at a constant cost an
  // access.
  bool Full() const { return size_ == limit_; }
  // Makes room. It drops and joins accesses without changing whether any later Find succeeds.
  void Compact(const SyncPoints& syncPoints);

 private:
  static constexpr uint32_t kShortest = 256;

  // Where one pipe keeps asking about the same long tail, its bytes are gathered in a set, once the searches have cost
  // as much as that will.
  struct TailIndex {
    uint64_t known = UINT64_MAX;
    uint64_t wasted = 0;
    bool active = false;
    uint64_t indexedUpTo = 0;  // up to this instruction
    ByteSet bytes;
  };

  auto Latest() const { return std::make_reverse_iterator(accesses_.data() + size_); }
  auto BeforeFirst() const { return std::make_reverse_iterator(accesses_.data()); }
  const Access* SearchLong(const Region& region, uint64_t known, TailIndex& index, bool mayIndex, ByteSet& scratch);

  uint64_t last_ = 0;
  uint32_t size_ = 0;
  uint32_t limit_ = 0;
  std::vector<Access> accesses_;  // at least limit_ long
  uint32_t modes_ = 0;
  std::unique_ptr<std::array<TailIndex, kPipes>> tailIndexes_;
  std::vector<uint32_t> table_;  // Compact's
};

}  // namespace ascend_sim::checker
