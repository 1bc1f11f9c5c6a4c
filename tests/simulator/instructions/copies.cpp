// Tests copies and their padding, and that deferring a copy or a conversion changes no result.
#include <algorithm>
#include <array>
#include <stdexcept>

#include "ascend_sim/launch.h"
#include "harness.h"

namespace harness {
namespace {

using ascend_sim::Role;

// Runs `calls` with a read-only input and a writable array.
void Launch(std::vector<uint8_t> input, std::vector<uint8_t>& output, const ascend_sim::FastPaths& fastPaths,
            const std::function<void(uint8_t*, uint8_t*)>& calls) {
  ascend_sim::Launch launch;
  launch.memory = {{"input", input.data(), input.size(), Role::kInput},
                   {"output", output.data(), output.size(), Role::kGeneral}};
  launch.kernel = [&] { calls(input.data(), output.data()); };
  ascend_sim::Options options;
  options.check = false;
  options.fastPaths = fastPaths;
  ascend_sim::Run(launch, options);
}

template <class T>
GlobalTensor<T> Global(uint8_t* bytes) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T*>(bytes));
  return tensor;
}

// A random inbound copy into the first area: does it on the model, and gives the call.
template <class T>
std::function<void(uint8_t*)> CopyIn(const Image& input, Image& model) {
  const uint32_t bursts = Coin() ? 1 : Between(1, 8);
  const uint32_t bytes = Coin() ? 32 * Between(1, 4) * Between(1, 8) : sizeof(T) * Between(1, 1000 / sizeof(T));
  const DataCopyExtParams params(bursts, bytes, Coin() ? 0 : Between(0, 99), Coin() ? 0 : Between(0, 2), 0);
  const auto pad = [] { return Between(0, 3) == 0 ? Between(0, 32 / sizeof(T)) : 0; };
  const DataCopyPadExtParams<T> pads(true, pad(), pad(), sizeof(T) == 8 ? 0 : static_cast<T>(Bits()));
  const uint32_t span = (bursts * (bytes + params.srcStride)) - params.srcStride;
  const uint32_t from = Coin() ? kImageBytes - span : Between(0, kImageBytes - span);
  const uint32_t to = Coin() ? 0 : 32 * Between(0, 100);
  const uint32_t left = pads.leftPadding * sizeof(T);
  const uint32_t padded = (left + bytes + (pads.rightPadding * sizeof(T)) + 31) / 32 * 32;
  for (uint32_t burst = 0; burst < bursts; ++burst) {
    const uint32_t source = from + (burst * (bytes + params.srcStride));
    T filler = pads.leftPadding + pads.rightPadding == 0 ? input.Get<T>(source) : pads.paddingValue;
    // The chip copies 8-byte elements as pairs of words, so it pads with the low word alone.
    if constexpr (sizeof(T) == 8) filler = static_cast<T>(uint64_t{0x100000001} * static_cast<uint32_t>(filler));
    for (uint32_t at = 0; at < padded; at += sizeof(T)) {
      model.Set(to + (burst * (padded + (32 * params.dstStride))) + at,
                at >= left && at < left + bytes ? input.Get<T>(source + at - left) : filler);
    }
  }
  return [=](uint8_t* memory) { DataCopyPad(Tensor<T>(to), Global<T>(memory + from), params, pads); };
}

// A strided, masked Copy out of the first area, or a Duplicate into it.
std::function<void(uint8_t*)> Disturb(Image& model) {
  Form form(64, false);
  form.repeats = Between(1, 8);
  const Strides at = form.Destination(4);
  const Strides strided = {at.base + (32 * Between(0, 60)), at.block, at.repeat};
  const bool read = Coin();
  const uint32_t to = kSrc0 + (2048 * Between(0, 20));
  form.ForEachLane([&](uint32_t repeat, uint32_t lane) {
    const uint32_t address = strided.At(repeat, 4 * lane);
    read ? model.Set(to + (256 * repeat) + (4 * lane), model.Get<int32_t>(address)) : model.Set(address, 7);
  });
  return [=](uint8_t* /*memory*/) {
    const auto tile = Tensor<int32_t>(strided.base);
    form.Call([](int) {},
              [&](auto mask) {
                read ? Copy(Tensor<int32_t>(to), tile, mask, form.repeats, {1, strided.block, 8, strided.repeat})
                     : Duplicate(tile, 7, mask, form.repeats, strided.block, strided.repeat);
              });
  };
}

