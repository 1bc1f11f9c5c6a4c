// TPipe, which allocates the unified buffer and the flags, and the queues and plain buffers that it creates.
#pragma once

#include "ascend_sim/fields.h"
#include "ascendc/debug.h"
#include "ascendc/sync.h"
#include "ascendc/tensor.h"
#include "ascendc/utility.h"

namespace AscendC {

using TBufHandle = uint8_t*;

// A queue may have a pointer to one of these as its last template argument. It only helps CANN's compiler.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

namespace detail {

constexpr ascend_sim::Event Filled(TPosition src, TPosition dst) {
  return ToEvent(src == TPosition::GM   ? HardEvent::MTE2_V
                 : dst == TPosition::GM ? HardEvent::V_MTE3
                                        : HardEvent::MTE2_MTE3);
}

// Returns a number or size of buffers. It is a fault if it does not fit the type of its parameter.
inline uint32_t BufferCount(ascend_sim::FieldValue count, ascend_sim::Site site) {
  return static_cast<uint32_t>(Fitting("the number of buffers", count, ascend_sim::Op::kQueue, site));
}
inline uint32_t BufferBytes(ascend_sim::FieldValue bytes, ascend_sim::Site site) {
  return static_cast<uint32_t>(Fitting("the size of a buffer", bytes, ascend_sim::Op::kQueue, site));
}

// Returns a pool that uses the same memory as another.
inline ascend_sim::Pool Sharing(const ascend_sim::Pool& other, uint32_t bytes, ascend_sim::Site site) {
  ascend_sim::RequireFits(other.memory, 0, bytes, site);
  return {{other.memory.begin, other.memory.begin, other.memory.begin + AlignUp(bytes, ascend_sim::kBlockBytes)}};
}

// The members that a pool calls on a queue or a TBuf.
class PoolMember {
 public:
  void InitStartBufHandle(TBufHandle /*handle*/, uint8_t buffers, uint32_t /*bytes*/, ASCEND_SIM_SITE) {
    ascend_sim::StartQueue(queue_, buffers, site);
  }
  template <class Pool>
  void InitBufHandle(Pool* pool, uint32_t slot, TBufHandle /*handle*/, uint32_t address, uint32_t bytes,
                     ASCEND_SIM_SITE) {
    buffer_ = {address, address, address + AlignUp(bytes, ascend_sim::kBlockBytes)};
    ascend_sim::PlaceInPool(pool->ascendSimPool, queue_, slot, buffer_, site);
  }

 protected:
  explicit PoolMember(ascend_sim::Queue queue = {}) : queue_(queue) {}

  ascend_sim::Queue queue_;
  ascend_sim::Local buffer_;
};

}  // namespace detail

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind : public detail::PoolMember {
 public:
  // Depth 0 is for the forms of AllocTensor and DeQue that fill in the caller's tensor. It sets no limit.
  TQueBind() : PoolMember({detail::Filled(src, dst), depth == 0 ? ascend_sim::kMaxQueueBuffers : depth}) {}

  template <class T>
  LocalTensor<T> AllocTensor(ASCEND_SIM_SITE) {
    return LocalTensor<T>(ascend_sim::AllocTensor(queue_, site));
  }
  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, ASCEND_SIM_SITE) {
    ascend_sim::EnQue(queue_, tensor.At(), site);
    return true;
  }
  template <class T>
  LocalTensor<T> DeQue(ASCEND_SIM_SITE) {
    return LocalTensor<T>(ascend_sim::DeQue(queue_, site));
  }
  // For a kernel that has kept the tensor.
  void DeQue(ASCEND_SIM_SITE) { ascend_sim::DeQue(queue_, site); }
  template <class T>
  void FreeTensor(LocalTensor<T>& tensor, ASCEND_SIM_SITE) {
    ascend_sim::FreeTensor(queue_, tensor.At(), site);
  }

  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, ASCEND_SIM_SITE) {
    tensor = AllocTensor<T>(site);
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor, ASCEND_SIM_SITE) {
    tensor = DeQue<T>(site);
  }

  // These pass a buffer between other pipes than the queue's own two.
  template <TPosition from, TPosition to, class T>
  bool EnQue(const LocalTensor<T>& tensor, ASCEND_SIM_SITE) {
    queue_.filled = detail::Filled(from, to);
    EnQue(tensor, site);
    queue_.filled = detail::Filled(src, dst);
    return true;
  }
  template <TPosition from, TPosition to, class T>
  LocalTensor<T> DeQue(ASCEND_SIM_SITE) {
    return DeQue<T>(site);
  }

  void FreeAllEvent(ASCEND_SIM_SITE) { ascend_sim::AwaitFreed(queue_, site); }
  bool HasIdleBuffer() const { return ascend_sim::HasFreeBuffer(queue_); }
  bool HasTensorInQue() const { return queue_.waiting != 0; }
  int32_t GetTensorCountInQue() const { return queue_.waiting; }
  bool VacantInQue() const { return queue_.waiting < queue_.depth; }

 private:
  friend class TPipe;
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth, mask> {};

