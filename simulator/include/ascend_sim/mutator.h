// Takes one synchronisation or fill out of a kernel while it runs, to show that the checker would miss it.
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

// All the instructions of one kind that one line of source issues.
struct Mutant {
  std::string file;
  uint32_t line;
  std::string what;  // the instruction, with a flag's event: "SetFlag V_S", "SyncAll", "Duplicate"; or "Padding"

  bool operator<(const Mutant& other) const {
    return std::tie(file, line, what) < std::tie(other.file, other.line, other.what);
  }
};

// A hidden instruction reaches neither the checker, the clock nor the executor. Hidden padding counts as garbage.
// A hidden set or SyncAll keeps its books and loses only its ordering, so it is missed unless that ordering is needed.
// A hidden wait leaves its flag raised.
class ASCEND_SIM_API Mutator {
 public:
  // With no mutant it hides nothing, and lists those that the launches reach.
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
