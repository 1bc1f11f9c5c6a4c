// Runs one function of op_kernel/common on data from a test. Each function gets exactly the scratch that its size
// function asks for, so the checker also tests those sizes.
#include "common/basics.h"

// clang-format off
#include "arg_top_k/select/scratch.h"
#include "arg_top_k/select/sort.h"
#include "common/copy.h"
#include "common/keys/radix.h"
#include "common/tile/fill.h"
#include "common/tile/reduce_horizontal.h"
// clang-format on

namespace {

using namespace ascend_reduce;
using namespace ascend_reduce::kernel;

// The same names stand in the same order in conftest.py.
enum class Primitive : uint8_t {
  kReduceRows,
  kReduceStrided,
  kReducePackedRows,
  kTransposeRows,
  kSplitWords,
  kJoinWords,
  kGatherElements,
  kDivideBy,
  kIota,
  kFillLanes,
  kLanesAndBack,
  kApproximateKeys,
  kRadixKeys,
  kDoubleKeys,
  kSortRows,
};

struct Call {
  TPipe& pipe;
  ElementInfo info;
  Order order;
  Bytes src;
  Bytes dst;
  uint32_t rows;
  uint32_t length;
  uint32_t pitch;
  uint32_t extra;

  Scratch ScratchOf(uint32_t bytes) const { return {pipe, {ScalarMax(Padded(bytes), kRepeatBytes)}}; }
};

template <class Lane>
void RunOnLanes(Primitive primitive, const Call& call) {
  const LocalTensor<Lane> dst = As<Lane>(call.dst);
  const Rows<Lane> src{As<Lane>(call.src), call.pitch};
  const ReduceShape shape{call.rows, call.length, call.extra};
  if (primitive == Primitive::kReduceRows) {
    ReduceRows(call.order, dst, src, call.rows, call.length,
               call.ScratchOf(ReduceRowsScratch(call.info, call.rows, call.length)));
  } else if (primitive == Primitive::kReduceStrided) {
    ReduceStrided(call.order, {dst, shape.width}, src, shape,
                  call.ScratchOf(ReduceStridedScratch(shape, sizeof(Lane))));
  } else if (primitive == Primitive::kTransposeRows) {
    TransposeRows({dst, call.extra}, src, call.rows, call.length);
  } else if constexpr (kIsFloat<Lane>) {
    ReducePackedRows(call.order, dst, {src.data, call.rows, call.length},
                     call.ScratchOf(ReducePackedRowsScratch(call.rows, call.length, sizeof(Lane))));
  }
}

// Each array of keys is written `pitch` lanes after the one before.
void RunOnKeys(Primitive primitive, const Call& call) {
  const uint32_t count = call.length;
  ScratchCount needed;
  CountWidenBytes(needed, call.info, count);
  if (primitive == Primitive::kApproximateKeys) CountToApproximateKeys(needed, call.info, count);
  if (primitive == Primitive::kRadixKeys) CountRadixKeys(needed, call.info, count);
  if (primitive == Primitive::kDoubleKeys) {
    CountToWords(needed, count);
    CountToDoubleKeys(needed, count);
  }
  Scratch scratch = call.ScratchOf(needed.peak);
  const Bytes elements = WidenBytes(call.info, call.src, count, scratch);
  RadixKeys keys{};
  if (primitive == Primitive::kDoubleKeys) {
    const Planes<int32_t> words = ToDoubleKeys(call.order, ToWords(elements, count, scratch), count, scratch);
    keys = {{As<float>(words[1]), As<float>(words[0])}, 2};
  } else if (primitive == Primitive::kRadixKeys && call.info.IsDouble()) {
    keys = ToDoubleDigits(elements, count, scratch);
  } else {
    keys = {{ToApproximateKeys(call.info, elements, count, scratch)}, 1};
    if (primitive == Primitive::kRadixKeys && DigitCount(call.info) > 1)
      AddLowerDigits(call.info, keys, elements, count, scratch);
  }
  for (uint32_t i = 0; i < keys.count; ++i) CopyLanes(As<float>(call.dst)[i * call.pitch], keys.digits[i], count);
}

void Sort(const Call& call) {
  const uint32_t count = call.rows * call.pitch;
  const top_k::PayloadTable payloads(call.pipe, {Padded(count * kWordBytes)});
  Scratch scratch = call.ScratchOf(SortBuffersBytes(count));
  const Rows<int64_t> sorted = top_k::SortRows(top_k::TakeSortBuffers(count, scratch), As<float>(call.src),
                                               payloads.Lanes(), call.rows, call.pitch, call.extra);
  top_k::ExtractOffsets(As<int32_t>(call.dst), sorted, call.rows, call.extra);
}

void Run(Primitive primitive, const Call& call) {
  const uint32_t count = call.length;
  const Ints dst = As<int32_t>(call.dst);
  switch (primitive) {
    case Primitive::kSplitWords:
      return SplitWords({dst, call.pitch}, call.src, count, call.ScratchOf(SplitWordsScratch(count)));
    case Primitive::kJoinWords:
      return JoinWords(call.dst, {As<int32_t>(call.src), call.pitch}, count, call.ScratchOf(SplitWordsScratch(count)));
    case Primitive::kGatherElements:  // The offsets follow the elements, at byte `extra`.
      return GatherElements(call.dst, call.src, As<int32_t>(call.src[call.extra]), count, call.info.bytes,
                            call.ScratchOf(GatherElementsScratch(count, call.info.bytes)));
    case Primitive::kDivideBy:
      return DivideBy(dst, As<int32_t>(call.src), call.extra, count);
    case Primitive::kIota:
      SYNC_PIPES(MTE2_S);
      return call.info.bytes == 2 ? Iota(As<int16_t>(dst), count, call.pitch, call.extra)
                                  : Iota(dst, count, call.pitch, call.extra);
    case Primitive::kFillLanes:
      return FillLanes({dst, call.pitch}, call.rows, call.extra, call.length, -1);
    case Primitive::kLanesAndBack: {
      Scratch scratch = call.ScratchOf(count * call.info.LaneBytes());
      return FromLanes(call.info, call.dst, ToLanes(call.info, call.src, count, scratch), count);
    }
    case Primitive::kApproximateKeys:
    case Primitive::kRadixKeys:
    case Primitive::kDoubleKeys:
      return RunOnKeys(primitive, call);
    case Primitive::kSortRows:
      return Sort(call);
    default:
      if (call.info.IsInteger())
        return call.info.bytes == 2 ? RunOnLanes<int16_t>(primitive, call) : RunOnLanes<int32_t>(primitive, call);
      return call.info.bytes == 2 ? RunOnLanes<half>(primitive, call) : RunOnLanes<float>(primitive, call);
  }
}

}  // namespace

