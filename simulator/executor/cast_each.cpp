// Runs Cast one element at a time, for the types and rounding modes that have no vector routine.
#include <cstring>

#include "ascend_sim/small_floats.h"
#include "executor/simd/routines.h"

namespace ascend_sim {

void CastEach(const Work& work, Type to, Type from) {
  const auto at = [](const View& view, uint32_t row, uint32_t byte) {
    return view.data + (row * view.pitch) + (byte / kBlockBytes * view.blockPitch) + (byte % kBlockBytes);
  };
  for (uint32_t row = 0; row < work.rows; ++row) {
    for (uint32_t lane = 0; lane < work.lanes; ++lane) {
      if ((work.mask >> lane & 1) == 0) continue;
      uint64_t bits = 0;
      std::memcpy(&bits, at(work.src[0], row, lane * SizeOf(from)), SizeOf(from));
      bits = Convert(to, from, bits, static_cast<AscendC::RoundMode>(work.mode));
      std::memcpy(at(work.dst, row, lane * SizeOf(to)), &bits, SizeOf(to));
    }
  }
}

}  // namespace ascend_sim
