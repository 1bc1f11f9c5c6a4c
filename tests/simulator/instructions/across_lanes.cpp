// Reductions, rearrangements and sorts.
#include <algorithm>
#include <stdexcept>

#include "harness.h"

namespace harness {
namespace {

// The first enabled lane of [first, first + count) that wins, or -1. NaN wins, and +0 is above -0.
template <class T>
int Winner(const Image& image, const Form& form, const Strides& src, uint32_t repeat, uint32_t first, uint32_t count,
           bool max) {
  int winner = -1;
  Real best = 0;
  for (uint32_t lane = first; lane < first + count; ++lane) {
    if (!form.On(repeat, lane)) continue;
    Real value = Value(image.Get<T>(src.At(repeat, lane * sizeof(T))));
    if (std::isnan(value)) return static_cast<int>(lane);
    if (value == 0) value = std::copysign(1e-99L, value);
    if (winner >= 0 && (max ? value <= best : value >= best)) continue;
    winner = static_cast<int>(lane);
    best = value;
  }
  return winner;
}

template <class T>
void Reductions() {
  using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  constexpr uint32_t kSize = sizeof(T);
  Image before;
  before.Fill<T>(kSrc0, Coin());
  Form form(256 / kSize, false);
  Strides src = form.Source(kSrc0, kSize);
  if (Coin()) {  // more repeats than the executor takes at a time
    form.repeats = Between(60, 160);
    src.repeat = Between(1, 3);
  }
  if (Between(0, 3) == 0) {  // whole, adjacent repeats
    form = Form(256 / kSize, false);
    form.kind = Form::kLanes;
    form.count = form.perRepeat;
    src = {kSrc0, 1, 8};
  }
  const bool max = Coin();
  const auto order = static_cast<ReduceOrder>(Between(0, 3));
  const uint32_t step = Between(1, 3);
  const auto value = [&](uint32_t repeat, int lane) {
    return Element<T>(Value(before.Get<T>(src.At(repeat, lane * kSize))));
  };

  Image whole = before;
  Image blocks = before;
  for (uint32_t repeat = 0; repeat < form.repeats; ++repeat) {
    const int lane = Winner<T>(before, form, src, repeat, 0, form.perRepeat, max);
    const T best = value(repeat, lane);
    const auto index = static_cast<Index>(std::isnan(Value(best)) ? ascend_sim::ToBits(best) : lane);
    if (order == ReduceOrder::ORDER_ONLY_VALUE) {
      whole.Set(repeat * step * kSize, best);
    } else if (order == ReduceOrder::ORDER_ONLY_INDEX) {
      whole.Set(repeat * step * 4, uint32_t{index});
    } else {
      const uint32_t valueSlot = order == ReduceOrder::ORDER_VALUE_INDEX ? 0 : 1;
      whole.Set(((2 * repeat * step) + valueSlot) * kSize, best);
      whole.Set(((2 * repeat * step) + 1 - valueSlot) * kSize, index);
    }
    for (uint32_t block = 0; block < 8; ++block) {
      const int inBlock = Winner<T>(before, form, src, repeat, block * 32 / kSize, 32 / kSize, max);
      if (inBlock >= 0) blocks.Set(((8 * repeat * step) + block) * kSize, value(repeat, inBlock));
    }
  }
  const auto withMask = [&](auto call) { return [=] { form.Call([](int) {}, call); }; };
  Expect(before, withMask([&](auto mask) {
           max ? WholeReduceMax(Tensor<T>(kDst), Tensor<T>(src.base), mask, form.repeats, step, src.block, src.repeat,
                                order)
               : WholeReduceMin(Tensor<T>(kDst), Tensor<T>(src.base), mask, form.repeats, step, src.block, src.repeat,
                                order);
         }),
         whole);
  Expect(before, withMask([&](auto mask) {
           max ? BlockReduceMax(Tensor<T>(kDst), Tensor<T>(src.base), form.repeats, mask, step, src.block, src.repeat)
               : BlockReduceMin(Tensor<T>(kDst), Tensor<T>(src.base), form.repeats, mask, step, src.block, src.repeat);
         }),
         blocks);
}

template <class T>
void Broadcasts() {
  const Image before;
  const Form form(256 / sizeof(T), false);
  const Strides dst = form.Destination(sizeof(T));
  Image after = before;
  for (uint32_t repeat = 0; repeat < form.repeats; ++repeat) {
    for (uint32_t byte = 0; byte < 256; byte += sizeof(T))
      after.Set(dst.At(repeat, byte), before.Get<T>(kSrc0 + (((8 * repeat) + (byte / 32)) * sizeof(T))));
  }
  Expect(before, [&] { Brcb(Tensor<T>(dst.base), Tensor<T>(kSrc0), form.repeats, {dst.block, dst.repeat}); }, after);
}

template <class T>
void Gathers() {
  Image before;
  const uint32_t span = Coin() ? 20 : 2000;
  for (uint32_t at = kSrc1; at < kSrc2; at += 4) before.Set<uint32_t>(at, Between(3, span) * sizeof(T));
  const Form form(256 / sizeof(T));
  const uint32_t base = Between(0, 99) * sizeof(T);
  const Strides dst = {kDst, 1, static_cast<uint8_t>(form.kind == Form::kCount ? 8 : Between(8, 12))};
  Image after = before;
  form.ForEachLane([&](uint32_t repeat, uint32_t lane) {
    const auto offset = before.Get<uint32_t>(kSrc1 + (4 * ((repeat * form.perRepeat) + lane)));
    after.Set(dst.At(repeat, lane * sizeof(T)), before.Get<T>(kSrc0 + base + offset));
  });
  Expect(
      before,
      [&] {
        form.Call(
            [&](uint32_t count) { Gather(Tensor<T>(kDst), Tensor<T>(kSrc0), Tensor<uint32_t>(kSrc1), base, count); },
            [&](auto mask) {
              Gather(Tensor<T>(kDst), Tensor<T>(kSrc0), Tensor<uint32_t>(kSrc1), base, mask, form.repeats, dst.repeat);
            });
      },
      after);
}

template <class T>
void Compressions() {
  const Image before;
  const Form form(256 / sizeof(T), false);
  const Strides src = form.Source(kSrc0, sizeof(T));
  const bool counter = Coin();
  const uint32_t lanes = counter ? Between(1, 200) : form.perRepeat;
  const auto pattern = static_cast<uint8_t>(Coin() ? 0 : Between(1, 7));
  const GatherMaskParams params(src.block, std::min(form.repeats, 12U), src.repeat, pattern == 0 ? Between(0, 3) : 0);
  Image after = before;
  uint32_t end = kDst;
  for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const bool keep[] = {
          (before.bytes[kSrc1 + (32 * repeat * params.src1RepeatStride) + (lane / 8)] >> lane % 8 & 1) != 0,
          lane % 2 == 0,
          lane % 2 == 1,
          lane % 4 == 0,
          lane % 4 == 1,
          lane % 4 == 2,
          lane % 4 == 3,
          true};
      if (!keep[pattern]) continue;
      after.Set(end, before.Get<T>(src.At(repeat, lane * sizeof(T))));
      end += sizeof(T);
    }
  }
  const uint32_t spoiled = std::max((end + 31) / 32 * 32, 32U);
  std::fill(&after.bytes[end], &after.bytes[spoiled], 0);
  Expect(
      before,
      [&] {
        uint64_t kept = 0;
        pattern == 0 ? GatherMask(Tensor<T>(kDst), Tensor<T>(src.base), Tensor<T>(kSrc1), counter, lanes, params, kept)
                     : GatherMask(Tensor<T>(kDst), Tensor<T>(src.base), pattern, counter, lanes, params, kept);
        for (uint32_t i = kept; i < spoiled / sizeof(T); ++i) Tensor<T>(kDst).SetValue(i, 0);
        if (kept * sizeof(T) != end) throw std::runtime_error("GatherMask kept " + std::to_string(kept));
      },
      after);
}

