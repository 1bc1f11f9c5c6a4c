#include "support/line_tables.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "support/per_process.h"
#include "support/text.h"

namespace ascend_sim {
namespace {

struct Cache {
  std::mutex mutex;
  std::map<const char*, std::vector<SourceLine>> lines;
};

// The addresses that must be looked up in one binary.
struct Query {
  std::string path;
  std::string offsets;  // in hexadecimal, with a space before each
};

// With -a, addr2line prints each address on a line of its own, and then its file:line entries.
void LookUp(const char* base, const Query& query, Cache& cache) {
  // The binary is passed as a file descriptor, so that the shell never sees its path.
  const int descriptor = open(query.path.c_str(), O_RDONLY);
  if (descriptor < 0) return;
  const std::string command = Text("addr2line -a -i -e /dev/fd/", descriptor, query.offsets, " 2>/dev/null");
  if (FILE* output = popen(command.c_str(), "r")) {  // NOLINT(bugprone-command-processor)
    const char* address = nullptr;
    for (char line[4096]; std::fgets(line, sizeof(line), output) != nullptr;) {
      const size_t colon = std::string_view(line).rfind(':');
      if (colon == std::string_view::npos) {
        address = base + std::strtoull(line, nullptr, 16);
      } else if (const uint32_t number = std::strtoul(line + colon + 1, nullptr, 10); number != 0 && IsUsers(line)) {
        cache.lines[address].push_back({std::string(line, colon), number});
      }
    }
    pclose(output);
  }
  close(descriptor);
}

// The folder include/ is beside the folder that has this library.
const std::string& InstalledHeaders() {
  static const std::string kFolder = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&IsUsers), &library);
    return (std::filesystem::path(library.dli_fname) / "../../include/").lexically_normal().string();
  }();
  return kFolder;
}

}  // namespace

bool IsUsers(std::string_view path) {
  for (const char* part : {"/libc.", "/libstdc++", "/libascend_sim", "/usr/include/", "/include/ascendc/",
                           "/ascend_sim/", "/include/c++/"}) {
    if (path.find(part) != std::string_view::npos) return false;
  }
  return !path.empty() && path.rfind(InstalledHeaders(), 0) != 0;
}

std::vector<std::vector<SourceLine>> UsersLinesAt(const std::vector<const char*>& addresses) {
  constexpr size_t kMaxCommandBytes = 100000;
  auto& cache = PerProcess<Cache>();
  const std::lock_guard lock(cache.mutex);
  std::map<const char*, Query> queries;  // by the binary's first address
  for (const char* address : addresses) {
    Dl_info binary;
    if (!cache.lines.try_emplace(address).second || dladdr(address, &binary) == 0 || !IsUsers(binary.dli_fname))
      continue;
    const auto* base = static_cast<const char*>(binary.dli_fbase);
    Query& query = queries.try_emplace(base, Query{binary.dli_fname, {}}).first->second;
    query.offsets += Text(' ', std::hex, address - base);
    if (query.offsets.size() > kMaxCommandBytes) LookUp(base, queries.extract(base).mapped(), cache);
  }
  for (const auto& [base, query] : queries) LookUp(base, query, cache);
  std::vector<std::vector<SourceLine>> lines;
  lines.reserve(addresses.size());
  for (const char* address : addresses) lines.push_back(cache.lines[address]);
  return lines;
}

std::optional<SourceLine> UsersLineIn(void* const* frames, int count) {
  std::vector<const char*> addresses(count > 0 ? count : 0);
  for (int i = 0; i < count; ++i) addresses[i] = static_cast<const char*>(frames[i]) - (i > 0 ? 1 : 0);
  for (const std::vector<SourceLine>& lines : UsersLinesAt(addresses)) {
    if (!lines.empty()) return lines.front();
  }
  return std::nullopt;
}

}  // namespace ascend_sim
