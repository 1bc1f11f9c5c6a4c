#include "definition.h"

#include <iterator>

#include "types.h"

namespace ascend_reduce {
namespace {

ops::OpParamDef& Declare(ops::OpParamDef& parameter, const Types& types) {
  const std::vector<ge::Format> formats(types.size(), ge::FORMAT_ND);
  return parameter.ParamType(ops::REQUIRED).DataType(types).Format(formats).UnknownShapeFormat(formats);
}

}  // namespace

Types ElementTypes() { return Types(std::begin(kElementTypes), std::end(kElementTypes)); }

Types FloatTypes() { return Types(std::begin(kFloatTypes), std::end(kFloatTypes)); }

Types IndexTypes() { return Types(std::begin(kIndexTypes), std::end(kIndexTypes)); }

Types HostInputTypes() {
#ifdef ASCEND_REDUCE_INT32_INPUTS
  return {ge::DT_INT64, ge::DT_INT32};
#else
  return {ge::DT_INT64};  // The generator in CANN 8.1 accepts no other type.
#endif
}

std::vector<Types> AllCombinations(const std::vector<Types>& choices) {
  size_t count = 1;
  for (const Types& choice : choices) count *= choice.size();
  std::vector<Types> lists(choices.size());
  for (size_t combination = 0; combination < count; ++combination) {
    size_t rest = combination;
    for (size_t i = 0; i < choices.size(); ++i) {
      lists[i].push_back(choices[i][rest % choices[i].size()]);
      rest /= choices[i].size();
    }
  }
  return lists;
}

void DeclareInput(ops::OpDef& op, const char* name, const Types& types) {
  Declare(op.Input(name), types).AutoContiguous();
}

void DeclareOptionalInput(ops::OpDef& op, const char* name, const Types& types) {
  Declare(op.Input(name), types).ParamType(ops::OPTIONAL).AutoContiguous();
}

void DeclareHostInput(ops::OpDef& op, const char* name, const Types& types) {
  ops::OpParamDef& input = Declare(op.Input(name), types);
  input.ValueDepend(ops::OPTIONAL);
#ifdef ASCEND_REDUCE_INT32_INPUTS
  // No kernel reads this input, so the binaries for int64 also serve int32. That halves their number.
  input.DataTypeForBinQuery(Types(types.size(), ge::DT_INT64));
#endif
}

void DeclareOutput(ops::OpDef& op, const char* name, const Types& types) { Declare(op.Output(name), types); }

void DeclareKernel(ops::OpDef& op, const char* entry) {
  // CANN's default config is not used, because it lets a graph run float32 as float16.
  ops::OpAICoreConfig config;
  config.DynamicCompileStaticFlag(true)
      .DynamicFormatFlag(true)
      .DynamicRankSupportFlag(true)
      .DynamicShapeSupportFlag(true)
      .NeedCheckSupportFlag(false)
      .PrecisionReduceFlag(false)
      .ExtendCfgInfo("opFile.value", entry)
      .ExtendCfgInfo("opInterface.value", entry);
  op.AICore().AddConfig("ascend910b", config);
  op.AICore().AddConfig("ascend910_93", config);
}

}  // namespace ascend_reduce
