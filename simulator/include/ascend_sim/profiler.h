// Estimates how long launches would take on the chip. docs/timing-model.md describes the method, and docs/validation.md
// gives its measured error.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ascend_sim/basics.h"

namespace ascend_sim {

enum class Confidence : uint8_t { kLow, kMedium, kHigh };

struct TimingConstant {
  const char* name;
  double value;
  const char* unit;
  Confidence confidence;
  const char* source;
};

// What one kind of vector instruction costs, in cycles.
struct VectorTiming {
  double repeat16;  // for each repeat of 8- or 16-bit lanes, without bank conflicts
  double repeat32;  // for each repeat of wider lanes
  double fixed;     // once for each instruction
  double ragged;    // added if a count ends inside a repeat, or a comparison's bits end inside a block
  // The time from the end of the last repeat until the result can be used. Other work can run meanwhile.
  double latency;
  Confidence confidence;
  const char* source;
};

ASCEND_SIM_API std::vector<TimingConstant> TimingConstants();
ASCEND_SIM_API std::vector<std::pair<const char*, VectorTiming>> VectorTimings();

// Returns the floor: a reference time for a kernel that reads and writes this many bytes, starting with a cold cache.
ASCEND_SIM_API double FloorMicroseconds(uint64_t bytes);

struct ProfileSettings {
  bool warm = false;  // each launch finds its arguments in L2, as far as they fit
  // Multiplies the cost that a low-confidence constant stands for: 2 doubles a time and halves a rate.
  std::map<std::string, double> scale;
  uint64_t maxLogBytes = uint64_t{1} << 30;  // the most memory for the log of one launch
};

// All the instructions of one kind that one source line issued. Times are those of the block that spent most there.
struct LineProfile {
  const char* file = "";  // never freed
  uint32_t line = 0;
  const char* op = "";
  Pipe pipe = Pipe::kS;
  uint64_t count = 0;    // on all blocks
  uint32_t blocks = 0;   // that ran the line
  double pipeUs = 0;     // on its own pipe
  double bankUs = 0;     // the part of pipeUs that is due to bank conflicts
  double issueUs = 0;    // on the scalar pipe
  uint32_t callers = 0;  // as in Site. A line has one entry for each call chain that led to it.
};

// The figures of one core, summed over all the blocks that it ran.
struct CoreProfile {
  double startUs = 0;
  double endUs = 0;
  double barrierUs = 0;                   // in SyncAll
  std::array<double, kPipes> activeUs{};  // for how long each pipe had work in flight
};

struct MemoryProfile {
  uint64_t bytesRead = 0;  // as the kernel's copies asked for them
  uint64_t bytesWritten = 0;
  uint64_t hbmBytes = 0;  // in whole requests, write-backs included
  uint64_t l2Bytes = 0;   // read from the cache or written to it, in whole requests
  double busyUs = 0;      // of the memory that all cores share
};

// One interval of work on one pipe. The intervals of a pipe never overlap.
struct TraceSlice {
  double startUs;
  double endUs;
  uint32_t core;
  // An index into LaunchProfile::lines. `pipe` is that line's pipe, or the scalar pipe while it issues the instruction.
  uint32_t line;
  Pipe pipe;
};

namespace timing {
struct LaunchLog;
}

struct ASCEND_SIM_API LaunchProfile {
  std::string name;
  std::string chip;
  ProfileSettings settings;
  uint32_t blockDim = 0;
  double timeUs = 0;
  double floorUs = 0;
  MemoryProfile memory;
  std::vector<CoreProfile> cores;
  std::vector<LineProfile> lines;
  std::shared_ptr<const timing::LaunchLog> log;  // Only Trace needs it, so it may be dropped.
  uint64_t logBytes = 0;

  // Replays the launch again, and returns every interval of work. Throws std::invalid_argument if there is no log.
  std::vector<TraceSlice> Trace() const;
};

// Has the launches estimated whose Options point to it.
class ASCEND_SIM_API Profiler {
 public:
  // Receives each launch that has ended without a fault, on the thread that made it.
  using Listener = std::function<void(const std::shared_ptr<LaunchProfile>&)>;

  // Throws std::invalid_argument if a scale is out of range, or if its name is not that of a low-confidence constant.
  Profiler(ProfileSettings settings, Listener listener);

  const ProfileSettings& Settings() const { return settings_; }
  void Add(const std::shared_ptr<LaunchProfile>& launch) const { listener_(launch); }

 private:
  ProfileSettings settings_;
  Listener listener_;
};

}  // namespace ascend_sim
