// The timing model's view of a running launch. It logs the instructions of each block. After the launch, replay.h
// computes the times from those logs.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "arch/instruction.h"
#include "ascend_sim/launch.h"
#include "timing/hazards.h"
#include "timing/log.h"

namespace ascend_sim {

// Writes one block's log. Different blocks may be on different threads at once.
class alignas(64) CoreClock {
 public:
  CoreClock(const Launch& launch, const timing::Model& model, const Options& options, uint32_t block,
            std::atomic<int64_t>& room)
      : launch_(launch),
        block_(block),
        room_(room),
        model_(model),
        autoSync_(options.autoSync),
        bankCache_(options.fastPaths.bankCache),
        vectorHazards_(options.autoSync) {}

  void OnInstruction(const Instruction& instruction);
  // Takes the log's latest entries from the launch's room. Returns false if there is none left.
  bool CountBytes();
  timing::BlockLog TakeLog() { return std::move(log_); }

 private:
  // One slot of a hash table with linear probing, from a source line and an operation to an entry of BlockLog::lines.
  // It is searched for every instruction. With std::unordered_map, a profiled launch takes 5% to 10% longer.
  struct LineSlot {
    const char* file = nullptr;  // null if the slot is empty
    uint64_t lineAndOp = 0;      // with the callers in the high half
    uint32_t index = 0;          // into log_.lines
  };

  uint32_t LineOf(const Instruction& instruction);
  uint32_t AddLine(const Instruction& instruction, uint64_t lineAndOp);
  LineSlot& SlotOf(const char* file, uint64_t lineAndOp);
  uint64_t OffsetOf(const Region& region) const;
  timing::LogEntry& Add(timing::LogEntry::Kind kind, Pipe pipe, double issue, uint32_t index = 0);
  void AddScalar(double cycles);

  void OnVector(const Instruction& instruction);
  void OnCopy(const Instruction& instruction, const Region& global);
  void OnScalarAccess(const Instruction& instruction, const Region& region, bool write);
  void OnFlag(const Instruction& instruction, bool set);
  void OnCrossCoreFlag(const Instruction& instruction);

  const Launch& launch_;
  uint32_t block_;
  std::atomic<int64_t>& room_;  // the bytes that the launch's logs may still take. Logging stops if it is negative.
  size_t countAt_ = 0;          // The bytes are counted again when the log has this many entries.
  bool full_ = false;
  uint64_t counted_ = 0;  // the bytes of this log that have been taken from room_
  const timing::Model& model_;
  bool autoSync_;
  bool bankCache_;
  timing::BlockLog log_;
  uint32_t line_ = 0;  // the entry of log_.lines for the current instruction
  std::vector<LineSlot> lineSlots_{4};
  std::unordered_map<uint64_t, uint64_t> scalarCache_;  // the cache line that each slot of the scalar cache holds
  uint32_t lastSet_[kEvents][kFlagsPerEvent] = {};      // the number of each flag's latest SetFlag
  std::map<uint32_t, uint32_t> crossCoreWaits_;  // how many there have been, by the key of BlockLog::crossCoreSets
  timing::VectorHazards vectorHazards_;
  timing::ScalarHazards scalarHazards_;
};

// Exists only while a launch runs with Options::profiler set.
class LaunchClock {
 public:
  LaunchClock(const Launch& launch, const Options& options);

  CoreClock& ForBlock(uint32_t block) { return cores_[block]; }
  // Call this after every block has ended without a fault. It replays the logs and gives the result to the profiler.
  // Throws std::bad_alloc if the logs became too large.
  void Finish();

 private:
  const Launch& launch_;
  const Options& options_;
  std::shared_ptr<timing::LaunchLog> log_;
  std::atomic<int64_t> room_;
  std::vector<CoreClock> cores_;
};

}  // namespace ascend_sim
