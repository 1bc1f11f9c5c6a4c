// The log of a launch. The host runs the blocks one after another, but on a device they compete for memory at the same
// time. So the times are computed afterwards, by replaying all the logs together.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "arch/instruction.h"
#include "timing/constants.h"

namespace ascend_sim::timing {

// One instruction, or several consecutive scalar instructions.
struct LogEntry {
  enum class Kind : uint8_t {
    kScalar,
    kVector,
    kVectorAfterEarlier,  // starts only once all earlier vector work is complete
    kCopy,                // `index` is into BlockLog::copies
    kSetFlag,             // `index` numbers the block's SetFlags from 1
    kWaitFlag,            // `index` is that of the SetFlag that it waits for
    kBarrier,
    kDrain,  // the scalar pipe waits for the pipes whose bits are set in `index`
    kSyncAll,
    kCrossCoreWait,  // `index` is into BlockLog::crossCoreWaits
  };

  Kind kind;
  Pipe pipe;
  uint16_t latency;  // in cycles, like `issue` and `busy`
  uint32_t line;     // an index into BlockLog::lines
  float issue;       // on the scalar pipe
  union {
    float busy;  // of a vector instruction
    uint32_t index;
  };
};

constexpr uint32_t PipeBit(Pipe pipe) { return 1U << static_cast<int>(pipe); }
// The scalar pipe issues work to these pipes, each of which has a queue.
constexpr Pipe kQueuedPipes[] = {Pipe::kMte2, Pipe::kV, Pipe::kMte3};
constexpr uint32_t kOtherPipes = PipeBit(Pipe::kV) | PipeBit(Pipe::kMte2) | PipeBit(Pipe::kMte3);

// The global side of a copy. Offsets count from the allocation's start, which a device aligns to 512 B, so that an
// estimate does not depend on where the host put an array.
struct LoggedCopy {
  uint64_t offset;
  uint64_t pitch;
  uint32_t count;
  uint32_t bytes;
  uint16_t allocation;
  bool bypassesCache;
};

// The instructions of one kind from one source line.
struct LoggedLine {
  Site site;
  Op op;
  Pipe pipe;
  uint64_t count = 0;
  double issue = 0;
  double bank = 0;
  uint32_t merged = 0;  // an index into LaunchProfile::lines. Once that is set, `site` is no longer used.
};

// A wait for the set with this ordinal, on each block of a group.
struct LoggedWait {
  BlockGroup group;
  uint32_t flag;  // a key of BlockLog::crossCoreSets
  uint32_t ordinal;
};

struct BlockLog {
  std::vector<LogEntry> entries;
  std::vector<LoggedCopy> copies;
  std::vector<LoggedLine> lines;
  uint32_t flags = 0;
  bool setsUp = false;  // It uses a queue, or its scalar pipe touches global memory, as it does to read a tiling.
  // For each cross-core flag and mode, the `index` of each of its sets. They are logged as entries of kind kSetFlag.
  std::map<uint32_t, std::vector<uint32_t>> crossCoreSets;
  std::vector<LoggedWait> crossCoreWaits;
};

struct LoggedAllocation {
  uint64_t bytes;
  bool argument;  // An argument is in the L2 cache at the start of a warm launch.
};

struct LaunchLog {
  Model model;
  std::vector<LoggedAllocation> memory;
  std::vector<BlockLog> blocks;
};

}  // namespace ascend_sim::timing
