// A list of the reads, or of the writes, that one pipe has made in one memory space.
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
  uint64_t number;  // the number of its instruction on its core
  Site site;
  Op op;
  bool write;
  bool cached = false;  // a scalar access to global memory, through the core's cache
  Atomic atomic = Atomic::kNone;

  Access() = default;
  Access(const Instruction& instruction, uint64_t issued, const Region& bytes, bool writes)
      : region(bytes), number(issued), site(CopySite(instruction.site)), op(instruction.op), write(writes) {
    // An atomic load is never merged with that of the line; see CopySite.
    site.callers = __atomic_load_n(&instruction.site.callers, __ATOMIC_RELAXED);
  }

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

// Atomic writes of the same kind give the same result in any order.
inline bool Commute(const Access& a, const Access& b) { return a.atomic != Atomic::kNone && a.atomic == b.atomic; }

// The instruction numbers that matter when a list is compacted. A number n separates the accesses up to n from the
// later ones. Accesses on different sides of it must not be merged.
struct SyncPoints {
  uint64_t finished = 0;  // Every pipe knows that the accesses up to here have finished, so they can be removed.
  uint64_t acquired = 0;  // The accesses up to here came before a wait for another core, and must not be changed.
  // Every number that is in a vector clock of a pipe, a raised flag or another core, in increasing order.
  std::vector<uint64_t> numbers;
};

// The accesses are kept in the order of their instructions. If a pipe has finished an instruction, it has finished all
// earlier ones too. So the accesses that can race with a new one are always the tail of the list:
//
//   instruction number    3   5   8 | 12  13  17
//                       finished    | the tail, if the other pipe's vector clock says 10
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

  // Removes the last access if it is like `access`, and came after instruction `after`, which is not 0.
  void RemoveLastIfSame(const Access& access, uint64_t after) {
    if (size_ == 0 || last_ <= after || after == 0) return;
    const Access& last = accesses_[size_ - 1];
    if (SameBytes(last.region, access.region) && last.site.line == access.site.line && last.cached == access.cached)
      --size_;
  }

  // Returns the latest access after instruction `known` that shares a byte with `region`, or null. `searcher` is the
  // pipe that asks. If `mayIndex` is set, a long tail may get a TailIndex for that pipe.
  const Access* Find(const Region& region, uint64_t known, Pipe searcher, bool mayIndex, ByteSet& scratch);
  bool HasAfter(uint64_t known) const { return last_ > known; }
  // Returns a range that contains all accesses after instruction `known`. It may be larger than necessary.
  Range BoundsAfter(uint64_t known) const;
  // Whether the list has held writes with different Atomic modes. kNone counts as a mode.
  bool Mixed() const { return (modes_ & (modes_ - 1)) != 0; }

  // The list is compacted whenever it has grown to four times its size. So its length stays proportional to the number
  // of ranges that were touched, and the mean cost of an access is constant.
  bool Full() const { return size_ == limit_; }
  // Removes and merges accesses. This never changes whether a later Find returns null.
  void Compact(const SyncPoints& syncPoints);

 private:
  static constexpr uint32_t kShortest = 256;

  // If one pipe searches the same long tail again and again, the total time grows with the square of its length. That
  // happens when a kernel writes many columns of an output and never waits for the copies. So the bytes of such a tail
  // are collected in a set. This starts once the searches have cost as much as building the set will.
  struct TailIndex {
    uint64_t known = UINT64_MAX;
    uint64_t wasted = 0;
    bool active = false;
    uint64_t indexedUpTo = 0;  // `bytes` holds the accesses up to this instruction.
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
  std::vector<uint32_t> table_;  // a hash table that only Compact uses
};

}  // namespace ascend_sim::checker
