#include "cann/aclnn/arguments.h"

#include <algorithm>
#include <type_traits>

#include "ascend_sim/convert_elements.h"

namespace ascend_sim::aclnn {
namespace {

using Declared = ops::OpParamDef::Fields;

template <class T, class... Handle>
constexpr bool kIsHandleOf = (std::is_same_v<T, const Handle*> || ...);
template <class T>
constexpr bool kIsArray = kIsHandleOf<T, aclIntArray, aclFloatArray, aclBoolArray>;

bool IsAbsent(const AclnnArgument& argument) {
  const auto isNull = [](auto value) {
    if constexpr (std::is_pointer_v<decltype(value)>) return value == nullptr;
    return std::is_same_v<decltype(value), std::monostate>;
  };
  return std::visit(isNull, argument);
}

template <class T>
Attribute ListOf(const Numbers& numbers) {
  const auto* first = reinterpret_cast<const T*>(numbers.bytes.data());
  return Attribute(std::vector<T>(first, first + numbers.count));
}

Attribute ToAttribute(const ops::OpAttrDef::Fields& declared, const AclnnArgument& argument) {
  if (IsAbsent(argument)) {
    if (declared.required) throw Refusal(kNullArgument, declared.name + " is null");
    return declared.value;
  }
  switch (declared.value.kind) {
    case Attribute::kBool:
      return Attribute(std::get<bool>(argument));
    case Attribute::kInt:
      return Attribute(std::get<int64_t>(argument));
    case Attribute::kFloat:
      return Attribute(static_cast<float>(std::get<double>(argument)));
    case Attribute::kString:
      return Attribute(std::get<const char*>(argument));
    case Attribute::kListInt:
      return ListOf<int64_t>(*Find(std::get<const aclIntArray*>(argument), declared.name));
    case Attribute::kListFloat:
      return ListOf<float>(*Find(std::get<const aclFloatArray*>(argument), declared.name));
    default:
      return ListOf<bool>(*Find(std::get<const aclBoolArray*>(argument), declared.name));
  }
}

// Returns the position of the input with this output's name, or the number of inputs.
size_t InputOf(const ops::OpDef::Fields& definition, const ops::OpParamDef& output) {
  const auto isSame = [&](const ops::OpParamDef& input) { return input.Spec().name == output.Spec().name; };
  return std::find_if(definition.inputs.begin(), definition.inputs.end(), isSame) - definition.inputs.begin();
}

}  // namespace

Arguments::Arguments(const Operator& op, std::initializer_list<AclnnArgument> arguments) {
  const ops::OpDef::Fields& definition = op.Definition();
  const size_t inputs = definition.inputs.size();
  const auto outputs = std::count_if(definition.outputs.begin(), definition.outputs.end(),
                                     [&](const auto& output) { return InputOf(definition, output) == inputs; });
  if (arguments.size() < inputs + outputs) throw Refusal(kInvalidArgument, "the arguments do not fit the definition");

  const AclnnArgument* next = arguments.begin();
  for (const ops::OpParamDef& input : definition.inputs) AddParameter(input.Spec(), /*isOutput=*/false, *next++);
  // The function has no parameters for private attributes, which come last.
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    attributes_.push_back(ToAttribute(attribute.Spec(), next < arguments.end() - outputs ? *next++ : AclnnArgument()));
  }
  firstOutput_ = tensors_.size();
  for (const ops::OpParamDef& output : definition.outputs) {
    const size_t input = InputOf(definition, output);
    AddParameter(output.Spec(), /*isOutput=*/true, input < inputs ? arguments.begin()[input] : *next++);
  }
  call_ = {{{tensors_.data(), firstOutput_}, {declared_.data(), inputs}},
           {{tensors_.data() + firstOutput_, tensors_.size() - firstOutput_},
            {declared_.data() + inputs, definition.outputs.size()}},
           {attributes_.data(), attributes_.size()}};
  if (!scalars_.empty()) ConvertScalars(op);
}

