// Applies a formula to every element, in as many pieces as the scratch requires.
#pragma once

#include "ascendc/function_pointers.h"
#include "ascendc/high_level/vec.h"

namespace AscendC::detail {

// The documents forbid nearly every call to work in place, but shipped kernels do so wherever CANN's code allows it.
// So it is a fault only where CANN's result is wrong.
enum class InPlace : uint8_t {
  kYes,
  kIfWidened,
  kOnFirstSource,  // and on any source if widened
  kNo,
};

struct Needs {
  const char* name;
  uint32_t temporaries;  // as many as CANN's code has, so that the same scratch gives the same pieces
  InPlace inPlace;
  uint32_t granule = 32;  // A piece has a multiple of this many elements.
};

// The temporary vectors of one piece.
template <class T>
struct Temporaries {
  Vec<T> operator[](uint32_t index) const { return {first.tensor[index * pitch], first.count, first.site}; }

  Vec<T> first;
  uint32_t pitch;
};

// A source: a tensor, or one value for all elements.
template <class T>
struct Input {
  Input(const LocalTensor<T>& elements) : tensor(elements) {}  // NOLINT(*-explicit-constructor)
  template <class U, class = std::enable_if_t<std::is_convertible_v<U, T>>>
  Input(const U& scalar) : isScalar(true), value(scalar) {}  // NOLINT(*-explicit-constructor)

  LocalTensor<T> tensor;
  bool isScalar = false;
  T value{};
};

// The type in which most formulas compute.
template <class T>
using Widened = std::conditional_t<ascend_sim::kIsAny<T, half, bfloat16_t>, float, T>;
template <class T>
using Unchanged = T;

// Calls formula(result, sources..., temporaries) on vectors of type W. The scratch is cut into equal slots. They hold
// the sources that are widened or scalar, then the result if it is widened, and then the temporaries.
template <class W, class T, size_t kInputs, class Formula>
void Map(const Needs& needs, const LocalTensor<T>& dst, const Input<T> (&inputs)[kInputs], const Scratch& scratch,
         uint32_t count, Site site, const Formula& formula) {
  constexpr bool kWidens = !std::is_same_v<W, T>;
  const Routine routine(needs.name, site);
  if (count == 0) return;

  const bool resultHasSlot = kWidens && needs.inPlace != InPlace::kYes && needs.inPlace != InPlace::kNo;
  uint32_t slots = needs.temporaries + (resultHasSlot ? 1 : 0);
  for (const Input<T>& input : inputs) slots += kWidens || input.isScalar ? 1 : 0;
  const uint32_t least = slots * needs.granule * sizeof(W);
  routine.RequireScratch(scratch, least);
  const uint32_t piece = slots == 0 ? count : scratch.GetSize() / least * needs.granule;
  const auto work = scratch.template ReinterpretCast<W>();

  for (const Input<T>& input : inputs) {
    if (input.isScalar) continue;
    const bool mayBeSame = needs.inPlace == InPlace::kYes || (kWidens && needs.inPlace != InPlace::kNo) ||
                           (needs.inPlace == InPlace::kOnFirstSource && &input == inputs);
    const Span result(dst, count);
    const Span source(input.tensor, count);
    mayBeSame ? routine.RequireSameOrApart(result, source) : routine.RequireApart(result, source);
    for (uint32_t slot = 0; slot < slots; ++slot)
      routine.RequireOwnScratch({work[slot * piece], Std::min(piece, count)}, result, source);
  }

  for (uint32_t done = 0; done < count; done += piece) {
    const uint32_t length = Std::min(piece, count - done);
    uint32_t taken = 0;
    const auto nextSlot = [&] { return Vec<W>{work[piece * taken++], length, site}; };
    const auto load = [&](const Input<T>& input) -> Vec<W> {
      if (input.isScalar) return nextSlot().Fill(input.value);
      if constexpr (kWidens) {
        return nextSlot().Convert(input.tensor[done]);
      } else {
        return {input.tensor[done], length, site};
      }
    };
    const Vec<W> first = load(inputs[0]);
    const Vec<W> last = kInputs == 1 ? first : load(inputs[kInputs - 1]);
    const Vec<T> out{dst[done], length, site};
    const Vec<W> result = resultHasSlot ? nextSlot() : kWidens ? first : Vec<W>{out.template As<W>(), length, site};
    if constexpr (kInputs == 1) {
      formula(result, first, Temporaries<W>{nextSlot(), piece});
    } else {
      formula(result, first, last, Temporaries<W>{nextSlot(), piece});
    }
    if constexpr (kWidens) out.Convert(result.tensor);
  }
}

}  // namespace AscendC::detail

