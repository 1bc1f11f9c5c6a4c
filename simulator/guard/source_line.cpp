#include "guard/source_line.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "support/text.h"

namespace ascend_sim {
namespace {

bool IsUsers(std::string_view path) {
  for (const char* part : {"/libc.", "/libstdc++", "/libascend_sim", "/usr/include/", "/ascendc/", "/ascend_sim/"}) {
    if (path.find(part) != std::string_view::npos) return false;
  }
  return true;
}

}  // namespace

std::optional<Site> UsersLineAt(const void* address) {
  Dl_info binary;
  if (dladdr(address, &binary) == 0 || !IsUsers(binary.dli_fname)) return std::nullopt;
  // The binary is passed as a file descriptor, so that the shell never sees its path.
  const int descriptor = open(binary.dli_fname, O_RDONLY);
  const auto offset = static_cast<const char*>(address) - static_cast<const char*>(binary.dli_fbase);
  const std::string command = Text("addr2line -i -e /dev/fd/", descriptor, ' ', std::hex, offset, " 2>/dev/null");
  FILE* lines = descriptor < 0 ? nullptr : popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  std::optional<Site> site;
  thread_local std::string file;
  for (char line[4096]; !site && lines != nullptr && std::fgets(line, sizeof(line), lines) != nullptr;) {
    const size_t colon = std::string_view(line).rfind(':');
    const uint32_t number = colon == std::string_view::npos ? 0 : std::strtoul(line + colon + 1, nullptr, 10);
    if (number != 0 && IsUsers(line)) site = Site{file.assign(line, colon).c_str(), number};
  }
  if (lines != nullptr) pclose(lines);
  if (descriptor >= 0) close(descriptor);
  return site;
}

}  // namespace ascend_sim
