// What the named kernels share. A comment such as `// mark: store` gives its line a name that a test can look up.
#pragma once

#include <cstring>
#include <vector>

#include "../drained.h"
#include "kernel_operator.h"

using namespace AscendC;

// Three arrays of int32 in global memory, each as a pointer and as a tensor, and two buffers of 256 elements.
struct Arguments {
  Arguments(GM_ADDR first, GM_ADDR second, GM_ADDR third, uint32_t number)
      : px(reinterpret_cast<int32_t*>(first)), py(reinterpret_cast<int32_t*>(second)), n(number) {
    x.SetGlobalBuffer(px);
    y.SetGlobalBuffer(py);
    workspace.SetGlobalBuffer(reinterpret_cast<int32_t*>(third));
    for (LocalTensor<int32_t>* tensor : {&a, &b}) {
      TBuf<TPosition::VECCALC> buffer;
      pipe.InitBuffer(buffer, 1024);
      *tensor = buffer.Get<int32_t>();
    }
  }

  TPipe pipe;
  __gm__ int32_t* px;
  __gm__ int32_t* py;
  GlobalTensor<int32_t> x;
  GlobalTensor<int32_t> y;
  GlobalTensor<int32_t> workspace;
  LocalTensor<int32_t> a;
  LocalTensor<int32_t> b;
  uint32_t n;
  int64_t core = GetBlockIdx();
};

inline void Flush(GlobalTensor<int32_t> at) { DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(at); }

inline void Fill(const LocalTensor<int32_t>& tensor, int64_t value) {
  Duplicate(tensor, static_cast<int32_t>(value), 256);
  Drain();
}

inline std::vector<void (*)(Arguments&)> kernels;

#define KERNEL(name)                                    \
  inline void name(Arguments& k);                       \
  const bool k##name = (kernels.push_back(name), true); \
  inline void name([[maybe_unused]] Arguments& k)
