#include "state/call_chains.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>

#include "support/line_tables.h"

namespace ascend_sim {
namespace {

constexpr size_t kMaxCallers = 3;

struct Chains {
  std::mutex mutex;
  std::map<CallChain, uint32_t> numbers;
  std::vector<CallChain> byNumber{1};
};

// The numbers must stay valid in a forked child, and while the process exits.
Chains& AllChains() {
  static auto* const kChains = new Chains();
  return *kChains;
}

CallChain ChainOf(uint32_t number) {
  const std::lock_guard lock(AllChains().mutex);
  return AllChains().byNumber[number];
}

bool IsSameFile(const SourceLine& a, const SourceLine& b) {
  return std::filesystem::path(a.file).filename() == std::filesystem::path(b.file).filename();
}

// If a call takes several lines, the compiler's line table and Site::Here may name different ones.
bool IsSameCall(const SourceLine& a, const SourceLine& b) {
  constexpr int64_t kMaxLinesOfCall = 4;
  return IsSameFile(a, b) && std::abs(int64_t{a.line} - b.line) <= kMaxLinesOfCall;
}

// Wrappers often call each other within one file. So the first line in each file is kept, as far as there is room, and
// then the nearest of the others.
void Shorten(std::vector<SourceLine>& lines) {
  for (size_t i = lines.size() - 1; i > 0 && lines.size() > 1 + kMaxCallers; --i) {
    if (IsSameFile(lines[i], lines[i - 1])) lines.erase(lines.begin() + static_cast<ptrdiff_t>(i));
  }
  lines.resize(std::min(lines.size(), 1 + kMaxCallers));
}

}  // namespace

uint32_t CallChainCache::NumberAt(const Frame* frame, const char* top) {
  CallChain chain{};
  Walk(frame, top, [&](size_t depth, const char* address) { chain[depth] = address; });
  return NumberOf(chain);
}

uint32_t NumberOf(const CallChain& chain) {
  Chains& chains = AllChains();
  const std::lock_guard lock(chains.mutex);
  const auto [entry, added] = chains.numbers.try_emplace(chain, chains.byNumber.size());
  if (added) chains.byNumber.push_back(chain);
  return entry->second;
}

std::vector<std::vector<SourceLine>> SourceLinesOf(const std::vector<Site>& sites) {
  std::vector<const char*> addresses;
  for (const Site& site : sites) {
    // A return address is that of the machine instruction after the call, which may belong to the next line.
    for (const char* address : ChainOf(site.callers)) addresses.push_back(address == nullptr ? nullptr : address - 1);
  }
  const std::vector<std::vector<SourceLine>> found = UsersLinesAt(addresses);
  std::vector<std::vector<SourceLine>> result;
  auto next = found.begin();
  for (const Site& site : sites) {
    std::vector<SourceLine>& lines = result.emplace_back();
    for (size_t i = 0; i < CallChain().size(); ++i, ++next) lines.insert(lines.end(), next->begin(), next->end());
    // An access through a plain pointer has no site of its own, and a call through a function pointer has one in our
    // headers. For these, the first line of the chain is the kernel's.
    if (IsUsers(site.file) || lines.empty()) {
      const SourceLine own = {site.file, *site.file == '\0' ? 0 : site.line};
      if (!lines.empty() && IsSameCall(own, lines.front())) lines.erase(lines.begin());
      lines.insert(lines.begin(), own);
    }
    Shorten(lines);
  }
  return result;
}

}  // namespace ascend_sim