void Transposes() {
  const Image before;
  const uint32_t dst = Coin() ? kDst : kSrc0;
  Image after = before;
  for (uint32_t i = 0; i < 256; ++i)
    after.Set(dst + (2 * i), before.Get<int16_t>(kSrc0 + (i % 16 * 32) + (i / 16 * 2)));
  Expect(before, [&] { Transpose(Tensor<int16_t>(dst), Tensor<int16_t>(kSrc0)); }, after);
}

template <class T>
void ListTransposes() {
  const Image before;
  const TransDataTo5HDParams params(Coin(), Coin(), Between(1, 9), 16, Between(0, 2));
  const uint32_t rowPitch = 32 * Between(1, 28);
  Image after = before;
  for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    const uint32_t strides = 32 * (params.repeatTimes == 1 ? 1 : repeat);
    for (uint32_t i = 0; i < (sizeof(T) == 4 ? 128 : 256); ++i) {
      const uint32_t from =
          (i % 16 * rowPitch) + (i / 16 * sizeof(T)) + (sizeof(T) == 1 && params.srcHighHalf ? 16 : 0);
      const uint32_t to = sizeof(T) > 1 ? i * sizeof(T) : (i / 16 * 32) + (i % 16) + (params.dstHighHalf ? 16 : 0);
      after.Set(kDst + (strides * params.dstRepStride) + to,
                before.Get<T>(kSrc0 + (strides * params.srcRepStride) + from));
    }
  }
  Expect(
      before,
      [&] {
        uint64_t dst[16];
        uint64_t src[16];
        for (uint32_t i = 0; i < 16; ++i) {
          dst[i] = Tensor<T>(kDst + (32 * i)).GetPhyAddr();
          src[i] = Tensor<T>(kSrc0 + (rowPitch * i)).GetPhyAddr();
        }
        TransDataTo5HD<T>(dst, src, params);
      },
      after);
}

