// Follows SampleSelectPass. It joins the regions of each row in order, and fills all rows to one length:
//
//   regions:  row 0:  | a b . . | c . . . |      dense:  row 0:  a b c w        w is the worst element
//             row 1:  | d . . . | e f g . |              row 1:  d e f g
#pragma once

#include "../pass_context.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

// The bits of the number that no other loses against, repeated to fill 64 bits.
__aicore__ inline uint64_t WorstElementBits(ElementInfo info, Order order) {
  const uint64_t sign = uint64_t{1} << (8 * info.bytes - 1);
  const uint64_t allOnes = 2 * sign - 1;
  const uint32_t exponentBits = info.bytes == 8 ? 11 : info.LaneBytes() == 4 ? 8 : 5;
  const uint64_t infinity = (order.max ? sign : 0) + sign - (sign >> exponentBits);
  const uint64_t integer = (order.max ? 0 : allOnes) ^ (info.kind == NumberKind::kSigned ? sign : 0);
  return (info.IsInteger() ? integer : infinity) * (~uint64_t{0} / allOnes);
}

class CompactPass {
 public:
  __aicore__ CompactPass(const PassContext& context, uint64_t rows, GM_ADDR counts, const SampleSelectTiling& tiling,
                         const CompactTiling& buffers)
      : context_(context),
        tiling_(tiling),
        buffers_(buffers),
        rows_(rows),
        rowTasks_(context.segments.Count()),
        counts_(Allocate<uint64_t>(context.pipe, buffers.counts)),
        filler_(Allocate<int32_t>(context.pipe, buffers.filler)),
        relay_(context.pipe, buffers.relay) {
    CopyIn(As<uint8_t>(counts_), counts, Contiguous(static_cast<uint32_t>(rows * rowTasks_ * sizeof(CandidateCount))));
    SYNC_PIPES(MTE2_S);
  }

  // Returns the length of the rows in `dense`, which is the same on every core. It is 0 if a threshold was wrong.
  __aicore__ uint64_t Run(const IndexedArrays& regions, const IndexedArrays& dense) {
    const Range tasks = CoreShare(rows_ * rowTasks_, tiling_.cores);
    const uint32_t slotBytes = buffers_.relay.slotBytes;
    uint64_t filled = 0;
    const uint64_t length = LongestRow(tasks.begin, filled);
    for (uint64_t task = tasks.begin; task < tasks.end && length > 0; ++task) {
      if (task % rowTasks_ == 0) filled = 0;
      const IndexedArrays from = regions.From(task * tiling_.taskCapacity);
      const IndexedArrays to = dense.From(task / rowTasks_ * length + filled);
      const uint64_t kept = CountOf(task).kept;
      Relay(relay_, slotBytes, to.values, from.values, kept * to.valueBytes);
      Relay(relay_, slotBytes, to.indices, from.indices, kept * to.indexBytes);
      filled += kept;
      if ((task + 1) % rowTasks_ > 0) continue;
      Fill(to.From(kept).values, (length - filled) * to.valueBytes);
      Fill(to.From(kept).indices, (length - filled) * to.indexBytes);
    }
    relay_.Close();
    return length;
  }

 private:
  __aicore__ CandidateCount CountOf(uint64_t task) const {
    const uint64_t words = counts_.GetValue(static_cast<uint32_t>(task));
    return {static_cast<uint32_t>(words), static_cast<uint32_t>(words >> 32U)};
  }

  // The most candidates in any row, or 0. It also finds how many come `before` those of task `first` in their row.
  __aicore__ uint64_t LongestRow(uint64_t first, uint64_t& before) const {
    uint64_t longest = 0;
    for (uint64_t row = 0; row < rows_; ++row) {
      uint64_t kept = 0;
      uint64_t sure = 0;
      for (uint64_t task = row * rowTasks_; task < (row + 1) * rowTasks_; ++task) {
        if (task == first) before = kept;
        const CandidateCount count = CountOf(task);
        kept += count.kept;
        sure += count.sure;
      }
      if (kept > tiling_.rowCapacity || sure < context_.segments.k) return 0;
      longest = ScalarMax(longest, kept);
    }
    return longest;
  }

  // The filler comes last in its row, so it is never among the best k. Its indices may be anything.
  __aicore__ void Fill(GM_ADDR dst, uint64_t bytes) {
    const uint32_t fillerBytes = buffers_.filler.bytes;
    if (bytes > 0 && !hasFiller_) {
      const uint64_t worst = WorstElementBits(context_.info, context_.order);
      FillBits(filler_, static_cast<int32_t>(worst), fillerBytes / kWordBytes);
      FillHighWords(filler_, static_cast<int32_t>(worst >> 32U), fillerBytes / sizeof(worst));
      SYNC_PIPES(V_MTE3);
      hasFiller_ = true;
    }
    for (uint64_t done = 0; done < bytes; done += fillerBytes) {
      CopyOut(dst + done, As<uint8_t>(filler_),
              Contiguous(static_cast<uint32_t>(ScalarMin(bytes - done, fillerBytes))));
    }
  }

  PassContext context_;
  const SampleSelectTiling& tiling_;
  const CompactTiling& buffers_;
  uint64_t rows_;
  uint64_t rowTasks_;
  LocalTensor<uint64_t> counts_;
  Ints filler_;
  RelayBuffer relay_;
  bool hasFiller_ = false;
};

}  // namespace ascend_reduce::kernel::top_k
