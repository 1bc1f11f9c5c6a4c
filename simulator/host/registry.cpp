#include "ascend_sim/kernel_registry.h"

namespace ascend_sim {

void RegisterKernel(KernelCopy copy) {
  static std::vector<KernelCopy> copies;
  copies.push_back(std::move(copy));
}

}  // namespace ascend_sim
