// Follows SampleSelectPass. It joins the regions of each row in order, and fills all rows to one length:
//
//   regions:  row 0:  | a b . . | c . . . |      dense:  row 0:  a b c w        w is the worst element
//             row 1:  | d . . . | e f g . |              row 1:  d e f g
#pragma once

#include "candidate_counts.h"
#include "threshold.h"

namespace ascend_reduce::kernel::top_k {

class CompactPass {
 public:
  __aicore__ CompactPass(const PassContext& context, const SampleSelectTiling& tiling, const CompactTiling& buffers)
      : context_(context),
        taskCapacity_(tiling.taskCapacity),
        buffers_(buffers),
        filler_(Allocate<int32_t>(context.pipe, buffers.filler)),
        relay_(context.pipe, buffers.relay) {}

  // The rows in `dense` have `length` elements. Returns whether the regions had all candidates of these tasks.
  __aicore__ bool Run(Range tasks, const CandidateCounts& counts, const IndexedArrays& regions,
                      const IndexedArrays& dense, uint64_t length) {
    const uint32_t slotBytes = buffers_.relay.slotBytes;
    const uint64_t rowTasks = context_.segments.Count();
    bool complete = true;
    for (uint64_t task = tasks.begin; task < tasks.end; ++task) {
      const Placement place = counts.PlacementOf(task);
      const uint64_t kept = place.passing <= taskCapacity_ ? place.passing : 0;
      const IndexedArrays from = regions.From(task * taskCapacity_);
      const IndexedArrays row = dense.From(task / rowTasks * length);
      Relay(relay_, slotBytes, row.From(place.start).values, from.values, kept * row.valueBytes);
      Relay(relay_, slotBytes, row.From(place.start).indices, from.indices, kept * row.indexBytes);
      complete = complete && place.start + kept == place.End();
      if ((task + 1) % rowTasks > 0) continue;
      Fill(row.From(place.End()).values, (length - place.End()) * row.valueBytes);
      Fill(row.From(place.End()).indices, (length - place.End()) * row.indexBytes);
    }
    relay_.Close();
    return complete;
  }

 private:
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
  uint32_t taskCapacity_;
  const CompactTiling& buffers_;
  Ints filler_;
  RelayBuffer relay_;
  bool hasFiller_ = false;
};

}  // namespace ascend_reduce::kernel::top_k
