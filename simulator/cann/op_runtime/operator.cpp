// Matches an operator's combinations of types to kernels, and calls its host callbacks.
#include "ascend_sim/operator.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <memory>

#include "ascend_sim/aclnn_source.h"
#include "graph/utils/type_utils.h"

namespace ascend_sim {
namespace {

std::string EntryName(const ops::OpDef::Fields& definition) {
  for (const auto& [soc, config] : definition.core.Spec().configs) {
    if (!definition.core.Spec().family.empty() && soc != definition.core.Spec().family) continue;
    const auto named = config.Spec().find("opInterface.value");
    if (named != config.Spec().end()) return named->second;
  }
  return SnakeCase(definition.type);
}

template <class Context>
void Invoke(ge::graphStatus (*callback)(Context*), Context context, const char* step) {
  if (callback == nullptr) throw CallbackFailed(std::string(context.GetNodeType()) + " registers no " + step);
  if (callback(&context) != ge::GRAPH_SUCCESS) {
    throw CallbackFailed(std::string("the ") + step + " of " + context.GetNodeType() + " refused the call");
  }
}

bool Fits(Span<gert::Tensor> tensors, ge::DataType type) {
  for (const gert::Tensor& tensor : tensors) {
    if (tensor.GetDataType() != type && tensor.GetDataType() != ge::DT_UNDEFINED) return false;
  }
  return true;
}

}  // namespace

std::string Name(ge::DataType type) {
  for (const TypeInfo& info : kTypeInfo) {
    if (info.cannCode == type) return info.numpyName;
  }
  std::string name = ge::TypeUtils::DataTypeToSerialString(type);
  if (name.rfind("DT_", 0) != 0) return "type " + std::to_string(type);
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name.substr(3);
}

bool HasNothingToDo(const OperatorCall& call) {
  return std::all_of(call.outputs.begin(), call.outputs.end(),
                     [](const gert::Tensor& output) { return !output.IsExist() || output.GetShapeSize() == 0; });
}

// This runs while a library is being loaded, so it must not throw. If the lists of types have different lengths, the
// operator gets no combinations, and Match reports that later.
Operator::Operator(const ops::OpDef& definition) : definition_(definition.Spec()), entry_(EntryName(definition_)) {
  for (const auto& input : definition_.inputs) parameters_.push_back(input.Spec());
  for (const auto& output : definition_.outputs) parameters_.push_back(output.Spec());
  const size_t count = parameters_.empty() ? 0 : parameters_.front().types.size();
  for (const auto& parameter : parameters_) {
    if (parameter.types.size() != count || parameter.formats.size() != count) return;
  }
  combinations_.resize(count);
  for (size_t i = 0; i < count; ++i) {
    for (const auto& parameter : parameters_) combinations_[i].types.push_back(parameter.types[i]);
  }
}

void Operator::AddKernel(const KernelCopy& copy) {
  if (copy.entry != entry_) return;
  for (Combination& combination : combinations_) {
    const auto fits = [&](const KernelType& compiled) {
      for (size_t i = 0; i < parameters_.size(); ++i) {
        if (parameters_[i].name == compiled.parameter) return combination.types[i] == compiled.type;
      }
      return false;
    };
    if (combination.kernel != nullptr || !std::all_of(copy.types.begin(), copy.types.end(), fits)) continue;
    std::string types;
    for (const KernelType& compiled : copy.types) types += (types.empty() ? "" : ", ") + Name(compiled.type);
    combination.name = types.empty() ? entry_ : entry_ + "<" + types + ">";
    combination.kernel = &copy;
  }
}

void Operator::CheckCounts(const OperatorCall& call) const {
  const auto check = [&](size_t given, size_t declared, const char* what) {
    if (given == declared) return;
    throw std::invalid_argument(definition_.type + " has " + std::to_string(declared) + " " + what + ", but " +
                                std::to_string(given) + " were given");
  };
  check(call.inputs.Declarations(), definition_.inputs.size(), "inputs");
  check(call.outputs.Declarations(), definition_.outputs.size(), "outputs");
  check(call.attributes.GetAttrNum(), definition_.attributes.size(), "attributes");
}

const Operator::Combination& Operator::Match(const OperatorCall& call) const {
  CheckCounts(call);
  for (const Combination& combination : combinations_) {
    size_t i = 0;
    while (i < parameters_.size() && Fits(call.Of(i), combination.types[i])) ++i;
    if (i == parameters_.size()) return combination;
  }
  if (combinations_.empty()) {
    throw UnsupportedTypes(definition_.type + " needs DataType and Format lists of one length on all its tensors");
  }
  std::string given;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    for (const gert::Tensor& tensor : call.Of(i)) {
      if (tensor.GetDataType() == ge::DT_UNDEFINED) continue;
      given += (given.empty() ? "" : ", ") + parameters_[i].name + " of " + Name(tensor.GetDataType());
    }
  }
  throw UnsupportedTypes(definition_.type + " is not registered for " + given);
}

void Operator::Infer(const OperatorCall& call) const {
  CheckCounts(call);
  const char* type = definition_.type.c_str();
  // Many operators have no type inference, because aclnn callers allocate the outputs. The outputs then keep their
  // types.
  if (definition_.inferDataType != nullptr) {
    Invoke(definition_.inferDataType, gert::InferDataTypeContext(type, call), "type inference");
  }
  Invoke(definition_.inferShape, gert::InferShapeContext(type, call), "shape inference");
}

void Operator::InferRanges(const OperatorCall& min, const OperatorCall& max) const {
  CheckCounts(min);
  CheckCounts(max);
  Invoke(definition_.inferShapeRange, gert::InferShapeRangeContext(definition_.type.c_str(), min, max),
         "range inference");
}

Tiling Operator::Tile(const OperatorCall& call, const Chip& chip) const {
  Match(call);
  Tiling tiling;
  fe::PlatFormInfos platform = PlatformOf(chip);
  const ops::OpAICoreDef::Fields& core = definition_.core.Spec();
  const char* type = definition_.type.c_str();
  const bool parses = core.parse.parse != nullptr;
  const std::unique_ptr<void, void (*)(void*)> compileInfo(parses ? core.parse.create() : nullptr, core.parse.destroy);
  if (parses)
    Invoke(core.parse.parse, gert::TilingParseContext(type, call, &platform, compileInfo.get()), "TilingParse");
  tiling.data.Reserve(core.tilingCapacity);
  Invoke(core.tiling, gert::TilingContext(type, call, &platform, &tiling, compileInfo.get()), "tiling function");
  if (tiling.blockDim == 0) throw CallbackFailed("the tiling function of " + definition_.type + " set no block dim");
  if (tiling.data.GetDataSize() > tiling.data.GetCapacity()) {
    throw CallbackFailed("the tiling data of " + definition_.type + " exceeds its capacity");
  }
  return tiling;
}

}  // namespace ascend_sim
