// Calls that write a tensor without reading one.
#pragma once

#include "ascendc/routines.h"

namespace AscendC {

// Like InitOutput, but in larger pieces. It does not wait for an earlier fill to finish reading the same staging
// memory, and neither does CANN's.
template <class T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, T value, ASCEND_SIM_SITE) {
  LocalTensor<T> values;
  detail::Assert(PopStackBuffer<T, TPosition::LCM>(values), "some of the unified buffer is free", site);
  const uint32_t piece = Std::min(values.GetSize(), MAX_REPEAT_TIMES * ascend_sim::kRepeatBytes / sizeof(T));
  Duplicate(values, value, piece, site);
  detail::Order<HardEvent::V_MTE3>(site);
  for (uint64_t done = 0; done < count; done += piece) {
    DataCopyPad(dst[done], values, DataCopyExtParams(1, Std::min(piece, count - done) * sizeof(T), 0, 0, 0), site);
  }
  PipeBarrier<PIPE_MTE3>(site);
}

template <class T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, T value, ASCEND_SIM_SITE) {
  InitGlobalMemory(dst, count, value, site);
}

}  // namespace AscendC
