// Each intrinsic must leave the same bytes as the Ascend C call of the same instruction. The other files compare those
// calls with their references.
#include "harness.h"

namespace harness {
namespace {

template <class T>
T* Pointer(uint32_t address) {
  return reinterpret_cast<T*>(get_imm(address));
}

// The operands of one call, with random strides and a random mask in the register.
template <class T, class U>
struct Operands {
  Form form{256 / std::max(sizeof(T), sizeof(U)), false};
  Strides d = form.Destination(sizeof(T));
  Strides a = form.Source(kSrc0, sizeof(U));
  Strides b = form.Source(kSrc1, sizeof(U));
  U scalar = Hostile<U>();

  void Same(const std::function<void()>& call, const std::function<void()>& intrinsic) const {
    Image before;
    before.Fill<U>(kSrc0, true);
    for (uint32_t at = 0; at < kArea; at += 4) before.Set(kSrc2 + at, 32 * Between(0, 99));  // offsets
    const auto underTheMask = [&](const std::function<void()>& run) {
      return [&, run] {
        SetDeqScale(half(0.5F));
        SetVectorMask<T>(form.mask[1], form.mask[0]);
        run();
      };
    };
    Expect(before, underTheMask(intrinsic), Run(before, underTheMask(call)));
  }
};

// In these macros, x holds the operands.
#define SAME(T, U, call, ...)                    \
  {                                              \
    using To [[maybe_unused]] = T;               \
    using From [[maybe_unused]] = U;             \
    Operands<T, U> x;                            \
    x.Same([&] { call; }, [&] { __VA_ARGS__; }); \
  }
#define TENSORS Tensor<To>(x.d.base), Tensor<From>(x.a.base)
#define POINTERS Pointer<To>(x.d.base), Pointer<From>(x.a.base)
#define UNARY_STRIDES x.d.block, x.a.block, x.d.repeat, x.a.repeat
#define BINARY_STRIDES x.d.block, x.a.block, x.b.block, x.d.repeat, x.a.repeat, x.b.repeat
#define MASK x.form.mask, x.form.repeats
#define REPEATS x.form.repeats

#define UNARY(T, call, intrinsic) \
  SAME(T, T, call(TENSORS, MASK, {UNARY_STRIDES}), intrinsic(POINTERS, REPEATS, UNARY_STRIDES))
#define SCALAR(T, U, call, intrinsic) \
  SAME(T, U, call(TENSORS, x.scalar, MASK, {UNARY_STRIDES}), intrinsic(POINTERS, x.scalar, REPEATS, UNARY_STRIDES))
#define BINARY(T, U, call, intrinsic)                                       \
  SAME(T, U, call(TENSORS, Tensor<From>(x.b.base), MASK, {BINARY_STRIDES}), \
       intrinsic(POINTERS, Pointer<From>(x.b.base), REPEATS, BINARY_STRIDES))
// These read their destination, so its repeats must not overlap.
#define APART x.d = {kDst, 1, 8}, x.form.repeats = 3
#define FUSED(T, U, call, intrinsic)                                                 \
  SAME(T, U, (APART, call(TENSORS, Tensor<From>(x.b.base), MASK, {BINARY_STRIDES})), \
       intrinsic(POINTERS, Pointer<From>(x.b.base), REPEATS, BINARY_STRIDES))

void Arithmetic(){
    BINARY(float, float, Add, vadd) BINARY(half, half, Sub, vsub) BINARY(int32_t, int32_t, Mul, vmul)
        BINARY(float, float, Div, vdiv) BINARY(int16_t, int16_t, Max, vmax) BINARY(half, half, Min, vmin) BINARY(
            int16_t, int16_t, And, vand) BINARY(int16_t, int16_t, Or, vor) BINARY(float, float, AddRelu, vaddrelu)
            BINARY(float, float, SubRelu, vsubrelu) BINARY(int8_t, half, MulCast, vmulconv_f162s8)
                BINARY(uint8_t, half, MulCast, vmulconv_f162u8) BINARY(int8_t, half, AddReluCast, vaddreluconv_f162s8)
                    BINARY(half, float, AddReluCast,
                           vaddreluconv_f322f16) BINARY(int8_t, int16_t, AddReluCast, vaddreluconv_s162s8)
                        BINARY(int8_t, half, SubReluCast,
                               vsubreluconv_f162s8) BINARY(half, float, SubReluCast, vsubreluconv_f322f16)
                            BINARY(int8_t, int16_t, SubReluCast, vsubreluconv_s162s8)
                                FUSED(float, float, MulAddDst,
                                      vmla) FUSED(float, half, MulAddDst, vmla) FUSED(half, half, FusedMulAdd, vmadd)
                                    FUSED(float, float, MulAddRelu, vmaddrelu) UNARY(float, Abs, vabs)
                                        UNARY(int16_t, Not, vnot) UNARY(int32_t, Copy, vcopy) UNARY(half, Relu, vrelu)
                                            UNARY(float, Exp,
                                                  vexp) UNARY(float, Ln, vln) UNARY(float, Reciprocal, vrec)
                                                UNARY(float, Sqrt, vsqrt) UNARY(float, Rsqrt, vrsqrt)
                                                    SCALAR(float, float, Adds, vadds) SCALAR(half, half, Muls, vmuls)
                                                        SCALAR(int32_t, int32_t, Maxs, vmaxs) SCALAR(int16_t, int16_t,
                                                                                                     Mins, vmins)
                                                            SCALAR(float, float, LeakyRelu, vlrelu) SAME(
                                                                float, half,
                                                                (APART, Axpy(TENSORS, x.scalar, MASK, {UNARY_STRIDES})),
                                                                vaxpy(POINTERS, x.scalar, REPEATS, UNARY_STRIDES))
                                                                SAME(int32_t, int32_t,
                                                                     ShiftLeft(TENSORS, 5, MASK, {UNARY_STRIDES}),
                                                                     vshl(POINTERS, 5, REPEATS, UNARY_STRIDES))
                                                                    SAME(int32_t, int32_t,
                                                                         ShiftRight(TENSORS, 5, MASK, {UNARY_STRIDES},
                                                                                    true),
                                                                         vshr(POINTERS, 5, REPEATS, UNARY_STRIDES,
                                                                              true))
                                                                        SAME(half, half,
                                                                             Duplicate(Tensor<half>(x.d.base), x.scalar,
                                                                                       MASK, x.d.block, x.d.repeat),
                                                                             vector_dup(Pointer<half>(x.d.base),
                                                                                        x.scalar, REPEATS,
                                                                                        UNARY_STRIDES))}
// A wrong type in a conversion's row would not compile. So one pair of types is enough for the rounding modes.
#define CAST(T, U, mode, name)                                             \
  SAME(T, U, Cast(TENSORS, RoundMode::CAST_##mode, MASK, {UNARY_STRIDES}), \
       vconv_##name(POINTERS, REPEATS, UNARY_STRIDES))

void Conversions() {
  CAST(half, float, NONE, f322f16)
  CAST(half, float, ODD, f322f16o)
  CAST(int32_t, float, RINT, f322s32r)
  CAST(int32_t, float, FLOOR, f322s32f)
  CAST(int32_t, float, CEIL, f322s32c)
  CAST(int32_t, float, ROUND, f322s32a)
  CAST(int32_t, float, TRUNC, f322s32z)
  CAST(int64_t, int32_t, NONE, s322s64)
  CAST(half, int32_t, NONE, deq)
  SAME(half, half, Cast(Tensor<int4b_t>(kDst), Tensor<half>(kSrc0), RoundMode::CAST_CEIL, 6, 2, {1, 1, 2, 8}),
       SetVectorMask<half>(6);
       vconv_f162s4c(Pointer<void>(kDst), Pointer<half>(kSrc0), 2, 1, 1, 2, 8))
  SAME(half, half, Cast(Tensor<half>(kDst), Tensor<int4b_t>(kSrc0), RoundMode::CAST_NONE, 6, 2, {1, 1, 8, 2}),
       SetVectorMask<half>(6);
       vconv_s42f16(Pointer<half>(kDst), Pointer<void>(kSrc0), 2, 1, 1, 8, 2))
}

#define SOURCES Tensor<From>(x.a.base), Tensor<From>(x.b.base)
#define SOURCE_POINTERS Pointer<From>(x.a.base), Pointer<From>(x.b.base)
#define SELECT(mode) Select(Tensor<To>(x.d.base), Tensor<uint8_t>(kDst + 15360), SOURCES, mode, MASK, {BINARY_STRIDES})
#define VSEL Pointer<To>(x.d.base), SOURCE_POINTERS, REPEATS, BINARY_STRIDES
#define COMPARISON(mode, name)                                                                    \
  SAME(uint8_t, float, Compare(Tensor<To>(kDst), SOURCES, CMPMODE::mode, MASK, {BINARY_STRIDES}), \
       vcmpv_##name(Pointer<To>(kDst), SOURCE_POINTERS, REPEATS, BINARY_STRIDES))

void Comparisons() {
  COMPARISON(EQ, eq)
  COMPARISON(NE, ne)
  COMPARISON(LT, lt)
  COMPARISON(GT, gt)
  SAME(uint8_t, half, CompareScalar(TENSORS, half(1), CMPMODE::LE, MASK, {UNARY_STRIDES}),
       vcmpvs_le(POINTERS, 1, REPEATS, UNARY_STRIDES))
  SAME(uint8_t, half, Compare(Tensor<To>(kDst), SOURCES, CMPMODE::GE, x.form.mask, 1, {BINARY_STRIDES}), ResetMask();
       vcmp_ge(SOURCE_POINTERS, 1, BINARY_STRIDES); get_cmpmask(Pointer<To>(kDst)))
  SAME(half, half, SELECT(SELMODE::VSEL_CMPMASK_SPR), set_cmpmask(Pointer<void>(kDst + 15360)); vsel(VSEL))
  SAME(float, float, (Tensor<uint32_t>(kSrc2).SetValue(0, kDst + 15360), SELECT(SELMODE::VSEL_TENSOR_TENSOR_MODE)),
       Tensor<uint32_t>(kSrc2).SetValue(0, kDst + 15360);
       set_cmpmask(Pointer<void>(kSrc2)); vsel(VSEL, 2))
  SAME(half, half,
       Select(Tensor<To>(x.d.base), Tensor<uint8_t>(x.b.base), Tensor<From>(x.a.base), Tensor<From>(kSrc0).GetValue(0),
              SELMODE::VSEL_TENSOR_SCALAR_MODE, MASK, {BINARY_STRIDES}),
       set_cmpmask(Pointer<void>(kSrc0));
       vsel(VSEL, 1))
}

#define REDUCTION_STRIDES 2, x.a.block, x.a.repeat
#define BY_BLOCK(call, intrinsic)                                          \
  SAME(half, half, call(TENSORS, REPEATS, x.form.mask, REDUCTION_STRIDES), \
       intrinsic(POINTERS, REPEATS, REDUCTION_STRIDES))

void AcrossLanes() {
  SAME(float, float, WholeReduceMax(TENSORS, MASK, REDUCTION_STRIDES, ReduceOrder::ORDER_INDEX_VALUE),
       vcmax(POINTERS, REPEATS, REDUCTION_STRIDES, INDEX_VALUE))
  SAME(half, half, WholeReduceMin(TENSORS, MASK, REDUCTION_STRIDES, ReduceOrder::ORDER_ONLY_INDEX),
       vcmin(POINTERS, REPEATS, REDUCTION_STRIDES, Order_t::ONLY_INDEX))
  SAME(float, float, WholeReduceSum(TENSORS, MASK, REDUCTION_STRIDES),
       vcadd(POINTERS, REPEATS, REDUCTION_STRIDES, false))
  BY_BLOCK(BlockReduceMax, vcgmax)
  BY_BLOCK(BlockReduceMin, vcgmin)
  BY_BLOCK(BlockReduceSum, vcgadd)
  BY_BLOCK(PairReduceSum, vcpadd)
  SAME(float, float, Brcb(TENSORS, REPEATS, {x.d.block, x.d.repeat}), vbrcb(POINTERS, x.d.block, x.d.repeat, REPEATS))
  SAME(half, half, Gather(TENSORS, Tensor<uint32_t>(kSrc2), 6, MASK, x.d.repeat),
       vgather(Pointer<To>(x.d.base), Pointer<uint32_t>(kSrc2), x.a.base + 6, x.d.repeat, REPEATS))
  SAME(uint32_t, uint32_t, Gatherb(TENSORS, Tensor<uint32_t>(kSrc2), REPEATS, {x.d.block, x.d.repeat}),
       vgatherb(Pointer<To>(x.d.base), Pointer<uint32_t>(kSrc2), x.a.base, x.d.repeat, x.d.block, REPEATS))
  uint64_t kept = 0;
  SAME(uint32_t, uint32_t, GatherMask(TENSORS, Tensor<To>(x.b.base), true, 100, {1, REPEATS, x.a.repeat, 1}, kept),
       set_mask_count();
       set_vector_mask(0, 100); vreducev2(POINTERS, Pointer<To>(x.b.base), REPEATS, 1, 0, x.a.repeat, 1);
       set_mask_norm(); ascendc_assert(get_rsvd_cnt() == static_cast<int64_t>(kept)))
  SAME(half, half, Transpose(TENSORS), vtranspose(POINTERS))
  uint64_t dst[16];
  uint64_t src[16];
  for (uint64_t i = 0; i < 16; ++i) dst[i] = kDst + (96 * i), src[i] = kSrc0 + (32 * i);
  SAME(half, half, TransDataTo5HD<uint8_t>(dst, src, {true, false, 2, 1, 16}), set_va_reg_sb(VA2, dst);
       set_va_reg_sb(VA3, dst + 8); set_va_reg_sb(VA0, src); set_va_reg_sb(VA1, src + 8);
       scatter_vnchwconv_b8(VA2, VA0, 2, 1, 16, true, false))
}

void SortsAndCopies() {
  const uint16_t lengths[] = {32, 20, 9, 0};
  const auto sort = [] { Sort32(Tensor<float>(kSrc1), Tensor<float>(kSrc0), Tensor<uint32_t>(kSrc2), 3); };
  const auto list = [](uint32_t i) { return Tensor<float>(kSrc1 + (256 * i)); };
  SAME(float, float,
       (sort(), MrgSort(Tensor<float>(kDst), {list(0), list(1), list(2), list(3)}, {lengths, true, 7, 1})),
       float* const records = Pointer<float>(kSrc1);
       float* const lists[4] = {records, records + 64, records + 128};
       vbitsort(records, Pointer<float>(kSrc0), Pointer<uint32_t>(kSrc2), 3);
       vmrgsort4(Pointer<float>(kDst), lists, 0x900140020, 0x1701))
  SAME(half, half, DataCopy(TENSORS, DataCopyParams(3, 2, 1, 4)), copy_ubuf_to_ubuf(POINTERS, 0, 3, 2, 1, 4))
  // The data go out to global memory and come back.
  const auto memory = [] {
    GlobalTensor<half> tensor;
    tensor.SetGlobalBuffer(static_cast<half*>(GlobalMemory()));
    return tensor;
  };
  SAME(half, half,
       (DataCopy(memory(), Tensor<half>(kSrc0), DataCopyParams(3, 2, 1, 4)),
        DataCopy(Tensor<half>(kDst), memory(), DataCopyParams(2, 3, 5, 1))),
       copy_ubuf_to_gm(GlobalMemory(), Pointer<void>(kSrc0), 0, 3, 2, 1, 4);
       copy_gm_to_ubuf(Pointer<void>(kDst), GlobalMemory(), 0, 2, 3, 5, 1))
  SAME(half, half,
       (DataCopyPad(memory(), Tensor<half>(kSrc0), {3, 10, 1, 4, 0}),
        DataCopyPad(Tensor<half>(kDst), memory(), {2, 14, 6, 1, 0}, {true, 1, 2, x.scalar})),
       copy_ubuf_to_gm_align_b16(GlobalMemory(), Pointer<half>(kSrc0), 0, 3, 10, 0, 0, 1, 4);
       set_mov_pad_val(x.scalar.bits);
       copy_gm_to_ubuf_align_b16(Pointer<half>(kDst), GlobalMemory(), 0, 2, 14, 1, 2, 6, 1))
}

const Test kTests[] = {{"intrinsics that compute", Arithmetic},
                       {"intrinsics that convert", Conversions},
                       {"intrinsics that compare", Comparisons},
                       {"intrinsics across lanes", AcrossLanes},
                       {"intrinsics that sort and copy", SortsAndCopies}};

}  // namespace
}  // namespace harness
