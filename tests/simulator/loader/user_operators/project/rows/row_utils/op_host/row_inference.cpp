// The inference of the operators in this folder.
#include "op_host/infershape_util.h"
#include "register/op_impl_registry.h"

namespace {

// The input `length` gives the size of the last output.
ge::graphStatus Infer(gert::InferShapeContext* context) {
  *context->GetOutputShape(1) = *context->GetInputShape(1);
  return Ops::Base::GetConstIntToShape(context, 2, *context->GetOutputShape(2)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

}  // namespace

IMPL_OP_INFERSHAPE(Accumulate).InferShape(Infer).InputsDataDependency({2});
