// The access patterns behind published timings, rebuilt from their descriptions. Only their instructions matter: some
// overwrite a buffer without waiting or compute on garbage, as the measured kernels did, so they run unchecked.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

template <class T>
__aicore__ inline GlobalTensor<T> Global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

template <class T>
__aicore__ inline LocalTensor<T> Local(uint32_t address, uint32_t bytes) {
  return LocalTensor<T>(TPosition::VECCALC, address, bytes / sizeof(T));
}

__aicore__ inline uint32_t Least(uint32_t a, uint32_t b) { return a < b ? a : b; }

// Where this block's share of `total` begins, or the next block's.
__aicore__ inline uint32_t Share(uint32_t total, uint32_t next = 0) {
  return uint64_t{total} * (GetBlockIdx() + next) / GetBlockNum();
}

template <HardEvent event>
__aicore__ inline void Sync(int32_t id) {
  SetFlag<event>(id);
  WaitFlag<event>(id);
}

// Reads a tile of a matrix whose rows are `pitch` bytes long.
__aicore__ inline void ReadTile(const LocalTensor<uint8_t>& tile, const GlobalTensor<uint8_t>& corner, uint32_t pitch,
                                uint32_t height, uint32_t width) {
  DataCopyPad(tile, corner, DataCopyExtParams(height, width, pitch - width, 0, 0), DataCopyPadExtParams<uint8_t>());
}

// Takes `tiles` tiles through load, work and store, in `buffers` sets of buffers.
template <class Stages>
__aicore__ inline void Pipeline(const Stages& stages, uint32_t tiles, uint32_t buffers) {
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    const uint32_t slot = tile % buffers;
    if (tile >= buffers) WaitFlag<HardEvent::V_MTE2>(slot);
    stages.Load(tile, slot);
    Sync<HardEvent::MTE2_V>(slot);
    if (tile >= buffers) WaitFlag<HardEvent::MTE3_V>(slot);
    stages.Work(tile, slot);
    if (tile + buffers < tiles) SetFlag<HardEvent::V_MTE2>(slot);
    Sync<HardEvent::V_MTE3>(slot);
    stages.Store(tile, slot);
    if (tile + buffers < tiles) SetFlag<HardEvent::MTE3_V>(slot);
  }
}

// z = x + y, or z = x + 1 if there is one input. Each operand of each slot has 32 KiB of the buffer.
struct Addition {
  static constexpr uint32_t kRoom = 32 * 1024;

  __aicore__ inline LocalTensor<half> Buffer(uint32_t operand, uint32_t slot) const {
    const uint32_t address = operand == 2 ? (4 + slot) * kRoom : (2 * slot * kRoom) + (operand * (kRoom - skew));
    return Local<half>(address, tileLength * sizeof(half));
  }
  __aicore__ inline uint32_t Length(uint32_t tile) const { return Least(tileLength, length - (tile * tileLength)); }

  __aicore__ inline void Load(uint32_t tile, uint32_t slot) const {
    for (uint32_t i = 0; i < inputs; ++i) DataCopy(Buffer(i, slot), global[i][tile * tileLength], Length(tile));
  }
  __aicore__ inline void Work(uint32_t tile, uint32_t slot) const {
    const LocalTensor<half> x = Buffer(0, slot);
    const LocalTensor<half> y = Buffer(1, slot);
    const LocalTensor<half> z = Buffer(2, slot);
    if (scalar) {
      for (uint32_t i = 0; i < Length(tile); ++i) {
        z.SetValue(i, static_cast<half>(static_cast<float>(x.GetValue(i)) + static_cast<float>(y.GetValue(i))));
      }
    } else if (inputs == 2) {
      Add(z, x, y, Length(tile));
    } else {
      Adds(z, x, static_cast<half>(1.0F), Length(tile));
    }
  }
  __aicore__ inline void Store(uint32_t tile, uint32_t slot) const {
    DataCopy(global[2][tile * tileLength], Buffer(2, slot), Length(tile));
  }

  GlobalTensor<half> global[3];
  uint32_t inputs;
  uint32_t length;
  uint32_t tileLength;
  uint32_t skew;
  bool scalar;
};

// Turns a square matrix of halves into columns one block wide, in tiles of 144 rows of one repeat.
struct Regroup {
  static constexpr uint32_t kHeight = 144;
  static constexpr uint32_t kBlocks = ONE_REPEAT_BYTE_SIZE / ONE_BLK_SIZE;
  static constexpr uint32_t kLanes = ONE_BLK_SIZE / sizeof(half);

