// A kernel that runs a table of instructions, so that a test can make up kernels without compiling them.
// interpreter.py builds the table, and takes the order of the steps from the enumeration below.
#include <tuple>
#include <type_traits>

#include "kernel_operator.h"

using namespace AscendC;

namespace {

enum Step : uint8_t {
  kSetFlag,
  kWaitFlag,
  kBarrier,
  kDrain,
  kSyncAll,
  kCopyIn,
  kCopyOut,
  kCopyLocal,
  kGetValue,
  kSetValue,
  kDuplicate,
  kCopy,
  kNot,
  kAnd,
  kOr,
  kAdd,
  kShiftLeft,
  kShiftRight,
  kWiden,
  kNarrow,
  kCompare,
  kSelect,
  kWholeReduce,
  kBlockReduce,
  kBrcb,
  kGather,
  kGatherMask,
  kTranspose,
  kTransposeRows,
  kSort,
  kMerge,
};

// Addresses count bytes, and strides blocks. The last operand is the result.
struct Row {
  uint64_t step, core, size, count, repeats, value;
  uint64_t mask[2];
  struct Operand {
    uint64_t address, blockStride, repeatStride;
  } first, second, third, result;
};

template <class T, class Float>
class Interpreter {
 public:
  Interpreter(const LocalTensor<uint8_t>& local, GM_ADDR global, Row& row) : local_(local), row_(row) {
    global_.SetGlobalBuffer(global);
  }

  void Run() {
    if (row_.step <= kSyncAll) return Synchronize();
    if (row_.step <= kSetValue) return Transfer();
    if (row_.step <= kBlockReduce) return Compute();
    Rearrange();
  }

 private:
  void Synchronize() {
    const auto from = static_cast<ascend_sim::Pipe>(row_.first.address);
    const auto to = static_cast<ascend_sim::Pipe>(row_.result.address);
    if (row_.step == kSetFlag) ascend_sim::SetFlag({from, to}, row_.value, ascend_sim::Site::Here());
    if (row_.step == kWaitFlag) ascend_sim::WaitFlag({from, to}, row_.value, ascend_sim::Site::Here());
    if (row_.step == kBarrier) ascend_sim::PipeBarrier(from, ascend_sim::Site::Here());
    if (row_.step == kDrain) PipeBarrier<PIPE_ALL>();
    if (row_.step == kSyncAll) SyncAll();
  }

  // A copy's repeat strides are its gaps. `value` is its padding on the left, or switches atomics on.
  void Transfer() {
    const DataCopyExtParams bursts(row_.repeats, row_.count, row_.first.repeatStride, row_.result.repeatStride, 0);
    switch (row_.step) {
      case kCopyIn:
        return DataCopyPad(Out<uint8_t>(), global_[row_.first.address], bursts,
                           {false, static_cast<uint8_t>(row_.value), 0, 0});
      case kCopyOut:
        if (row_.value != 0) SetAtomicMax<int8_t>();
        DataCopyPad(global_[row_.result.address], In<uint8_t>(), bursts);
        return SetAtomicNone();
      case kCopyLocal:
        return DataCopy(
            Out<uint8_t>(), In<uint8_t>(),
            DataCopyParams(row_.repeats, row_.count / 32, row_.first.repeatStride, row_.result.repeatStride));
      case kGetValue:
        return static_cast<void>(In().GetValue(0));
      default:
        return Out().SetValue(0, T{1});
    }
  }

