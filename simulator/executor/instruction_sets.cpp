// The routines are compiled once for each of the host's instruction sets. This file chooses one of those builds at run
// time.
#include <atomic>
#include <vector>

#include "ascend_sim/launch.h"
#include "executor/simd/routines.h"
#include "support/text.h"

namespace ascend_sim {

#define ASCEND_SIM_DECLARE_SET(name) \
  namespace name {                   \
  const Routines& All();             \
  }
#ifdef __x86_64__
ASCEND_SIM_DECLARE_SET(avx512)
ASCEND_SIM_DECLARE_SET(avx2)
ASCEND_SIM_DECLARE_SET(sse2)
#else
ASCEND_SIM_DECLARE_SET(neon)
#endif

namespace {

struct InstructionSet {
  const char* name;
  const Routines& (*routines)();
};

std::vector<InstructionSet> Usable() {
#ifdef __x86_64__
  std::vector<InstructionSet> sets;
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vbmi") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
    sets.push_back({"avx512", avx512::All});
  }
  // Every processor with these also has F16C. Not every compiler can test for that one.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) sets.push_back({"avx2", avx2::All});
  sets.push_back({"sse2", sse2::All});
  return sets;
#else
  return {{"neon", neon::All}};
#endif
}

}  // namespace

void Routines::Add(Op op, Type type, Routine routine) { ops[static_cast<int>(op)][static_cast<int>(type)] = routine; }

void Routines::AddBySize(Op op, Routine twoBytes, Routine fourBytes) {
  for (int number = 0; number < kTypes; ++number) {
    const auto type = static_cast<Type>(number);
    Add(op, type, SizeOf(type) == 2 ? twoBytes : fourBytes);
  }
}

// NOLINTNEXTLINE(*-throwing-static-initialization)
std::atomic<const Routines*> activeRoutines{&Usable().front().routines()};

std::vector<std::string> InstructionSets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : Usable()) names.emplace_back(set.name);
  return names;
}

void UseInstructionSet(std::string_view name) {
  std::string known;
  for (const InstructionSet& set : Usable()) {
    if (name == set.name) return activeRoutines.store(&set.routines());
    known += Text(known.empty() ? "" : ", ", set.name);
  }
  throw std::invalid_argument(Text("this machine cannot run instruction set '", name, "'; it has ", known));
}

}  // namespace ascend_sim
