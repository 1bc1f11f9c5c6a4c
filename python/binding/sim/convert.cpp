#include "convert.h"

#include <array>

#include "ascend_sim/element_types.h"
#include "ascend_sim/operator.h"

namespace ascend_reduce::binding {
namespace {

// These are looked up once, and never released. bfloat16 is looked up only when it is first used, because ml_dtypes can
// take longer to import than the whole package.
struct NumPy {
  py::handle arrayType;
  py::handle boolType;
  std::array<py::handle, ge::DT_UNDEFINED> dtypes;
} numpy;

bool IsBool(py::handle value) { return PyBool_Check(value.ptr()) || py::type::handle_of(value).is(numpy.boolType); }

// Gives null if the value is not an integer.
py::object Index(py::handle value) {
  auto index = py::reinterpret_steal<py::object>(PyNumber_Index(value.ptr()));
  if (!index && PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw py::error_already_set();
  PyErr_Clear();
  return index;
}

// `onOverflow` gets the start of a message, and must throw.
template <class OnOverflow>
int64_t ToInt64(const char* name, py::handle value, const OnOverflow& onOverflow) {
  const py::object index = IsBool(value) ? py::object() : Index(value);
  if (!index) throw py::type_error(std::string(name) + " is " + Repr(value) + ", but must be an integer");
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(index.ptr(), &overflow);
  if (overflow != 0) onOverflow(std::string(name) + " is " + Repr(index));
  return number;
}

// For NumPy's name of each type, gives its name in Ascend C, its name in CANN, and CANN's number for it.
py::dict TypeNames() {
  const py::dict names;
  for (const ascend_sim::TypeInfo& info : ascend_sim::kTypeInfo) {
    names[info.numpyName] = py::make_tuple(info.ascendCName, info.cannName, info.cannCode);
  }
  return names;
}

void CheckRank(size_t rank) {
  if (rank <= gert::Shape::kMaxDimNum) return;
  throw py::value_error("the shape has rank " + std::to_string(rank) + ", but the limit is " +
                        std::to_string(gert::Shape::kMaxDimNum));
}

// Gives an array that uses the memory of `owner`, and keeps it alive. The strides are in elements.
py::array ArrayAt(uintptr_t address, const py::tuple& sizes, const py::tuple& strides, const py::dtype& dtype,
                  py::handle owner) {
  std::vector<py::ssize_t> shape(sizes.size());
  std::vector<py::ssize_t> steps(sizes.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = sizes[axis].cast<py::ssize_t>();
    steps[axis] = strides[axis].cast<py::ssize_t>() * dtype.itemsize();
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python has the address only as an integer.
  return {dtype, std::move(shape), std::move(steps), reinterpret_cast<const void*>(address), owner};
}

}  // namespace

void BindDataTypes(py::module_& module) {
  module.def("type_names", TypeNames);
  module.def("array_at", ArrayAt);
  numpy.arrayType = py::object(py::module_::import("numpy").attr("ndarray")).release();
  numpy.boolType = py::object(py::module_::import("numpy").attr("bool_")).release();
  for (const ge::DataType type : ArrayTypes()) {
    if (type != ge::DT_BF16) numpy.dtypes[type] = py::dtype(ascend_sim::Name(type)).release();
  }
}

std::string Repr(py::handle value) { return py::module_::import("reprlib").attr("repr")(value).cast<std::string>(); }

py::str ToText(const char* bytes) { return py::reinterpret_steal<py::str>(PyUnicode_DecodeFSDefault(bytes)); }

void RaiseAxisError(const std::string& message) {
  py::set_error(py::module_::import("numpy.exceptions").attr("AxisError"), message.c_str());
  throw py::error_already_set();
}

bool ToFlag(const char* name, py::handle value) {
  if (IsBool(value)) return PyObject_IsTrue(value.ptr()) != 0;
  const py::object index = Index(value);
  if (index && (index.equal(py::int_(0)) || index.equal(py::int_(1)))) return PyObject_IsTrue(index.ptr()) != 0;
  throw py::type_error(std::string(name) + " is " + Repr(value) + ", but must be True or False");
}

int64_t ToInteger(const char* name, py::handle value) {
  return ToInt64(name, value, [](const std::string& subject) {
    throw py::value_error(subject + ", which overflows: it must fit 64 bits");
  });
}

int64_t ToAxis(const char* name, py::handle value) {
  return ToInt64(name, value, [](const std::string& subject) {
    RaiseAxisError(subject + ", which is out of bounds: it must be in [-rank, rank - 1]");
  });
}

py::list ToList(const int64_t* integers, size_t count) {
  py::list list(count);
  for (size_t i = 0; i < count; ++i) list[i] = integers[i];
  return list;
}

bool IsSequence(py::handle value) {
  PyObject* object = value.ptr();
  if (PySequence_Check(object) == 0 || PyUnicode_Check(object) || PyBytes_Check(object)) return false;
  if (PySequence_Size(object) >= 0) return true;
  PyErr_Clear();  // An array of rank 0 has no length.
  return false;
}

gert::Shape ToShape(py::handle value) {
  if (!IsSequence(value)) {
    if (PyIndex_Check(value.ptr()) != 0) return {ToInteger("shape", value)};
    throw py::type_error("shape is " + Repr(value) + ", but must be a sequence of integers");
  }
  CheckRank(py::len(value));
  gert::Shape shape;
  for (const py::handle size : value) shape.AppendDim(ToInteger("a size in shape", size));
  return shape;
}

py::tuple ToTuple(const gert::Shape& shape) {
  py::tuple sizes(shape.GetDimNum());
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) sizes[axis] = shape[axis];
  return sizes;
}

py::array ToArray(py::handle value) {
  if (py::type::handle_of(value).is(numpy.arrayType)) return py::reinterpret_borrow<py::array>(value);
  if (py::isinstance<py::array>(value) && py::isinstance(value, py::module_::import("numpy.ma").attr("MaskedArray"))) {
    throw py::type_error("x is a masked array, whose mask would be lost; pass x.filled(value) or x.data");
  }
  try {
    return py::module_::import("numpy").attr("asarray")(value);
  } catch (py::error_already_set& error) {
    if (!error.matches(PyExc_Exception) || !py::hasattr(value, "__torch_function__")) throw;
    py::raise_from(error, PyExc_TypeError,
                   "NumPy cannot read a tensor that is bfloat16, requires a gradient or is not on the CPU; "
                   "ascend_reduce.torch has the same functions for PyTorch's tensors");
    throw py::error_already_set();
  }
}

gert::Shape ShapeOf(const py::array& array) {
  CheckRank(array.ndim());
  gert::Shape shape;
  for (py::ssize_t axis = 0; axis < array.ndim(); ++axis) shape.AppendDim(array.shape()[axis]);
  return shape;
}

const std::vector<ge::DataType>& ArrayTypes() {
  // The list is never destroyed, because other threads may still use it while the process exits.
  static const auto* const types = [] {
    auto* list = new std::vector<ge::DataType>;
    for (const bool floats : {true, false}) {  // Error messages list the floating-point types first.
      for (const ascend_sim::TypeInfo& info : ascend_sim::kTypeInfo) {
        if ((info.kind == ascend_sim::TypeKind::kFloat) == floats)
          list->push_back(static_cast<ge::DataType>(info.cannCode));
      }
    }
    return list;
  }();
  return *types;
}

ge::DataType ToDataType(const char* name, const py::dtype& dtype, const std::vector<ge::DataType>& allowed) {
  for (const ge::DataType type : allowed) {
    if (dtype.is(numpy.dtypes[type])) return type;
  }
  // The type may have the other byte order, or be long long instead of long, so its kind and size are compared.
  // That does not work for a type that another package has added to NumPy, which may claim any kind.
  constexpr int kFirstAddedType = 256;
  const bool added = dtype.num() >= kFirstAddedType;
  for (const ge::DataType type : allowed) {
    if (added != (type == ge::DT_BF16)) continue;
    const py::dtype known = ToDtype(type);
    if (added ? dtype.num() == known.num() : dtype.kind() == known.kind() && dtype.itemsize() == known.itemsize()) {
      return type;
    }
  }
  std::string names;
  for (const ge::DataType type : allowed) names += (names.empty() ? "" : ", ") + ascend_sim::Name(type);
  throw py::type_error(std::string(name) + " is " + py::str(dtype).cast<std::string>() +
                       (dtype.kind() == 'c' ? ", and complex numbers have no order; it" : ", but") +
                       " must be one of " + names);
}

py::dtype ToDtype(ge::DataType type) {
  if (type == ge::DT_BF16 && !numpy.dtypes[type]) {
    numpy.dtypes[type] = py::dtype::from_args(py::module_::import("ml_dtypes").attr("bfloat16")).release();
  }
  if (static_cast<size_t>(type) >= numpy.dtypes.size() || !numpy.dtypes[type]) {
    throw py::type_error("there is no array of " + ascend_sim::Name(type));
  }
  return py::reinterpret_borrow<py::dtype>(numpy.dtypes[type]);
}

py::array NewArray(ge::DataType type, const gert::Shape& shape) {
  return {ToDtype(type), py::array::ShapeContainer(&shape[0], &shape[0] + shape.GetDimNum())};
}

}  // namespace ascend_reduce::binding
