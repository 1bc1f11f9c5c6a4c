// python/ascend_reduce/simulate/environment.py sets these variables.
#include "cann/acl/simulate.h"

#include <fcntl.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "ascend_sim/device.h"
#include "cann/acl/mistakes.h"

namespace ascend_sim {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool Configure() {
  const int faults = open(Variable("ASCEND_SIM_FAULTS").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (faults < 0) return false;
  WatchProgram(faults);
  Options& options = DeviceOptions();
  options.chip = FindChip(Variable("ASCEND_SIM_SOC"));
  options.check = Variable("ASCEND_SIM_CHECK") == "1";
  std::istringstream rules(Variable("ASCEND_SIM_IGNORE"));
  for (std::string rule; std::getline(rules, rule);) options.ignore.push_back(ParseIgnoreRule(rule));
  return true;
}

const bool kUnderSimulate = Configure();
const bool kVerbose = kUnderSimulate && Variable("ASCEND_SIM_VERBOSE") == "1";

}  // namespace

bool IsUnderSimulate() { return kUnderSimulate; }

void LogTask(const std::string& text) {
  if (kVerbose) std::fprintf(stderr, "simulate: %s\n", text.c_str());
}

}  // namespace ascend_sim
