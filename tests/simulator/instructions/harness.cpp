// The program's frame: `instructions SET` tries every test on that instruction set, and with no argument lists the
// sets.
#include "harness.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <stdexcept>

#include "ascend_sim/launch.h"

namespace harness {
namespace {

constexpr int kTrials = 60;

uint64_t state = 0;

std::map<std::string, void (*)()>& Tests() {
  static std::map<std::string, void (*)()> tests;
  return tests;
}

}  // namespace

Test::Test(const char* name, void (*trial)()) noexcept { Tests()[name] = trial; }

uint64_t Bits() {
  state += 0x9E3779B97F4A7C15;
  const auto product = static_cast<unsigned __int128>(state) * (state ^ 0xD1B54A32D192ED03);
  return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
}

uint32_t Between(uint32_t lowest, uint32_t highest) { return lowest + (Bits() % (highest - lowest + 1)); }

Real RoundToWhole(Real value, RoundMode mode) {
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      return std::floor(value);
    case RoundMode::CAST_CEIL:
      return std::ceil(value);
    case RoundMode::CAST_ROUND:
      return std::round(value);
    case RoundMode::CAST_TRUNC:
      return std::trunc(value);
    case RoundMode::CAST_ODD:
      return std::fmod(std::floor(value), 2) == 0 ? std::ceil(value) : std::floor(value);
    default:
      return std::rint(value);
  }
}

Real DecodeFloat(uint64_t bits, int width, int fraction) {
  const int top = (1 << (width - 1 - fraction)) - 1;
  const int exponent = static_cast<int>(bits >> fraction) & top;
  const auto rest = static_cast<double>(bits & ((1U << fraction) - 1));
  double value = std::ldexp(exponent == 0 ? 2 * rest : rest + (1U << fraction), exponent - (top / 2) - fraction);
  if (exponent == top) value = rest == 0 ? INFINITY : NAN;
  return (bits >> (width - 1) & 1) != 0 ? -value : value;
}

uint64_t EncodeFloat(Real value, int width, int fraction, RoundMode mode) {
  const uint64_t sign = uint64_t{1} << (width - 1);
  const uint64_t infinity = (sign - 1) >> fraction << fraction;
  const int bias = (1 << (width - 2 - fraction)) - 1;
  if (std::isnan(value)) return sign - 1;
  uint64_t rest = std::isinf(value) ? infinity : 0;
  if (value != 0 && !std::isinf(value)) {
    const int exponent = std::max(std::ilogb(value), 1 - bias);
    const Real units = std::fabs(RoundToWhole(std::ldexp(value, fraction - exponent), mode));
    rest = (static_cast<uint64_t>(exponent + bias - 1) << fraction) + static_cast<uint64_t>(units);
    const bool outward = std::fabs(RoundToWhole(std::copysign(1.75L, value), mode)) == 2;
    rest = std::min(rest, outward ? infinity : infinity - 1);
  }
  return rest | (std::signbit(value) ? sign : 0);
}

Image::Image() : bytes(kImageBytes) {
  for (uint32_t at = 0; at < kImageBytes; at += 8) Set(at, Bits());
}

Form::Form(uint32_t lanesPerRepeat, bool mayCount)
    : kind(static_cast<Kind>(Between(mayCount ? 0 : 1, 2))),
      perRepeat(lanesPerRepeat),
      repeats(Between(1, 18)),
      count(Coin() ? perRepeat : Between(1, perRepeat)),
      mask{Bits() | uint64_t{1} << Between(0, 31), Coin() ? Bits() : 0} {
  if (kind == kCount) count += (repeats - 1) * perRepeat;
  if (Coin()) mask[0] &= ~uint64_t{0xFFFF0000} | (mask[0] & -mask[0]);
  if (perRepeat <= 64) mask[1] = 0;
  if (perRepeat == 32) mask[0] &= UINT32_MAX;
}

Strides Form::Source(uint32_t area, uint32_t laneBytes) const {
  const Strides packed = {area + (32 * Between(0, 3)), 1, static_cast<uint8_t>(perRepeat * laneBytes / 32)};
  if (kind == kCount || Between(0, 2) == 0) return packed;
  return {packed.base, static_cast<uint8_t>(Coin() ? 1 : Between(0, 3)),
          static_cast<uint8_t>(Coin() ? 8 * Between(0, 3) : Between(0, 25))};
}

