// Runs a user's operator on the simulated runtime. Its kernel is built only after the tiling has chosen a tiling key.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <string>
#include <vector>

#include "ascend_sim/host_library.h"
#include "generic_call.h"
#include "library.h"

namespace ascend_reduce::binding {
namespace {

using ascend_sim::HostLibrary;

HostLibrary& LoadHost(const std::filesystem::path& library) {
  return *reinterpret_cast<HostLibrary* (*)()>(LoadSymbol(library, "AscendSimHostLibrary"))();
}

// Many operators have no type inference, because aclnn callers allocate the outputs. The outputs then keep the types
// that UserOperator::Infer has set: those of the first registered combination that fits the inputs.
ge::graphStatus KeepTypes(gert::InferDataTypeContext* /*context*/) { return ge::GRAPH_SUCCESS; }

// Adds the callbacks that the operator has registered apart from its definition.
ops::OpDef WithCallbacks(HostLibrary& host, size_t index) {
  ops::OpDef definition = host.definitions.at(index);
  const ascend_sim::Callbacks& callbacks = host.callbacks[definition.Spec().type];
  if (callbacks.inferShape != nullptr) definition.SetInferShape(callbacks.inferShape);
  if (callbacks.inferDataType != nullptr) definition.SetInferDataType(callbacks.inferDataType);
  if (callbacks.tiling != nullptr) definition.AICore().SetTiling(callbacks.tiling);
  if (definition.Spec().inferDataType == nullptr) definition.SetInferDataType(KeepTypes);
  return definition;
}

class UserOperator {
 public:
  UserOperator(const std::filesystem::path& library, size_t index)
      : host_(LoadHost(library)), definition_(WithCallbacks(host_, index)), operator_(definition_) {}

  const ascend_sim::Operator& Get() const { return operator_; }

  // Gives source code that replaces the tiling header that CANN would generate.
  std::string TilingSource() const {
    const auto type = host_.tilingTypes.find(definition_.Spec().type);
    return host_.tilingStructs +
           (type == host_.tilingTypes.end() ? "" : "using AscendSimTiling = " + type->second + ";\n");
  }

  // build(types, tiling key) must return the kernel's library, where `types` has a name for each declared tensor.
  // `given` is None, or the outputs that the caller has allocated.
  py::list Call(const Settings& settings, bool autoSync, const py::sequence& inputs, const py::dict& attributes,
                const py::object& given, const py::function& build) const {
    GenericCall generic(operator_, inputs, attributes);
    const py::list outputs = given.is_none() ? Infer(generic.Get()) : py::list(given);
    generic.SetOutputs(outputs);
    const ascend_sim::OperatorCall call = generic.Get();
    if (HasNothingToDo(call)) return outputs;
    const ascend_sim::Tiling tiling = Logged([&] { return operator_.Tile(call, settings.options.chip); });

    py::list types;
    for (const ge::DataType type : operator_.Types(call)) types.append(ascend_sim::Name(type));
    const ascend_sim::Entry entry = LoadEntry(build(py::tuple(types), tiling.key).cast<std::filesystem::path>());
    if (!std::all_of(entry.parameters, entry.parameters + entry.count, [](auto one) { return one.isPointer; })) {
      throw py::type_error("every parameter of an operator's kernel must be a GM_ADDR");
    }
    const ascend_sim::KernelCopy kernel{operator_.Entry(), {}, entry.count, entry.callOperator};
    ascend_sim::Execution execution;
    execution.kernel = &kernel;
    RunUsersKernel(settings, autoSync,
                   [&](const auto& options) { operator_.Execute(call, tiling, options, execution); });
    return outputs;
  }

 private:
  // Runs a step. If it refuses the call, the error gets the messages that the operator's code has logged.
  template <class Step>
  auto Logged(const Step& step) const -> decltype(step()) {
    host_.errors().clear();
    try {
      return step();
    } catch (const ascend_sim::CallbackFailed& failure) {
      throw ascend_sim::CallbackFailed(failure.what() + host_.errors());
    }
  }

  py::list Infer(const ascend_sim::OperatorCall& call) const {
    const std::vector<ge::DataType>& types = operator_.Types(call);
    for (size_t i = 0; i < call.outputs.size; ++i) call.outputs[i].SetDataType(types[call.inputs.Declarations() + i]);
    Logged([&] { operator_.Infer(call); });
    py::list outputs;
    for (const gert::Tensor& output : call.outputs)
      outputs.append(NewArray(output.GetDataType(), output.GetStorageShape()));
    return outputs;
  }

  HostLibrary& host_;
  ops::OpDef definition_;
  ascend_sim::Operator operator_;
};

}  // namespace

void BindUserOperator(py::module_& module) {
  py::class_<UserOperator>(module, "UserOperator")
      .def(py::init<const std::filesystem::path&, size_t>())
      .def("definition",
           [](const UserOperator& op) {
             return py::cast(&op.Get(), py::return_value_policy::reference).attr("definition")();
           })
      .def("entry", [](const UserOperator& op) { return op.Get().Entry(); })
      .def("tiling_source", &UserOperator::TilingSource)
      .def("call", &UserOperator::Call);
  module.def("operators_in", [](const std::filesystem::path& library) {
    std::vector<std::string> types;
    for (const ops::OpDef& definition : LoadHost(library).definitions) types.push_back(definition.Spec().type);
    return types;
  });
}

}  // namespace ascend_reduce::binding
