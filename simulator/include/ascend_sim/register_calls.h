// The functions of the simulator's library that write or read a register of the vector pipe. calls.h has those for the
// mask. Each one acts on the core that calls it.
#pragma once

#include <cstdint>

#include "ascend_sim/calls.h"

namespace ascend_sim {

// ---- The compare register, which has 128 bits

ASCEND_SIM_API void LoadCompareRegister(const Local& from, Site site);
ASCEND_SIM_API void StoreCompareRegister(const Local& to, Site site);
// Compares one repeat. The call has no destination.
ASCEND_SIM_API void CompareIntoRegister(const VectorCall& call);
// What the register holds depends on the call's mode: the bits, the scalar, or the address of the bits. In the mode
// with a scalar, src[1] holds the bits.
ASCEND_SIM_API void SelectByRegister(const VectorCall& call);

// ---- The address registers. Each holds the addresses of eight blocks.

constexpr uint32_t kAddressRegisters = 8;
constexpr uint32_t kAddressesInRegister = 8;

ASCEND_SIM_API void SetAddressRegister(uint32_t which, const uint64_t* addresses, Site site);
// Loads eight block numbers of 16 bits from the unified buffer.
ASCEND_SIM_API void LoadAddressRegister(uint32_t which, const Local& from, Site site);
// Runs TransposeRows on the addresses in two pairs of registers. It ignores the addresses in `call`.
ASCEND_SIM_API void TransposeByRegisters(TransposeRowsCall call, uint32_t firstDst, uint32_t firstSrc);

// ---- Results

// Returns the sum from the last Accumulate.
ASCEND_SIM_API uint64_t Accumulated(Site site);
// Returns how many lanes the last GatherMask kept.
ASCEND_SIM_API uint64_t KeptCount(Site site);
// Returns the best value in all repeats of the last WholeReduceMax or WholeReduceMin, with its index in the high 32
// bits. Finding it takes time, so reductions do that only after the process has called TrackExtremes.
ASCEND_SIM_API uint64_t Extreme(Site site);
ASCEND_SIM_API bool TrackExtremes();

// A program that may read the register has this variable, so it calls TrackExtremes when it is loaded.
template <class Unused>
inline const bool kTracksExtremes = TrackExtremes();

// ---- Modes

// Outbound copies are atomic once both of these have been called.
ASCEND_SIM_API void SetAtomicOperation(Atomic atomic, Site site);
ASCEND_SIM_API void SetAtomicType(Type type, Site site);

// The mask register and its mode.
struct MaskState {
  uint64_t high;
  uint64_t low;
  bool counterMode;
};
// Exchanges `state` with the core's. It issues nothing. It is for a routine that needs a mask here, but not in the
// vendor's library.
ASCEND_SIM_API void SwapMask(MaskState& state);

// Reports a fault in counter mode. It is for a routine of the vendor's library that sets masks of its own.
ASCEND_SIM_API void RequireNormalMode(Op op, Site site);

// These two read and write the control register.
ASCEND_SIM_API uint64_t Control(Site site);
ASCEND_SIM_API void SetControl(uint64_t bits, Site site);

}  // namespace ascend_sim
