// TPipe, which shares out the unified buffer and the flags, and the queues and plain buffers that it makes.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/tensor.h"

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
 public:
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
  template <class T>
  void FreeTensor(LocalTensor<T>& tensor, ASCEND_SIM_SITE) {
    ascend_sim::FreeTensor(queue_, tensor.At(), site);
  }

  bool HasTensorInQue() const { return queue_.waiting != 0; }
  int32_t GetTensorCountInQue() const { return queue_.waiting; }
  bool VacantInQue() const { return queue_.waiting < depth; }

 private:
  friend class TPipe;

  static constexpr HardEvent kFilled = src == TPosition::GM   ? HardEvent::MTE2_V
                                       : dst == TPosition::GM ? HardEvent::V_MTE3
                                                              : HardEvent::MTE2_MTE3;
  ascend_sim::Queue queue_{detail::ToEvent(kFilled), depth};
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth, mask> {};

template <TPosition position = TPosition::LCM>
class TBuf {
 public:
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
    ascend_sim::RequireRoom(buffer_, byteOffset, uint64_t{size} * sizeof(T), site);
    return {{buffer_.begin + byteOffset, buffer_.begin, buffer_.end}, static_cast<uint32_t>(size * sizeof(T))};
  }

 private:
  friend class TPipe;

  ascend_sim::Local buffer_;
};

class TPipe {
 public:
  explicit TPipe(ASCEND_SIM_SITE) { ascend_sim::OpenPipe(this, site); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe() { Destroy(); }

  void Destroy() { ascend_sim::ClosePipe(this); }
  void Reset(ASCEND_SIM_SITE) { ascend_sim::ResetPipe(site); }

  template <TPosition src, TPosition dst, int32_t depth, auto mask>
  bool InitBuffer(TQueBind<src, dst, depth, mask>& queue, uint8_t buffers, uint32_t bytes, ASCEND_SIM_SITE) {
    ascend_sim::InitQueue(queue.queue_, buffers, bytes, site);
    return true;
  }
  template <TPosition position>
  bool InitBuffer(TBuf<position>& buffer, uint32_t bytes, ASCEND_SIM_SITE) {
    buffer.buffer_ = ascend_sim::NewBuffer(bytes, site);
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
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascend_sim::CurrentPipe()); }
