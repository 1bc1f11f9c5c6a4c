// The signal handlers take locks and allocate memory. That is safe here, because only an access to a block of the
// runtime's gets that far, and neither the allocator nor the code that holds these locks makes one.
#include "cann/acl/protection.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "ascend_sim/guard.h"
#include "ascend_sim/host_files.h"
#include "cann/acl/stream_races.h"
#include "support/text.h"

namespace ascend_sim {
namespace {

struct HeldCopy {
  Bytes pinned;
  std::shared_ptr<const Task> task;
};

struct Pages {
  std::mutex mutex;
  int reachable = 0;        // the number of Reachable objects
  std::vector<Bytes> open;  // These are protected again when the last of those objects ends.
  std::vector<HeldCopy> held;
  int stepsLeft = 100000;  // Each step costs two signals, so this limits the time that they take.
};

Pages& ThePages() {
  static Pages& pages = *new Pages;  // A program's static destructors may still use the runtime.
  return pages;
}

void SetAccess(Bytes bytes, int access) {
  const Bytes pages = bytes.WholePages();
  mprotect(pages.Data(), pages.Size(), access);
}

// The caller of this and of the next function holds the mutex.
void Open(Bytes bytes) {
  SetAccess(bytes, PROT_READ | PROT_WRITE);
  ThePages().open.push_back(bytes);
}

void Close(Bytes bytes) {
  // The block may have been freed, and its addresses used again.
  const std::optional<Block> block = BlockAt(bytes.begin);
  if (!block) return;
  bytes.end = std::min(bytes.end, block->bytes.WholePages().end);
  if (ThePages().reachable > 0) return Open(bytes);
  if (!block->forHost) return SetAccess(bytes, PROT_NONE);
  SetAccess(bytes, PROT_READ | PROT_WRITE);
  if (!HostHeap().Find(bytes.begin)) return;
  const std::vector<UsedBytes> uses = UnfinishedUses(bytes.WholePages());
  for (const bool reads : {true, false}) {
    for (const UsedBytes& used : uses) {
      if ((used.use == Use::kRead) == reads) SetAccess(used.bytes, reads ? PROT_READ : PROT_NONE);
    }
  }
}

// A kernel may follow pointers to any allocation. But opening all of them for each launch would take time in proportion
// to their size.
bool OpenForKernel(const void* address) {
  constexpr uintptr_t kPieceBytes = uintptr_t{2} << 20;  // the size of a huge page
  const auto at = reinterpret_cast<uintptr_t>(address);
  const std::optional<Block> block = DeviceHeap().Find(at);
  if (!block) return false;
  const std::scoped_lock lock(ThePages().mutex);
  if (ThePages().reachable == 0) return false;
  const uintptr_t piece = at & -kPieceBytes;
  Open({std::max(piece, block->bytes.begin), std::min(piece + kPieceBytes, block->bytes.end)});
  return true;
}

// Returns the innermost frame of the stack that is in the user's own source.
HostSite UsersFrame(const void* interrupted) {
  void* frames[32];
  const int count = backtrace(frames, std::size(frames));
  for (int i = 0; i < count; ++i) {
    // The other frames hold return addresses, which lie after their instructions.
    const HostSite site = {{}, static_cast<const char*>(frames[i]) + (frames[i] == interrupted ? 1 : 0)};
    if (!site.Line().file.empty()) return site;
  }
  return {};
}

// Returns whether the access is a mistake. It must start in `block`.
bool CheckHostAccess(const Block& block, const UsedBytes& used, const void* interrupted) {
  const char* verb = used.use == Use::kRead ? "read" : "write";
  if (!block.forHost) {
    ReportMistake({FaultKind::kOutOfBounds, UsersFrame(interrupted), Text("host code ", verb, "s device memory"),
                   Describe(used.bytes), "The host cannot reach a device's memory, so there the program would crash.",
                   "copy the data with aclrtMemcpy, and use the host's copy."});
    std::fflush(nullptr);
    std::_Exit(1);
  }
  const std::vector<UsedBytes> uses = UnfinishedUses(used.bytes);
  const auto conflicts = [&](const UsedBytes& other) { return used.use != Use::kRead || other.use != Use::kRead; };
  return std::any_of(uses.begin(), uses.end(), conflicts) &&
         CheckUse(used, {Text("a ", verb, " by host code"), UsersFrame(interrupted)});
}

// What a signal's context says about the access, and the means to run only the interrupted instruction.
#if defined(__linux__) && defined(__x86_64__)
greg_t* Registers(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext.gregs; }
const void* Instruction(void* context) {
  return reinterpret_cast<const void*>(Registers(context)[REG_RIP]);
}  // NOLINT(performance-no-int-to-ptr)
bool Writes(void* context, Bytes /*bytes*/) { return (Registers(context)[REG_ERR] & 2) != 0; }
bool SetSingleStep(void* context, bool on) {
  constexpr greg_t kTrapFlag = 0x100;
  greg_t& flags = Registers(context)[REG_EFL];
  flags = on ? flags | kTrapFlag : flags & ~kTrapFlag;
  return true;
}
#else
const void* Instruction(void* /*context*/) { return nullptr; }
// A page that copies only read can be read, so the access was a write. Any other counts as a read.
bool Writes(void* /*context*/, Bytes bytes) {
  const std::vector<UsedBytes> uses = UnfinishedUses(bytes.WholePages());
  return !uses.empty() &&
         std::all_of(uses.begin(), uses.end(), [](const UsedBytes& one) { return one.use == Use::kRead; });
}
bool SetSingleStep(void* /*context*/, bool /*on*/) { return false; }
#endif

struct sigaction outerHandlers[NSIG];
thread_local std::vector<Bytes> stepped;  // the pages that are open for this thread's next instruction

// A page may also hold bytes that the host is free to use. Then it is opened for one instruction. If that is not
// possible, it stays open until the runtime's next task.
void OnSignal(int signal, siginfo_t* info, void* context) {
  Pages& pages = ThePages();
  if (signal == SIGTRAP && !stepped.empty()) {
    SetSingleStep(context, false);
    for (const Bytes& bytes : std::exchange(stepped, {})) Protect(bytes);
    return;
  }
  const Bytes byte = Bytes::At(info->si_addr, 1);
  const std::optional<Block> block = signal == SIGTRAP || info->si_code <= 0 ? std::nullopt : BlockAt(byte.begin);
  if (!block || byte.begin == reinterpret_cast<uintptr_t>(Instruction(context))) {
    sigaction(signal, &outerHandlers[signal], nullptr);
    raise(signal);
    return;
  }
  const Use use = Writes(context, byte) ? Use::kWrite : Use::kRead;
  const bool mistake = CheckHostAccess(*block, {byte, use}, Instruction(context));
  const std::scoped_lock lock(pages.mutex);
  if (mistake || pages.stepsLeft == 0 || !SetSingleStep(context, true)) return Open(byte);
  --pages.stepsLeft;
  SetAccess(byte, PROT_READ | PROT_WRITE);
  stepped.push_back(byte);
}

}  // namespace

void InstallProtection() {
  static std::atomic<bool> installed{false};
  if (!IsStrict() || installed.exchange(true)) return;
  Guard::SetPageOpener(OpenForKernel);
  struct sigaction action{};
  action.sa_sigaction = OnSignal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGTRAP}) sigaction(signal, &action, &outerHandlers[signal]);
}