Strides Form::Destination(uint32_t laneBytes) const {
  Strides strides = Source(kDst, laneBytes);
  strides.block = std::max<uint8_t>(strides.block, 1);
  return strides;
}

bool Form::On(uint32_t repeat, uint32_t lane) const {
  if (kind == kBits) return (mask[lane / 64] >> (lane % 64) & 1) != 0;
  return (kind == kCount ? (repeat * perRepeat) + lane : lane) < count;
}

void Form::ForEachLane(const std::function<void(uint32_t, uint32_t)>& visit) const {
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    for (uint32_t lane = 0; lane < perRepeat; ++lane) {
      if (On(repeat, lane)) visit(repeat, lane);
    }
  }
}

void* GlobalMemory() { return ascend_sim::Workspace(); }

Image Run(const Image& before, const std::function<void()>& calls, const ascend_sim::FastPaths& fastPaths) {
  const uint32_t burst = 32U << Between(2, 9);
  const uint32_t gap = Coin() ? 0 : Between(1, 70);
  std::vector<uint8_t> input((size_t{kImageBytes / burst} * (burst + gap)) - gap);
  for (size_t i = 0; i < kImageBytes / burst; ++i)
    std::memcpy(&input[i * (burst + gap)], &before.bytes[i * burst], burst);
  Image after = before;
  ascend_sim::Launch launch;
  launch.memory = {{"input", input.data(), input.size(), ascend_sim::Role::kInput},
                   {"output", after.bytes.data(), kImageBytes, ascend_sim::Role::kOutput}};
  launch.workspace = after.bytes.data();
  launch.kernel = [&] {
    GlobalTensor<uint8_t> memory;
    memory.SetGlobalBuffer(input.data());
    for (uint32_t area = 0; area < kImageBytes; area += kArea) {
      DataCopyPad(Tensor<uint8_t>(area), memory[uint64_t{area / burst} * (burst + gap)],
                  DataCopyExtParams(kArea / burst, burst, gap, 0, 0), {});
    }
    calls();
    memory.SetGlobalBuffer(after.bytes.data());
    DataCopy(memory, Tensor<uint8_t>(0), kImageBytes);
  };
  ascend_sim::Options options;
  options.check = false;
  options.fastPaths = fastPaths;
  ascend_sim::Run(launch, options);
  return after;
}

ascend_sim::FastPaths NoFastPaths() {
  ascend_sim::FastPaths paths;
  for (const auto& [name, member] : ascend_sim::kFastPathSwitches) paths.*member = false;
  return paths;
}

void Expect(const Image& before, const std::function<void()>& calls, const Image& after) {
  for (const bool plain : {true, false}) {
    const Image got = Run(before, calls, plain ? NoFastPaths() : ascend_sim::FastPaths());
    if (got.bytes == after.bytes) continue;
    const size_t at = std::mismatch(got.bytes.begin(), got.bytes.end(), after.bytes.begin()).first - got.bytes.begin();
    throw std::runtime_error(std::string(plain ? "without" : "with") + " fast paths: the word at " +
                             std::to_string(at / 4 * 4) + " is " + std::to_string(got.Get<uint32_t>(at / 4 * 4)) +
                             ", not " + std::to_string(after.Get<uint32_t>(at / 4 * 4)));
  }
}

}  // namespace harness

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc < 2) {
    for (const std::string& name : ascend_sim::InstructionSets()) std::puts(name.c_str());
    return 0;
  }
  ascend_sim::UseInstructionSet(argv[1]);
  const int trials = argc > 2 ? std::stoi(argv[2]) : harness::kTrials;
  int failed = 0;
  for (const auto& [name, trial] : harness::Tests()) {
    for (int seed = 0; seed < trials; ++seed) {
      harness::state = uint64_t{1000003} * seed;
      try {
        trial();
      } catch (const std::exception& error) {
        std::printf("%s, seed %d: %s\n", name.c_str(), seed, error.what());
        ++failed;
        break;
      }
    }
  }
  std::printf("%zu tests, %d failed\n", harness::Tests().size(), failed);
  return failed == 0 ? 0 : 1;
}
