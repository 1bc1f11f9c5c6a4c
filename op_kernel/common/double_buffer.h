// Double buffering between two pipes.
#pragma once

#include "copy.h"
#include "scratch.h"

namespace ascend_reduce::kernel {

// Two slots and all their flags. One pipe produces data in the slots, and another consumes it in the same order. Each
// slot goes through BeginProduce, EndProduce, BeginConsume and EndConsume. The producer may be two slots ahead.
//
// None of these calls makes the scalar pipe wait. So the plain loop "produce, consume, produce, consume" already
// overlaps the two pipes. A kernel needs to produce ahead only if its scalar pipe waits for results.
template <HardEvent kProduced, HardEvent kConsumed>
class DoubleBuffer {
 public:
  __aicore__ DoubleBuffer(TPipe& pipe, DoubleBufferSize size) : pipe_(pipe) {
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      slots_[slot] = Allocate(pipe, {size.slotBytes});
      producedFlags_[slot] = pipe.AllocEventID<kProduced>();
      consumedFlags_[slot] = pipe.AllocEventID<kConsumed>();
    }
  }

  __aicore__ Bytes BeginProduce() {
    if (produced_ >= kSlots) WaitFlag<kConsumed>(consumedFlags_[produced_ % kSlots]);
    return slots_[produced_ % kSlots];
  }

  __aicore__ void EndProduce() { SetFlag<kProduced>(producedFlags_[produced_++ % kSlots]); }

  __aicore__ Bytes BeginConsume() {
    WaitFlag<kProduced>(producedFlags_[consumed_ % kSlots]);
    return slots_[consumed_ % kSlots];
  }

  __aicore__ void EndConsume() { SetFlag<kConsumed>(consumedFlags_[consumed_++ % kSlots]); }

  // Produces a slot with one copy from global memory.
  __aicore__ void Load(GM_ADDR src, const Bursts& bursts) {
    CopyIn(BeginProduce(), src, bursts);
    EndProduce();
  }

  // Frees the slots that were produced ahead and are not needed after all.
  __aicore__ void Discard() {
    while (consumed_ < produced_) {
      BeginConsume();
      EndConsume();
    }
  }

  // Clears the flags that are still set. Call it once, at the end.
  __aicore__ void Close() {
    Discard();
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      if (slot < consumed_) WaitFlag<kConsumed>(consumedFlags_[slot]);
      pipe_.ReleaseEventID<kProduced>(producedFlags_[slot]);
      pipe_.ReleaseEventID<kConsumed>(consumedFlags_[slot]);
    }
  }

 private:
  static constexpr uint32_t kSlots = 2;

  TPipe& pipe_;
  Bytes slots_[kSlots];
  TEventID producedFlags_[kSlots] = {};
  TEventID consumedFlags_[kSlots] = {};
  uint64_t produced_ = 0;
  uint64_t consumed_ = 0;
};

using InputBuffer = DoubleBuffer<HardEvent::MTE2_V, HardEvent::V_MTE2>;        // from CopyIn to vector work
using OutputBuffer = DoubleBuffer<HardEvent::V_MTE3, HardEvent::MTE3_V>;       // from vector work to CopyOut
using RelayBuffer = DoubleBuffer<HardEvent::MTE2_MTE3, HardEvent::MTE3_MTE2>;  // from CopyIn to CopyOut

// Copies `bytes` from one place in global memory to another, `slotBytes` at a time.
__aicore__ inline void Relay(RelayBuffer& relay, uint32_t slotBytes, GM_ADDR dst, GM_ADDR src, uint64_t bytes) {
  for (uint64_t done = 0; done < bytes; done += slotBytes) {
    const Bursts piece = Contiguous(static_cast<uint32_t>(ScalarMin(bytes - done, slotBytes)));
    relay.Load(src + done, piece);
    CopyOut(dst + done, relay.BeginConsume(), piece);
    relay.EndConsume();
  }
}

}  // namespace ascend_reduce::kernel
