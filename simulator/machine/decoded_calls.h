// The cache of decoded calls. A kernel makes the same few calls for every tile and on every core. So the simulator
// stores each vector call that it has checked, with the instruction that it built. An equal call then issues the stored
// instruction, without being checked again.
#pragma once

#include <cstdint>
#include <new>
#include <utility>

#include "arch/instruction.h"
#include "ascend_sim/calls.h"
#include "executor/execute.h"
#include "support/serials.h"

namespace ascend_sim {

// An instruction together with the storage for its regions.
template <uint32_t kRegions>
struct StoredInstruction {
  CheckCache checkCache;
  Instruction instruction;
  Region regions[kRegions];

  // NOLINTNEXTLINE(*-member-init)
  StoredInstruction(const Instruction& from, uint64_t serial) : checkCache{serial}, instruction(from) {
    instruction.checkCache = &checkCache;
    if (from.writes.size != 0) instruction.executor = ExecutorFor(from);
    Region* next = regions;
    for (Slice<Region>* side : {&instruction.writes, &instruction.reads}) {
      const Region* first = next;
      for (const Region& region : *side) *next++ = region;
      side->data = first;
    }
  }
  StoredInstruction(const StoredInstruction&) = delete;
  StoredInstruction& operator=(const StoredInstruction&) = delete;
};

[[gnu::always_inline]] inline bool Same(const Local& a, const Local& b) {
  return a.address == b.address && a.begin == b.begin && a.end == b.end;
}

[[gnu::always_inline]] inline bool Same(const Operand& a, const Operand& b) {
  return Same(a.at, b.at) && a.blockStride == b.blockStride && a.repeatStride == b.repeatStride;
}

// One entry of the cache. The source line and the scalar operand are not part of the key. They are written into the
// instruction each time that it is issued.
struct alignas(64) DecodedVectorCall {
  DecodedVectorCall* next;  // the entry that was used after this one last time; never null
  VectorCall call;
  Local bits;     // Select's mask operand
  bool setsMask;  // whether the call writes `mask` into the mask register
  Mask mask;
  StoredInstruction<4> stored;

  [[gnu::always_inline]] bool Matches(const VectorCall& other) const {
    return call.op == other.op && call.type == other.type && call.sourceType == other.sourceType &&
           call.mode == other.mode && call.sources == other.sources && call.extent.form == other.extent.form &&
           call.extent.repeats == other.extent.repeats && call.extent.low == other.extent.low &&
           call.extent.high == other.extent.high && Same(call.dst, other.dst) && Same(call.src[0], other.src[0]) &&
           (other.sources < 2 || Same(call.src[1], other.src[1]));
  }
};

struct alignas(64) DecodedTransposition {
  TransposeRowsCall call;
  StoredInstruction<32> stored;
};

// A ring buffer of the last `kCount` entries, with an index by the top bits of their hashes. Each slot of
// the index has the two latest entries, so that two calls of one loop cannot keep evicting each other.
template <class Entry, uint32_t kCount, int kSlotBits>
class RingCache {
 public:
  RingCache() {}  // NOLINT(*-member-init, *-equals-default): the room stays untouched until it is needed

  // Returns the entry that `matches`, or null.
  template <class Matches>
  [[gnu::always_inline]] Entry* Find(uint64_t hash, const Matches& matches) {
    for (const uint32_t number : numbers_[hash >> (64 - kSlotBits)]) {
      if (number == 0) break;
      Entry* const entry = std::launder(reinterpret_cast<Entry*>(storage_[number - 1]));
      if (matches(*entry)) return entry;
    }
    return nullptr;
  }

  // Returns the storage for a new entry, which replaces the oldest one.
  void* Add(uint64_t hash) {
    newest_ = (newest_ % kCount) + 1;
    auto& slot = numbers_[hash >> (64 - kSlotBits)];
    slot[1] = std::exchange(slot[0], static_cast<uint16_t>(newest_));
    return storage_[newest_ - 1];
  }

 private:
  uint32_t newest_ = 0;
  uint16_t numbers_[1 << kSlotBits][2] = {};
  alignas(Entry) uint8_t storage_[kCount][sizeof(Entry)];
};

// Each host thread has its own cache.
class DecodedCalls {
 public:
  DecodedCalls() {}  // NOLINT(*-equals-default): that would have make_unique clear all the room

  // Calls usually come in the same order as before. So this first tries the entry that followed the previous one last
  // time, and it prefetches the entry after that.
  template <bool kHasBits>
  [[gnu::always_inline]] DecodedVectorCall* Find(const VectorCall& call, const Local& bits) {
    DecodedVectorCall* found = last_->next;
    if (!found->Matches(call) || (kHasBits && !Same(found->bits, bits))) {
      found = Search(call, kHasBits ? &bits : nullptr);
      if (found == nullptr) return nullptr;
    }
    last_ = found;
#pragma GCC unroll 8
    for (size_t line = 0; line < 8; ++line)
      __builtin_prefetch(reinterpret_cast<const char*>(found->next) + (64 * line));
    return found;
  }
  // If `setsMask` is true, `mask` is the value that the call leaves in the mask register.
  void Add(const VectorCall& call, const Local& bits, const Instruction& instruction, bool setsMask, Mask mask);

  Instruction* Find(const TransposeRowsCall& call);
  void Add(const TransposeRowsCall& call, const Instruction& instruction);

 private:
  DecodedVectorCall* Search(const VectorCall& call, const Local* bits);

  DecodedVectorCall none_{&none_, {}, {}, false, 0, {{Op::kSetFlag, {}}, 0}};  // matches no call
  DecodedVectorCall* last_ = &none_;
  SerialNumbers serials_;
  RingCache<DecodedVectorCall, 512, 12> vector_;
  RingCache<DecodedTransposition, 64, 10> transpositions_;
};

}  // namespace ascend_sim
