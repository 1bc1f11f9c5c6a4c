// The result of validating a call. CANN's callbacks can return only a status, but Python needs a kind of error and a
// message. So each operator has one validator, which inference, tiling and the Python binding all call.
#pragma once

#include <cstdint>
#include <string>

#include "register/op_def_registry.h"

namespace ascend_reduce {

// In Python these become AxisError, ValueError and TypeError.
enum class ErrorKind { kNone, kAxis, kValue, kType };

struct Verdict {
  ErrorKind error = ErrorKind::kNone;
  // The argument that the error is about, such as "k", or null. A caller that has another name for it may change this.
  const char* argument = nullptr;
  // The rest of the error's sentence. It gives the value and says what is allowed: "is 5, but must be in [0, 4]".
  std::string reason;

  // The other members have a meaning only if there is no error.
  gert::Shape output;                         // the shape of every output, as far as it is known
  ge::DataType indexType = ge::DT_UNDEFINED;  // the type of the second output; the first has the type of x
  uint32_t axes = 0;                          // bit i is set if axis i is known to be reduced or searched
  bool integersKnown = true;                  // false if a host input, such as axes or k, is not a constant
  bool sizesKnown = true;                     // false if a size of x is unknown

  std::string Message() const { return argument == nullptr ? reason : argument + (" " + reason); }
};

// Both put an error into the verdict and return false, so that a check can end with `return Refuse(...)`.
bool Refuse(Verdict* verdict, ErrorKind error, const std::string& message);
bool RefuseArgument(Verdict* verdict, ErrorKind error, const char* argument, const std::string& reason);

// Returns the status for a callback. The message of an error goes to stderr, because CANN has no place for it.
ge::graphStatus Report(const gert::ExtendedKernelContext& context, const Verdict& verdict);

}  // namespace ascend_reduce
