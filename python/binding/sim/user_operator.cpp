// Runs the steps of a user's operator on the simulated runtime, one at a time. Its kernel is built only after the
// tiling has chosen a tiling key.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <map>
#include <string>
#include <vector>

#include "ascend_sim/aclnn_source.h"
#include "ascend_sim/host_library.h"
#include "generic_call.h"
#include "graph/utils/type_utils.h"
#include "library.h"

namespace ascend_reduce::binding {
namespace {

using ascend_sim::OperatorCall;
using ascend_sim::Tiling;
using namespace py::literals;
using Formats = std::map<std::string, std::string>;

// Tensors and attributes are given as to GenericCall.
class UserOperator {
 public:
  UserOperator(const std::filesystem::path& library, const std::string& type, const Settings& settings,
               const Formats& formats)
      : loaded_(library, type, settings.options.chip, formats) {}

  const ascend_sim::Operator& Get() const { return loaded_.Get(); }

  // What Python needs beyond the definition.
  py::dict Details() const {
    const ops::OpDef::Fields& definition = Get().Definition();
    py::list tensors;
    for (const ops::OpParamDef::Fields* tensor : loaded_.Tensors()) {
      py::list formats;
      for (const ge::Format format : tensor->formats) formats.append(ge::GetFormatName(format));
      tensors.append(py::dict("formats"_a = formats, "on_host"_a = tensor->valueDepend != ops::IGNORE,
                              "shape_of"_a = tensor->shapeOf, "initial_values"_a = tensor->initialValues,
                              "computed_shape"_a = tensor->computedShape));
    }
    ascend_sim::TilingStructs structs;
    for (const auto describe : loaded_.Host().tilingStructs) describe(structs);
    return py::dict("entry"_a = Get().Entry(), "family"_a = definition.core.Spec().family, "tensors"_a = tensors,
                    "infers"_a = definition.inferShape != nullptr,
                    "infers_types"_a = definition.inferDataType != nullptr,
                    "tiles"_a = definition.core.Spec().tiling != nullptr,
                    "launches_when_empty"_a = definition.core.Spec().launchesWhenEmpty, "tiling_structs"_a = structs,
                    "tiling_types"_a = loaded_.Host().tilingTypes);
  }

  // Gives the position of the first combination of types that fits. `outputs` may be None.
  size_t Position(const py::sequence& inputs, const py::dict& attributes, const py::object& outputs) const {
    GenericCall call(Get(), inputs, attributes);
    if (!outputs.is_none()) call.SetOutputs(outputs);
    return Get().Position(call.Get());
  }

  // Gives the shape and the name of the type of each output.
  py::list Infer(const Settings& settings, const py::sequence& inputs, const py::dict& attributes) const {
    GenericCall generic(Get(), inputs, attributes);
    const OperatorCall call = generic.Get();
    loaded_.Infer(call, settings.options.chip);
    py::list outputs;
    for (const gert::Tensor& output : call.outputs) {
      if (output.GetStorageShape().GetDimNum() > gert::Shape::kMaxDimNum) {
        throw py::value_error("the inference of " + Get().Definition().type + " gave an output too many axes");
      }
      outputs.append(py::make_tuple(ToTuple(output.GetStorageShape()), ascend_sim::Name(output.GetDataType())));
    }
    return outputs;
  }

  Tiling Tile(const Settings& settings, const py::sequence& inputs, const py::dict& attributes,
              const py::sequence& outputs) const {
    GenericCall generic(Get(), inputs, attributes, /*keepPlaces=*/true);
    generic.SetOutputs(outputs);
    return loaded_.Tile(generic.Get(), settings.options.chip);
  }

  // Gives the words in which the kernel has written the shapes of its outputs, if it is declared to do so.
  std::vector<uint64_t> Launch(const Settings& settings, bool autoSync, const std::filesystem::path& library,
                               const Tiling& tiling, const py::sequence& inputs, const py::dict& attributes,
                               const py::sequence& outputs, const std::vector<std::string>& roles,
                               size_t shapeWords) const {
    GenericCall call(Get(), inputs, attributes);
    call.SetOutputs(outputs);
    const ascend_sim::Entry kernel = ascend_sim::LoadEntry(library);
    std::vector<uint64_t> shapes(shapeWords);
    ascend_sim::Execution execution;
    execution.computedShapes = {shapes.data(), shapes.size()};
    RunUsersKernel(settings, autoSync, [&](const auto& options) {
      loaded_.Execute(call.Get(), tiling, options, kernel, roles, execution);
    });
    return shapes;
  }

  // Gives the text of each header by its name, and the source of the functions.
  py::tuple Aclnn() const {
    const auto source = ascend_sim::WriteAclnn(loaded_.Declared(), loaded_.Declared().type, "PrepareUsersAclnn");
    return py::make_tuple(source.headers, source.definitions);
  }

 private:
  ascend_sim::LoadedOperator loaded_;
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
      .def("aclnn", &UserOperator::Aclnn)
      .def("details", &UserOperator::Details)
      .def("position", &UserOperator::Position)
      .def("infer", &UserOperator::Infer)
      .def("tile", &UserOperator::Tile)
      .def("launch", &UserOperator::Launch);
}

}  // namespace ascend_reduce::binding
