// The off switches of the simulator's fast paths and caches.
//
// A fast path only saves the host's time. It never changes a result, a fault or an estimate, and the tests check this
// by comparing launches with and without each one. docs/architecture.md says what each one gains.
// There is one exception. If a TransDataTo5HD has several races, `mergedRows` affects which of them the report
// describes.
#pragma once

#include <utility>

namespace ascend_sim {

struct FastPaths {
  // ---- Decoding
  bool decodedCalls = true;  // A repeated call reuses its instruction: machine/decoded_calls.h.

  // ---- The executor
  bool deferredCopies = true;       // Instructions read inputs in place: executor/local_memory.h.
  bool deferredConversions = true;  // An element-wise instruction runs when it is read: executor/conversions.h.
  bool reduceBeforeCast = true;     // Max and Min run before a deferred Cast: executor/conversions.h.
  bool sparseGather = true;         // Gather copies only the blocks that it reads: executor/execute.cpp.
  bool prefetch = true;             // The host prefetches the next tile: executor/fast_paths/prefetcher.h.
  bool simdShortcuts = true;        // Routines use faster methods for common data: executor/simd/routines.h.

  // ---- The checker
  bool sharedChecks = true;     // Cores that issue the same instructions share checks: checker/sharing/.
  bool pendingBounds = true;    // Bounds rule out most races without a search: checker/races/pipe_races.h.
  bool raceCache = true;        // A repeated sequence of instructions is searched once: the same file.
  bool tailIndex = true;        // Many unordered accesses are indexed: checker/races/access_list.h.
  bool mergedRows = true;       // TransDataTo5HD has 1 or 2 regions a side, not 16: checker/geometry/regions.h.
  bool cleanCache = true;       // Clean operands are searched once: checker/uninitialized/propagation.cpp.
  bool garbagePatterns = true;  // Rows with the same garbage share work: checker/uninitialized/row_propagation.cpp.

  // ---- The timing model
  bool bankCache = true;  // Bank conflicts are counted once for each pattern: timing/vector_cost.cpp.
};

// Each switch under the name that tests use for it.
inline constexpr std::pair<const char*, bool FastPaths::*> kFastPathSwitches[] = {
    {"decoded_calls", &FastPaths::decodedCalls},
    {"deferred_copies", &FastPaths::deferredCopies},
    {"deferred_conversions", &FastPaths::deferredConversions},
    {"reduce_before_cast", &FastPaths::reduceBeforeCast},
    {"sparse_gather", &FastPaths::sparseGather},
    {"prefetch", &FastPaths::prefetch},
    {"simd_shortcuts", &FastPaths::simdShortcuts},
    {"shared_checks", &FastPaths::sharedChecks},
    {"pending_bounds", &FastPaths::pendingBounds},
    {"race_cache", &FastPaths::raceCache},
    {"tail_index", &FastPaths::tailIndex},
    {"merged_rows", &FastPaths::mergedRows},
    {"clean_cache", &FastPaths::cleanCache},
    {"garbage_patterns", &FastPaths::garbagePatterns},
    {"bank_cache", &FastPaths::bankCache},
};
static_assert(sizeof(FastPaths) == sizeof(kFastPathSwitches) / sizeof(kFastPathSwitches[0]),
              "list every member of FastPaths, so that the tests turn it off");

}  // namespace ascend_sim
