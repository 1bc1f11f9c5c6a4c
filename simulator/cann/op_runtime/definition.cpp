// Turns a user's definition into the plain form that Operator takes, as CANN's build does for one family of chips.
#include <algorithm>
#include <stdexcept>

#include "ascend_sim/host_library.h"
#include "ascend_sim/operator.h"
#include "graph/utils/type_utils.h"

namespace ascend_sim {
namespace {

using Parameter = ops::OpParamDef::Fields;

// CANN sizes the tiling data by the kernel's struct, which is not known yet when the tiling function runs.
constexpr size_t kTilingCapacity = size_t{256} << 10;
constexpr size_t kMaxCombinations = 100000;

void AddCallbacks(ops::OpDef& definition, const Callbacks& callbacks) {
  ops::OpDef::Fields& fields = definition.Spec();
  if (callbacks.inferShape != nullptr) fields.inferShape = callbacks.inferShape;
  if (callbacks.inferDataType != nullptr) fields.inferDataType = callbacks.inferDataType;
  if (callbacks.tiling != nullptr) fields.core.SetTiling(callbacks.tiling);
  fields.core.Spec().parse = callbacks.parse;
  fields.core.Spec().tilingCapacity = kTilingCapacity;
  for (const size_t input : callbacks.hostInputs) {
    if (input < fields.inputs.size()) fields.inputs[input].ValueDepend(ops::REQUIRED);
  }
  for (const size_t output : callbacks.computedOutputs) {
    if (output < fields.outputs.size()) fields.outputs[output].OutputShapeDependOnCompute();
  }
  for (const auto& [name, value] : callbacks.privateAttributes) {
    definition.Attr(name).AttrType(ops::OPTIONAL).Spec().value = value;
  }
}

void Override(std::deque<ops::OpParamDef>& declared, const std::deque<ops::OpParamDef>& overrides) {
  for (const ops::OpParamDef& each : overrides) {
    const Parameter& from = each.Spec();
    Parameter& to = ops::Declare(declared, from.name.c_str()).Spec();
    const auto take = [&](auto member) {
      if (!(from.*member).empty()) to.*member = from.*member;
    };
    std::apply([&](auto... members) { (take(members), ...); },
               std::tuple(&Parameter::types, &Parameter::typeList, &Parameter::formats, &Parameter::formatList,
                          &Parameter::initialValues, &Parameter::typeOf, &Parameter::formatOf, &Parameter::shapeOf));
    to.option = from.option;
    to.autoContiguous = to.autoContiguous || from.autoContiguous;
    if (from.valueDepend != ops::IGNORE) to.valueDepend = from.valueDepend;
  }
}

// One combination has one of these for each tensor.
struct Choice {
  ge::DataType type;
  ge::Format format;
  size_t position;  // in the tensor's own lists
};
using Combination = std::vector<Choice>;

// Replaces each combination with one copy for each value in the list.
template <class T>
void Multiply(std::vector<Combination>& combinations, size_t tensor, T Choice::* member, const std::vector<T>& list) {
  if (list.empty()) return;
  if (combinations.size() * list.size() > kMaxCombinations) {
    throw std::invalid_argument("the definition has too many combinations of types and formats");
  }
  std::vector<Combination> product;
  for (const Combination& combination : combinations) {
    for (const T value : list) product.emplace_back(combination)[tensor].*member = value;
  }
  combinations = std::move(product);
}

std::vector<Combination> Expand(const std::vector<Parameter*>& tensors) {
  size_t count = 1;
  for (const Parameter* tensor : tensors) count = std::max({count, tensor->types.size(), tensor->formats.size()});
  std::vector<Combination> combinations(count);
  for (const Parameter* tensor : tensors) {
    const bool hasTypes = tensor->types.size() == count || !tensor->typeList.empty() || !tensor->typeOf.empty();
    if (!hasTypes) {
      throw std::invalid_argument("the DataType and Format lists must all have one length, but " + tensor->name +
                                  " has " + std::to_string(tensor->types.size()) + " types of " +
                                  std::to_string(count));
    }
    for (size_t i = 0; i < count; ++i) {
      combinations[i].push_back({i < tensor->types.size() ? tensor->types[i] : ge::DT_UNDEFINED,
                                 i < tensor->formats.size() ? tensor->formats[i] : ge::FORMAT_ND, i});
    }
  }
  for (size_t i = 0; i < tensors.size(); ++i) {
    Multiply(combinations, i, &Choice::type, tensors[i]->typeList);
    Multiply(combinations, i, &Choice::format, tensors[i]->formatList);
  }
  const auto follow = [&](size_t follower, const std::string& name, auto member) {
    const auto leader = std::find_if(tensors.begin(), tensors.end(), [&](auto* one) { return one->name == name; });
    if (leader == tensors.end()) return;
    for (Combination& each : combinations) each[follower].*member = each[leader - tensors.begin()].*member;
  };
  for (size_t i = 0; i < tensors.size(); ++i) {
    follow(i, tensors[i]->typeOf, &Choice::type);
    follow(i, tensors[i]->formatOf, &Choice::format);
  }
  return combinations;
}

// A call takes the first combination that fits its types. So those with the wanted formats go first, and ND is wanted
// unless the user has named another. A format that the user has named is what the callbacks see in any case.
void PreferFormats(std::vector<Combination>& combinations, const std::vector<Parameter*>& tensors,
                   const std::map<std::string, std::string>& formats) {
  std::vector<ge::Format> wanted;
  for (const Parameter* tensor : tensors) {
    const std::string name = formats.count(tensor->name) == 0 ? "ND" : formats.at(tensor->name);
    wanted.push_back(ge::TypeUtils::SerialStringToFormat(name));
    if (wanted.back() == ge::FORMAT_RESERVED) throw std::invalid_argument("CANN has no format named '" + name + "'");
  }
  const auto misses = [&](const Combination& combination) {
    size_t count = 0;
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (combination[i].format != wanted[i]) count += wanted[i] == ge::FORMAT_ND ? 1 : wanted.size();
    }
    return count;
  };
  std::stable_sort(combinations.begin(), combinations.end(),
                   [&](const auto& a, const auto& b) { return misses(a) < misses(b); });
  for (Combination& combination : combinations) {
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (formats.count(tensors[i]->name) != 0) combination[i].format = wanted[i];
    }
  }
}

}  // namespace

