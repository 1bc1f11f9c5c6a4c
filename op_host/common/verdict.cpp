#include "verdict.h"

#include <cstdio>

namespace ascend_reduce {

bool Refuse(Verdict* verdict, ErrorKind error, const std::string& message) {
  return RefuseArgument(verdict, error, nullptr, message);
}

bool RefuseArgument(Verdict* verdict, ErrorKind error, const char* argument, const std::string& reason) {
  verdict->error = error;
  verdict->argument = argument;
  verdict->reason = reason;
  return false;
}

ge::graphStatus Report(const gert::ExtendedKernelContext& context, const Verdict& verdict) {
  if (verdict.error == ErrorKind::kNone) return ge::GRAPH_SUCCESS;
  const char* name = context.GetNodeName();
  std::fprintf(stderr, "ascend-reduce: %s: %s\n", name == nullptr ? "" : name, verdict.Message().c_str());
  return ge::GRAPH_FAILED;
}

}  // namespace ascend_reduce