void Protect(Bytes bytes) {
  if (!IsStrict()) return;
  const std::scoped_lock lock(ThePages().mutex);
  Close(bytes);
}

void HoldUntilFinished(Bytes pinned, std::shared_ptr<const Task> task) {
  if (!IsStrict()) return;
  const std::scoped_lock lock(ThePages().mutex);
  ThePages().held.push_back({pinned, std::move(task)});
  Close(pinned);
}

void ReleaseFinishedCopies() {
  if (!IsStrict()) return;
  const std::scoped_lock lock(ThePages().mutex);
  std::vector<HeldCopy>& held = ThePages().held;
  const auto finished =
      std::partition(held.begin(), held.end(), [](const HeldCopy& copy) { return copy.task->MayBeRunning(); });
  std::for_each(finished, held.end(), [](const HeldCopy& copy) { Close(copy.pinned); });
  held.erase(finished, held.end());
}

Reachable::Reachable() {
  const std::scoped_lock lock(ThePages().mutex);
  ++ThePages().reachable;
}

Reachable::~Reachable() {
  const std::scoped_lock lock(ThePages().mutex);
  if (--ThePages().reachable > 0) return;
  for (const Bytes& bytes : std::exchange(ThePages().open, {})) Close(bytes);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it may be called only while an object exists
void Reachable::Add(Bytes bytes) const {
  if (!IsStrict() || !BlockAt(bytes.begin)) return;
  const std::scoped_lock lock(ThePages().mutex);
  Open(bytes);
}

void* BeforeFileAccess(const char* function, const void* data, size_t bytes, bool writesMemory) {
  const std::optional<Block> block =
      IsStrict() && bytes != 0 ? BlockAt(reinterpret_cast<uintptr_t>(data)) : std::nullopt;
  if (block) {
    Bytes used = Bytes::At(data, bytes);
    used.end = std::min(used.end, block->bytes.WholePages().end);
    CheckHostAccess(*block, {used, writesMemory ? Use::kWrite : Use::kRead}, nullptr);
    const std::scoped_lock lock(ThePages().mutex);
    if (!ThePages().held.empty()) Open(used);
  }
  return dlsym(RTLD_DEFAULT, function);
}

}  // namespace ascend_sim