template <class T>
void Inbound() {
  const Image input;
  Image model = input;
  std::vector<std::function<void(uint8_t*)>> steps(14);
  for (auto& step : steps) step = Coin() ? CopyIn<T>(input, model) : Disturb(model);
  std::vector<uint8_t> got(kImageBytes);
  Launch(input.bytes, got, Between(0, 3) == 0 ? NoFastPaths() : ascend_sim::FastPaths(),
         [&](uint8_t* memory, uint8_t* output) {
           DataCopy(Tensor<uint8_t>(0), Global<uint8_t>(memory), kImageBytes + 31);
           for (const auto& step : steps) step(memory);
           DataCopy(Global<uint8_t>(output), Tensor<uint8_t>(0), kImageBytes);
         });
  if (got != model.bytes) throw std::runtime_error("the buffer differs from the model");
}

// Loads `input` whole, runs `calls`, and throws unless the buffer is the same with and without the fast paths.
void ExpectSameWhenDeferred(const Image& input, const std::function<void(uint8_t*)>& calls) {
  const auto run = [&](const ascend_sim::FastPaths& fastPaths) {
    std::vector<uint8_t> got(kImageBytes);
    Launch(input.bytes, got, fastPaths, [&](uint8_t* memory, uint8_t* output) {
      DataCopy(Tensor<uint8_t>(0), Global<uint8_t>(memory), kImageBytes);
      calls(memory);
      DataCopy(Global<uint8_t>(output), Tensor<uint8_t>(0), kImageBytes);
    });
    return got;
  };
  if (run(NoFastPaths()) != run({})) throw std::runtime_error("deferring work changed the buffer");
}

constexpr uint32_t kRaw = 40000;

// A few elements or blocks from anywhere in the first area. The offsets are stored one by one.
std::function<void(uint8_t*)> Pick() {
  const bool blocks = Coin();
  const uint32_t span = Coin() ? 2000 : kArea;
  std::vector<uint32_t> offsets(size_t{8} * Between(1, 3));
  for (uint32_t& offset : offsets) offset = Between(0, span - 1) & (blocks ? ~31U : ~3U);
  const uint32_t to = kSrc2 + 12288 + (1024 * Between(0, 2));
  return [=](uint8_t* /*memory*/) {
    const auto table = Tensor<uint32_t>(kImageBytes - 128);
    const auto count = static_cast<uint32_t>(offsets.size());
    for (uint32_t i = 0; i < count; ++i) table.SetValue(i, offsets[i]);
    blocks ? Gatherb(Tensor<uint32_t>(to), Tensor<uint32_t>(0), table, count / 8, {})
           : Gather(Tensor<uint32_t>(to), Tensor<uint32_t>(0), table, 0, count);
  };
}

void Gathered() {
  const Image input;
  Image unused = input;
  std::vector<std::function<void(uint8_t*)>> steps(10);
  for (auto& step : steps) step = Coin() ? CopyIn<uint16_t>(input, unused) : Pick();
  ExpectSameWhenDeferred(input, [&](uint8_t* memory) {
    for (const auto& step : steps) step(memory);
  });
}

