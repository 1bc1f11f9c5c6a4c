// Memory in the unified buffer: buffers that have one owner, and scratch for temporary results.
#pragma once

#include "basics.h"

namespace ascend_reduce::kernel {

// A new buffer, which lives until the pipe is reset. It is uninitialized. A size of 0 gives an empty tensor.
template <class Lane = uint8_t>
__aicore__ inline LocalTensor<Lane> Allocate(TPipe& pipe, BufferSize size) {
  if (size.bytes == 0) return {};
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, size.bytes);
  return As<Lane>(buffer.Get<uint8_t>());
}

// The same for a buffer whose size is from PlanesBytes.
template <class Lane>
__aicore__ inline Planes<Lane> AllocatePlanes(TPipe& pipe, BufferSize size) {
  return {Allocate<Lane>(pipe, size), size.bytes / (2 * kWordBytes)};
}

// The free part of a pass's scratch buffer, used as a stack.
//
// A function that gets it by value frees all that it took when it returns. A function that gets it by reference leaves
// its results there, and they last as long as the caller's copy does:
//
//   Scratch scratch = ...;                          // [ free                        ]
//   keys = ToLanes(info, tile, count, scratch);     // [ keys | free                 ]
//   ReduceRows(order, best, keys, ..., scratch);    // [ keys | temporary | free     ] during the call
//                                                   // [ keys | free                 ] after it
//
// Sync: only the vector pipe may be using scratch when it is freed, and a barrier must have followed that use.
class Scratch {
 public:
  __aicore__ Scratch(TPipe& pipe, BufferSize size) : free_(Allocate(pipe, size)) {}

  template <class Lane = uint8_t>
  __aicore__ LocalTensor<Lane> Take(uint32_t count) {
    const Bytes taken = free_[used_];
    used_ += RoundUp(count * uint32_t{sizeof(Lane)}, kRepeatBytes);
    return As<Lane>(taken);
  }

  template <class Lane>
  __aicore__ Planes<Lane> TakePlanes(uint32_t planes, uint32_t count) {
    return {Take<Lane>(planes == 1 ? count : 2 * PlaneGap(count)), PlaneGap(count)};
  }

  // Memory for one bit for each of `count` lanes.
  __aicore__ Bytes TakeMask(uint32_t count) { return Take(CeilDiv(count, 8U)); }

  // All that is free, for the last use in a function.
  __aicore__ Bytes Rest() const { return free_[used_]; }

 private:
  Bytes free_;
  uint32_t used_ = 0;
};

}  // namespace ascend_reduce::kernel
