#include "cann/aclnn/descriptions.h"

#include <algorithm>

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

View DenseLike(const View& view, const char* data) {
  View dense{view.tensor, DenseStrides(view.tensor.GetStorageShape(), ElementBytes(view))};
  dense.tensor.Place(data);
  return dense;
}

template <class Handle>
Handle* CreateNumbers(ge::DataType type, const void* values, uint64_t count) {
  const int64_t size = ge::GetSizeInBytes(static_cast<int64_t>(count), type);
  if ((values == nullptr && count > 0) || size < 0) return nullptr;
  const auto* bytes = static_cast<const char*>(values);
  return Live<Handle>().template Add<Handle>(std::make_shared<Numbers>(Numbers{type, count, {bytes, bytes + size}}));
}

template <class List, class Member>
List* CreateList(const Member* const* members, uint64_t count) {
  if (members == nullptr && count > 0) return nullptr;
  return Live<List>().template Add<List>(std::make_shared<std::vector<const Member*>>(members, members + count));
}

template <class Handle>
aclnnStatus Destroy(const Handle* handle, const char* call) {
  return handle == nullptr ? ACL_SUCCESS : StatusOf(call, [&] { Live<Handle>().Take(handle, "the handle"); });
}

template <class List>
aclnnStatus DestroyList(const List* list, const char* call) {
  if (list == nullptr) return ACL_SUCCESS;
  aclnnStatus ofMembers = ACL_SUCCESS;
  const aclnnStatus ofList = StatusOf(call, [&] {
    const auto members = Live<List>().Take(list, "the list");
    for (const auto* member : *members) ofMembers = std::max(ofMembers, Destroy(member, call));
  });
  return std::max(ofList, ofMembers);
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
  std::vector<char> bytes(tensor.GetSize());
  DenseLike(*this, bytes.data()).CopyFrom(*this);
  return bytes;
}

void View::Scatter(const char* data) const { CopyFrom(DenseLike(*this, data)); }

void View::CopyFrom(const View& source) const {
  if (tensor.GetShapeSize() == 0) return;
  // A complex number may be larger than the elements that CopyStrided takes, so it is copied in parts.
  const int64_t part = std::min<int64_t>(ElementBytes(*this), sizeof(uint64_t));
  for (int64_t offset = 0; offset < ElementBytes(*this); offset += part) {
    const auto layout = [&](const View& view) {
      return Layout{static_cast<char*>(view.tensor.GetAddr()) + offset, view.strides};
    };
    CopyStrided(tensor.GetStorageShape(), part, layout(source), layout(*this), DeviceOptions().threads);
  }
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
    const bool hasWholeBytes = ElementBytes(*view) > 0 && ElementBytes(*view) < ge::kDataTypeSizeBitOffset;
    if (!readable || offset < 0 || !hasWholeBytes || !SetLayout(*view, viewDims, viewDimsNum, stride)) {
      throw Refusal(kInvalidArgument, "the type, sizes, strides and offset describe no tensor");
    }
    view->tensor.Place(static_cast<uint8_t*>(tensorData) + offset * ElementBytes(*view));
    handle = Live<aclTensor>().Add<aclTensor>(view);
  });
  return handle;
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return CreateNumbers<aclIntArray>(ge::DT_INT64, value, size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return CreateNumbers<aclFloatArray>(ge::DT_FLOAT, value, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return CreateNumbers<aclBoolArray>(ge::DT_BOOL, value, size);
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return CreateNumbers<aclScalar>(static_cast<ge::DataType>(dataType), value, 1);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return CreateList<aclTensorList>(value, size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return CreateList<aclScalarList>(value, size);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return StatusOf(__func__, [&] {
    const gert::Shape shape = Find(tensor, "the tensor")->tensor.GetStorageShape();
    int64_t*& sizes = Result(viewDims);
    Result(viewDimsNum) = shape.GetDimNum();
    sizes = new int64_t[shape.GetDimNum()];
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) sizes[axis] = shape[axis];
  });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return StatusOf(
      __func__, [&] { Result(dataType) = static_cast<aclDataType>(Find(tensor, "the tensor")->tensor.GetDataType()); });
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Destroy(tensor, __func__); }

aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Destroy(scalar, __func__); }

aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return Destroy(array, __func__); }

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return Destroy(array, __func__); }

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return Destroy(array, __func__); }

aclnnStatus aclDestroyTensorList(const aclTensorList* array) { return DestroyList(array, __func__); }

aclnnStatus aclDestroyScalarList(const aclScalarList* array) { return DestroyList(array, __func__); }