template <TPosition position = TPosition::LCM>
class TBuf : public detail::PoolMember {
 public:
  // Without this constructor the class is an aggregate, and `TBuf<> buffer{}` does not compile.
  TBuf() : PoolMember(ascend_sim::Queue{}) {}

  // A TBuf accepts the calls of a queue, but they order nothing.
  template <class T>
  LocalTensor<T> AllocTensor() {
    return Get<T>();
  }
  template <class T>
  LocalTensor<T> DeQue() {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) {}
  template <class T>
  void FreeTensor(LocalTensor<T>& /*tensor*/) {}

  template <class T>
  LocalTensor<T> Get() {
    return LocalTensor<T>(buffer_);
  }
  template <class T>
  LocalTensor<T> Get(uint32_t size, ASCEND_SIM_SITE) {
    return GetWithOffset<T>(size, 0, site);
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t byteOffset, ASCEND_SIM_SITE) {
    ascend_sim::RequireFits(buffer_, byteOffset, uint64_t{size} * sizeof(T), site);
    return {{buffer_.begin + byteOffset, buffer_.begin, buffer_.end}, static_cast<uint32_t>(size * sizeof(T))};
  }

 private:
  friend class TPipe;
};

// Each TPipe allocates from the start of the unified buffer, so only one at a time may have buffers. A copy stands for
// its original.
class TPipe {
 public:
  explicit TPipe(ASCEND_SIM_SITE) : made_(site) { ascend_sim::OpenPipe(this, site); }
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe&) = default;
  ~TPipe() { Destroy(); }

  void Destroy() { ascend_sim::ClosePipe(this); }
  void Reset(ASCEND_SIM_SITE) { ascend_sim::ResetPipe(site); }
  void Init(ASCEND_SIM_SITE) { ascend_sim::CurrentPipe() == nullptr ? ascend_sim::OpenPipe(this, site) : Reset(site); }

  template <TPosition src, TPosition dst, int32_t depth, auto mask>
  bool InitBuffer(TQueBind<src, dst, depth, mask>& queue, ascend_sim::Field<uint8_t> buffers,
                  ascend_sim::Field<uint32_t> bytes, ASCEND_SIM_SITE) {
    MakeCurrent();
    ascend_sim::InitQueue(queue.queue_, detail::BufferCount(buffers, site), detail::BufferBytes(bytes, site), site);
    if (depth == 0) ascend_sim::ReserveQueueFlags(queue.queue_, site);
    return true;
  }
  template <TPosition position>
  bool InitBuffer(TBuf<position>& buffer, ascend_sim::Field<uint32_t> bytes, ASCEND_SIM_SITE) {
    MakeCurrent();
    buffer.buffer_ = ascend_sim::NewBuffer(detail::BufferBytes(bytes, site), site);
    return true;
  }
  // The room for all the buffers is taken, but a TBuf reaches only the first.
  template <TPosition position>
  bool InitBuffer(TBuf<position>& buffer, ascend_sim::Field<uint8_t> buffers, ascend_sim::Field<uint32_t> bytes,
                  ASCEND_SIM_SITE) {
    InitBuffer(buffer, bytes, site);
    for (uint32_t unused = 1; unused < detail::BufferCount(buffers, site); ++unused) ascend_sim::NewBuffer(bytes, site);
    return true;
  }

  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, ASCEND_SIM_SITE) {
    pool.ascendSimPool = {ascend_sim::ReserveBytes(bytes, site)};
    return true;
  }
  template <class Pool, class Shared, class = decltype(Shared::ascendSimPool)>
  bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared, ASCEND_SIM_SITE) {
    pool.ascendSimPool = detail::Sharing(shared.ascendSimPool, bytes, site);
    return true;
  }

  TEventID FetchEventID(HardEvent event, ASCEND_SIM_SITE) {
    return static_cast<TEventID>(ascend_sim::FreeEventId(detail::ToEvent(event), false, site));
  }
  template <HardEvent event>
  TEventID FetchEventID(ASCEND_SIM_SITE) {
    return FetchEventID(event, site);
  }
  template <HardEvent event>
  TEventID AllocEventID(ASCEND_SIM_SITE) {
    return static_cast<TEventID>(ascend_sim::FreeEventId(detail::ToEvent(event), true, site));
  }
  template <HardEvent event>
  void ReleaseEventID(TEventID id, ASCEND_SIM_SITE) {
    ascend_sim::ReleaseEventId(detail::ToEvent(event), id, site);
  }

 private:
  void MakeCurrent() const {
    if (ascend_sim::CurrentPipe() != original_) ascend_sim::SwitchPipe(original_, made_);
  }

  TPipe* original_ = this;
  ascend_sim::Site made_;
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascend_sim::CurrentPipe()); }
