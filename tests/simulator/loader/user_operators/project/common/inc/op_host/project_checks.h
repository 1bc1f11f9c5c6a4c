// Host code that all the project's operators share.
#pragma once

#include "exe_graph/runtime/shape.h"

#ifndef PROJECT_LABEL
#define PROJECT_LABEL "no label"
#endif

namespace project {

int64_t CountElements(const gert::Shape& shape);

}  // namespace project
