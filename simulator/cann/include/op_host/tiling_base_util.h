#pragma once

#include "exe_graph/runtime/shape.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace Ops::Base {

// A scalar's shape becomes that of one element.
inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape kOneElement = gert::Shape().AppendDim(1);
  return shape.IsScalar() ? kOneElement : shape;
}

// Whether the chip has vector registers, which came after the Atlas A3.
inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext* /*context*/) { return false; }

}  // namespace Ops::Base