#define ASCEND_SIM_LIST(...) __VA_ARGS__

// Defines a call whose last two parameters, the scratch and the count, may each be left out. `parameters` and
// `arguments` are lists in parentheses. The count's default is the size of `sized`. The body follows the macro.
#define ASCEND_SIM_ELEMENTWISE(name, parameters, arguments, sized)                                         \
  template <class T, bool option = false, bool secondOption = false>                                       \
  void name(ASCEND_SIM_LIST parameters, const detail::Scratch& scratch, uint32_t count, ASCEND_SIM_SITE);  \
  template <class T, bool option = false, bool secondOption = false>                                       \
  void name(ASCEND_SIM_LIST parameters, const detail::Scratch& scratch, ASCEND_SIM_SITE) {                 \
    name<T, option, secondOption>(ASCEND_SIM_LIST arguments, scratch, sized.GetSize(), site);              \
  }                                                                                                        \
  template <class T, bool option = false, bool secondOption = false>                                       \
  void name(ASCEND_SIM_LIST parameters, uint32_t count, ASCEND_SIM_SITE) {                                 \
    name<T, option, secondOption>(ASCEND_SIM_LIST arguments, detail::FreeMemory(), count, site);           \
  }                                                                                                        \
  template <class T, bool option = false, bool secondOption = false>                                       \
  void name(ASCEND_SIM_LIST parameters, ASCEND_SIM_SITE) {                                                 \
    name<T, option, secondOption>(ASCEND_SIM_LIST arguments, detail::FreeMemory(), sized.GetSize(), site); \
  }                                                                                                        \
  ASCEND_SIM_ADDRESSABLE(name)                                                                             \
  template <class T, bool option, bool secondOption>                                                       \
  void name(ASCEND_SIM_LIST parameters, const detail::Scratch& scratch, uint32_t count, ascend_sim::Site site)

// Defines a call with one source or two, which applies the function of the same name in detail::formula.
#define ASCEND_SIM_MAP(name, Compute, temporaries, inPlace, ...)                                                  \
  detail::Map<detail::Compute<T>, T>({#name, temporaries, detail::InPlace::inPlace}, dst, {__VA_ARGS__}, scratch, \
                                     count, site, detail::formula::name<detail::Compute<T>>)
#define ASCEND_SIM_MAP_1(name, Compute, temporaries, inPlace)                                             \
  ASCEND_SIM_ELEMENTWISE(name, (const LocalTensor<T>& dst, const LocalTensor<T>& src), (dst, src), src) { \
    ASCEND_SIM_TYPE_SET(name, T, ASCEND_SIM_FLOATS);                                                      \
    ASCEND_SIM_MAP(name, Compute, temporaries, inPlace, src);                                             \
  }
#define ASCEND_SIM_MAP_2(name, temporaries, inPlace, ...)                                                           \
  ASCEND_SIM_ELEMENTWISE(name, (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), \
                         (dst, src0, src1), src0) {                                                                 \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                         \
    ASCEND_SIM_MAP(name, Widened, temporaries, inPlace, src0, src1);                                                \
  }

// Starts a formula. It writes y, and may use the temporaries t. y may be the source with kYes, and with kNo if widened.
#define ASCEND_SIM_FORMULA_1(name) \
  template <class T>               \
  void name(const Vec<T>& y, const Vec<T>& x, [[maybe_unused]] const Temporaries<T>& t)
#define ASCEND_SIM_FORMULA_2(name) \
  template <class T>               \
  void name(const Vec<T>& y, const Vec<T>& a, const Vec<T>& b, [[maybe_unused]] const Temporaries<T>& t)