// A large conversion of a tile is deferred too. Later instructions that read or write parts of it must see no
// difference.
void Converted() {
  const Image input;
  const uint32_t count = Between(8192, 9000);
  const uint32_t kind = Between(0, 7);
  const auto twice = static_cast<int32_t>(Between(0, 4000));
  Image unused = input;
  std::vector<std::function<void(uint8_t*)>> steps(6);
  for (auto& step : steps) {
    const uint32_t which = Between(0, 5);
    step = which == 0 ? CopyIn<uint16_t>(input, unused) : which == 1 ? Pick() : Disturb(unused);
  }
  ExpectSameWhenDeferred(input, [&](uint8_t* memory) {
    if (kind == 0) Cast(Tensor<float>(0), Tensor<bfloat16_t>(kRaw), RoundMode::CAST_NONE, count);
    if (kind == 1) Cast(Tensor<half>(0), Tensor<int8_t>(kRaw), RoundMode::CAST_NONE, count);
    if (kind == 2) Adds(Tensor<int16_t>(0), Tensor<int16_t>(kRaw), int16_t{77}, static_cast<int32_t>(count));
    const auto lanes = static_cast<int32_t>(count);
    if (kind == 3) ShiftRight(Tensor<int16_t>(0), Tensor<int16_t>(kRaw), int16_t{3}, lanes);
    if (kind == 4) Muls(Tensor<half>(0), Tensor<half>(kRaw), half(-3), lanes);
    if (kind == 5) Maxs(Tensor<float>(0), Tensor<float>(kRaw), 1.0F, lanes / 2);
    if (kind == 6) Not(Tensor<uint16_t>(0), Tensor<uint16_t>(kRaw), lanes);
    if (kind == 7) Abs(Tensor<half>(0), Tensor<half>(kRaw), lanes);
    Max(Tensor<int32_t>(kRaw), Tensor<int32_t>(64), Tensor<int32_t>(512), twice);
    for (const auto& step : steps) step(memory);
  });
}

// Max and Min of a converted tile may choose among the elements before converting them.
template <class Lane, class Raw>
void Picked() {
  Image input;
  input.Fill<Raw>(kSrc1, Coin());
  input.Fill<Raw>(kSrc2, Coin());
  constexpr uint32_t kLanes = 256 / sizeof(Lane);
  constexpr uint32_t kCount = 80 * kLanes;
  const uint32_t from = Between(0, 40) * sizeof(Raw);
  const uint32_t count = std::array{1, 1, 5, 10, 16, 20, 40, 80}[Between(0, 7)];
  const DataCopyExtParams bursts(count, kCount * sizeof(Raw) / count, Between(0, 20) * sizeof(Raw), 0, 0);
  const uint64_t lanes = Between(0, 3) != 0 ? kLanes : Between(1, kLanes);
  const auto stride = static_cast<uint8_t>(Coin() ? 8 : Between(1, 16));
  const uint32_t across = kIsFloat<Lane> ? Between(0, 2) : 0;
  const uint32_t repeats = Between(1, stride <= 8 && across != 0 ? 76 : 36);
  const uint32_t first = 32 * Between(0, 20);
  const uint32_t converted = kCount - (Coin() ? 0 : Between(0, 10 * kLanes));
  const uint32_t step = Between(1, 2);
  const auto order = static_cast<ReduceOrder>(Between(0, 3));
  const bool max = Coin();
  const bool accumulates = !std::is_same_v<Lane, int16_t> && Between(0, 2) != 0;
  const uint32_t second = accumulates || Coin() ? kSrc2 : 32 * Between(0, 20);
  const Lane addend =
      Between(0, 3) == 0 ? Hostile<Lane>() : ascend_sim::FromBits<Lane>(uint64_t{1} << ((8 * sizeof(Lane)) - 1));
  ExpectSameWhenDeferred(input, [&](uint8_t* memory) {
    DataCopyPad(Tensor<Raw>(24576), Global<Raw>(memory + kSrc1 + from), bursts, {});
    if constexpr (std::is_same_v<Lane, Raw>) {
      Adds(Tensor<Lane>(0), Tensor<Raw>(24576), addend, converted);
    } else {
      Cast(Tensor<Lane>(0), Tensor<Raw>(24576), sizeof(Raw) == 4 ? RoundMode::CAST_FLOOR : RoundMode::CAST_NONE,
           converted);
    }
    const auto best = Tensor<Lane>(kSrc2);
    if constexpr (kIsFloat<Lane>) {
      const auto tile = Tensor<Lane>(first);
      if (across == 1)
        return max ? BlockReduceMax(best, tile, repeats, lanes, step, 1, stride)
                   : BlockReduceMin(best, tile, repeats, lanes, step, 1, stride);
      if (across == 2)
        return max ? WholeReduceMax(best, tile, lanes, repeats, step, 1, stride, order)
                   : WholeReduceMin(best, tile, lanes, repeats, step, 1, stride, order);
    }
    const auto next = static_cast<uint8_t>(accumulates ? 0 : 8);
    const BinaryRepeatParams strides(1, 1, 1, next, stride, next);
    max ? Max(best, Tensor<Lane>(first), Tensor<Lane>(second), lanes, repeats, strides)
        : Min(best, Tensor<Lane>(first), Tensor<Lane>(second), lanes, repeats, strides);
  });
}

