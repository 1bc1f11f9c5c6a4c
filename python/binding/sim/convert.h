// Converts Python values to C++ values, and back. `name` is the name of the argument, for error messages.
#pragma once

#include <pybind11/numpy.h>

#include <cstdint>
#include <string>
#include <vector>

#include "../module.h"
#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace ascend_reduce::binding {

// Gives repr(value), shortened if it is long.
std::string Repr(py::handle value);

// Decodes text that may contain a user's path or source, and so may not be UTF-8.
py::str ToText(const char* bytes);

[[noreturn]] void RaiseAxisError(const std::string& message);

// Accepts True, False, 0 and 1, from Python or from NumPy.
bool ToFlag(const char* name, py::handle value);

// Both accept anything with __index__, except a bool. For a number that does not fit 64 bits, the first raises
// ValueError and the second raises AxisError.
int64_t ToInteger(const char* name, py::handle value);
int64_t ToAxis(const char* name, py::handle value);

py::list ToList(const int64_t* integers, size_t count);

// Is true for a list, a tuple, a range, and an array of rank 1 or more. Is false for a string.
bool IsSequence(py::handle value);

// Accepts a sequence of integers, or one integer.
gert::Shape ToShape(py::handle value);
py::tuple ToTuple(const gert::Shape& shape);

// Calls np.asarray, which does not copy an array. A masked array raises TypeError.
py::array ToArray(py::handle value);
gert::Shape ShapeOf(const py::array& array);

// The types that both the simulator and NumPy have.
const std::vector<ge::DataType>& ArrayTypes();

// Accepts one of the allowed types, in either byte order.
ge::DataType ToDataType(const char* name, const py::dtype& dtype,
                        const std::vector<ge::DataType>& allowed = ArrayTypes());
py::dtype ToDtype(ge::DataType type);

// The new array is C-contiguous and uninitialised.
py::array NewArray(ge::DataType type, const gert::Shape& shape);

}  // namespace ascend_reduce::binding
