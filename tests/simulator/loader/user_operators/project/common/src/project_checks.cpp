#include "op_host/project_checks.h"

int64_t project::CountElements(const gert::Shape& shape) { return shape.GetShapeSize(); }
