// One short instruction stream for each rule of the timing model. `probe` picks it; test_model.py has their names.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

enum Probe : uint32_t {
  kNothing,
  kChain,
  kIndependent,
  kOperands,
  kScalarLoop,
  kScalarAfterVector,
  kScalarGlobal,
  kRead,
  kReadTwice,
  kShortBursts,
  kWrite,
  kOverlap,
  kSerial,
  kFullQueue,
  kUneven,
  kShortWrites,
  kAdjacentWrites,
  kSharedLine,
  kQueue,
  kScalarBetweenVectors,
  kLongTiling,
};

struct LongTiling {
  uint8_t bytes[2048];
};

constexpr uint32_t kTile = 8192;  // floats
constexpr uint32_t kLanes = 64;

struct Probes {
  GlobalTensor<float> global;
  LocalTensor<float> buffer{TPosition::VECCALC, 0, 6 * kTile};
  uint32_t n = 0;
  uint32_t parameter = 0;

  __aicore__ inline void Fill(uint32_t at, uint32_t count) const { Duplicate(buffer[at], 1.0F, count); }

  __aicore__ inline void Read() const {
    for (uint32_t i = 0; i < n; ++i) DataCopy(buffer, global[(GetBlockIdx() * n + i) * kTile], kTile);
  }

  // Copies, and vector work on other memory, side by side or with every pipe drained in between.
  __aicore__ inline void CopyAndCompute(bool drain) const {
    for (uint32_t i = 0; i < n; ++i) {
      DataCopy(buffer, global[i * kTile], kTile);
      if (drain) PipeBarrier<PIPE_ALL>();
      Fill(2 * kTile, 4 * kTile);
      if (drain) PipeBarrier<PIPE_ALL>();
    }
  }

  __aicore__ inline void Step(Probe probe, uint32_t i) const {
    if (probe == kChain) Fill(0, 16 * kLanes);
    if (probe == kIndependent) Fill(i % 32 * 16 * kLanes, 16 * kLanes);
    if (probe == kOperands) Max(buffer[4 * kTile], buffer, buffer[parameter], 64 * kLanes);  // operands
    if (probe == kScalarLoop) buffer.SetValue(i % kTile, buffer.GetValue(0));
    if (probe == kScalarGlobal) buffer.SetValue(0, global.GetValue(i * parameter));
    if (probe == kWrite) DataCopy(global[(GetBlockIdx() * n + i) * kTile], buffer, kTile);
    if (probe == kFullQueue || probe == kScalarAfterVector) Fill(2 * kTile, kTile);
    if (probe == kScalarBetweenVectors) {
      Fill(0, kTile);
      Fill(2 * kTile, kTile);
    }
    if (probe == kScalarAfterVector || probe == kScalarBetweenVectors) buffer.GetValue(parameter);
    if (probe == kSharedLine) {
      DataCopyPad(buffer, global, DataCopyExtParams(1, parameter, 0, 0, 0), DataCopyPadExtParams<float>());
    }
  }

  __aicore__ inline void Run(Probe probe) const {
    for (uint32_t i = 0; i < n; ++i) Step(probe, i);
    if (probe == kRead || probe == kReadTwice) Read();
    if (probe == kReadTwice) Read();
    if (probe == kOverlap || probe == kSerial) CopyAndCompute(probe == kSerial);
    if (probe == kFullQueue) DataCopy(buffer, global, kTile);
    if (probe == kShortBursts) {
      DataCopyPad(buffer, global, DataCopyExtParams(n, parameter, 1024 - parameter, 0, 0),
                  DataCopyPadExtParams<float>());
    }
    if (probe == kShortWrites || probe == kAdjacentWrites) {
      DataCopyPad(global, buffer, DataCopyExtParams(n, parameter, 0, probe == kShortWrites ? 1024 - parameter : 0, 0));
    }
    if (probe == kLongTiling) {
      GET_TILING_DATA_WITH_STRUCT(LongTiling, tiling, global.GetPhyAddr());
    }
    if (probe == kQueue) {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, ONE_BLK_SIZE);
      LocalTensor<float> tensor = queue.AllocTensor<float>();
      queue.FreeTensor(tensor);
    }
    if (probe == kUneven) {
      for (uint32_t i = 0; i < n && GetBlockIdx() == 0; ++i) Fill(0, kTile);
      SyncAll();
    }
  }
};

}  // namespace

extern "C" __global__ __aicore__ void probes(GM_ADDR x, uint32_t probe, uint32_t n, uint32_t parameter) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
  Probes all;
  all.global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  all.n = n;
  all.parameter = parameter;
  all.Run(static_cast<Probe>(probe));
}