ops::OpDef Complete(ops::OpDef definition, const Callbacks& callbacks, const std::string& family,
                    const std::map<std::string, std::string>& formats) {
  ops::OpDef::Fields& fields = definition.Spec();
  for (const auto& [name, make] : callbacks.configs) fields.core.AddConfig(name.c_str(), make());
  // The A2 and the A3 have the same cores, so the settings for either serve if the chip's own are missing.
  for (const std::string& name : {family, std::string("ascend910b"), std::string("ascend910_93")}) {
    const auto config = fields.core.Spec().configs.find(name);
    if (config == fields.core.Spec().configs.end()) continue;
    fields.core.Spec().family = name;
    Override(fields.inputs, config->second.Inputs());
    Override(fields.outputs, config->second.Outputs());
    break;
  }
  AddCallbacks(definition, callbacks);

  std::vector<Parameter*> tensors;
  for (auto* side : {&fields.inputs, &fields.outputs}) {
    for (ops::OpParamDef& tensor : *side) tensors.push_back(&tensor.Spec());
  }
  std::vector<Combination> combinations = Expand(tensors);
  PreferFormats(combinations, tensors, formats);
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Parameter declared = *tensors[i];
    Parameter& tensor = *tensors[i];
    tensor.types = tensor.binaryTypes = {};
    tensor.formats = {};
    tensor.initialValues = {};
    for (const Combination& combination : combinations) {
      const auto [type, format, position] = combination[i];
      tensor.types.push_back(type);
      tensor.formats.push_back(format);
      if (position < declared.binaryTypes.size()) tensor.binaryTypes.push_back(declared.binaryTypes[position]);
      const std::vector<double>& values = declared.initialValues;
      if (!values.empty()) tensor.initialValues.push_back(values[std::min(position, values.size() - 1)]);
    }
  }
  return definition;
}

}  // namespace ascend_sim