  __aicore__ inline LocalTensor<half> Rows(uint32_t slot) const {
    return Local<half>(slot * kHeight * ONE_REPEAT_BYTE_SIZE, kHeight * ONE_REPEAT_BYTE_SIZE);
  }
  __aicore__ inline LocalTensor<half> Columns(uint32_t slot) const {
    return Local<half>(((2 * kHeight) + (slot * stride)) * ONE_REPEAT_BYTE_SIZE, stride * ONE_REPEAT_BYTE_SIZE);
  }
  __aicore__ inline uint32_t Row(uint32_t tile) const { return firstRow + (tile / tilesAcross * kHeight); }
  __aicore__ inline uint32_t Column(uint32_t tile) const { return firstColumn + (tile % tilesAcross * kBlocks); }
  __aicore__ inline uint32_t Height(uint32_t tile) const { return Least(kHeight, side - Row(tile)); }

  __aicore__ inline void Load(uint32_t tile, uint32_t slot) const {
    DataCopy(Rows(slot), x[(Row(tile) * side) + (Column(tile) * kLanes)],
             DataCopyParams(Height(tile), kBlocks, (side / kLanes) - kBlocks, 0));
  }
  __aicore__ inline void Work(uint32_t tile, uint32_t slot) const {
    Copy(Columns(slot), Rows(slot), uint64_t{kBlocks} * kLanes, Height(tile), CopyRepeatParams(stride, 1, 1, kBlocks));
  }
  __aicore__ inline void Store(uint32_t tile, uint32_t slot) const {
    DataCopy(z[((Column(tile) * side) + Row(tile)) * kLanes], Columns(slot),
             DataCopyParams(kBlocks, Height(tile), stride - Height(tile), side - Height(tile)));
  }

  GlobalTensor<half> x;
  GlobalTensor<half> z;
  uint32_t side;
  uint32_t stride;  // between columns in the buffer, in blocks
  uint32_t firstRow;
  uint32_t firstColumn;  // in blocks
  uint32_t tilesAcross;
};

}  // namespace

extern "C" __global__ __aicore__ void empty() {}

// Each block reads its own rows, tile by tile. The columns fall into `bands`, and each band is read `passes` times.
extern "C" __global__ __aicore__ void read_own(GM_ADDR x, uint32_t rows, uint32_t pitch, uint32_t height,
                                               uint32_t width, uint32_t bands, uint32_t passes) {
  const GlobalTensor<uint8_t> matrix = Global<uint8_t>(x);
  const LocalTensor<uint8_t> tile = Local<uint8_t>(0, height * width);
  const uint32_t band = pitch / bands;
  for (uint32_t sweep = 0; sweep < bands * passes; ++sweep) {
    for (uint32_t row = Share(rows); row < Share(rows, 1); row += height) {
      for (uint32_t at = 0; at < band; at += width) {
        ReadTile(tile, matrix[(row * pitch) + (sweep / passes * band) + at], pitch, height, Least(width, band - at));
      }
    }
  }
}

// Every block reads the whole matrix past L2, in step with the others or starting at its own band of rows.
extern "C" __global__ __aicore__ void read_all(GM_ADDR x, uint32_t rows, uint32_t pitch, uint32_t height,
                                               uint32_t width, uint32_t rotate) {
  GlobalTensor<uint8_t> matrix = Global<uint8_t>(x);
  matrix.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  const LocalTensor<uint8_t> tile = Local<uint8_t>(0, height * width);
  for (uint32_t step = 0; step < rows; step += height) {
    const uint32_t row = (step + (rotate * GetBlockIdx() * height)) % rows;
    for (uint32_t at = 0; at < pitch; at += width) ReadTile(tile, matrix[(row * pitch) + at], pitch, height, width);
  }
}

// A thousand sums of 64 repeats, between buffers at the given addresses.
extern "C" __global__ __aicore__ void add_in_banks(uint32_t first, uint32_t second, uint32_t result,
                                                   uint32_t blockStride, uint32_t repeatStride) {
  constexpr uint32_t kRepeats = 64;
  constexpr uint32_t kBytes = kRepeats * ONE_REPEAT_BYTE_SIZE;
  const LocalTensor<float> x = Local<float>(first, kBytes);
  const LocalTensor<float> y = Local<float>(second, kBytes);
  const LocalTensor<float> z = Local<float>(result, kBytes);
  const BinaryRepeatParams strides(1, blockStride, 1, 8, repeatStride, 8);
  for (uint32_t i = 0; i < 1000; ++i) Add(z, x, y, uint64_t{64}, kRepeats, strides);
}

