// Functions of CANN that are not simulated, but without which torch_npu does not load or start. No header declares
// them, and they leave out the parameters that they do not read.
#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "cann/acl/status.h"
#include "support/text.h"

using namespace ascend_sim;

namespace {

constexpr const char* kNotSimulated = "this function of CANN is not simulated";

// The settings of CANN's operator compiler, and the runtime's switches such as determinism. A program can set and read
// them. They change nothing, because no built-in operator is compiled and every launch is deterministic.
struct Settings {
  static constexpr int kJitCompile = 10;

  std::mutex mutex;
  std::map<int, std::string> compiler = {{kJitCompile, "disable"}};
  std::map<int, int64_t> runtime;
};

template <class Work>
aclError WithSettings(const char* call, const Work& work) {
  static Settings& settings = *new Settings;
  const std::scoped_lock lock(settings.mutex);
  return StatusOf(call, [&] { work(settings); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): the names are CANN's
#pragma GCC visibility push(default)
extern "C" {

#define ASCEND_SIM_FAILS(name) \
  aclError name() { return FailQuietly(ACL_ERROR_API_NOT_SUPPORT, #name, kNotSimulated); }
ASCEND_SIM_FAILS(aclGetTensorDescDimV2)
ASCEND_SIM_FAILS(aclSetTensorFormat)
ASCEND_SIM_FAILS(aclSetTensorPlaceMent)
ASCEND_SIM_FAILS(aclSetTensorShape)
ASCEND_SIM_FAILS(aclopSetAttrBool)
ASCEND_SIM_FAILS(aclopSetAttrDataType)
ASCEND_SIM_FAILS(aclopSetAttrFloat)
ASCEND_SIM_FAILS(aclopSetAttrInt)
ASCEND_SIM_FAILS(aclopSetAttrListBool)
ASCEND_SIM_FAILS(aclopSetAttrListFloat)
ASCEND_SIM_FAILS(aclopSetAttrListInt)
ASCEND_SIM_FAILS(aclopSetAttrListListInt)
ASCEND_SIM_FAILS(aclopSetAttrString)
ASCEND_SIM_FAILS(aclmdlFinalizeDump)
ASCEND_SIM_FAILS(aclmdlInitDump)
ASCEND_SIM_FAILS(aclmdlSetDump)
ASCEND_SIM_FAILS(aclrtBinaryGetFunction)
ASCEND_SIM_FAILS(aclrtBinaryLoadFromData)
ASCEND_SIM_FAILS(aclrtGetFunctionAddr)
ASCEND_SIM_FAILS(rtDevBinaryRegister)
ASCEND_SIM_FAILS(rtFunctionRegister)
ASCEND_SIM_FAILS(rtGetC2cCtrlAddr)
ASCEND_SIM_FAILS(rtKernelLaunch)
ASCEND_SIM_FAILS(aclrtDeviceCanAccessPeer)
ASCEND_SIM_FAILS(aclrtDeviceEnablePeerAccess)
ASCEND_SIM_FAILS(aclrtDeviceGetBareTgid)
ASCEND_SIM_FAILS(aclrtMemExportToShareableHandle)
ASCEND_SIM_FAILS(aclrtMemImportFromShareableHandle)
ASCEND_SIM_FAILS(aclrtMemSetPidToShareableHandle)
ASCEND_SIM_FAILS(aclrtFreePhysical)
ASCEND_SIM_FAILS(aclrtMallocPhysical)
ASCEND_SIM_FAILS(aclrtMapMem)
ASCEND_SIM_FAILS(aclrtReleaseMemAddress)
ASCEND_SIM_FAILS(aclrtUnmapMem)
ASCEND_SIM_FAILS(aclrtProcessReport)
ASCEND_SIM_FAILS(MsprofRegisterCallback)
ASCEND_SIM_FAILS(MsprofReportAdditionalInfo)
ASCEND_SIM_FAILS(MsprofReportApi)
ASCEND_SIM_FAILS(MsprofReportCompactInfo)
#undef ASCEND_SIM_FAILS

// With this status, torch_npu uses its plain allocator instead of expandable segments.
aclError aclrtReserveMemAddress() { return FailQuietly(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, __func__, kNotSimulated); }

// These return what CANN's do when they fail. So there is never anything to destroy.
void* aclCreateDataBuffer() { return nullptr; }
void* aclCreateTensorDesc() { return nullptr; }
void* aclopCreateAttr() { return nullptr; }
aclFormat aclGetTensorDescFormat() { return ACL_FORMAT_UNDEFINED; }
aclDataType aclGetTensorDescType() { return ACL_DT_UNDEFINED; }
size_t aclGetTensorDescNumDims() { return 0; }
uint64_t MsprofGetHashId() { return UINT64_MAX; }
uint64_t MsprofSysCycleTime() { return 0; }
aclError aclDestroyDataBuffer() { return ACL_SUCCESS; }
void aclDestroyTensorDesc() {}
void aclopDestroyAttr() {}
void aclSetTensorDescName() {}
void aclAppLog() {}

// torch_npu calls this for a built-in operator whose aclnn function it has not found.
aclError aclopCompileAndExecute(const char* type) {
  return StatusOfTask(__func__, [&] {
    throw Refusal(ACL_ERROR_API_NOT_SUPPORT, Text("CANN's built-in operator ", type, " is not simulated"));
  });
}
aclError aclopCompileAndExecuteV2(const char* type) { return aclopCompileAndExecute(type); }

// No capture of a graph can begin, so the status is always 0, which means none.
aclError aclmdlRICaptureGetInfo(aclrtStream /*stream*/, int* status) {
  return StatusOf(__func__, [&] { Result(status) = 0; });
}

aclError aclSetCompileopt(int option, const char* value) {
  return WithSettings(__func__, [&](Settings& settings) { settings.compiler[option] = &Result(value); });
}

size_t aclGetCompileoptSize(int option) {
  size_t bytes = 0;
  WithSettings(__func__, [&](Settings& settings) { bytes = settings.compiler[option].size() + 1; });
  return bytes;
}

aclError aclGetCompileopt(int option, char* value, size_t bytes) {
  return WithSettings(__func__, [&](Settings& settings) {
    const std::string& text = settings.compiler[option];
    if (bytes <= text.size()) throw Refusal(ACL_ERROR_INVALID_PARAM, "the buffer is too small");
    std::memcpy(&Result(value), text.c_str(), text.size() + 1);
  });
}

aclError aclrtSetSysParamOpt(int option, int64_t value) {
  return WithSettings(__func__, [&](Settings& settings) { settings.runtime[option] = value; });
}
aclError aclrtCtxSetSysParamOpt(int option, int64_t value) { return aclrtSetSysParamOpt(option, value); }

aclError aclrtGetSysParamOpt(int option, int64_t* value) {
  return WithSettings(__func__, [&](Settings& settings) { Result(value) = settings.runtime[option]; });
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
