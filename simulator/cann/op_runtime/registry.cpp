// Collects operators, kernels and prototypes as their libraries load.
#include <utility>

#include "ascend_sim/operator.h"
#include "register/op_def_registry.h"

namespace ascend_sim {

Registry& Registry::Global() {
  // It is never destroyed, because other threads may still launch kernels while the process exits.
  static auto* const registry = new Registry;
  return *registry;
}

void Registry::Add(const ops::OpDef& definition) {
  Operator& added = operators_.emplace_back(definition);
  for (const KernelCopy& copy : kernels_) added.AddKernel(copy);
}

void Registry::Add(KernelCopy copy) {
  const KernelCopy& added = kernels_.emplace_back(std::move(copy));
  for (Operator& op : operators_) op.AddKernel(added);
}

const Operator& Registry::Find(std::string_view type) const {
  std::string known;
  for (const Operator& op : operators_) {
    if (op.Definition().type == type) return op;
    known += (known.empty() ? "" : ", ") + op.Definition().type;
  }
  throw std::invalid_argument("no operator named '" + std::string(type) + "' is registered; there are: " + known);
}

bool RegisterOperator(const ops::OpDef& definition) {
  Registry::Global().Add(definition);
  return true;
}

void RegisterKernel(KernelCopy copy) { Registry::Global().Add(std::move(copy)); }

bool Prototype::Register() const {
  Registry::Global().Add(*this);
  return true;
}

}  // namespace ascend_sim
