// A dynamic input: several tensors behind one pointer. In 64-bit words it holds the byte offset of the pointers, then
// for each tensor its rank (low half) and its sizes, and last the pointers.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  __gm__ T* GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  uint64_t rank_ = 0;
  uint64_t index_ = 0;
  __gm__ T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(__gm__ void* list, uint32_t /*bytes*/ = 0, uint32_t /*count*/ = 0) { Init(list); }
  void Init(__gm__ void* list, uint32_t /*bytes*/ = 0, uint32_t /*count*/ = 0) {
    words_.SetGlobalBuffer(static_cast<__gm__ uint64_t*>(list));
  }

  // A list without shapes has one entry of rank 0, whose high half is the count.
  uint32_t GetSize(ASCEND_SIM_SITE) const {
    return Rank(site) == 0 ? words_.GetValue(1, site) >> 32 : (FirstPointer(site) - 1) / (Rank(site) + 1);
  }

  template <class T>
  __gm__ T* GetDataPtr(uint32_t index, ASCEND_SIM_SITE) const {
    return reinterpret_cast<__gm__ T*>(words_.GetValue(FirstPointer(site) + index, site));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& tensor, uint32_t index, ASCEND_SIM_SITE) const {
    tensor.rank_ = Rank(site);
    tensor.index_ = index;
    tensor.data_ = GetDataPtr<T>(index, site);
    for (uint64_t axis = 0; axis < tensor.rank_; ++axis)
      tensor.shape_[axis] = words_.GetValue((index * (tensor.rank_ + 1)) + 2 + axis, site);
  }

 private:
  uint32_t Rank(ascend_sim::Site site) const { return static_cast<uint32_t>(words_.GetValue(1, site)); }
  uint64_t FirstPointer(ascend_sim::Site site) const { return words_.GetValue(0, site) / sizeof(uint64_t); }

  GlobalTensor<uint64_t> words_;
};

}  // namespace AscendC
