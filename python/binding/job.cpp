#include "job.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <tuple>

#include "convert.h"
#include "op_host/types.h"

namespace ascend_reduce::binding {
namespace {

void ParseAxes(py::handle axes, Job& job) {
  if (axes.is_none()) {
    job.noopWithEmptyAxes = false;
  } else if (!IsSequence(axes)) {
    if (PyIndex_Check(axes.ptr()) == 0) {
      throw py::type_error("axes is " + Repr(axes) + ", but must be an integer, a sequence of integers, or None");
    }
    job.integers[job.integerCount++] = ToInteger("axes", axes, true);
  } else {
    for (const py::handle axis : axes) {
      job.integers[job.integerCount++] = ToInteger("an entry of axes", axis, true);
      if (job.integerCount == std::size(job.integers)) break;
    }
  }
}

ge::DataType ParseIndexType(const py::object& value) {
  try {
    const py::dtype dtype = py::dtype::from_args(value);
    for (const ge::DataType type : kIndexTypes) {
      if (dtype.kind() == 'i' && dtype.itemsize() == ge::GetSizeByDataType(type)) return type;
    }
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_Exception)) throw;
  }
  throw py::type_error("index_dtype is " + Repr(value) + ", but must be int32 or int64");
}

Job AlongAxis(Family family, py::handle axis, const py::object& indexDtype) {
  Job job;
  job.family = family;
  job.flatten = axis.is_none();
  if (!job.flatten) job.axis = ToInteger("axis", axis, true);
  job.indexType = ParseIndexType(indexDtype);
  return job;
}

Job ParseReduce(bool getMax, const py::tuple& arguments) {
  Job job;
  job.getMax = getMax;
  job.keepDims = ToFlag("keep_dims", arguments[1]);
  job.noopWithEmptyAxes = ToFlag("noop_with_empty_axes", arguments[2]);
  ParseAxes(arguments[0], job);
  return job;
}

Job ParseArg(bool getMax, const py::tuple& arguments) {
  Job job = AlongAxis(Family::kArg, arguments[0], arguments[3]);
  job.getMax = getMax;
  job.keepDims = ToFlag("keep_dims", arguments[1]);
  job.selectLastIndex = ToFlag("select_last_index", arguments[2]);
  job.indicesOnly = true;
  return job;
}

Job ParseTopK(const py::tuple& arguments) {
  Job job = AlongAxis(Family::kTopK, arguments[1], arguments[3]);
  job.integers[job.integerCount++] = ToInteger("k", arguments[0]);
  job.getMax = ToFlag("largest", arguments[2]);
  return job;
}

Job ParseArgMinMax(const py::tuple& arguments) {
  const int64_t k = ToInteger("topk", arguments[2]);
  Job job = AlongAxis(k == 1 ? Family::kArg : Family::kTopK, arguments[0], arguments[4]);
  job.integers[job.integerCount++] = k;
  job.nameOfK = "topk";
  job.getMax = ToFlag("get_max", arguments[1]);
  job.keepDims = ToFlag("keep_dims", arguments[3]);
  return job;
}

}  // namespace

Job Job::On(uint32_t axes) const {
  Job job = *this;
  job.keepDims = true;
  job.flatten = false;
  if (family != Family::kReduce) {
    job.axis = __builtin_ctz(axes);
    return job;
  }
  job.noopWithEmptyAxes = true;
  job.integerCount = 0;
  for (; axes != 0; axes &= axes - 1) job.integers[job.integerCount++] = __builtin_ctz(axes);
  return job;
}

bool Job::operator==(const Job& other) const {
  const auto fields = [](const Job& job) {
    return std::tie(job.family, job.getMax, job.keepDims, job.noopWithEmptyAxes, job.selectLastIndex, job.flatten,
                    job.indicesOnly, job.indexType, job.axis, job.integerCount, job.nameOfK);
  };
  return fields(*this) == fields(other) && std::equal(integers, integers + integerCount, other.integers);
}

Job ParseJob(std::string_view function, const py::tuple& arguments) {
  if (function == "reduce_max" || function == "reduce_min") return ParseReduce(function == "reduce_max", arguments);
  if (function == "argmax" || function == "argmin") return ParseArg(function == "argmax", arguments);
  if (function == "topk") return ParseTopK(arguments);
  if (function == "arg_min_max") return ParseArgMinMax(arguments);
  throw py::value_error("there is no function " + std::string(function));
}

py::tuple ToArguments(std::string_view function, const Job& job) {
  if (job.family == Family::kReduce) {
    py::list axes;
    for (size_t i = 0; i < job.integerCount; ++i) axes.append(job.integers[i]);
    return py::make_tuple(axes, job.keepDims, job.noopWithEmptyAxes);
  }
  const py::object axis = job.flatten ? py::object(py::none()) : py::int_(job.axis);
  const py::dtype indexDtype = ToDtype(job.indexType);
  if (job.indicesOnly) return py::make_tuple(axis, job.keepDims, job.selectLastIndex, indexDtype);
  if (function == "topk") return py::make_tuple(job.WinnerCount(), axis, job.getMax, indexDtype);
  return py::make_tuple(axis, job.getMax, job.WinnerCount(), job.keepDims, indexDtype);
}

}  // namespace ascend_reduce::binding