// A Cast to an integer turns NaN into 0, so the maximum must not be chosen before that Cast.
void NanBeforeACastToInteger() {
  constexpr uint32_t kCount = 80 * 64;
  Image input;
  for (uint32_t i = 0; i < kCount; ++i) input.Set(kSrc2 + (2 * i), Element<half>(i < 64 ? NAN : 7));
  ExpectSameWhenDeferred(input, [&](uint8_t* memory) {
    const auto best = Tensor<int32_t>(kSrc1);
    DataCopy(Tensor<half>(kSrc2), Global<half>(memory + kSrc2), kCount);
    Duplicate(best, -1, 64);
    Cast(Tensor<int32_t>(0), Tensor<half>(kSrc2), RoundMode::CAST_RINT, kCount);
    Max(best, Tensor<int32_t>(0), best, 64, kCount / 64, {1, 1, 1, 0, 8, 0});
  });
}

template <class T>
void Outbound() {
  const uint32_t atomic = Between(0, 3);
  Image input;
  Image output;
  input.Fill<T>(0, true);
  output.Fill<T>(0, true);
  const DataCopyExtParams params(Between(1, 8), sizeof(T) * Between(1, 300), Between(0, 2), sizeof(T) * Between(0, 9),
                                 0);
  Image model = output;
  for (uint32_t burst = 0; burst < params.blockCount; ++burst) {
    for (uint32_t at = 0; at < params.blockLen; at += sizeof(T)) {
      const uint32_t to = (burst * (params.blockLen + params.dstStride)) + at;
      const Real a = Value(input.Get<T>((32 * burst * (((params.blockLen + 31) / 32) + params.srcStride)) + at));
      const Real b = Value(output.Get<T>(to));
      const Real results[] = {a, std::max(a, b), std::min(a, b), a + b};
      model.Set(to,
                kIsFloat<T> ? Element<T>(results[atomic]) : ascend_sim::FromBits<T>(Element<int64_t>(results[atomic])));
    }
  }
  Launch(input.bytes, output.bytes, Coin() ? NoFastPaths() : ascend_sim::FastPaths(),
         [&](uint8_t* memory, uint8_t* out) {
           DataCopy(Tensor<T>(kSrc0), Global<T>(memory), kArea / sizeof(T));
           DataCopy(Tensor<T>(0), Tensor<T>(kSrc0), DataCopyParams(2, kArea / 64, 0, 0));
           if (atomic == 1) SetAtomicMax<T>();
           if (atomic == 2) SetAtomicMin<T>();
           if (atomic == 3) SetAtomicAdd<T>();
           DataCopyPad(Global<T>(out), Tensor<T>(0), params);
           SetAtomicNone();
         });
  if (output.bytes != model.bytes) throw std::runtime_error("global memory differs from the model");
}

const Test kTests[] = {
    {"gathers from a deferred tile", Gathered},
    {"best of deferred int8", Picked<half, int8_t>},
    {"best of deferred uint8", Picked<half, uint8_t>},
    {"best of deferred int16", Picked<float, int16_t>},
    {"best of deferred int32", Picked<float, int32_t>},
    {"best of deferred half", Picked<float, half>},
    {"best of half cast to int32", NanBeforeACastToInteger},
    {"best of deferred bfloat16", Picked<float, bfloat16_t>},
    {"best of deferred 16-bit sums", Picked<int16_t, int16_t>},
    {"best of deferred 32-bit sums", Picked<int32_t, int32_t>},
    {"deferred conversions", Converted},
    {"inbound 8-bit", Inbound<uint8_t>},
    {"inbound 16-bit", Inbound<uint16_t>},
    {"inbound 32-bit", Inbound<uint32_t>},
    {"inbound 64-bit", Inbound<uint64_t>},
    {"outbound int8", Outbound<int8_t>},
    {"outbound int32", Outbound<int32_t>},
    {"outbound half", Outbound<half>},
    {"outbound float", Outbound<float>},
};

}  // namespace
}  // namespace harness