  void Compute() {
    const auto& [a, b, d] = std::tie(row_.first, row_.second, row_.result);
    const UnaryRepeatParams one(d.blockStride, a.blockStride, d.repeatStride, a.repeatStride);
    const BinaryRepeatParams two(d.blockStride, a.blockStride, b.blockStride, d.repeatStride, a.repeatStride,
                                 b.repeatStride);
    uint64_t* mask = row_.mask;
    const auto repeats = static_cast<int32_t>(row_.repeats);
    const auto value = static_cast<T>(row_.value);
    switch (row_.step) {
      case kDuplicate:
        return Duplicate(Out(), value, mask, repeats, d.blockStride, d.repeatStride);
      case kCopy:
        return Copy(Out(), In(), mask, repeats,
                    CopyRepeatParams(d.blockStride, a.blockStride, d.repeatStride, a.repeatStride));
      case kNot:
        return Not(Out<int16_t>(), In<int16_t>(), mask, repeats, one);
      case kAnd:
        return And(Out<int16_t>(), In<int16_t>(), At<int16_t>(b), mask, repeats, two);
      case kOr:
        return Or(Out<int16_t>(), In<int16_t>(), At<int16_t>(b), mask, repeats, two);
      case kAdd:
        return Add(Out(), In(), At(b), mask, repeats, two);
      case kShiftLeft:
        return ShiftLeft(Out(), In(), value, mask, repeats, one);
      case kShiftRight:
        return ShiftRight(Out(), In(), value, mask, repeats, one);
      case kWiden:
        return Cast(Out<float>(), In<int16_t>(), RoundMode::CAST_NONE, row_.count);
      case kNarrow:
        return Cast(Out<int16_t>(), In<int32_t>(), RoundMode::CAST_NONE, row_.count);
      case kCompare:
        return Compare(Out<uint8_t>(), In<Float>(), At<Float>(b), CMPMODE::LT, mask, repeats, two);
      case kSelect:
        return Select(Out<Float>(), At<uint8_t>(row_.third), In<Float>(), At<Float>(b),
                      SELMODE::VSEL_TENSOR_TENSOR_MODE, mask, repeats, two);
      case kWholeReduce:
        return WholeReduceMax(Out<Float>(), In<Float>(), mask, repeats, 1, a.blockStride, a.repeatStride);
      default:
        return BlockReduceMax(Out<Float>(), In<Float>(), repeats, mask, 1, a.blockStride, a.repeatStride);
    }
  }

  void Rearrange() {
    using Word = std::make_unsigned_t<T>;
    const auto count = static_cast<uint16_t>(row_.count);
    const uint16_t lengths[4] = {count, count, count, count};
    const auto list = [&](uint32_t i) { return In<Float>()[i * 256 / sizeof(T)]; };
    uint64_t kept = 0;
    switch (row_.step) {
      case kBrcb:
        return Brcb(Out(), In(), row_.repeats, {1, 8});
      case kGather:
        return Gather(Out(), In(), At<uint32_t>(row_.second), 0, count);
      case kGatherMask:
        return GatherMask(Out(), In(), At<Word>(row_.second), true, count, {1, 1, 8, 0}, kept);
      case kTranspose:
        return Transpose(Out<int16_t>(), In<int16_t>());
      case kTransposeRows:
        return TransposeRows();
      case kSort:
        return Sort32(Out<Float>(), In<Float>(), At<uint32_t>(row_.second), row_.repeats);
      default:
        return MrgSort(Out<Float>(), MrgSortSrcList<Float>(list(0), list(1), list(2), list(3)),
                       MrgSort4Info(lengths, false, 15, 1));
    }
  }

  // The block strides separate the 16 rows.
  void TransposeRows() {
    LocalTensor<T> to[16];
    LocalTensor<T> from[16];
    for (uint32_t i = 0; i < 16; ++i) {
      to[i] = Out()[i * row_.result.blockStride * 32 / sizeof(T)];
      from[i] = In()[i * row_.first.blockStride * 32 / sizeof(T)];
    }
    TransDataTo5HD<T>(
        to, from, TransDataTo5HDParams(false, false, row_.repeats, row_.result.repeatStride, row_.first.repeatStride));
  }

  template <class U = T>
  LocalTensor<U> At(const Row::Operand& operand) const {
    return local_[operand.address].template ReinterpretCast<U>();
  }
  template <class U = T>
  LocalTensor<U> In() const {
    return At<U>(row_.first);
  }
  template <class U = T>
  LocalTensor<U> Out() const {
    return At<U>(row_.result);
  }

  LocalTensor<uint8_t> local_;
  GlobalTensor<uint8_t> global_;
  Row& row_;
};

}  // namespace

// The table of each core starts `pitch` rows after that of the core before.
extern "C" __global__ __aicore__ void interpret(GM_ADDR global, GM_ADDR table, int32_t rows, int32_t pitch) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 128 * 1024);
  for (int32_t i = 0; i < rows; ++i) {
    Row row = reinterpret_cast<Row*>(table)[(GetBlockIdx() * pitch) + i];
    if (row.step != kSyncAll && row.core != static_cast<uint64_t>(GetBlockIdx())) continue;
    if (row.size == 2) Interpreter<int16_t, half>(buffer.Get<uint8_t>(), global, row).Run();
    if (row.size == 4) Interpreter<int32_t, float>(buffer.Get<uint8_t>(), global, row).Run();
  }
}
