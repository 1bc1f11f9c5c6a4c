#include "timing/memory.h"

#include <algorithm>

namespace ascend_sim::timing {
namespace {

constexpr uint64_t kSectorsPerPage = 64;
// Cores take turns at the shared memory in pieces of about this size.
constexpr uint64_t kPieceBytes = 16 * 1024;
// A piece of slow bursts ends after this long, so that a core does not take its lines far ahead of the other cores.
constexpr double kPieceCycles = 1500;

constexpr uint64_t RoundDown(uint64_t value, uint64_t unit) { return value & ~(unit - 1); }
constexpr uint64_t RoundUp(uint64_t value, uint64_t unit) { return RoundDown(value + unit - 1, unit); }

// Most pages are empty or full, and the baseline x86-64 has no instruction that counts bits.
uint64_t CountSectors(uint64_t bits) {
  return bits == 0 ? 0 : bits == ~uint64_t{0} ? kSectorsPerPage : __builtin_popcountll(bits);
}

}  // namespace

Cache::Cache(const std::vector<LoggedAllocation>& memory, uint64_t capacityBytes)
    : capacity_(capacityBytes / kSectorBytes) {
  uint64_t pages = 1;
  for (const LoggedAllocation& allocation : memory) {
    firstPage_.push_back(pages);
    pages += (allocation.bytes / (kSectorsPerPage * kSectorBytes)) + 1;
  }
  pages_.resize(pages);
}

void Cache::Unlink(uint32_t index) {
  const Page& page = pages_[index];
  pages_[page.older].newer = page.newer;
  pages_[page.newer].older = page.older;
}

void Cache::MakeNewest(uint32_t index) {
  if (pages_[0].older == index) return;
  if (pages_[index].present != 0) Unlink(index);
  pages_[index].older = pages_[0].older;
  pages_[index].newer = 0;
  pages_[pages_[0].older].newer = index;
  pages_[0].older = index;
}

uint64_t Cache::Touch(uint16_t allocation, uint64_t begin, uint64_t end, bool write) {
  uint64_t absent = 0;
  const uint64_t last = (end - 1) / kSectorBytes;
  for (uint64_t sector = begin / kSectorBytes; sector <= last; sector = (sector | (kSectorsPerPage - 1)) + 1) {
    const uint64_t highest = std::min(last - RoundDown(sector, kSectorsPerPage), kSectorsPerPage - 1);
    const uint64_t bits =
        (~uint64_t{0} << sector % kSectorsPerPage) & (~uint64_t{0} >> (kSectorsPerPage - 1 - highest));
    const uint32_t index = firstPage_[allocation] + (sector / kSectorsPerPage);
    MakeNewest(index);
    Page& page = pages_[index];
    absent += CountSectors(bits & ~page.present);
    page.present |= bits;
    if (write) page.dirty |= bits;
  }
  used_ += absent;
  return absent;
}

uint64_t Cache::Evict() {
  uint64_t written = 0;
  while (used_ > capacity_) {
    const uint32_t oldest = pages_[0].newer;
    Unlink(oldest);
    used_ -= CountSectors(pages_[oldest].present);
    written += CountSectors(pages_[oldest].dirty);
    pages_[oldest] = {};
  }
  return written;
}

double LineTurns::Take(uint16_t allocation, uint64_t begin, uint64_t end, double now, const Turn& turn) {
  const uint64_t base = uint64_t{allocation} << 48;
  const uint64_t first = base + (begin / kL2LineBytes);
  const uint64_t last = base + ((end - 1) / kL2LineBytes);
  for (uint64_t line = first; line <= last; ++line) {
    const Slot& slot = SlotOf(line);
    if (slot.line == line && slot.exemptCore != turn.core && now + turn.cycles > slot.taken) {
      now = std::max(now, slot.free);
    }
  }
  for (uint64_t line = first; line <= last; ++line) {
    Slot& slot = SlotOf(line);
    if (slot.line == line && now < slot.taken) continue;
    const double taken = slot.line == line && now <= slot.free ? slot.taken : now;
    slot = {line, taken, now + turn.cycles, turn.holdsOwnCore ? UINT32_MAX : turn.core};
  }
  return now;
}

SharedMemory::SharedMemory(const LaunchLog& log) : model_(log.model), cache_(log.memory, log.model.l2Bytes) {
  if (!model_.warm) return;
  for (size_t i = 0; i < log.memory.size(); ++i) {
    if (log.memory[i].argument && log.memory[i].bytes > 0) cache_.Touch(i, 0, log.memory[i].bytes, false);
  }
  cache_.Evict();
}

// Adds the next burst, or a piece of it, to `traffic`. A burst under 512 bytes requests the 128-byte sectors that it
// touches. A longer one requests whole 512-byte lines.
void SharedMemory::Request(Transfer& transfer, Traffic& traffic) {
  const LoggedCopy& bursts = *transfer.bursts;
  const uint64_t start = bursts.offset + (transfer.burst * bursts.pitch);
  const uint64_t begin = start + transfer.byte;
  const uint64_t end = std::min(start + bursts.bytes, RoundUp(begin + kPieceBytes, kL2LineBytes));
  const bool isLong = bursts.bytes >= kL2LineBytes;
  const uint64_t unit = isLong ? kL2LineBytes : Cache::kSectorBytes;
  const uint64_t requested = RoundUp(end, unit) - RoundDown(begin, unit);

  if (bursts.bypassesCache) {
    const double factor = isLong ? 1 : model_.uncached_sector;
    traffic.bypassed += static_cast<uint64_t>(static_cast<double>(requested) * factor);
  } else {
    const uint64_t absent = cache_.Touch(bursts.allocation, begin, end, transfer.write) * Cache::kSectorBytes;
    // If a burst misses, the extra bytes that it requests count as missed too, even if a neighbouring burst has already
    // loaded them.
    const uint64_t missed = transfer.write || absent == 0 ? 0 : std::min(requested, absent + requested - (end - begin));
    traffic.missed += missed;
    traffic.cached += requested - missed;
  }
  TakeTurn(transfer, begin, end, traffic);
  traffic.unaligned |= isLong && start % kL2LineBytes != 0;

  transfer.byte = end - start;
  if (transfer.byte < bursts.bytes) return;
  transfer.byte = 0;
  ++transfer.burst;
  (transfer.write ? totals_.bytesWritten : totals_.bytesRead) += bursts.bytes;
}

// A core's bursts go in order, so one that waits for a line holds back the rest.
void SharedMemory::TakeTurn(const Transfer& transfer, uint64_t begin, uint64_t end, Traffic& traffic) {
  const bool partial = transfer.write && (begin | end) % Cache::kSectorBytes != 0;
  const double start = lines_.Take(transfer.bursts->allocation, begin, end, traffic.nextBurst,
                                   {transfer.core, partial, partial ? model_.partial_write : model_.line_turn});
  const double least = partial && transfer.bursts->bytes < kL2LineBytes ? model_.partial_write : model_.burst;
  const double rate = transfer.write ? model_.write_rate : model_.hit_rate;
  traffic.nextBurst = start + std::max(least, static_cast<double>(end - begin) * rate);
}

double SharedMemory::PortCycles(const Traffic& traffic, bool write) const {
  const auto fromHbm = static_cast<double>(traffic.missed + traffic.bypassed);
  const auto cached = static_cast<double>(traffic.cached);
  const double moving =
      write ? (cached + fromHbm) * model_.write_rate : (cached * model_.hit_rate) + (fromHbm * model_.miss_rate);
  return moving * (traffic.unaligned ? std::max(1.0, model_.unaligned) : 1);
}

double SharedMemory::Server::Take(double now, double cycles) {
  busy += cycles;
  return free = std::max(free, now) + cycles;
}

// Returns when the shared memory has served the traffic. Hits and writes do not wait behind misses, but they delay
// later misses. Only traffic that bypasses the cache can overlap with them.
double SharedMemory::Serve(const Traffic& traffic, double now) {
  const uint64_t filling = traffic.missed + (cache_.Evict() * Cache::kSectorBytes);
  totals_.hbmBytes += filling + traffic.bypassed;
  totals_.l2Bytes += traffic.cached;

  double served = now;
  if (traffic.cached > 0) {
    const double cycles = static_cast<double>(traffic.cached) * model_.l2_rate;
    served = l2_.Take(now, cycles);
    fill_.Take(now, cycles);
  }
  if (filling > 0) served = std::max(served, fill_.Take(now, static_cast<double>(filling) * model_.hbm_rate));
  if (const uint64_t bytes = filling + traffic.bypassed; bytes > 0) {
    served = std::max(served, hbm_.Take(now, static_cast<double>(bytes) * model_.hbm_rate));
  }
  return served;
}

double SharedMemory::MovePiece(Transfer& transfer, double now) {
  Traffic traffic;
  traffic.nextBurst = now;
  while (!transfer.Done() && traffic.cached + traffic.missed + traffic.bypassed < kPieceBytes &&
         traffic.nextBurst < now + kPieceCycles) {
    Request(transfer, traffic);
  }
  transfer.missed |= traffic.missed + traffic.bypassed > 0;
  return std::max({traffic.nextBurst, now + PortCycles(traffic, transfer.write), Serve(traffic, now)});
}

MemoryProfile SharedMemory::Totals() const {
  MemoryProfile totals = totals_;
  totals.busyUs = model_.Microseconds(std::max(hbm_.busy, fill_.busy));
  return totals;
}

}  // namespace ascend_sim::timing
