// The operators of `ascend-reduce simulate --op`. That command has built their host code, and it builds each kernel
// when a call first needs it. python/ascend_reduce/simulate/server.py is the other side.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "ascend_sim/loaded_operator.h"

namespace ascend_sim::aclnn {

// Any thread may use it. Its functions throw Refusal.
class ServedOperator {
 public:
  static ServedOperator& Find(const std::string& type);

  // `position` is that of a combination of types.
  Entry Kernel(size_t position, uint64_t tilingKey);

  const LoadedOperator loaded;
  const bool autoSync;
  const std::vector<std::string> roles;

 private:
  ServedOperator(const std::string& type, const std::vector<std::string>& description);

  std::mutex mutex_;
  std::map<std::pair<size_t, uint64_t>, Entry> kernels_;
};

}  // namespace ascend_sim::aclnn
