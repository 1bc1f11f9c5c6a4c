// The frame for a file of small kernels, each of which is one CASE. test_parameter_rules.py reads their comments:
//   // fault: KIND     the faulty kernel is reported at this line, with that kind
//   // warning: TEXT   it passes, with a warning for this line that contains the text
// The corrected kernel, and a kernel with neither comment, pass in silence.
#pragma once

#include "drained.h"
#include "kernel_operator.h"

using namespace AscendC;  // NOLINT(google-build-using-namespace)

constexpr uint32_t kLength = 4096;

// There is no TPipe, so nothing has set the core's registers. Before a case starts, x and `a` count up from 0.
struct Rig {
  // Returns `fitting`, or in the faulty kernel a value that has the same low `bits` bits.
  int64_t Wrap(int64_t fitting, int bits) const { return fixed ? fitting : fitting + (int64_t{1} << bits); }

  bool fixed;
  GlobalTensor<float> x;
  LocalTensor<float> a{TPosition::VECCALC, 0, kLength};
  LocalTensor<float> b{TPosition::VECCALC, 4 * kLength, kLength};
  LocalTensor<uint32_t> words{TPosition::VECCALC, 8 * kLength, kLength};
};

// Sets the offsets of a gather in which lane i takes element from(i).
template <class From>
void SetOffsets(Rig& r, uint32_t count, From from) {
  for (uint32_t i = 0; i < count; ++i) r.words.SetValue(i, 4 * from(i));
  Drain();
}

inline void (*cases[96])(Rig&);
inline int caseCount = 0;

#define CASE(name)                                        \
  void name(Rig& r);                                      \
  const bool k##name = (cases[caseCount++] = name, true); \
  void name([[maybe_unused]] Rig& r)

// NOLINTNEXTLINE(misc-definitions-in-headers): each file of cases is built alone
extern "C" __global__ __aicore__ void rules(__gm__ float* x, int32_t index, int32_t fixed) {
  Rig rig{fixed != 0};
  rig.x.SetGlobalBuffer(x);
  DataCopy(rig.a, rig.x, kLength);
  Drain();
  cases[index](rig);
}