// A hundred times, sums 256 floats: `blockSteps` times by blocks, and then by whole repeats.
extern "C" __global__ __aicore__ void reduce_chain(uint32_t blockSteps) {
  const LocalTensor<float> x = Local<float>(0, 1024);
  const LocalTensor<float> partial = Local<float>(1024, 1024);
  const LocalTensor<float> z = Local<float>(2048, 1024);
  for (uint32_t i = 0; i < 100; ++i) {
    SetMaskCount();
    for (uint32_t step = 0, count = 256; count > 1; ++step) {
      const uint32_t left = (count - 1) / (step < blockSteps ? 8 : 64) + 1;
      const LocalTensor<float>& from = step == 0 ? x : partial;
      const LocalTensor<float>& to = left == 1 ? z : partial;
      SetVectorMask<float, MaskMode::COUNTER>(0, count);
      if (step < blockSteps) {
        BlockReduceSum<float, false>(to, from, 1, MASK_PLACEHOLDER, 1, 1, 8);
      } else {
        WholeReduceSum<float, false>(to, from, MASK_PLACEHOLDER, 1, 1, 1, 8);
      }
      PipeBarrier<PIPE_V>();
      count = left;
    }
    SetMaskNorm();
  }
}

// Writes each row `copies` times. A batch of rows is read, then every pipe drains, then the batch is written.
extern "C" __global__ __aicore__ void copy_rows(GM_ADDR x, GM_ADDR z, uint32_t rows, uint32_t pitch, uint32_t copies,
                                                uint32_t batch) {
  const GlobalTensor<uint8_t> from = Global<uint8_t>(x);
  const GlobalTensor<uint8_t> to = Global<uint8_t>(z);
  const LocalTensor<uint8_t> ring = Local<uint8_t>(0, 2 * batch * pitch);
  for (uint32_t first = Share(rows); first < Share(rows, 1); first += batch) {
    const uint32_t end = Least(first + batch, Share(rows, 1));
    for (uint32_t row = first; row < end; ++row) {
      ReadTile(ring[row % (2 * batch) * pitch], from[row * pitch], pitch, 1, pitch);
    }
    PipeBarrier<PIPE_ALL>();
    for (uint32_t i = first * copies; i < end * copies; ++i) {
      DataCopyPad(to[i * pitch], ring[i / copies % (2 * batch) * pitch], DataCopyExtParams(1, pitch, 0, 0, 0));
    }
  }
}

// An element-wise operator on operands of `size` bytes, which the blocks share out in whole 512 B lines.
extern "C" __global__ __aicore__ void stream(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t size, uint32_t inputs,
                                             uint32_t tile, uint32_t buffers, uint32_t bypass, uint32_t skew,
                                             uint32_t scalar) {
  constexpr uint32_t kLine = 512 / sizeof(half);
  const uint32_t lines = size / sizeof(half) / kLine;
  const uint32_t first = Share(lines) * kLine;
  Addition sum{{Global<half>(x)[first], Global<half>(y)[first], Global<half>(z)[first]},
               inputs,
               (Share(lines, 1) * kLine) - first,
               tile / 2,
               skew,
               scalar != 0};
  for (uint32_t i = 0; i < 2 * bypass; ++i) sum.global[i].SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  Pipeline(sum, (sum.length + sum.tileLength - 1) / sum.tileLength, buffers);
}

// The blocks form a grid that is eight wide.
extern "C" __global__ __aicore__ void regroup(GM_ADDR x, GM_ADDR z, uint32_t side, uint32_t stride) {
  constexpr uint32_t kAcross = 8;
  const uint32_t tilesDown = (side + Regroup::kHeight - 1) / Regroup::kHeight;
  const uint32_t down = GetBlockNum() / kAcross;
  const uint32_t first = tilesDown * (GetBlockIdx() / kAcross) / down;
  const uint32_t end = tilesDown * (GetBlockIdx() / kAcross + 1) / down;
  const uint32_t columns = side / Regroup::kLanes / kAcross;
  const uint32_t firstColumn = GetBlockIdx() % kAcross * columns;
  const Regroup stages{Global<half>(x), Global<half>(z),           side, stride, first * Regroup::kHeight,
                       firstColumn,     columns / Regroup::kBlocks};
  Pipeline(stages, (end - first) * stages.tilesAcross, 2);
}