template <class T>
void Indexes() {
  const Image before;
  const uint32_t count = Between(16, 700);
  Image after = before;
  for (uint32_t i = 0; i < count; ++i) after.Set(i * sizeof(T), Element<T>(i + 5));
  Expect(before, [&] { CreateVecIndex(Tensor<T>(kDst), Element<T>(5), count); }, after);
}

template <class T>
void SortRecords(std::vector<uint64_t>& records) {
  std::stable_sort(records.begin(), records.end(), [](uint64_t a, uint64_t b) {
    return Value(ascend_sim::FromBits<T>(a)) > Value(ascend_sim::FromBits<T>(b));
  });
}

// Hostile values, or ones that differ only in their sign and their last few bits.
template <class T>
auto SortValues() {
  const uint64_t spread = Coin() ? 0 : uint64_t{1} << Between(1, 8 * sizeof(T) - 8);
  return [spread] {
    if (spread == 0) return Hostile<T>(true);
    return ascend_sim::FromBits<T>(ascend_sim::ToBits(Element<T>(Coin() ? 3 : -3)) + Between(0, spread));
  };
}

template <class T>
void Sorts() {
  Image before;
  const auto draw = SortValues<T>();
  for (uint32_t at = 0; at < kArea; at += sizeof(T)) before.Set(kSrc0 + at, draw());
  const uint32_t repeats = Between(1, sizeof(T) == 2 ? 16 : 17);
  Image after = before;
  for (uint32_t first = 0; first < 32 * repeats; first += 32) {
    std::vector<uint64_t> records;
    for (uint32_t i = first; i < first + 32; ++i) {
      records.push_back(ascend_sim::ToBits(before.Get<T>(kSrc0 + (i * sizeof(T)))) |
                        uint64_t{before.Get<uint32_t>(kSrc1 + (4 * i))} << 32);
    }
    SortRecords<T>(records);
    for (uint32_t i = 0; i < 32; ++i) {
      after.Set(kDst + ((first + i) * sizeof(T)), ascend_sim::FromBits<T>(records[i]));
      after.Set(kDst + 4096 + ((first + i) * 4), static_cast<uint32_t>(records[i] >> 32));
    }
  }
  // For half, Extract goes on through as many records again.
  for (uint32_t i = 32 * repeats; sizeof(T) == 2 && i < 64 * repeats; ++i)
    after.Set(kDst + 4096 + (4 * i), before.Get<uint32_t>(kSrc2 + (8 * i) + 4));
  std::fill_n(&after.bytes[kSrc2], kArea, 0);
  Expect(
      before,
      [&] {
        Sort32(Tensor<T>(kSrc2), Tensor<T>(kSrc0), Tensor<uint32_t>(kSrc1), repeats);
        Extract(Tensor<T>(kDst), Tensor<uint32_t>(kDst + 4096), Tensor<T>(kSrc2), repeats);
        Duplicate(Tensor<int32_t>(kSrc2), 0, kArea / 4);
      },
      after);
}

