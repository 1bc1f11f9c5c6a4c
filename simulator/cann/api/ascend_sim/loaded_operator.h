// Loads what has been built from a user's source, and runs the steps of a user's operator.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ascend_sim/entry_description.h"
#include "ascend_sim/operator.h"

namespace ascend_sim {

struct HostLibrary;

// Loads a library and finds one of its functions. The library is never unloaded, because fault reports and profiles
// point into it. Throws std::invalid_argument.
ASCEND_SIM_API void* LoadSymbol(const std::string& library, const char* name);
ASCEND_SIM_API Entry LoadEntry(const std::string& library);

// If the user's host code crashes, a step throws std::runtime_error. If it refuses a call, the step throws
// CallbackFailed with the messages that it has logged.
class ASCEND_SIM_API LoadedOperator {
 public:
  // `library` has the host code. Complete explains `formats`.
  LoadedOperator(const std::string& library, const std::string& type, const Chip& chip,
                 const std::map<std::string, std::string>& formats);

  const HostLibrary& Host() const { return host_; }
  // The definition as the user has written it.
  const ops::OpDef::Fields& Declared() const { return declared_.Spec(); }
  const Operator& Get() const { return operator_; }
  // The inputs, and then the outputs.
  std::vector<const ops::OpParamDef::Fields*> Tensors() const;

  // These two first give each tensor its format and its type in the first combination that fits.
  void Infer(const OperatorCall& call, const Chip& chip) const;
  Tiling Tile(const OperatorCall& call, const Chip& chip) const;

  // Runs a kernel that was built for the call's types and tiling key. Each declared tensor has one of the roles
  // "input", "in place", "output" and "optional output". The caller holds a Guard.
  void Execute(const OperatorCall& call, const Tiling& tiling, const Options& options, const Entry& kernel,
               const std::vector<std::string>& roles, Execution execution) const;

 private:
  void Prepare(const OperatorCall& call, const Chip& chip) const;

  HostLibrary& host_;
  ops::OpDef declared_;
  Operator operator_;
};

}  // namespace ascend_sim
