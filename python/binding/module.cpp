#include "module.h"

namespace ascend_reduce::binding {

PYBIND11_MODULE(_core, module) {
  module.attr("__version__") = ASCEND_REDUCE_VERSION;
  BindDataTypes(module);
  BindErrors(module);
  BindSettings(module);
  BindProfiler(module);
  BindMutator(module);
  BindKernel(module);
  BindProgram(module);
  BindRegistry(module);
  BindUserOperator(module);
  BindFunctions(module);
  BindLowering(module);
}

}  // namespace ascend_reduce::binding
