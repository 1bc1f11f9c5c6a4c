// The part of Core that only a user's kernel needs: its windows, and what its plain pointers read.
#include <cstring>

#include "machine/core.h"

namespace ascend_sim {

bool Core::RunAlone() {
  if (std::exchange(alone_, true)) return false;
  device_->running.unlock_shared();
  device_->running.lock();
  return true;
}

// No other core can write a flag here between this comparison and the kernel's read, because it would have to run
// alone.
void Core::ShowLoaded(char* address) {
  if (std::memcmp(address, loaded.data(), loaded.size()) == 0) return;
  RunAlone();
  shownAt_ = address;
  shown_ = loaded;
  replaced_.assign(address, loaded.size());
  std::memcpy(address, loaded.data(), loaded.size());
}

// The bytes may have been written since, if the read was part of a copy whose write was announced first.
void Core::Restore() {
  char* const address = std::exchange(shownAt_, nullptr);
  if (std::memcmp(address, shown_.data(), shown_.size()) == 0) std::memcpy(address, replaced_.data(), replaced_.size());
}

// The compiler gives no hook to some accesses, such as those of the C library. They cannot be checked, but they must
// work.
bool Core::RepairAccess(const void* address) {
  const auto at = reinterpret_cast<uint64_t>(address);
  const int window = device_ != nullptr ? device_->WindowAt(at) : -1;
  if (window < 0) return false;
  const Allocation& allocation = GetLaunch().memory[window];
  if (device_->FromWindow(window, at) - reinterpret_cast<uint64_t>(allocation.data) >= allocation.bytes) return false;
  RunAlone();
  device_->Prepare(window, true, false);
  return true;
}

}  // namespace ascend_sim
