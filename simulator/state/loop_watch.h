// Notices that a core is in a loop which waits for memory to change.
//
// Reading the same address again and again proves nothing, because a finite kernel may do that too. But a finite loop
// counts its iterations somewhere. So the watch compares the kernel's stack and processor registers at two reads of one
// address, the anchor. If they are the same, the loop cannot end until memory changes.
//
// A poll may count its iterations as well, for example to time out. So a very long loop is also treated as a poll.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "state/call_chains.h"

namespace ascend_sim {

class LoopWatch {
 public:
  enum class Poll : uint8_t { kNo, kPerhaps, kYes };
  enum class Finding : uint8_t {
    kNothing,
    kRepeats,  // The state has repeated.
    kLong,     // The loop is very long.
    kGoesOn,   // A long loop is still running in the same way, after it was treated as a poll.
  };

  void Reset();

  // Call this after each small read. If it returns true, call Examine.
  [[gnu::always_inline]] bool OnRead(uint64_t address) {
    ++reads_;
    if (address != anchor_) {
      if (reads_ >= moveAt_) MoveAnchor(address);
      return collecting_;
    }
    longestGap_ = std::max(longestGap_, reads_ - lastVisit_);
    lastVisit_ = reads_;
    moveAt_ = std::max(moveAt_, reads_ + (2 * longestGap_));
    return ++visits_ >= compareFrom_;
  }

  struct Read {
    uint64_t address;
    bool shared;        // whether another core can write this memory
    uint64_t issued;    // the number of the instruction
    const Frame* call;  // of the library's function that the kernel has called
    const char* stackTop;
  };
  // After kRepeats or kLong, the core must pause. When it goes on, its next iterations are a poll.
  Finding Examine(const Read& read);

  // Call this when the kernel has used or changed state that is not in its stack, such as a static variable, or what it
  // knows of other cores.
  void NoteOtherState() { ++otherState_; }

  bool Polling() const { return reads_ < pollUntil_; }
  // Says whether the next read is part of a poll. `loadedAt` is the instruction that fetched its data from memory.
  Poll PollOf(uint64_t address, uint64_t loadedAt) const;

  // ---- For the scheduler, while the core is paused

  bool Repeats() const { return poll_ == Poll::kYes; }
  bool ReadsShared() const { return shared_; }
  uint64_t StateHash() const { return hash_; }
  // Returns the number of reads before this pause, or 0 if the loop reads too many addresses to be a wait.
  uint64_t WaitingReads() const { return waitingReads_; }

 private:
  static constexpr uint64_t kComparedVisits = 12;  // the distance of two states that are compared

  void MoveAnchor(uint64_t address);
  Finding Pause(Poll poll, uint64_t issued);

  uint64_t reads_ = 0;
  uint64_t anchor_ = 0;
  uint64_t anchors_ = 0;  // how many there have been
  uint64_t moveAt_ = 0;   // The anchor moves if it is not read again before this read.
  uint64_t visits_ = 0;   // reads of the anchor, since it moved or the core paused
  uint64_t firstVisit_ = 0;
  uint64_t lastVisit_ = 0;
  uint64_t longestGap_ = 0;
  uint64_t otherState_ = 0;

  // The comparison in progress, or else the next one.
  uint64_t compareFrom_ = 0;
  bool collecting_ = false;
  bool shared_ = false;
  uint64_t hash_ = 0;
  uint64_t startIssued_ = 0;
  std::vector<uint64_t> collected_;  // the addresses that were read

  // The loop in which the core paused last.
  Poll poll_ = Poll::kNo;
  uint64_t pausedAt_ = 0;
  uint64_t instructions_ = 0;  // in kComparedVisits visits
  uint64_t pollUntil_ = 0;
  uint64_t waitingReads_ = 0;
  std::vector<uint64_t> polled_;  // sorted
};

}  // namespace ascend_sim
