// Stands in for CANN's libopapi_math.so on the simulated runtime. It has the functions that `verify` calls, with CANN's
// signatures, and runs them on this package's operators. The variable STAND_IN_FAULT makes it misbehave.
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <string>
#include <thread>

#include "ascend_sim/aclnn.h"
#include "ascend_sim/kernel_registry.h"
#include "kernel_operator.h"
#include "register/op_def_registry.h"

using ascend_sim::LaunchAclnn;
using ascend_sim::PrepareAclnn;

namespace {

constexpr aclnnStatus kKernelNotFound = 561003;

bool HasFault(const std::string& name) {
  const char* fault = std::getenv("STAND_IN_FAULT");
  return fault != nullptr && name == fault;
}

// An operator whose kernel never ends.
class Endless : public ops::OpDef {
 public:
  explicit Endless(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling([](gert::TilingContext* context) { return context->SetBlockDim(2); }).AddConfig("ascend910b");
  }
};
OP_ADD(Endless);

void EndlessKernel(GM_ADDR /*x*/, GM_ADDR /*y*/, GM_ADDR /*workspace*/, GM_ADDR /*tiling*/) {
  while (true) AscendC::PipeBarrier<PIPE_V>();
}
const bool kRegistered = ascend_sim::RegisterKernel<EndlessKernel>("endless", {});

const char* AmaxType() {
  if (HasFault("hang")) return "Endless";
  return HasFault("wrong") ? "ReduceMin" : "ReduceMax";
}

aclDataType TypeOf(const aclTensor* tensor) {
  aclDataType type = ACL_DT_UNDEFINED;
  aclGetDataType(tensor, &type);
  return type;
}

// A tensor for the values that aclnnArgMax does not return. It lives as long as the process.
const aclTensor* UnusedValues(const aclTensor* x, const aclTensor* indices) {
  constexpr size_t kBytes = size_t{1} << 26;
  static void* memory = nullptr;
  if (memory == nullptr) aclrtMalloc(&memory, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  int64_t* sizes = nullptr;
  uint64_t rank = 0;
  aclGetViewShape(indices, &sizes, &rank);
  const std::unique_ptr<int64_t[]> owner(sizes);
  return aclCreateTensor(sizes, rank, TypeOf(x), nullptr, 0, ACL_FORMAT_ND, sizes, rank, memory);
}

// Of equal elements it takes the last, so that its ties differ from those of the reference.
aclnnStatus PrepareArg(const aclTensor* x, int64_t dim, bool getMax, bool keepDim, const aclTensor* values,
                       const aclTensor* indices, uint64_t* size, aclOpExecutor** executor) {
  const int64_t indexType = TypeOf(indices);
  const bool direction = getMax != HasFault("wrong");
  return PrepareAclnn("ArgMinMax", {x, dim, direction, keepDim, true, indexType, values, indices}, size, executor);
}

aclnnStatus Launch(const char* type, void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  if (HasFault("crash")) std::raise(SIGKILL);
  if (HasFault("slow host")) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return HasFault("no output") ? ACL_SUCCESS : LaunchAclnn(type, workspace, size, executor, stream);
}

}  // namespace

#define SECOND_PHASE(name, type)                                                                  \
  aclnnStatus name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) { \
    return Launch(type, workspace, size, executor, stream);                                       \
  }

#pragma GCC visibility push(default)
extern "C" {

aclnnStatus aclnnAmaxGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim, const aclTensor* out,
                                      uint64_t* size, aclOpExecutor** executor) {
  if (HasFault("refusal")) return kKernelNotFound;
  if (HasFault("hang")) return PrepareAclnn(AmaxType(), {self, out}, size, executor);
  return PrepareAclnn(AmaxType(), {self, dim, keepDim, false, out}, size, executor);
}
SECOND_PHASE(aclnnAmax, AmaxType())

aclnnStatus aclnnAminGetWorkspaceSize(const aclTensor* self, const aclIntArray* dim, bool keepDim, const aclTensor* out,
                                      uint64_t* size, aclOpExecutor** executor) {
  return PrepareAclnn("ReduceMin", {self, dim, keepDim, false, out}, size, executor);
}
SECOND_PHASE(aclnnAmin, "ReduceMin")

aclnnStatus aclnnArgMaxGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepDim, const aclTensor* out,
                                        uint64_t* size, aclOpExecutor** executor) {
  return PrepareArg(self, dim, true, keepDim, UnusedValues(self, out), out, size, executor);
}
SECOND_PHASE(aclnnArgMax, "ArgMinMax")

aclnnStatus aclnnArgMinGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepDim, const aclTensor* out,
                                        uint64_t* size, aclOpExecutor** executor) {
  return PrepareArg(self, dim, false, keepDim, UnusedValues(self, out), out, size, executor);
}
SECOND_PHASE(aclnnArgMin, "ArgMinMax")

aclnnStatus aclnnMaxDimGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepDim, const aclTensor* out,
                                        const aclTensor* indices, uint64_t* size, aclOpExecutor** executor) {
  return PrepareArg(self, dim, true, keepDim, out, indices, size, executor);
}
SECOND_PHASE(aclnnMaxDim, "ArgMinMax")

aclnnStatus aclnnMinDimGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepDim, const aclTensor* out,
                                        const aclTensor* indices, uint64_t* size, aclOpExecutor** executor) {
  return PrepareArg(self, dim, false, keepDim, out, indices, size, executor);
}
SECOND_PHASE(aclnnMinDim, "ArgMinMax")

aclnnStatus aclnnTopkGetWorkspaceSize(const aclTensor* self, int64_t k, int64_t dim, bool largest, bool sorted,
                                      const aclTensor* values, const aclTensor* indices, uint64_t* size,
                                      aclOpExecutor** executor) {
  const aclIntArray* count = aclCreateIntArray(&k, 1);
  const bool getMax = largest != (HasFault("wrong") || !sorted);
  return PrepareAclnn("ArgTopK", {self, count, dim, getMax, int64_t{ACL_INT64}, values, indices}, size, executor);
}
SECOND_PHASE(aclnnTopk, "ArgTopK")

}  // extern "C"
#pragma GCC visibility pop
