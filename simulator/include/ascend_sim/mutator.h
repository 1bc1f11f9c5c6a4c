// Supports mutation testing. It hides one synchronisation or one fill of a running kernel. If neither a fault nor a
// wrong result follows, then the kernel does not need that line, or the checker has a blind spot.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "ascend_sim/basics.h"

namespace ascend_sim {

struct Instruction;

// What to hide: all the instructions of one kind that one source line issues.
struct Mutant {
  std::string file;
  uint32_t line;
  // The instruction's name, with the event if it is a flag: "SetFlag V_S", "SyncAll", "Duplicate". "Padding" means a
  // copy's padding.
  std::string what;

  bool operator<(const Mutant& other) const {
    return std::tie(file, line, what) < std::tie(other.file, other.line, other.what);
  }
};

// The checker, the timing model and the executor do not see a hidden instruction. Hidden padding counts as garbage. A
// hidden SetFlag still raises its flag, and a hidden SyncAll still stops the core, but they order nothing. So they are
// noticed only if that ordering is needed. A hidden WaitFlag leaves its flag raised.
class ASCEND_SIM_API Mutator {
 public:
  // Without a mutant it hides nothing, and Reached lists the mutants that the launches have reached.
  explicit Mutator(std::optional<Mutant> hidden = std::nullopt) : hidden_(std::move(hidden)) {}

  std::vector<Mutant> Reached() const;

  bool Suppresses(const Instruction& instruction);
  bool SuppressesPadding(const Instruction& copy);

 private:
  static constexpr int kNoEvent = -1;
  static std::string Describe(const char* what, int event);
  bool Hides(Site site, const char* what, int event = kNoEvent);

  std::optional<Mutant> hidden_;
  mutable std::mutex mutex_;
  std::set<std::tuple<const char*, uint32_t, const char*, int>> reached_;
};

}  // namespace ascend_sim
