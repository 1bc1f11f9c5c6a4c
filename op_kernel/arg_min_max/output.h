// Writes the winners of a pass: to the operator's outputs, or to the workspace for a merge.
#pragma once

#include "../common/indexed_output.h"
#include "../common/tile/index_math.h"
#include "tiling.h"

namespace ascend_reduce::kernel::arg {

// The steps of one part of the axis. The positions within a part count from `origin`.
struct Part {
  uint64_t firstStep;
  uint32_t steps;
  uint64_t origin;
};

// The position of the axis at which a step starts.
__aicore__ inline uint64_t StepStart(const ArgPass& pass, uint64_t step) {
  return ScalarMin(step * pass.stepLength, pass.length - pass.stepLength);
}

__aicore__ inline Part PartOf(const ArgPass& pass, uint64_t part) {
  const uint64_t first = part * pass.partSteps;
  return {first, static_cast<uint32_t>(ScalarMin(pass.Steps() - first, pass.partSteps)), StepStart(pass, first)};
}

// What a merge needs to know of the main pass. The merge finds the part that wins, and the index is then that part's
// own winner, whose position is in the workspace.
struct PartWinners {
  const ArgPass* mainPass = nullptr;
  GM_ADDR positions = nullptr;
};

// For each batch of winners, call Begin, fill the buffer that it gives with their elements, and call Write.
class Output {
 public:
  // `shift` is added to all positions. Nothing is written if `dst` is null.
  __aicore__ Output(TPipe& pipe, const OutputBuffers& buffers, const IndexedArrays& dst, const PartWinners& parts,
                    int32_t shift)
      : output_(pipe, buffers, dst), parts_(parts), shift_(shift), discards_(dst.values == nullptr) {}

  __aicore__ const Bytes& Begin() { return output_.Begin(); }
  __aicore__ void Close() { output_.Close(); }

  // The winners are adjacent in global memory from element `first` on. In the buffers they are `rows` rows of `width`,
  // which are `pitch` apart. A merge has one row, and so has a pass with a shift.
  __aicore__ void Write(const Ints& positions, uint64_t first, uint32_t width, Scratch scratch, uint32_t rows = 1,
                        uint32_t pitch = 0) {
    if (discards_) return;
    if (shift_ != 0) AddScalar(positions, positions, shift_, width);
    if (parts_.mainPass == nullptr) {
      output_.PutIndices(positions, (rows - 1) * pitch + width);
    } else {
      LookUpIndices(positions, first, width, scratch);
    }
    output_.Store(first, width, rows, width, pitch);
  }

 private:
  // The scalar pipe does this, because it has 64-bit arithmetic. An axis is split only if the outputs are few.
  __aicore__ void LookUpIndices(const Ints& winningParts, uint64_t first, uint32_t count, Scratch scratch) const {
    const ArgPass& pass = *parts_.mainPass;
    const Rows<int32_t> fetched{scratch.Take<int32_t>(count * kBlockWords), kBlockWords};
    SYNC_PIPES(V_S);
    for (uint32_t i = 0; i < count; ++i) {
      const uint64_t outer = (first + i) / pass.inner;
      const uint64_t element = (outer * pass.parts + winningParts.GetValue(i)) * pass.inner + (first + i) % pass.inner;
      CopyIn(As<uint8_t>(fetched.Row(i)), parts_.positions + element * kWordBytes, Contiguous(kWordBytes));
    }
    SYNC_PIPES(MTE2_S);
    for (uint32_t i = 0; i < count; ++i) {
      const uint64_t index = PartOf(pass, winningParts.GetValue(i)).origin + fetched.Row(i).GetValue(0);
      if (output_.IndexBytes() == kWordBytes) {
        As<int32_t>(output_.Indices()).SetValue(i, static_cast<int32_t>(index));
      } else {
        As<int64_t>(output_.Indices()).SetValue(i, static_cast<int64_t>(index));
      }
    }
    SYNC_PIPES(S_V);
  }

  IndexedOutput output_;
  PartWinners parts_;
  int32_t shift_;
  bool discards_;
};

}  // namespace ascend_reduce::kernel::arg
