// Typed views of global memory and of the unified buffer.
#pragma once

#include "ascend_sim/pointers.h"
#include "ascendc/language.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  A1 ASCEND_SIM_CUBE,
  A2 ASCEND_SIM_CUBE,
  B1 ASCEND_SIM_CUBE,
  B2 ASCEND_SIM_CUBE,
  C1 ASCEND_SIM_CUBE,
  C2 ASCEND_SIM_CUBE,
  CO1 ASCEND_SIM_CUBE,
  CO2 ASCEND_SIM_CUBE,
  TSCM ASCEND_SIM_CUBE,
  MAX
};
using QuePosition = TPosition;

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };

enum class CacheRwMode : uint8_t { READ = 1, WRITE, RW };

// Two of these fit in a byte, so the type has no scalar value here. Only Cast and the copies accept it.
struct int4b_t {
  uint8_t pair;
};

constexpr uint32_t K_MAX_DIM = 8;
#ifndef K_MAX_SHAPE_DIM  // a kernel may define it as 0, which makes tensors smaller on a device
#define K_MAX_SHAPE_DIM 8
#endif
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC };

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t sizes[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, sizes, rank, sizes, format) {}
  ShapeInfo(uint8_t rank, const uint32_t sizes[], uint8_t originalRank, const uint32_t originalSizes[],
            DataFormat format)
      : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format) {
    for (uint32_t i = 0; i < K_MAX_DIM; ++i) {
      shape[i] = i < rank ? sizes[i] : 0;
      originalShape[i] = i < originalRank ? originalSizes[i] : 0;
    }
  }

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (uint32_t axis = 0; axis < info.shapeDim; ++axis) size *= info.shape[axis];
  return size;
}

namespace detail {

// Few kernels give a tensor a shape, so the core keeps it by the tensor's address, and tensors stay small.
inline ShapeInfo& ShapeAt(uint64_t address) {
  static_assert(sizeof(ShapeInfo) <= ascend_sim::kAnnotationBytes);
  return *static_cast<ShapeInfo*>(ascend_sim::AnnotationAt(address));
}

// The result of tensor(index), which can be read or assigned.
template <class Tensor>
struct Element {
  using T = typename Tensor::PrimType;

  // On a device this is a reference to T. C++ allows only one conversion of ours, so a 16-bit float also converts
  // to float in one step, and another number to a 16-bit float.
  struct Never {};
  static constexpr bool kIsSmall = ascend_sim::kIsAny<T, half, bfloat16_t>;

  operator T() const { return at.GetValue(0, site); }
  operator std::conditional_t<kIsSmall, float, Never>() const { return at.GetValue(0, site); }
  explicit operator std::conditional_t<kIsSmall, Never, half>() const { return at.GetValue(0, site); }

  Element& operator=(T value) {
    at.SetValue(0, value, site);
    return *this;
  }
  Element& operator=(const Element& other) {  // NOLINT(bugprone-unhandled-self-assignment): it copies the value
    return *this = other.at.GetValue(0, other.site);
  }

#define ASCEND_SIM_UPDATE(symbol)                                       \
  template <class U>                                                    \
  Element& operator symbol## = (const U& operand) {                     \
    return *this = static_cast<T>(at.GetValue(0, site) symbol operand); \
  }
  ASCEND_SIM_UPDATE(+)
  ASCEND_SIM_UPDATE(-)
  ASCEND_SIM_UPDATE(*)
  ASCEND_SIM_UPDATE(/)
  ASCEND_SIM_UPDATE(|)
  ASCEND_SIM_UPDATE(&)
#undef ASCEND_SIM_UPDATE
  Element& operator++() { return *this += 1; }
  T operator++(int) {
    const T old = at.GetValue(0, site);
    *this = old + 1;
    return old;
  }

