// What one pipe has read, or written, in one memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "checker/byte_set.h"
#include "machine/report.h"

namespace ascend_sim::checker {

struct Access {
  Region region;    // in global memory, as AddressSpace numbers it
  uint64_t number;  // of its instruction on its core
  Site site;
  Op op;
  bool write;
  bool cached;  // a scalar access to global memory, through the core's cache
  Atomic atomic;

  Access(const Instruction& instruction, uint64_t issued, const Region& bytes, bool writes)
      : region(bytes),
        number(issued),
        site(instruction.site),
        op(instruction.op),
        write(writes),
        cached(bytes.space == Space::kGlobal && instruction.pipe == Pipe::kS && !instruction.bypassesCache),
        atomic(instruction.op == Op::kCopyOut && writes ? static_cast<Atomic>(instruction.mode) : Atomic::kNone) {}

  Pipe OnPipe() const { return Info(op).pipe; }
  Party By(uint32_t core) const { return {write ? "write" : "read", OnPipe(), op, site, core, number}; }
};

inline bool Commute(const Access& a, const Access& b) { return a.atomic != Atomic::kNone && a.atomic == b.atomic; }

// What tells a list's accesses apart. An instruction number n separates the accesses up to n from those after it.
struct Cuts {
  uint64_t finished = 0;          // every pipe knows that accesses up to here are over, so they can go
  uint64_t acquired = 0;          // accesses up to here stay as they are
  uint64_t released = 0;          // and up to here are not joined
  std::vector<uint64_t> numbers;  // sorted: every number that a pipe knows, or will learn from a raised flag
};

// Accesses in issue order. Knowing that a pipe has finished an instruction means knowing it of all earlier ones, so the
// accesses that could race with a new one are always the end of the list.
class AccessList {
 public:
  void Clear();
  const std::vector<Access>& Accesses() const { return accesses_; }

  void Append(const Instruction& instruction, uint64_t number, const Region& region, bool write) {
    modes_ |= 1U << static_cast<int>(accesses_.emplace_back(instruction, number, region, write).atomic);
    last_ = number;
    hull_ = {std::min(hull_.begin, region.address), std::max(hull_.end, region.end)};
  }

  // The latest access after instruction `known` that shares a byte with `region`, or null. `asker` only picks a memo.
  const Access* Find(const Region& region, uint64_t known, Pipe asker, ByteSet& scratch);
  // False only if Find would fail.
  bool MayHold(const Region& region, uint64_t known) const {
    return last_ > known && region.address < hull_.end && region.end > hull_.begin;
  }
  // Whether it has held writes in more than one atomic mode, counting none as one.
  bool Mixed() const { return (modes_ & (modes_ - 1)) != 0; }

  // Compacting when the list has doubled keeps it within a few times the ranges touched, at a constant cost an access.
  bool Long() const { return accesses_.size() >= limit_; }
  // Drops and joins accesses without changing whether any later Find succeeds.
  void Compact(const Cuts& cuts);

 private:
  static constexpr size_t kShortest = 128;

  // Where one pipe keeps asking about the same long tail, its bytes are gathered in a set, once the searches have cost
  // as much as that will.
  struct Memo {
    uint64_t known = UINT64_MAX;
    uint64_t wasted = 0;
    bool gathering = false;
    uint64_t gathered = 0;  // up to this instruction
    ByteSet bytes;
  };

  const Access* SearchLong(const Region& region, uint64_t known, Memo& memo, ByteSet& scratch);

  uint64_t last_ = 0;
  Range hull_ = {UINT64_MAX, 0};
  std::vector<Access> accesses_;
  uint32_t modes_ = 0;
  size_t limit_ = kShortest;
  std::unique_ptr<std::array<Memo, kPipes>> memos_;
  std::vector<uint32_t> table_;  // Compact's
};

}  // namespace ascend_sim::checker