// The destination starts as `y`, and has `dstBytes`. Its first `yBytes` are copied back.
extern "C" __global__ __aicore__ void primitives(GM_ADDR x, GM_ADDR y, uint32_t xBytes, uint32_t yBytes,
                                                 uint32_t dstBytes, uint32_t primitive, uint32_t kind,
                                                 uint32_t elementBytes, uint32_t max, uint32_t rows, uint32_t length,
                                                 uint32_t pitch, uint32_t extra) {
  TPipe pipe;
  const Bytes src = Allocate(pipe, {Padded(xBytes)});
  const Bytes dst = Allocate(pipe, {Padded(dstBytes)});
  CopyIn(src, x, Contiguous(xBytes));
  CopyIn(dst, y, Contiguous(yBytes));
  SYNC_PIPES(MTE2_V);
  Run(static_cast<Primitive>(primitive),
      {pipe, {static_cast<NumberKind>(kind), elementBytes}, {max != 0}, src, dst, rows, length, pitch, extra});
  SYNC_PIPES(V_MTE3);
  SYNC_PIPES(S_MTE3);
  CopyOut(y, dst, Contiguous(yBytes));
}

// Copies `count` single bytes that lie `pitch` apart.
extern "C" __global__ __aicore__ void copy_bytes(GM_ADDR x, GM_ADDR y, uint32_t count, uint64_t pitch) {
  TPipe pipe;
  const Bytes buffer = Allocate(pipe, {count * kBlockBytes});
  CopyIn(buffer, x, {count, 1, pitch, kBlockBytes});
  SYNC_PIPES(MTE2_MTE3);
  CopyOut(y, buffer, {count, 1, 1, kBlockBytes});
}
