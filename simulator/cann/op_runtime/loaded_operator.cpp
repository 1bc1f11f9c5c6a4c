#include "ascend_sim/loaded_operator.h"

#include <dlfcn.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <optional>

#include "ascend_sim/host_guard.h"
#include "ascend_sim/host_library.h"

namespace ascend_sim {
namespace {

void RunStep(const std::string& what, const std::function<void()>& step) {
  std::optional<std::string> refusal;
  RunHostCode(what, [&] {
    try {
      step();
    } catch (const CallbackFailed& failure) {
      refusal = failure.what() + LoggedErrors();
    }
  });
  if (refusal) throw CallbackFailed(*refusal);
}

ops::OpDef Define(const HostLibrary& host, const std::string& type) {
  ops::OpDef definition("");
  RunStep("the definition of " + type, [&] { definition = host.definitions.at(type)(); });
  return definition;
}

std::string FamilyOf(const Chip& chip) {
  std::string family = PlatformOf(chip).family;
  for (char& letter : family) letter = static_cast<char>(std::tolower(letter));
  return family;
}

}  // namespace

void* LoadSymbol(const std::string& library, const char* name) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* symbol = handle == nullptr ? nullptr : dlsym(handle, name);
  if (symbol == nullptr) throw std::invalid_argument(std::string("the build cannot be loaded: ") + dlerror());
  return symbol;
}

Entry LoadEntry(const std::string& library) {
  Entry entry{};
  reinterpret_cast<void (*)(Entry*)>(LoadSymbol(library, "AscendSimEntry"))(&entry);
  return entry;
}

LoadedOperator::LoadedOperator(const std::string& library, const std::string& type, const Chip& chip,
                               const std::map<std::string, std::string>& formats)
    : host_(*reinterpret_cast<HostLibrary* (*)()>(LoadSymbol(library, "AscendSimHostLibrary"))()),
      declared_(Define(host_, type)),
      operator_(Complete(declared_, host_.callbacks[type], FamilyOf(chip), formats)) {}

std::vector<const ops::OpParamDef::Fields*> LoadedOperator::Tensors() const {
  std::vector<const ops::OpParamDef::Fields*> tensors;
  for (const auto* side : {&operator_.Definition().inputs, &operator_.Definition().outputs}) {
    for (const ops::OpParamDef& tensor : *side) tensors.push_back(&tensor.Spec());
  }
  return tensors;
}

void LoadedOperator::Prepare(const OperatorCall& call, const Chip& chip) const {
  const size_t position = operator_.Position(call);
  const auto declared = Tensors();
  for (size_t i = 0; i < declared.size(); ++i) {
    for (gert::Tensor& tensor : call.Of(i)) {
      tensor.SetDataType(declared[i]->types[position]);
      tensor.SetStorageFormat(declared[i]->formats[position]);
    }
  }
  CurrentPlatform() = PlatformOf(chip);
}

void LoadedOperator::Infer(const OperatorCall& call, const Chip& chip) const {
  Prepare(call, chip);
  RunStep("the inference of " + Declared().type, [&] { operator_.Infer(call); });
}

Tiling LoadedOperator::Tile(const OperatorCall& call, const Chip& chip) const {
  Prepare(call, chip);
  Tiling tiling;
  RunStep("the tiling of " + Declared().type, [&] { tiling = operator_.Tile(call, chip); });
  return tiling;
}

void LoadedOperator::Execute(const OperatorCall& call, const Tiling& tiling, const Options& options,
                             const Entry& kernel, const std::vector<std::string>& roles, Execution execution) const {
  static const std::map<std::string, Role> kRoles = {{"input", Role::kInput},
                                                     {"in place", Role::kGeneral},
                                                     {"output", Role::kOutput},
                                                     {"optional output", Role::kOptionalOutput}};
  if (!std::all_of(kernel.parameters, kernel.parameters + kernel.count, [](auto one) { return one.isPointer; })) {
    throw UnsupportedTypes("every parameter of an operator's kernel must be a GM_ADDR");
  }
  std::vector<Role> named(Tensors().size());
  for (size_t i = 0; i < named.size(); ++i) named[i] = kRoles.at(roles.at(i));
  const KernelCopy copy{operator_.Entry(), {}, kernel.count, kernel.callOperator};
  execution.kernel = &copy;
  execution.roles = {named.data(), named.size()};
  operator_.Execute(call, tiling, options, execution);
}

}  // namespace ascend_sim
