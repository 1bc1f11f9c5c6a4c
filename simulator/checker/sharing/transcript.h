// A transcript lists instructions that have passed the checks of the unified buffer, in the order in which the cores of
// one host thread have issued them in this launch. See shared_checks.h.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "checker/geometry/regions.h"
#include "checker/uninitialized/operand_values.h"
#include "support/serials.h"

namespace ascend_sim::checker {

// The steps form a tree. A branch is a run of consecutive steps, and its last one is an end mark, which matches no
// instruction. Where two cores differ, a step links to the branch that can take its place:
//
//   a  b  c  d  end  x  y  end      The first core issued a b c d, and another one a b x y.
//         |__________^
struct Step {
  // These are the keys that are not the serial number of a cached instruction.
  static constexpr uint64_t kEnd = 0;
  static constexpr uint64_t kAccess = 1;
  static constexpr uint64_t kSteering = 2;              // for CoreChecker::RequireInitialized
  static constexpr uint64_t kSync = uint64_t{1} << 63;  // The low bytes hold the fields of a flag or a barrier.
  static constexpr uint32_t kNone = UINT32_MAX;

  uint64_t key = kEnd;
  uint64_t number = 0;
  Site site;
  uint32_t alternative = kNone;
  uint32_t instruction = kNone;
  uint32_t gatherSource = kNone;
  // The values that the flow of garbage has depended on.
  uint32_t firstUsed = 0;
  uint32_t usedCount = 0;
};

// What a Gather reads depends on its offsets, which usually differ between cores. If it has gathered no garbage, this
// describes other sources with which it would have passed too.
struct GatherSource {
  Range safe;  // No write to these bytes races with the Gather.
  // Where Transcript::garbage has a mask of garbage bytes for each block from `firstBlock`, or kNone if there are none.
  uint32_t garbage;
  uint32_t firstBlock;
};

class Transcript {
 public:
  // Starts with one branch that is empty.
  void Clear(uint64_t serial);
  bool IsFull() const;

  // Stores a copy of the instruction, and returns its index. A cached instruction is stored only once.
  uint32_t Store(const Instruction& instruction);
  Instruction Stored(uint32_t index) const;

  std::vector<Step> steps;
  std::vector<UsedBits> used;
  std::vector<GatherSource> gatherSources;
  std::vector<uint32_t> garbage;
  // How many cores have followed it to their end, and how many have not.
  uint32_t successes = 0;
  uint32_t failures = 0;
  bool abandoned = false;

 private:
  struct StoredInstruction {
    Instruction instruction;
    size_t firstRegion;
  };

  uint64_t serial_ = 0;
  std::vector<StoredInstruction> instructions_;
  std::vector<Region> regions_;
};

// The transcripts of one launch.
class Transcripts {
 public:
  // Empties them all. If `wanted` is false, the launch has none.
  void Start(bool wanted);
  // Returns null if following this thread's transcript would not save time.
  Transcript* OfThisThread();

 private:
  bool wanted_ = false;
  std::mutex mutex_;
  SerialNumbers serials_;
  std::vector<std::thread::id> owners_;
  std::vector<std::unique_ptr<Transcript>> transcripts_;  // Those that have no owner only keep their memory.
};

}  // namespace ascend_sim::checker
