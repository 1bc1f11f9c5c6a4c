// Runs the steps of a user's operator on the simulated runtime, one at a time. Its kernel is built only after the
// tiling has chosen a tiling key.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ascend_sim/host_guard.h"
#include "ascend_sim/host_library.h"
#include "generic_call.h"
#include "graph/utils/type_utils.h"
#include "library.h"

namespace ascend_reduce::binding {
namespace {

using ascend_sim::HostLibrary;
using ascend_sim::OperatorCall;
using ascend_sim::Role;
using ascend_sim::Tiling;
using namespace py::literals;
using Formats = std::map<std::string, std::string>;

HostLibrary& LoadHost(const std::filesystem::path& library) {
  return *reinterpret_cast<HostLibrary* (*)()>(LoadSymbol(library, "AscendSimHostLibrary"))();
}

// Runs a user's host code, and survives its crash. If it refuses the call, the error gets the messages that it logged.
void RunStep(const std::string& what, const std::function<void()>& step) {
  std::optional<std::string> refusal;
  ascend_sim::RunHostCode(what, [&] {
    try {
      step();
    } catch (const ascend_sim::CallbackFailed& failure) {
      refusal = failure.what() + ascend_sim::LoggedErrors();
    }
  });
  if (refusal) throw ascend_sim::CallbackFailed(*refusal);
}

ops::OpDef Define(HostLibrary& host, const std::string& type, const Settings& settings, const Formats& formats) {
  std::string family = ascend_sim::PlatformOf(settings.options.chip).family;
  for (char& letter : family) letter = static_cast<char>(std::tolower(letter));
  ops::OpDef definition("");
  RunStep("the definition of " + type, [&] { definition = host.definitions.at(type)(); });
  return ascend_sim::Complete(definition, host.callbacks[type], family, formats);
}

// Tensors and attributes are given as to GenericCall.
class UserOperator {
 public:
  UserOperator(const std::filesystem::path& library, const std::string& type, const Settings& settings,
               const Formats& formats)
      : host_(LoadHost(library)), operator_(Define(host_, type, settings, formats)) {}

  const ascend_sim::Operator& Get() const { return operator_; }

  // What Python needs beyond the definition.
  py::dict Details() const {
    const ops::OpDef::Fields& definition = operator_.Definition();
    py::list tensors;
    for (const ops::OpParamDef::Fields* tensor : Tensors()) {
      py::list formats;
      for (const ge::Format format : tensor->formats) formats.append(ge::GetFormatName(format));
      tensors.append(py::dict("formats"_a = formats, "on_host"_a = tensor->valueDepend != ops::IGNORE,
                              "shape_of"_a = tensor->shapeOf, "initial_values"_a = tensor->initialValues,
                              "computed_shape"_a = tensor->computedShape));
    }
    ascend_sim::TilingStructs structs;
    for (const auto describe : host_.tilingStructs) describe(structs);
    return py::dict("entry"_a = operator_.Entry(), "family"_a = definition.core.Spec().family, "tensors"_a = tensors,
                    "infers"_a = definition.inferShape != nullptr,
                    "infers_types"_a = definition.inferDataType != nullptr,
                    "tiles"_a = definition.core.Spec().tiling != nullptr,
                    "launches_when_empty"_a = definition.core.Spec().launchesWhenEmpty, "tiling_structs"_a = structs,
                    "tiling_types"_a = host_.tilingTypes);
  }

  // Gives the position of the first combination of types that fits. `outputs` may be None.
  size_t Position(const py::sequence& inputs, const py::dict& attributes, const py::object& outputs) const {
    GenericCall call(operator_, inputs, attributes);
    if (!outputs.is_none()) call.SetOutputs(outputs);
    return operator_.Position(call.Get());
  }

  // Gives the shape and the name of the type of each output.
  py::list Infer(const Settings& settings, const py::sequence& inputs, const py::dict& attributes) const {
    GenericCall generic(operator_, inputs, attributes);
    const OperatorCall call = Prepare(settings, generic);
    RunStep("the inference of " + operator_.Definition().type, [&] { operator_.Infer(call); });
    py::list outputs;
    for (const gert::Tensor& output : call.outputs) {
      if (output.GetStorageShape().GetDimNum() > gert::Shape::kMaxDimNum) {
        throw py::value_error("the inference of " + operator_.Definition().type + " gave an output too many axes");
      }
      outputs.append(py::make_tuple(ToTuple(output.GetStorageShape()), ascend_sim::Name(output.GetDataType())));
    }
    return outputs;
  }