// Makes a sorted list at `address`. Each record's index is its address.
template <class T, class Draw>
std::vector<uint64_t> MakeList(Image& image, uint32_t address, uint32_t length, const Draw& draw) {
  std::vector<uint64_t> list(length);
  for (uint64_t& record : list) record = ascend_sim::ToBits(draw());
  SortRecords<T>(list);
  for (uint32_t i = 0; i < length; ++i) image.Set(address + (8 * i), list[i] |= uint64_t{address + (8 * i)} << 32);
  return list;
}

template <class T>
void Merges() {
  const auto draw = SortValues<T>();
  const uint32_t longest = 1 << Between(1, 7);
  const uint32_t repeats = Coin() ? 1 : Between(2, longest <= 16 ? 14 : 3);
  const uint32_t lists = repeats > 1 ? 4 : Between(2, 4);
  uint16_t lengths[4] = {};
  uint32_t starts[5] = {kSrc0 + (8 * Between(0, 5))};
  for (uint32_t i = 0; i < lists; ++i) {
    lengths[i] = repeats > 1 && i > 0 ? lengths[0] : Between(1, longest);
    starts[i + 1] = starts[i] + (8 * lengths[i]);
  }
  const MrgSort4Info info(lengths, repeats == 1 && Coin(), (1 << lists) - 1, repeats);
  const uint32_t pitch = starts[lists] - starts[0];
  Image before;
  std::vector<uint64_t> merged;
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    std::vector<uint64_t> records;
    for (uint32_t i = 0; i < lists; ++i) {
      for (const uint64_t record : MakeList<T>(before, starts[i] + (repeat * pitch), lengths[i], draw))
        records.push_back(record);
    }
    SortRecords<T>(records);
    merged.insert(merged.end(), records.begin(), records.end());
  }
  Image after = before;
  std::vector<uint16_t> taken(4);
  for (uint32_t i = 0; i < merged.size(); ++i) {
    after.Set(kDst + (8 * i), merged[i]);
    const size_t list = std::upper_bound(starts, starts + lists, merged[i] >> 32) - starts - 1;
    if (info.ifExhaustedSuspension && ++taken[list] == lengths[list]) break;
  }
  Expect(
      before,
      [&] {
        MrgSort(Tensor<T>(kDst),
                {Tensor<T>(starts[0]), Tensor<T>(starts[1]), Tensor<T>(starts[2]), Tensor<T>(starts[3])}, info);
        if (!info.ifExhaustedSuspension) return;
        std::vector<uint16_t> got(4);
        GetMrgSortResult(got[0], got[1], got[2], got[3]);
        if (got != taken) throw std::runtime_error("GetMrgSortResult differs");
      },
      after);
}

const Test kTests[] = {
    {"reductions half", Reductions<half>},
    {"reductions float", Reductions<float>},
    {"Brcb 16-bit", Broadcasts<uint16_t>},
    {"Brcb 32-bit", Broadcasts<uint32_t>},
    {"Gather 16-bit", Gathers<uint16_t>},
    {"Gather 32-bit", Gathers<uint32_t>},
    {"GatherMask 16-bit", Compressions<uint16_t>},
    {"GatherMask 32-bit", Compressions<uint32_t>},
    {"Transpose", Transposes},
    {"TransDataTo5HD 8-bit", ListTransposes<uint8_t>},
    {"TransDataTo5HD 16-bit", ListTransposes<uint16_t>},
    {"TransDataTo5HD 32-bit", ListTransposes<uint32_t>},
    {"CreateVecIndex half", Indexes<half>},
    {"CreateVecIndex int32", Indexes<int32_t>},
    {"Sort32 half", Sorts<half>},
    {"Sort32 float", Sorts<float>},
    {"MrgSort half", Merges<half>},
    {"MrgSort float", Merges<float>},
};

}  // namespace
}  // namespace harness
