// Copies of 4-bit integers. They move as bytes, two in each.
#pragma once

#include "ascendc/copy.h"

namespace AscendC {
namespace detail {

inline LocalTensor<int8_t> AsBytes(const LocalTensor<int4b_t>& tensor) { return tensor.ReinterpretCast<int8_t>(); }
inline GlobalTensor<int8_t> AsBytes(const GlobalTensor<int4b_t>& tensor) { return GlobalTensor<int8_t>(tensor.At()); }

}  // namespace detail

#define ASCEND_SIM_INT4_COPY(To, From)                                                                   \
  inline void DataCopy(const To<int4b_t>& dst, const From<int4b_t>& src, const DataCopyParams& params,   \
                       ASCEND_SIM_SITE) {                                                                \
    DataCopy(detail::AsBytes(dst), detail::AsBytes(src), params, site);                                  \
  }                                                                                                      \
  template <class Count, class = std::enable_if_t<std::is_integral_v<Count>>>                            \
  void DataCopy(const To<int4b_t>& dst, const From<int4b_t>& src, const Count& count, ASCEND_SIM_SITE) { \
    DataCopy(detail::AsBytes(dst), detail::AsBytes(src), count / 2, site);                               \
  }
ASCEND_SIM_INT4_COPY(LocalTensor, GlobalTensor)
ASCEND_SIM_INT4_COPY(GlobalTensor, LocalTensor)
#undef ASCEND_SIM_INT4_COPY

#define ASCEND_SIM_INT4_COPY_OUT(Params)                                                                           \
  inline void DataCopyPad(const GlobalTensor<int4b_t>& dst, const LocalTensor<int4b_t>& src, const Params& params, \
                          ASCEND_SIM_SITE) {                                                                       \
    DataCopyPad(detail::AsBytes(dst), detail::AsBytes(src), params, site);                                         \
  }
ASCEND_SIM_INT4_COPY_OUT(DataCopyParams)
ASCEND_SIM_INT4_COPY_OUT(DataCopyExtParams)
#undef ASCEND_SIM_INT4_COPY_OUT

}  // namespace AscendC
