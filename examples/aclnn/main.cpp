// Calls the reductions, the arg search and top-k through aclnn, on a device or on the simulator.
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "acl/acl.h"
#include "aclnn_arg_min_max_custom.h"
#include "aclnn_arg_top_k_custom.h"
#include "aclnn_reduce_max_custom.h"
#include "aclnn_reduce_min_custom.h"

namespace {

void Check(int status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  std::cerr << "error " << status << ": " << (message != nullptr ? message : "") << '\n';
  std::exit(EXIT_FAILURE);
}

// A row-major matrix in device memory.
template <class T, aclDataType kType>
class Matrix {
 public:
  Matrix(int64_t rows, int64_t columns) : bytes_(rows * columns * sizeof(T)) {
    const int64_t sizes[] = {rows, columns};
    const int64_t strides[] = {columns, 1};
    Check(aclrtMalloc(&data_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST));
    tensor_ = aclCreateTensor(sizes, 2, kType, strides, 0, ACL_FORMAT_ND, sizes, 2, data_);
  }
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  ~Matrix() {
    aclDestroyTensor(tensor_);
    aclrtFree(data_);
  }

  const aclTensor* Tensor() const { return tensor_; }

  void Write(const std::vector<T>& values) {
    Check(aclrtMemcpy(data_, bytes_, values.data(), values.size() * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE));
  }

  void Print(const char* label) const {
    std::vector<T> values(bytes_ / sizeof(T));
    Check(aclrtMemcpy(values.data(), bytes_, data_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST));
    std::cout << label << ':';
    for (const T value : values) std::cout << ' ' << value;
    std::cout << '\n';
  }

 private:
  size_t bytes_;
  void* data_ = nullptr;
  aclTensor* tensor_ = nullptr;
};

using Floats = Matrix<float, ACL_FLOAT>;
using Indices = Matrix<int64_t, ACL_INT64>;

// The first phase plans the call and asks for a workspace. The second queues the kernel on the stream.
template <class Prepare, class Launch, class... Arguments>
void Call(aclrtStream stream, Prepare prepare, Launch launch, Arguments... arguments) {
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  Check(prepare(arguments..., &bytes, &executor));
  void* workspace = nullptr;
  if (bytes > 0) Check(aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(launch(workspace, bytes, executor, stream));
  Check(aclrtSynchronizeStream(stream));
  if (bytes > 0) Check(aclrtFree(workspace));
}

void Reduce(aclrtStream stream, const Floats& x, int64_t axis) {
  const aclIntArray* axes = aclCreateIntArray(&axis, 1);
  const Floats y(2, 1);
  Call(stream, aclnnReduceMaxCustomGetWorkspaceSize, aclnnReduceMaxCustom, x.Tensor(), axes, /*keepDims*/ true,
       /*noopWithEmptyAxes*/ true, y.Tensor());
  y.Print("max");
  Call(stream, aclnnReduceMinCustomGetWorkspaceSize, aclnnReduceMinCustom, x.Tensor(), axes, /*keepDims*/ true,
       /*noopWithEmptyAxes*/ true, y.Tensor());
  y.Print("min");
  aclDestroyIntArray(axes);
}

void ArgMax(aclrtStream stream, const Floats& x, int64_t axis) {
  const Floats values(2, 1);
  const Indices indices(2, 1);
  Call(stream, aclnnArgMinMaxCustomGetWorkspaceSize, aclnnArgMinMaxCustom, x.Tensor(), axis, /*getMax*/ true,
       /*keepDims*/ true, /*selectLastIndex*/ false, ACL_INT64, values.Tensor(), indices.Tensor());
  indices.Print("argmax");
}

void TopK(aclrtStream stream, const Floats& x, int64_t axis, int64_t k) {
  const aclIntArray* count = aclCreateIntArray(&k, 1);
  const Floats values(2, k);
  const Indices indices(2, k);
  Call(stream, aclnnArgTopKCustomGetWorkspaceSize, aclnnArgTopKCustom, x.Tensor(), count, axis, /*getMax*/ true,
       ACL_INT64, values.Tensor(), indices.Tensor());
  values.Print("top values");
  indices.Print("top indices");
  aclDestroyIntArray(count);
}

}  // namespace

int main() {
  aclrtStream stream = nullptr;
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  Check(aclrtCreateStream(&stream));
  {
    Floats x(2, 4);
    x.Write({3, 9, -1, 9, 7, 0, 8, 2});
    Reduce(stream, x, 1);
    ArgMax(stream, x, 1);
    TopK(stream, x, 1, 2);
  }
  Check(aclrtDestroyStream(stream));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
}