  Tensor at;
  ascend_sim::Site site;
};

}  // namespace detail

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  GlobalTensor() = default;
  explicit GlobalTensor(const ascend_sim::Global& at) : at_(at) {}

  void SetGlobalBuffer(__gm__ T* buffer, uint64_t size = kNoSize) {
    at_.address = at_.origin = reinterpret_cast<uint64_t>(buffer);
    size_ = size;
  }
  template <CacheRwMode access = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    at_.bypassesCache = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.at_.address += offset * sizeof(T) / (std::is_same_v<T, int4b_t> ? 2 : 1);
    return rest;
  }

  T GetValue(uint64_t offset, ASCEND_SIM_SITE) const {
    return ascend_sim::FromBits<T>(ascend_sim::GetValue(ascend_sim::TypeOf<T>(), Element(offset), site));
  }
  void SetValue(uint64_t offset, T value, ASCEND_SIM_SITE) {
    ascend_sim::SetValue(ascend_sim::TypeOf<T>(), Element(offset), ascend_sim::ToBits(value), site);
  }
  detail::Element<GlobalTensor> operator()(uint64_t offset, ASCEND_SIM_SITE) const { return {(*this)[offset], site}; }

  const __gm__ T* GetPhyAddr() const { return GetPhyAddr(0); }
  __gm__ T* GetPhyAddr(uint64_t offset) const { return reinterpret_cast<__gm__ T*>(at_.address) + offset; }
  // As in the vendor's header, an offset does not reduce the size.
  uint64_t GetSize(ASCEND_SIM_SITE) const {
    if (size_ != kNoSize) return size_;
    ascend_sim::ReadSizeNeverGiven(site);
    return 0;
  }
  void SetShapeInfo(const ShapeInfo& shape) { detail::ShapeAt(at_.address) = shape; }
  ShapeInfo GetShapeInfo() const { return detail::ShapeAt(at_.address); }

  [[gnu::always_inline]] const ascend_sim::Global& At() const { return at_; }

 private:
  static constexpr uint64_t kNoSize = ~uint64_t{0};

  // The L2 hint does not make a scalar access bypass the scalar cache.
  ascend_sim::Global Element(uint64_t offset) const { return {at_.address + (offset * sizeof(T)), at_.origin, false}; }

  ascend_sim::Global at_;
  uint64_t size_ = kNoSize;
};

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  LocalTensor(TPosition /*position*/, uint32_t address, uint32_t size, ASCEND_SIM_SITE)
      : LocalTensor(ascend_sim::PlaceBuffer(address, uint64_t{size} * sizeof(T), site), size * sizeof(T)) {}
  explicit LocalTensor(ascend_sim::Local at) : LocalTensor(at, at.end - at.address) {}
  LocalTensor(ascend_sim::Local at, uint32_t bytes) : at_(at), bytes_(bytes) {}

  // In a large kernel the compiler would stop inlining this, and it would take 3% of the time.
  [[gnu::always_inline]] LocalTensor operator[](uint32_t offset) const {
    const uint32_t skipped = offset * sizeof(T) / (std::is_same_v<T, int4b_t> ? 2 : 1);
    return {{at_.address + skipped, at_.begin, at_.end}, bytes_ > skipped ? bytes_ - skipped : 0};
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return {at_, bytes_};
  }

  T GetValue(uint32_t index, ASCEND_SIM_SITE) const {
    return ascend_sim::FromBits<T>(ascend_sim::GetValue(ascend_sim::TypeOf<T>(), (*this)[index].at_, site));
  }
  template <class U>
  void SetValue(uint32_t index, U value, ASCEND_SIM_SITE) const {
    ascend_sim::SetValue(ascend_sim::TypeOf<T>(), (*this)[index].at_, ascend_sim::ToBits(static_cast<T>(value)), site);
  }
  detail::Element<LocalTensor> operator()(uint32_t index, ASCEND_SIM_SITE) const { return {(*this)[index], site}; }

  // Supports dst = a + b and similar expressions, which write all of dst.
  template <class Expression, class = typename Expression::IsExpression>
  void operator=(const Expression& expression) const {  // NOLINT(misc-unconventional-assign-operator)
    expression.AssignTo(*this);
  }

  uint32_t GetSize() const { return bytes_ / sizeof(T); }
  void SetShapeInfo(const ShapeInfo& shape) { detail::ShapeAt(at_.address) = shape; }
  ShapeInfo GetShapeInfo() const { return detail::ShapeAt(at_.address); }
  uint32_t GetLength() const { return bytes_; }
  void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }
  void SetSize(uint32_t size) { bytes_ = size * sizeof(T); }
  // The low 32 bits are an offset into the unified buffer, as on the device. In a user's kernel, the whole is also a
  // pointer.
  uint64_t GetPhyAddr(uint32_t offset = 0) const {
#ifdef ASCEND_SIM_CHECKED_POINTERS
    return reinterpret_cast<uint64_t>(ascend_sim::UbPointer((*this)[offset].at_.address, at_.begin, at_.end));
#else
    return (*this)[offset].at_.address;
#endif
  }

  [[gnu::always_inline]] const ascend_sim::Local& At() const { return at_; }

 private:
  ascend_sim::Local at_;
  uint32_t bytes_ = 0;
};

}  // namespace AscendC