void Arguments::AddParameter(const Declared& declared, bool isOutput, const AclnnArgument& argument) {
  const size_t start = tensors_.size();
  const Operand operand{&declared, isOutput};
  const auto add = [&](auto handle) {
    using Handle = decltype(handle);
    if constexpr (kIsHandleOf<Handle, aclTensor>) {
      AddView({&declared, isOutput, handle});
    } else if constexpr (kIsHandleOf<Handle, aclTensorList>) {
      const auto members = Find(handle, declared.name);
      for (const aclTensor* member : *members) AddView({&declared, isOutput, member});
    } else if constexpr (kIsArray<Handle>) {
      AddArray(operand, *Find(handle, declared.name));
    } else if constexpr (kIsHandleOf<Handle, aclScalar>) {
      AddScalars(operand, {handle});
    } else if constexpr (kIsHandleOf<Handle, aclScalarList>) {
      AddScalars(operand, *Find(handle, declared.name));
    } else {
      throw Refusal(kInvalidArgument, declared.name + " is not a tensor");
    }
  };
  const bool isAbsent = IsAbsent(argument);
  if (isAbsent && declared.option != ops::OPTIONAL) throw Refusal(kNullArgument, declared.name + " is null");
  if (!isAbsent) {
    std::visit(add, argument);
    handles_.emplace_back(&declared, argument);
  }
  declared_.emplace_back(start - firstOutput_, tensors_.size() - start);
  if (isAbsent) {  // An absent tensor keeps its place.
    operands_.push_back(operand);
    tensors_.emplace_back().SetExist(false);
  }
}

void Arguments::AddView(Operand operand) {
  const Declared& declared = *operand.declared;
  operand.view = Find(operand.handle, declared.name);
  const bool wasAnInput =
      operand.isOutput && std::any_of(operands_.begin(), operands_.end(), [&](const Operand& other) {
        return !other.isOutput && other.declared->name == declared.name;
      });
  if (!declared.autoContiguous && !wasAnInput && !operand.view->IsContiguous()) {
    throw Refusal(kInvalidArgument, declared.name + " must be contiguous, since it is not declared AutoContiguous");
  }
  tensors_.push_back(operand.view->tensor);
  operands_.push_back(std::move(operand));
}

void Arguments::AddArray(Operand operand, const Numbers& numbers) {
  operand.data = numbers.bytes;
  operand.data.reserve(1);  // The address of an empty array is not null.
  gert::Tensor& tensor = tensors_.emplace_back();
  tensor.SetDataType(numbers.type);
  tensor.MutableStorageShape().AppendDim(static_cast<int64_t>(numbers.count));
  tensor.Place(operands_.emplace_back(std::move(operand)).data.data(), gert::kOnHost);
}

void Arguments::AddScalars(Operand operand, const std::vector<const aclScalar*>& handles) {
  const Declared& declared = *operand.declared;
  Scalars& scalars = scalars_.emplace_back(Scalars{declared_.size(), operands_.size(), {}});
  for (const aclScalar* handle : handles) scalars.values.push_back(Find(handle, declared.name));
  gert::Tensor& tensor = tensors_.emplace_back();
  tensor.MutableStorageShape().AppendDim(static_cast<int64_t>(handles.size()));
  // With To(), the definition decides the type.
  const bool keepsType = declared.typeOf.empty() && declared.typeList.empty() && !handles.empty();
  if (keepsType) tensor.SetDataType(scalars.values.front()->type);
  operands_.push_back(std::move(operand));
}

void Arguments::ConvertScalars(const Operator& op) {
  const std::vector<ge::DataType>& types = op.Types(call_);
  for (const Scalars& scalars : scalars_) {
    gert::Tensor& tensor = tensors_[scalars.operand];
    std::vector<char>& data = operands_[scalars.operand].data;
    tensor.SetDataType(types[scalars.parameter]);
    data.resize(tensor.GetSize());
    tensor.Place(data.data(), gert::kOnHost);
    for (size_t i = 0; i < scalars.values.size(); ++i) {
      const Numbers& value = *scalars.values[i];
      char* target = data.data() + (i * ge::GetSizeByDataType(tensor.GetDataType()));
      ConvertElements(value.type, value.bytes.data(), tensor.GetDataType(), target, 1);
    }
  }
}

void Arguments::RequireDescriptions() const {
  for (const auto& [declared, argument] : handles_) {
    const auto require = [&name = declared->name](auto handle) {
      if constexpr (std::is_class_v<std::remove_pointer_t<decltype(handle)>> && std::is_pointer_v<decltype(handle)>) {
        Find(handle, name);
      }
    };
    std::visit(require, argument);
  }
}

}  // namespace ascend_sim::aclnn
