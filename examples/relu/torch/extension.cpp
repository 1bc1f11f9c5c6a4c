// The operator as a PyTorch extension, written as it would be for a card. Nothing in it knows of the simulator.
#include <torch/library.h>

#include "npu_cpp_extension.h"

namespace {

at::Tensor Relu(const at::Tensor& input) {
  const c10::OptionalDeviceGuard device(input.device());
  const at::Tensor x = input.contiguous();
  at::Tensor y = at::empty_like(x);
  EXEC_NPU_CMD_EXT(aclnnReluCustom, x, y);
  return y;
}

}  // namespace

TORCH_LIBRARY(example, library) { library.def("relu(Tensor x) -> Tensor"); }

TORCH_LIBRARY_IMPL(example, PrivateUse1, library) { library.impl("relu", &Relu); }
