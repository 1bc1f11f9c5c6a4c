// Helpers for test kernels that wait for every pipe, so that only the mistake under test is a race.
#pragma once

#include "kernel_operator.h"

inline void Drain() { AscendC::PipeBarrier<PIPE_ALL>(); }

template <class T>
T Read(const AscendC::LocalTensor<T>& tensor, uint32_t index) {
  Drain();
  const T value = tensor.GetValue(index);
  Drain();
  return value;
}
