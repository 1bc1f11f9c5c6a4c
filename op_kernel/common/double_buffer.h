// Double buffering between two pipes. A stream owns its two slots and all their flags.
#pragma once

#include "copy.h"

namespace ascend_reduce::kernel {

// One pipe fills slots and another uses them, in the same order. Each slot goes through BeginProduce, EndProduce,
// BeginConsume and EndConsume, and filling may be up to two slots ahead.
//
// None of the calls holds up the scalar pipe. So the plain loop "fill, use, fill, use" already overlaps the two
// pipes; only a kernel whose scalar pipe waits for results needs to fill ahead.
template <HardEvent kFilled, HardEvent kFreed>
class DoubleBuffer {
 public:
  // Takes 2 x slotBytes of the buffer. `slotBytes` is whole blocks.
  __aicore__ DoubleBuffer(AscendC::TPipe& pipe, uint32_t slotBytes) : pipe_(pipe) {
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      slots_[slot] = Allocate(pipe, slotBytes);
      filled_[slot] = pipe.AllocEventID<kFilled>();
      freed_[slot] = pipe.AllocEventID<kFreed>();
    }
  }

  __aicore__ Bytes BeginProduce() {
    if (fills_ >= kSlots) AscendC::WaitFlag<kFreed>(freed_[fills_ % kSlots]);
    return slots_[fills_ % kSlots];
  }

  __aicore__ void EndProduce() { AscendC::SetFlag<kFilled>(filled_[fills_++ % kSlots]); }

  __aicore__ Bytes BeginConsume() {
    AscendC::WaitFlag<kFilled>(filled_[uses_ % kSlots]);
    return slots_[uses_ % kSlots];
  }

  __aicore__ void EndConsume() { AscendC::SetFlag<kFreed>(freed_[uses_++ % kSlots]); }

  // Lowers the flags that are still raised. Call it once, after every filled slot has been used.
  __aicore__ void Close() {
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      if (slot < uses_) AscendC::WaitFlag<kFreed>(freed_[slot]);
      pipe_.ReleaseEventID<kFilled>(filled_[slot]);
      pipe_.ReleaseEventID<kFreed>(freed_[slot]);
    }
  }

 private:
  static constexpr uint32_t kSlots = 2;

  AscendC::TPipe& pipe_;
  Bytes slots_[kSlots];
  AscendC::TEventID filled_[kSlots] = {};
  AscendC::TEventID freed_[kSlots] = {};
  uint64_t fills_ = 0;
  uint64_t uses_ = 0;
};

using InputBuffer = DoubleBuffer<HardEvent::MTE2_V, HardEvent::V_MTE2>;        // CopyIn fills, vector work uses
using OutputBuffer = DoubleBuffer<HardEvent::V_MTE3, HardEvent::MTE3_V>;       // vector work fills, CopyOut uses
using RelayBuffer = DoubleBuffer<HardEvent::MTE2_MTE3, HardEvent::MTE3_MTE2>;  // CopyIn fills, CopyOut uses

// Copies up to a slot of global memory to another place there.
__aicore__ inline void Relay(RelayBuffer& relay, GM_ADDR dst, GM_ADDR src, uint32_t bytes) {
  CopyIn(relay.BeginProduce(), src, Contiguous(bytes));
  relay.EndProduce();
  CopyOut(dst, relay.BeginConsume(), Contiguous(bytes));
  relay.EndConsume();
}

}  // namespace ascend_reduce::kernel
