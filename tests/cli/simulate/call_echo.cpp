// Calls both versions of the operator in echo/, through the headers that `simulate` generates for it.
#include <cstdio>
#include <vector>

#include "aclnn_echo.h"
#include "aclnn_echo_v2.h"

namespace {

struct Floats {
  explicit Floats(std::vector<float> initial, int64_t stride = 1) : values(std::move(initial)) {
    const auto count = static_cast<int64_t>(values.size()) / stride;
    aclrtMalloc(&data, Bytes(), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(data, Bytes(), values.data(), Bytes(), ACL_MEMCPY_HOST_TO_DEVICE);
    tensor = aclCreateTensor(&count, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &count, 1, data);
  }

  size_t Bytes() const { return values.size() * sizeof(float); }

  void Print() {
    aclrtSynchronizeDevice();
    aclrtMemcpy(values.data(), Bytes(), data, Bytes(), ACL_MEMCPY_DEVICE_TO_HOST);
    for (const float value : values) std::printf("%g ", value);
    std::printf("\n");
  }

  std::vector<float> values;
  void* data = nullptr;
  aclTensor* tensor;
};

}  // namespace

int main() {
  aclrtSetDevice(0);
  Floats state({1, 2, 3, 4}, 2);
  Floats seen(std::vector<float>(18));
  const Floats first({10});
  const Floats second({20});
  const Floats part({0, 0, 0});
  const int64_t integerValues[] = {0, 7};
  const float realValues[] = {0, 0.5};
  const bool flagValues[] = {false, true};
  double half = 0.5;
  int64_t nine = 9;
  const aclIntArray* integers = aclCreateIntArray(integerValues, 2);
  const aclFloatArray* reals = aclCreateFloatArray(realValues, 2);
  const aclBoolArray* flags = aclCreateBoolArray(flagValues, 2);
  const aclScalar* step = aclCreateScalar(&half, ACL_DOUBLE);
  const aclScalar* scalars[] = {aclCreateScalar(&nine, ACL_INT64), aclCreateScalar(&nine, ACL_INT64)};
  const aclScalarList* steps = aclCreateScalarList(scalars, 2);
  const aclTensor* members[] = {first.tensor, second.tensor};
  aclTensorList* list = aclCreateTensorList(members, 2);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;

  const auto prepare = [&](int64_t integer) {
    return aclnnEchoGetWorkspaceSize(state.tensor, nullptr, integers, reals, flags, step, steps, list, false, integer,
                                     1.5, nullptr, nullptr, nullptr, nullptr, seen.tensor, nullptr, part.tensor, &bytes,
                                     &executor);
  };
  std::printf("%d\n", prepare(-1));
  aclnnEcho(nullptr, bytes, executor, nullptr);
  std::printf("%s\n", aclGetRecentErrMsg());
  prepare(6);
  aclnnEcho(nullptr, bytes, executor, nullptr);
  seen.Print();

  aclrtSetDeviceResLimit(0, ACL_RT_DEV_RES_VECTOR_CORE, 8);
  char text[] = "x";
  const Floats copy({0});
  aclnnEchoV2GetWorkspaceSize(state.tensor, first.tensor, integers, reals, flags, step, steps, list, true, 6, 1.5, text,
                              integers, reals, flags, 11, seen.tensor, copy.tensor, part.tensor, &bytes, &executor);
  aclnnEchoV2(nullptr, bytes, executor, nullptr);
  seen.Print();
  state.Print();
  int64_t* sizes = nullptr;
  uint64_t rank = 0;
  aclGetViewShape(part.tensor, &sizes, &rank);
  std::printf("%d\n", static_cast<int>(sizes[0]));
  delete[] sizes;
  return aclDestroyTensorList(list) != 0 || aclDestroyTensor(first.tensor) == 0 ? 1 : 0;
}
