// Where garbage goes can depend on values: the bits of a Select, the offsets of a Gather, or the distance of a shift.
// Propagation reads all such values through this class, so that checker/sharing/ knows what a result depends on.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "checker/geometry/bits.h"
#include "state/core_state.h"

namespace ascend_sim::checker {

// Some bits of the 8 bytes at `address` in the unified buffer, or of the instruction's scalar operand.
struct UsedBits {
  static constexpr uint64_t kScalar = UINT64_MAX;

  uint64_t address;
  uint64_t mask;
  uint64_t bits;
};

class OperandValues {
 public:
  void Start(CoreState& core) {
    core_ = &core;
    NoteIn(nullptr);
    EndReplay();
  }

  // Returns the number of the instruction that is being checked.
  uint64_t Number() const { return replayed_ != 0 ? replayed_ : core_->Issued(); }

  // Call this before Bits, for the region that contains the bits.
  void Load(const Region& region) {
    if (!Replaying()) memory_ = core_->Read(region);
  }
  // Returns the bits of `mask` in the 8 bytes at `address`.
  uint64_t Bits(uint64_t address, uint64_t mask) {
    return mask == 0 ? 0 : Use(address, mask, Replaying() ? 0 : LoadWord(memory_ + address));
  }
  uint64_t Scalar(const Instruction& instruction) { return Use(UsedBits::kScalar, UINT64_MAX, instruction.scalar); }
  // Like CoreState::Read, for a result that depends on too many values to note them. It ends the noting.
  const uint8_t* Read(const Region& region) {
    NoteIn(nullptr);
    return core_->Read(region);
  }

  // From now on, appends every value that is used to `noted`, unless that is null.
  void NoteIn(std::vector<UsedBits>* noted) { noted_ = noted; }
  bool Noting() const { return noted_ != nullptr; }

  // From now on, the values are those that were noted for an earlier instruction, and not those in the unified buffer.
  void Replay(uint64_t number, Slice<UsedBits> noted) {
    replayed_ = number;
    left_ = noted;
  }
  void EndReplay() { replayed_ = 0; }
  bool Replaying() const { return replayed_ != 0; }

 private:
  uint64_t Use(uint64_t address, uint64_t mask, uint64_t bits) {
    if (noted_ != nullptr) noted_->push_back({address, mask, bits & mask});
    if (!Replaying()) return bits & mask;
    if (left_.size-- == 0 || left_[0].address != address || left_[0].mask != mask)
      throw std::logic_error("the checker's replay of an instruction needs a value that was not noted");
    return left_.data++->bits;
  }

  CoreState* core_ = nullptr;
  const uint8_t* memory_ = nullptr;
  std::vector<UsedBits>* noted_ = nullptr;
  uint64_t replayed_ = 0;
  Slice<UsedBits> left_;
};

}  // namespace ascend_sim::checker
