// Registers the four operators. From these, CANN's build generates the aclnn calls and the list of kernels to compile.
#include <vector>

#include "../op_proto/inference.h"
#include "names.h"
#include "register/op_def_registry.h"
#include "tiling.h"
#include "types.h"

namespace ascend_reduce {
namespace {

// The types of `axes` and `k`. The generator in CANN 8.1 takes such an input only as int64.
#ifdef ASCEND_REDUCE_INT32_INPUTS
constexpr ge::DataType kIntegerTypes[] = {ge::DT_INT64, ge::DT_INT32};
#else
constexpr ge::DataType kIntegerTypes[] = {ge::DT_INT64};
#endif

// Position i of the three lists is one combination of types.
struct Combinations {
  std::vector<ge::DataType> elements;
  std::vector<ge::DataType> integers;
  std::vector<ge::DataType> indices;
};

Combinations Combine(bool hasIntegers, bool hasIndices) {
  Combinations all;
  for (const ge::DataType integer : kIntegerTypes) {
    for (const ge::DataType index : kIndexTypes) {
      for (const ge::DataType element : kElementTypes) {
        all.elements.push_back(element);
        all.integers.push_back(integer);
        all.indices.push_back(index);
      }
      if (!hasIndices) break;
    }
    if (!hasIntegers) break;
  }
  return all;
}

ops::OpParamDef& Declare(ops::OpParamDef& parameter, const std::vector<ge::DataType>& types) {
  const std::vector<ge::Format> formats(types.size(), ge::FORMAT_ND);
  return parameter.ParamType(ops::REQUIRED).DataType(types).Format(formats).UnknownShapeFormat(formats);
}

// No kernel reads `axes` or `k`, because their values arrive in the tiling data. So the binaries for int64 serve int32
// too, which halves their number.
void DeclareIntegers(ops::OpParamDef& parameter, const std::vector<ge::DataType>& types) {
  Declare(parameter, types).ValueDepend(ops::OPTIONAL);
#ifdef ASCEND_REDUCE_INT32_INPUTS
  parameter.DataTypeForBinQuery(std::vector<ge::DataType>(types.size(), ge::DT_INT64));
#endif
}

// `entry` names the kernel's file and function. CANN finds the kernels of a built-in operator by file name, and looks
// in custom packages first. So `entry` must differ from every built-in's name, even if the type has no suffix.
// The default config would let a graph run float32 as float16.
void AddKernel(ops::OpDef& op, const char* entry, ge::graphStatus (*tile)(gert::TilingContext*)) {
  ops::OpAICoreConfig config;
  config.DynamicCompileStaticFlag(true)
      .DynamicFormatFlag(true)
      .DynamicRankSupportFlag(true)
      .DynamicShapeSupportFlag(true)
      .NeedCheckSupportFlag(false)
      .PrecisionReduceFlag(false)
      .ExtendCfgInfo("opFile.value", entry)
      .ExtendCfgInfo("opInterface.value", entry);
  op.AICore().SetTiling(tile);
  op.AICore().AddConfig("ascend910b", config);
  op.AICore().AddConfig("ascend910_93", config);
}

void DefineReduce(ops::OpDef& op, const char* entry) {
  const Combinations types = Combine(true, false);
  Declare(op.Input("x"), types.elements).AutoContiguous();
  DeclareIntegers(op.Input("axes"), types.integers);
  Declare(op.Output("y"), types.elements);
  op.Attr("keep_dims").AttrType(ops::OPTIONAL).Bool(false);
  op.Attr("noop_with_empty_axes").AttrType(ops::OPTIONAL).Bool(true);
  op.SetInferShape(InferReduceShape).SetInferDataType(InferReduceType).SetInferShapeRange(InferReduceRange);
  AddKernel(op, entry, TileReduce);
}

void DefineArg(ops::OpDef& op, const char* entry) {
  const Combinations types = Combine(false, true);
  Declare(op.Input("x"), types.elements).AutoContiguous();
  Declare(op.Output("values"), types.elements);
  Declare(op.Output("indices"), types.indices);
  op.Attr("axis").AttrType(ops::REQUIRED).Int();
  op.Attr("get_max").AttrType(ops::OPTIONAL).Bool(true);
  op.Attr("keep_dims").AttrType(ops::OPTIONAL).Bool(false);
  op.Attr("select_last_index").AttrType(ops::OPTIONAL).Bool(false);
  op.Attr("index_dtype").AttrType(ops::OPTIONAL).Int(ge::DT_INT64);
  op.SetInferShape(InferArgShape).SetInferDataType(InferArgType).SetInferShapeRange(InferArgRange);
  AddKernel(op, entry, TileArg);
}

void DefineTopK(ops::OpDef& op, const char* entry) {
  const Combinations types = Combine(true, true);
  Declare(op.Input("x"), types.elements).AutoContiguous();
  DeclareIntegers(op.Input("k"), types.integers);
  Declare(op.Output("values"), types.elements);
  Declare(op.Output("indices"), types.indices);
  op.Attr("axis").AttrType(ops::OPTIONAL).Int(-1);
  op.Attr("get_max").AttrType(ops::OPTIONAL).Bool(true);
  op.Attr("index_dtype").AttrType(ops::OPTIONAL).Int(ge::DT_INT64);
  op.SetInferShape(InferTopKShape).SetInferDataType(InferTopKType).SetInferShapeRange(InferTopKRange);
  AddKernel(op, entry, TileTopK);
}

}  // namespace
}  // namespace ascend_reduce

// CANN wants a class of the operator's own name.
#define ASCEND_REDUCE_OPERATOR(Base, Define, entry)                                                            \
  class ASCEND_REDUCE_TYPE(Base) : public OpDef {                                                              \
   public:                                                                                                     \
    explicit ASCEND_REDUCE_TYPE(Base)(const char* name) : OpDef(name) { ascend_reduce::Define(*this, entry); } \
  };                                                                                                           \
  ASCEND_REDUCE_APPLY(OP_ADD, ASCEND_REDUCE_TYPE(Base))

namespace ops {

ASCEND_REDUCE_OPERATOR(ReduceMax, DefineReduce, "reduce_max_custom");
ASCEND_REDUCE_OPERATOR(ReduceMin, DefineReduce, "reduce_min_custom");
ASCEND_REDUCE_OPERATOR(ArgMinMax, DefineArg, "arg_min_max_custom");
ASCEND_REDUCE_OPERATOR(ArgTopK, DefineTopK, "arg_top_k_custom");

}  // namespace ops
