// What one of the six Python functions asks of an operator.
#pragma once

#include <cstdint>
#include <string_view>

#include "module.h"
#include "op_host/planner/problem.h"

namespace ascend_reduce::binding {

enum class Family { kReduce, kArg, kTopK };

struct Job {
  Family family = Family::kReduce;
  bool getMax = true;
  bool keepDims = false;
  bool noopWithEmptyAxes = false;
  bool selectLastIndex = false;
  bool flatten = false;      // axis=None
  bool indicesOnly = false;  // the function does not return the values
  ge::DataType indexType = ge::DT_INT64;
  int64_t axis = 0;
  // The operator's second input: axes, or k. Of more axes than any rank, these are enough to show an error.
  int64_t integers[kMaxRank + 1] = {};
  size_t integerCount = 0;
  const char* nameOfK = "k";  // in the function's signature

  // How many elements the job chooses from each set that it compares.
  int64_t WinnerCount() const { return family == Family::kTopK ? integers[0] : 1; }
  // The same job on other axes, given as a mask, which stay in the output.
  Job On(uint32_t axes) const;
  bool operator==(const Job& other) const;
};

// `arguments` are the function's after x, all of them, in order. Only their types are checked here.
Job ParseJob(std::string_view function, const py::tuple& arguments);

// The arguments that ParseJob turns into this job, in their plainest types: bool, int, a list of int, None and dtype.
py::tuple ToArguments(std::string_view function, const Job& job);

}  // namespace ascend_reduce::binding
