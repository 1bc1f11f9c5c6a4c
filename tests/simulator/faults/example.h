// What the examples share. An example is one small kernel with a mistake in it, which `fixed` puts right.
//
// test_fault_examples.py reads these comments in an example:
//   // fault: KIND   the faulty kernel is reported at this line, with that kind
//   // also          the report names this line too
//   // wrong         no fault is due, but the faulty kernel fails the Expect on this line
#pragma once

#include <cstring>
#include <vector>

#include "drained.h"
#include "kernel_operator.h"

using namespace AscendC;

// Two arrays in global memory and three buffers, all of kLength floats. x counts up from 0, and y is 0.
constexpr uint32_t kLength = 1024;

struct Rig {
  Rig(GM_ADDR input, GM_ADDR output, GM_ADDR result) : failedLine(reinterpret_cast<uint32_t*>(result)) {
    x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(input));
    y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(output));
    words.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(output));
    for (LocalTensor<float>* tensor : {&a, &b, &c}) {
      TBuf<TPosition::VECCALC> buffer;
      pipe.InitBuffer(buffer, kLength * sizeof(float));
      *tensor = buffer.Get<float>();
    }
  }

  void Expect(bool holds, uint32_t line = __builtin_LINE()) const {
    if (!holds) *failedLine = line;
  }

  TPipe pipe;
  GlobalTensor<float> x;
  GlobalTensor<float> y;
  GlobalTensor<int32_t> words;  // y again
  LocalTensor<float> a;
  LocalTensor<float> b;
  LocalTensor<float> c;
  uint32_t core = GetBlockIdx();
  uint32_t* failedLine;
};

template <HardEvent kEvent>
void Order() {
  SetFlag<kEvent>(EVENT_ID5);
  WaitFlag<kEvent>(EVENT_ID5);
}

inline void Fill(const LocalTensor<float>& tensor, float value, int32_t count = kLength) {
  Duplicate(tensor, value, count);
  Drain();
}

inline void Load(Rig& r, uint32_t count = kLength) {
  DataCopy(r.a, r.x, count);
  Drain();
}

template <class T, class U>
LocalTensor<T> As(const LocalTensor<U>& tensor) {
  return tensor.template ReinterpretCast<T>();
}

template <class T>
void Write(const LocalTensor<T>& tensor, uint32_t index, T value) {
  Drain();
  tensor.SetValue(index, value);
  Drain();
}

inline float FromBits(uint32_t bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

inline DataCopyExtParams Burst(uint32_t bytes) { return {1, bytes, 0, 0, 0}; }

inline std::vector<void (*)(Rig&, bool)> examples;

#define EXAMPLE(name, cores)                             \
  inline void name(Rig& r, bool fixed);                  \
  const bool k##name = (examples.push_back(name), true); \
  inline void name([[maybe_unused]] Rig& r, bool fixed)