  Tiling Tile(const Settings& settings, const py::sequence& inputs, const py::dict& attributes,
              const py::sequence& outputs) const {
    GenericCall generic(operator_, inputs, attributes, /*keepPlaces=*/true);
    generic.SetOutputs(outputs);
    const OperatorCall call = Prepare(settings, generic);
    Tiling tiling;
    RunStep("the tiling of " + operator_.Definition().type,
            [&] { tiling = operator_.Tile(call, settings.options.chip); });
    return tiling;
  }

  // Gives the words in which the kernel has written the shapes of its outputs, if it is declared to do so.
  std::vector<uint64_t> Launch(const Settings& settings, bool autoSync, const std::filesystem::path& library,
                               const Tiling& tiling, const py::sequence& inputs, const py::dict& attributes,
                               const py::sequence& outputs, const std::vector<std::string>& roleNames,
                               size_t shapeWords) const {
    static const std::map<std::string, Role> kRoles = {{"input", Role::kInput},
                                                       {"in place", Role::kGeneral},
                                                       {"output", Role::kOutput},
                                                       {"optional output", Role::kOptionalOutput}};
    GenericCall call(operator_, inputs, attributes);
    call.SetOutputs(outputs);
    const ascend_sim::Entry entry = LoadEntry(library);
    if (!std::all_of(entry.parameters, entry.parameters + entry.count, [](auto one) { return one.isPointer; })) {
      throw py::type_error("every parameter of an operator's kernel must be a GM_ADDR");
    }
    std::vector<Role> roles(Tensors().size());
    for (size_t i = 0; i < roles.size(); ++i) roles[i] = kRoles.at(roleNames.at(i));
    std::vector<uint64_t> shapes(shapeWords);
    const ascend_sim::KernelCopy kernel{operator_.Entry(), {}, entry.count, entry.callOperator};
    ascend_sim::Execution execution;
    execution.kernel = &kernel;
    execution.roles = {roles.data(), roles.size()};
    execution.computedShapes = {shapes.data(), shapes.size()};
    RunUsersKernel(settings, autoSync,
                   [&](const auto& options) { operator_.Execute(call.Get(), tiling, options, execution); });
    return shapes;
  }

 private:
  std::vector<const ops::OpParamDef::Fields*> Tensors() const {
    std::vector<const ops::OpParamDef::Fields*> tensors;
    for (const auto* side : {&operator_.Definition().inputs, &operator_.Definition().outputs}) {
      for (const ops::OpParamDef& tensor : *side) tensors.push_back(&tensor.Spec());
    }
    return tensors;
  }

  // Gives each tensor its format and its type in the first combination that fits, and selects the chip.
  OperatorCall Prepare(const Settings& settings, GenericCall& generic) const {
    const OperatorCall call = generic.Get();
    const size_t position = operator_.Position(call);
    const auto declared = Tensors();
    for (size_t i = 0; i < declared.size(); ++i) {
      for (gert::Tensor& tensor : call.Of(i)) {
        tensor.SetDataType(declared[i]->types[position]);
        tensor.SetStorageFormat(declared[i]->formats[position]);
      }
    }
    ascend_sim::CurrentPlatform() = ascend_sim::PlatformOf(settings.options.chip);
    return call;
  }

  HostLibrary& host_;
  ascend_sim::Operator operator_;
};

}  // namespace

void BindUserOperator(py::module_& module) {
  py::class_<Tiling>(module, "Tiling")
      .def_readonly("key", &Tiling::key)
      .def_readonly("block_dim", &Tiling::blockDim)
      .def_readonly("workspace_bytes", &Tiling::workspaceBytes)
      .def_property_readonly("data", [](const Tiling& tiling) {
        return py::bytes(static_cast<const char*>(tiling.data.GetData()), tiling.data.GetDataSize());
      });
  py::class_<UserOperator>(module, "UserOperator")
      .def(py::init<const std::filesystem::path&, const std::string&, const Settings&, const Formats&>())
      .def("definition",
           [](const UserOperator& op) {
             return py::cast(&op.Get(), py::return_value_policy::reference).attr("definition")();
           })
      .def("details", &UserOperator::Details)
      .def("position", &UserOperator::Position)
      .def("infer", &UserOperator::Infer)
      .def("tile", &UserOperator::Tile)
      .def("launch", &UserOperator::Launch);
}

}  // namespace ascend_reduce::binding
