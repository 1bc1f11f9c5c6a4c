// A call that was made before is not decoded again. Nothing that differs between the two may get lost.
#include <stdexcept>

#include "ascend_sim/launch.h"
#include "harness.h"

namespace harness {
namespace {

// Few enough different calls that most have been made before, here or in an earlier trial.
void Again() {
  const Image before;
  Image after = before;
  std::vector<std::function<void()>> calls;
  uint32_t mask = 64;
  for (int i = 0; i < 30; ++i) {
    const uint32_t dst = kDst + (256 * Between(0, 1));
    const uint32_t src = Coin() ? kSrc0 : kSrc1;
    const auto scalar = static_cast<int32_t>(Between(0, 99));
    const uint32_t form = Between(0, 3);
    const uint32_t lanes = form == 2 ? mask : Coin() ? 10 : 20;
    const uint8_t stride = Between(1, 2);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const uint32_t from = form == 0 ? 4 * lane : Strides{0, stride, 8}.At(0, 4 * lane);
      after.Set(dst + (4 * lane), before.Get<uint32_t>(src + from) + scalar);
    }
    mask = form == 0 || form == 3 ? 64 : lanes;
    calls.emplace_back([=] {
      const auto to = Tensor<int32_t>(dst);
      const auto from = Tensor<int32_t>(src);
      if (form == 0) return Adds(to, from, scalar, static_cast<int32_t>(lanes));
      if (form == 2) return Adds<int32_t, false>(to, from, scalar, MASK_PLACEHOLDER, 1, {1, stride, 8, 8});
      if (form == 1) return Adds(to, from, scalar, uint64_t{lanes}, 1, {1, stride, 8, 8});
      SetMaskCount();
      const uint64_t count[] = {lanes, 0};
      Adds(to, from, scalar, count, 2, {1, stride, 8, 8});
      SetMaskNorm();
      ResetMask();
    });
  }
  Expect(
      before,
      [&] {
        ResetMask();
        for (const auto& call : calls) call();
      },
      after);
}

// In counter mode the mask is a count, whatever the same call did in normal mode.
void InAnotherMode() {
  const Image before;
  Image after = before;
  for (uint32_t lane = 0; lane < 7; ++lane) after.Set(kDst + (4 * lane), 2);
  for (uint32_t lane = 0; lane < 3; ++lane) after.Set(kDst + 256 + (4 * lane), 1);
  Expect(
      before,
      [] {
        const uint64_t mask[] = {7, 0};
        Duplicate(Tensor<int32_t>(kDst), 1, mask, 2, 1, 8);
        SetMaskCount();
        Duplicate(Tensor<int32_t>(kDst), 2, mask, 2, 1, 8);
        SetMaskNorm();
      },
      after);
}

template <class Call>
void ExpectFault(ascend_sim::FaultKind kind, Call call) {
  const Image before;
  Run(before, [&] { call(false); });
  try {
    Run(before, [&] { call(true); });
  } catch (const ascend_sim::Fault& fault) {
    if (fault.kind == kind) return;
  }
  throw std::runtime_error("a wrong call passed for the right one before it");
}

void WithFaults() {
  using ascend_sim::FaultKind;
  const auto buffer = [](uint32_t address, bool small) {
    return LocalTensor<float>(TPosition::VECCALC, address, small ? 8 : 512);
  };
  const auto which = Between(0, 3);
  ExpectFault(FaultKind::kOutOfBounds, [&](bool wrong) {
    Select(buffer(kDst, wrong && which == 0), buffer(kSrc0, wrong && which == 1).ReinterpretCast<uint8_t>(),
           buffer(kSrc1, wrong && which == 2), buffer(kSrc2, wrong && which == 3), SELMODE::VSEL_TENSOR_TENSOR_MODE,
           512);
  });
  ExpectFault(FaultKind::kBadParameter, [](bool wrong) {
    ShiftLeft(Tensor<uint16_t>(kDst), Tensor<uint16_t>(kSrc0), uint16_t(wrong ? 17 : 16), 64);
  });
  ExpectFault(FaultKind::kOutOfBounds, [&](bool wrong) {
    LocalTensor<float> dst[16];
    LocalTensor<float> src[16];
    for (uint32_t i = 0; i < 16; ++i) {
      dst[i] = buffer(kDst + (64 * i), wrong && i == 4 * which);
      src[i] = buffer(kSrc0 + (64 * i), false);
    }
    TransDataTo5HD<float>(dst, src, {false, false, 2, 1, 1});
  });
}

const Test kTests[] = {{"repeated calls", Again},
                       {"a call repeated in counter mode", InAnotherMode},
                       {"repeated calls with a fault", WithFaults}};

}  // namespace
}  // namespace harness
