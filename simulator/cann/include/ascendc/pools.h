// Other ways to allocate the unified buffer: a plain allocator, and pools that reuse one part of it.
#pragma once

#include "ascendc/buffers.h"

namespace AscendC {

enum class Hardware : uint8_t {
  GM,
  UB,
  L1 ASCEND_SIM_CUBE,
  L0A ASCEND_SIM_CUBE,
  L0B ASCEND_SIM_CUBE,
  L0C ASCEND_SIM_CUBE
};

template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return next_; }

  template <class T>
  LocalTensor<T> Alloc(uint32_t size, ASCEND_SIM_SITE) {
    const LocalTensor<T> tensor(TPosition::VECCALC, next_, size, site);
    next_ += size * sizeof(T);  // As on a device, it is not rounded up to a block.
    return tensor;
  }
  template <class T, uint32_t size>
  LocalTensor<T> Alloc(ASCEND_SIM_SITE) {
    return Alloc<T>(size, site);
  }
  template <TPosition position, class T>
  LocalTensor<T> Alloc(uint32_t size, ASCEND_SIM_SITE) {
    return Alloc<T>(size, site);
  }
  template <TPosition position, class T, uint32_t size>
  LocalTensor<T> Alloc(ASCEND_SIM_SITE) {
    return Alloc<T>(size, site);
  }

 private:
  uint32_t next_ = 0;
};

// Returns the part of the unified buffer that has not been allocated.
template <class T, TPosition position>
bool PopStackBuffer(LocalTensor<T>& tensor) {
  tensor = LocalTensor<T>(ascend_sim::PopStack());
  return tensor.GetSize() != 0;
}

// The members of a pool, for TBufPool and for a user's own.
#define EXTERN_IMPL_BUFPOOL(Class, position, capacity)                                     \
 public:                                                                                   \
  __aicore__ void Init() { ascendSimPool = {}; }                                           \
  __aicore__ void Reset(ASCEND_SIM_SITE) { ::ascend_sim::ResetPool(ascendSimPool, site); } \
  __aicore__::AscendC::TBufHandle GetBufHandle(uint8_t /*index*/) { return nullptr; }      \
  __aicore__ uint32_t GetCurAddr() const { return ascendSimPool.memory.address; }          \
  __aicore__ void SetCurAddr(uint32_t address) { ascendSimPool.memory.address = address; } \
  __aicore__ uint8_t GetCurBufSize() const { return ascendSimPool.count; }                 \
  __aicore__ void SetCurBufSize(uint8_t count) { ascendSimPool.count = count; }            \
  ::ascend_sim::Pool ascendSimPool

template <TPosition position, uint32_t capacity = 4>
class TBufPool {
  EXTERN_IMPL_BUFPOOL(TBufPool, position, capacity);

  template <class Queue>
  bool InitBuffer(Queue& queue, ascend_sim::Field<uint8_t> count, ascend_sim::Field<uint32_t> size, ASCEND_SIM_SITE) {
    const uint32_t buffers = detail::BufferCount(count, site);
    const uint32_t bytes = detail::BufferBytes(size, site);
    SetCurBufSize(GetCurBufSize() + buffers);
    detail::Assert(GetCurBufSize() <= capacity, "a TBufPool has no more buffers than its second template argument",
                   site);
    queue.InitStartBufHandle(nullptr, buffers, bytes, site);
    for (uint32_t slot = 0; slot < buffers; ++slot)
      queue.InitBufHandle(this, slot, nullptr, Take(bytes, site).begin, bytes, site);
    return true;
  }
  template <TPosition where>
  bool InitBuffer(TBuf<where>& buffer, ascend_sim::Field<uint32_t> bytes, ASCEND_SIM_SITE) {
    return InitBuffer(buffer, 1, bytes, site);
  }

  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, ASCEND_SIM_SITE) {
    pool.ascendSimPool = {Take(bytes, site)};
    return true;
  }
  template <class Pool, class Shared, class = decltype(Shared::ascendSimPool)>
  bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared, ASCEND_SIM_SITE) {
    pool.ascendSimPool = detail::Sharing(shared.ascendSimPool, bytes, site);
    return true;
  }

 private:
  ascend_sim::Local Take(uint32_t bytes, ascend_sim::Site site) {
    ascend_sim::Local& memory = ascendSimPool.memory;
    const uint32_t begin = memory.address;
    ascend_sim::RequireFits(memory, begin - memory.begin, bytes, site);
    memory.address += AlignUp(bytes, ascend_sim::kBlockBytes);
    return {begin, begin, memory.address};
  }
};

}  // namespace AscendC
