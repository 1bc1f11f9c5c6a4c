// Calls that write a tensor without reading one.
#pragma once

#include "ascendc/high_level/routine.h"
#include "ascendc/routines.h"

namespace AscendC {

// Like InitOutput, but in larger pieces. It does not wait for an earlier fill to finish reading the same staging
// memory, and neither does CANN's.
template <class T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, T value, ASCEND_SIM_SITE) {
  detail::FillGlobal(dst, count, value, MAX_REPEAT_TIMES * ascend_sim::kRepeatBytes, site);
  PipeBarrier<PIPE_MTE3>(site);
}

template <class T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, T value, ASCEND_SIM_SITE) {
  InitGlobalMemory(dst, count, value, site);
}

// The scalar pipe writes the first block, and each Adds extends the sequence by a block or a repeat. As in CANN, more
// than one block is written in whole blocks.
template <class T>
void ArithProgression(const LocalTensor<T>& dst, T first, T step, int32_t count, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(ArithProgression, T, ASCEND_SIM_NUMBERS);
  using Exact = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
  constexpr int32_t kBlock = detail::kPerBlock<T>;
  constexpr int32_t kRepeat = detail::kPerRepeat<T>;
  const detail::Routine routine("ArithProgression", site);
  if (count <= kBlock) detail::Order<HardEvent::V_S>(site);
  for (int32_t i = 0; i < Std::min(count, kBlock); ++i)
    dst.SetValue(i, static_cast<Exact>(first) + (static_cast<Exact>(step) * i), site);
  detail::Order<HardEvent::S_V>(site);
  for (int32_t done = kBlock; done < count;) {
    const int32_t back = done < kRepeat ? kBlock : kRepeat;
    Adds(dst[done], dst[done - back], static_cast<T>(static_cast<Exact>(step) * back),
         Std::min(back, AlignUp(count - done, kBlock)), 1, {}, site);
    routine.Barrier();
    done += back;
  }
}

template <class T>
void Arange(const LocalTensor<T>& dst, T first, T step, int32_t count, ASCEND_SIM_SITE) {
  ArithProgression(dst, first, step, count, site);
}

}  // namespace AscendC
