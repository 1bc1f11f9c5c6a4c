#include "cann/aclnn/descriptions.h"

#include "aclnn/acl_meta.h"
#include "ascend_sim/device.h"
#include "ascend_sim/strided_copy.h"

namespace ascend_sim::aclnn {
namespace {

int64_t ElementBytes(const View& view) { return ge::GetSizeByDataType(view.tensor.GetDataType()); }

// Returns false if a size or a stride is negative, or if the view's size or extent in bytes overflows.
bool SetLayout(View& view, const int64_t* sizes, uint64_t rank, const int64_t* strides) {
  gert::Shape& shape = view.tensor.MutableStorageShape();
  shape.SetDimNum(rank);
  view.strides.SetDimNum(rank);
  int64_t dense = ElementBytes(view);
  int64_t span = 0;
  for (size_t axis = rank; axis-- > 0;) {
    shape[axis] = sizes[axis];
    int64_t& stride = view.strides[axis] = dense;
    int64_t reach = 0;
    const bool overflows = (strides != nullptr && __builtin_mul_overflow(strides[axis], ElementBytes(view), &stride)) ||
                           __builtin_mul_overflow(dense, sizes[axis], &dense) ||
                           __builtin_mul_overflow(stride, sizes[axis], &reach) ||
                           __builtin_add_overflow(span, reach, &span);
    if (overflows || sizes[axis] < 0 || stride < 0) return false;
  }
  return true;
}

template <class T>
aclnnStatus Destroy(Table<T>& table, const void* handle, const char* call) {
  return handle == nullptr ? ACL_SUCCESS : StatusOf(call, [&] { table.Take(handle, "the handle"); });
}

}  // namespace

bool View::IsContiguous() const { return IsDense(tensor.GetStorageShape(), ElementBytes(*this), strides); }

size_t View::SpannedBytes() const {
  if (tensor.GetShapeSize() == 0) return 0;
  size_t bytes = ElementBytes(*this);
  for (size_t axis = 0; axis < strides.GetDimNum(); ++axis)
    bytes += (tensor.GetStorageShape()[axis] - 1) * strides[axis];
  return bytes;
}

std::vector<char> View::Gathered() const {
  const gert::Shape& shape = tensor.GetStorageShape();
  const int64_t size = ElementBytes(*this);
  std::vector<char> bytes(tensor.GetSize());
  CopyStrided(shape, size, {static_cast<char*>(tensor.GetAddr()), strides}, {bytes.data(), DenseStrides(shape, size)},
              DeviceOptions().threads);
  return bytes;
}

Table<const View>& Views() {
  static Table<const View> table;
  return table;
}

Table<const std::vector<int64_t>>& IntArrays() {
  static Table<const std::vector<int64_t>> table;
  return table;
}

}  // namespace ascend_sim::aclnn

using namespace ascend_sim::aclnn;
using namespace ascend_sim;

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat /*format*/, const int64_t* /*storageDims*/,
                           uint64_t /*storageDimsNum*/, void* tensorData) {
  aclTensor* handle = nullptr;
  StatusOf(__func__, [&] {
    const auto view = std::make_shared<View>();
    view->tensor.SetDataType(static_cast<ge::DataType>(dataType));
    const bool readable = viewDimsNum <= gert::Shape::kMaxDimNum && (viewDims != nullptr || viewDimsNum == 0);
    if (!readable || offset < 0 || ElementBytes(*view) <= 0 || !SetLayout(*view, viewDims, viewDimsNum, stride)) {
      throw Refusal(kInvalidArgument, "the type, sizes, strides and offset describe no tensor");
    }
    view->tensor.Place(static_cast<uint8_t*>(tensorData) + offset * ElementBytes(*view));
    handle = Views().Add<aclTensor>(view);
  });
  return handle;
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  if (value == nullptr && size > 0) return nullptr;
  return IntArrays().Add<aclIntArray>(std::make_shared<std::vector<int64_t>>(value, value + size));
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return StatusOf(__func__, [&] {
    const gert::Shape shape = Views().Get(tensor, "the tensor")->tensor.GetStorageShape();
    int64_t*& sizes = Result(viewDims);
    Result(viewDimsNum) = shape.GetDimNum();
    sizes = new int64_t[shape.GetDimNum()];
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) sizes[axis] = shape[axis];
  });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return StatusOf(__func__, [&] {
    Result(dataType) = static_cast<aclDataType>(Views().Get(tensor, "the tensor")->tensor.GetDataType());
  });
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Destroy(Views(), tensor, __func__); }

aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return Destroy(IntArrays(), array, __func__); }
