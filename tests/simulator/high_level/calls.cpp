// Loads the inputs, makes one call of the high-level API on elements of type DTYPE_X, and stores the outputs.
#include "case.h"
#include "kernel_operator.h"

#ifndef DTYPE_X
#define DTYPE_X float
#endif

using namespace AscendC;
using T = DTYPE_X;

namespace {

#define CASE(name, ...) \
  if (c.Is(#name)) {    \
    __VA_ARGS__;        \
    return true;        \
  }

constexpr CumSumConfig kDownRows{false, false, true};

template <HardEvent event>
__aicore__ void Order() {
  SetFlag<event>(EVENT_ID0);
  WaitFlag<event>(EVENT_ID0);
}

struct Operands {
  template <class U = T>
  __aicore__ LocalTensor<U> In(int index) const {
    return inputs[index].ReinterpretCast<U>();
  }
  template <class U = T>
  __aicore__ LocalTensor<U> Out(int index) const {
    return outputs[index].ReinterpretCast<U>();
  }
  template <class Struct>
  __aicore__ Struct Tiling() const {
    Struct tiling;
    __builtin_memcpy(static_cast<void*>(&tiling), c.tiling, sizeof(tiling));
    return tiling;
  }

  __aicore__ bool Elementwise() const {
    const LocalTensor<T> y = Out(0), a = In(0), b = In(1);
    const uint32_t n = c.width;
    const T scalar = c.scalar;
#define UNARY(name) CASE(name, name(y, a, scratch, n))
    // clang-format off
    UNARY(Floor) UNARY(Ceil) UNARY(Round) UNARY(Trunc) UNARY(Frac) UNARY(Sign) UNARY(Log2) UNARY(Sinh) UNARY(Cosh)
    UNARY(Tanh) UNARY(Asinh) UNARY(Acosh) UNARY(Atanh) UNARY(Sin) UNARY(Cos) UNARY(Tan) UNARY(Asin) UNARY(Acos)
    UNARY(Atan) UNARY(Erf) UNARY(Erfc) UNARY(Sigmoid) UNARY(Gelu) UNARY(FasterGelu) UNARY(FasterGeluV2)
        // clang-format on
        CASE(Log, Log(y, a, n)) CASE(Log10, Log10(y, a, n)) CASE(Silu, Silu(y, a, n))
            CASE(Swish, Swish(y, a, n, scalar)) CASE(Exp, Exp<T, 10>(y, a, scratch, n))
                CASE(ClampMax, ClampMax(y, a, scratch, scalar, n)) CASE(ClampMin, ClampMin(y, a, scalar, n))
                    CASE(Axpy, Adds(y, b, T(0), n); PipeBarrier<PIPE_V>(); Axpy<T, T, false>(y, a, scalar, scratch, n))
                        CASE(Fmod, Fmod(y, a, b, scratch, n)) CASE(Power, Power(y, a, b, scratch, n))
                            CASE(PowerOfScalar, Power(y, scalar, a, scratch, n))
                                CASE(PowerToScalar, Power(y, a, scalar, scratch, n))
                                    CASE(ReGlu, ReGlu(y, a, b, scratch, n)) CASE(GeGLU, GeGLU(y, a, b, scratch, n))
                                        CASE(SwiGLU, auto out = y, left = a, right = b;
                                             SwiGLU(out, left, right, c.scalar, scratch, n))
                                            CASE(GeluPrecisely, Gelu<T, true>(y, a, scratch, n))
                                                CASE(GeluQuickly, Gelu<T, false, true>(y, a, scratch, n))
                                                    CASE(TanhWithoutScratch, Tanh(y, a, n))
                                                        CASE(ArithProgression, ArithProgression(y, scalar, T(-0.5F), n))
                                                            const auto shape = [&](uint32_t maskBytes) {
                                                              SelectWithBytesMaskShapeInfo info;
                                                              info.firstAxis = c.rows;
                                                              info.srcLastAxis = c.width;
                                                              info.maskLastAxis = c.inputs[1].rowBytes / maskBytes;
                                                              return info;
                                                            };
    CASE(SelectWithBytesMask, SelectWithBytesMask(y, a, scalar, In<uint8_t>(1), scratch, shape(1)))
    CASE(SelectByWords, Select(y, scalar, a, In<uint32_t>(1), scratch, shape(4)))
    return false;
  }

  __aicore__ bool AlongAxes() const {
    const LocalTensor<T> y = Out(0), a = In(0), b = In(1);
    auto work = scratch;
    const uint32_t pitch = AlignUp(c.width, 32 / sizeof(T));
    const uint32_t shape[] = {c.rows, c.width}, row[] = {1, c.width}, column[] = {c.rows, 1}, one[] = {1, 1};
#define REDUCTION(name, U)                                                                             \
  CASE(name##AR, name<U, Pattern::Reduce::AR>(Out<U>(0), In<U>(0), scratch, shape, true))              \
  CASE(name##RA, name<U, Pattern::Reduce::RA>(Out<U>(0), In<U>(0), scratch, shape, true))              \
  CASE(name##ARReusing, name<U, Pattern::Reduce::AR, true>(Out<U>(0), In<U>(0), scratch, shape, true)) \
  CASE(name##RAReusing, name<U, Pattern::Reduce::RA, true>(Out<U>(0), In<U>(0), scratch, shape, true))
    REDUCTION(ReduceMax, T)
    REDUCTION(ReduceMin, T)
    CASE(Sum, Sum(y, a, scratch, {c.rows, pitch, c.width}))
    CASE(Mean, Mean<T, float>(y, a, scratch, {c.rows, pitch, c.width}))
    CASE(CumSum, auto out = y, last = Out(1); CumSum(out, last, a, work, {c.rows, pitch}))
    CASE(CumSumDown, auto out = y, last = Out(1); CumSum<T, kDownRows>(out, last, a, work, {c.rows, pitch}))
    CASE(BroadcastRow, Broadcast<T, 2, 0>(y, a, shape, row, work))
    CASE(BroadcastColumn, BroadCast<T, 2, 1>(y, a, shape, column, work))
    CASE(BroadcastRowInPlace, Adds(y, a, T(0), c.width); Broadcast<T, 2, 0>(y, y, shape, row, work))
    CASE(BroadcastOne, Broadcast<T, 2, 1>(y, a, shape, one, work))

    CASE(Sort, auto values = a; auto records = In(2), spare = scratch.ReinterpretCast<T>();
         Concat(values, a, spare, c.width / 32); Sort<T, true>(records, values, In<uint32_t>(1), spare, c.width / 32);
         PipeBarrier<PIPE_V>(); Extract(y, Out<uint32_t>(1), records, c.width / 32))
    const uint16_t lengths[] = {32, 32, 0, 0};
    uint32_t taken[4] = {};
    CASE(MrgSort, auto spare = a; Sort<T, false>(In(2), a, In<uint32_t>(1), spare, 2); MrgSort<T, true>(
             scratch.ReinterpretCast<T>(), {In(2), In(2)[GetSortOffset<T>(32)], a, a}, lengths, taken, 3, 1);
         for (int i = 0; i < 2; ++i) Out<uint32_t>(0).SetValue(i, taken[i]); Order<HardEvent::S_V>())
    const TopKInfo rows{static_cast<int32_t>(c.rows), static_cast<int32_t>(c.width), static_cast<int32_t>(c.width)};
    const auto indexes = Out<int32_t>(1);
    CASE(TopK, TopK(y, indexes, a, {}, {}, scratch, c.k, Tiling<TopkTiling>(), rows, c.scalar > 0))
    CASE(TopKGiven, TopK<T, true, true>(y, indexes, a, In<int32_t>(1), In<bool>(2), scratch, c.k, Tiling<TopkTiling>(),
                                        rows, c.scalar > 0))
    CASE(TopKSmall, TopK<T, false, false, false, TopKMode::TOPK_NSMALL>(y, indexes, a, {}, {}, scratch, c.k,
                                                                        Tiling<TopkTiling>(), rows, c.scalar > 0))

    const SoftMaxShapeInfo padded{c.rows, pitch, c.rows, c.width};
    const auto tiling = Tiling<SoftMaxTiling>();
    CASE(SoftMax, SoftMax(y, Out(1), Out(2), a, scratch, tiling, padded))
    CASE(SoftMaxWithFloats, SoftMax<T>(y, Out<float>(1), Out<float>(2), a, scratch, tiling, padded))
    CASE(SoftMaxAlone, SoftMax(y, a, scratch, SoftMaxTiling{}, padded))
    CASE(LogSoftMax, LogSoftMax(y, Out(1), Out(2), a, scratch, Tiling<LogSoftMaxTiling>(), padded))
    CASE(SimpleSoftMax, SimpleSoftMax(y, b, In(2), a, scratch, tiling, padded))
    CASE(SoftmaxFlashV2, SoftmaxFlashV2<T, true>(y, b, In(2), a, Out(2), b, In(2), scratch, tiling, padded);
         PipeBarrier<PIPE_V>(); Adds(Out(1), b, T(0), c.rows * 32 / sizeof(T)))
    CASE(SoftmaxGrad, SoftmaxGrad(y, b, a, scratch, tiling, false, padded))
    CASE(SoftmaxGradFront, SoftmaxGradFront(y, b, a, scratch, tiling, padded))
    CASE(RmsNorm, RmsNorm(y, a, b, scratch, T(c.scalar), Tiling<RmsNormTiling>()))
    CASE(LayerNorm, auto own = Tiling<LayerNormTiling>();
         LayerNorm(y, Out(1), Out(2), a, b, In(2), scratch, T(c.scalar), own))
    CASE(LayerNormRstd, LayerNorm(y, Out<float>(1), Out<float>(2), a, b, In(2), c.scalar, scratch,
                                  {c.rows, c.width, pitch}, Tiling<LayerNormSeparateTiling>()))

#if ORIG_DTYPE_X == DT_FLOAT  // The calls on floats only, and those on integers.
    REDUCTION(ReduceSum, T)
    REDUCTION(ReduceMean, T)
    REDUCTION(ReduceProd, T)
    REDUCTION(ReduceAny, uint8_t)
    REDUCTION(ReduceAll, uint8_t)
    CASE(BroadcastBytes, Broadcast<int8_t, 2, 1>(Out<int8_t>(0), In<int8_t>(0), shape, column, work))
    CASE(Xor, Xor(Out<int16_t>(0), In<int16_t>(0), In<int16_t>(1), scratch, c.width))
    CASE(WholePower, Power(Out<int32_t>(0), In<int32_t>(0), In<int32_t>(1), scratch, c.width))
    CASE(Arange, Arange(Out<int32_t>(0), c.k, 3, c.width))
#endif
    return false;
  }

  const Case& c;
  LocalTensor<uint8_t> inputs[3];
  LocalTensor<uint8_t> outputs[3];
  LocalTensor<uint8_t> scratch;
};

}  // namespace

extern "C" __global__ __aicore__ void calls(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR x, GM_ADDR y, GM_ADDR z,
                                            Case call) {
  TPipe pipe;
  TBuf<> buffers[7];
  int used = 0;
  const auto allocate = [&](const Matrix& size) {
    pipe.InitBuffer(buffers[used], max(size.rows * AlignUp(size.rowBytes, 32), 32U));
    return buffers[used++].Get<uint8_t>();
  };
  const auto view = [](GM_ADDR at) {
    GlobalTensor<uint8_t> tensor;
    tensor.SetGlobalBuffer(at);
    return tensor;
  };
  GM_ADDR inputs[] = {a, b, c};
  GM_ADDR outputs[] = {x, y, z};
  Operands operands{call, {}, {}, {}};
  for (int i = 0; i < 3; ++i) {
    const Matrix& size = call.inputs[i];
    operands.inputs[i] = allocate(size);
    operands.outputs[i] = i == 0 && call.inPlace != 0 ? operands.inputs[0] : allocate(call.outputs[i]);
    if (size.rows != 0)
      DataCopyPad(operands.inputs[i], view(inputs[i]), DataCopyExtParams(size.rows, size.rowBytes, 0, 0, 0),
                  DataCopyPadExtParams<uint8_t>(false, 0, -size.rowBytes % 32, 0));
  }
  operands.scratch = allocate({1, call.scratchBytes});
  operands.scratch.SetSize(call.scratchBytes);
  Order<HardEvent::MTE2_V>();
  Order<HardEvent::MTE2_S>();
  if (!operands.Elementwise() && !operands.AlongAxes() && !call.Is("Nothing")) Trap();
  Order<HardEvent::V_MTE3>();
  for (int i = 0; i < 3; ++i) {
    const Matrix& size = call.outputs[i];
    if (size.rows != 0)
      DataCopyPad(view(outputs[i]), operands.outputs[i], DataCopyExtParams(size.rows, size.rowBytes, 0, 0, 0));
  }
}
