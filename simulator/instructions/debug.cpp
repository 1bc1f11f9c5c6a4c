// printf, DumpTensor and assertions. These issue no instruction, so they order nothing, and showing garbage is no
// fault.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "ascend_sim/small_floats.h"
#include "instructions/call.h"

namespace ascend_sim {
namespace {

using Kind = Printed::Kind;

template <class Value>
std::string WithC(const std::string& specifier, Value value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, specifier.c_str(), value)), '\0');
  std::snprintf(text.data(), text.size() + 1, specifier.c_str(), value);
  return text;
}

// `flags` is the start of a specifier, such as "%-8", and `letter` is its last character. If the letter does not fit
// the value's type, the type decides.
std::string FormatOne(const std::string& flags, char letter, const Printed& value) {
  if (value.kind == Kind::kReal) {
    return WithC(flags + (std::strchr("eEfFgGaA", letter) != nullptr ? letter : 'f'), FromBits<double>(value.bits));
  }
  if (value.kind == Kind::kText && letter == 's' && value.bits != 0)
    return WithC(flags + 's', FromBits<const char*>(value.bits));
  if (letter == 'c') return WithC(flags + 'c', static_cast<int>(value.bits));
  if (letter == 'p') return WithC("0x%llx", value.bits);
  if (std::strchr("uxXo", letter) == nullptr)
    return WithC(flags + (value.kind == Kind::kSigned ? "lld" : "llu"), value.bits);
  return WithC(flags + "ll" + letter, value.bits & static_cast<uint64_t>(FirstLanes(8 * value.bytes)));
}

// A specifier for which no value is left is printed as it is.
std::string Format(const char* format, const Printed* values, uint32_t count) {
  std::string text;
  for (uint32_t next = 0; *format != '\0';) {
    const size_t flags = 1 + std::strspn(format + 1, "-+ #0123456789.*");
    const char* letter = format + flags + std::strspn(format + flags, "hlzjt");
    if (*format == '%' && *letter != '%' && *letter != '\0' && next < count) {
      std::string specifier(format, flags);
      for (size_t star = specifier.find('*'); star != std::string::npos; star = specifier.find('*')) {
        specifier.replace(star, 1, next + 1 < count ? std::to_string(static_cast<int>(values[next++].bits)) : "");
      }
      text += FormatOne(specifier, *letter, values[next++]);
      format = letter + 1;
    } else {
      text += *format;
      format += format[0] == '%' && format[1] == '%' ? 2 : 1;
    }
  }
  return text;
}

// It first waits for the earlier blocks, so that the output has the same order on every run.
void Write(Core& core, const std::string& text) {
  core.AwaitEarlierBlocks(Instruction(Op::kScalarOp, core.LastSite()));
  if (std::string* printed = core.GetOptions().printed) {
    *printed += text;
  } else {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  }
}

std::string FormatElement(Type type, uint64_t bits) {
  if (IsFloat(type)) {
    const auto value = FromBits<double>(Convert(Type::kDouble, type, bits, AscendC::RoundMode::CAST_NONE));
    return WithC(SizeOf(type) == 2 ? "%.5g" : "%.9g", value);
  }
  const uint32_t unused = 64 - (8 * SizeOf(type));
  return IsSignedInteger(type) ? std::to_string(static_cast<int64_t>(bits << unused) >> unused) : std::to_string(bits);
}

void WriteElements(const InstructionBuilder& builder, Type type, const Region& read, uint32_t label, uint32_t count,
                   uint32_t row) {
  CoreChecker* const checker = builder.core.Checker();
  bool anyGarbage = false;
  const Site site = builder.instruction.site;
  std::string text = Text("DumpTensor ", label, ": core ", builder.core.Block(), ", ", site.file, ':', site.line);
  for (uint32_t i = 0; i < count; ++i) {
    text += i % (row == 0 ? 16 : row) == 0 ? "\n  " : " ";
    Region element = Rows(read.space, read.address + (uint64_t{i} * SizeOf(type)), 1, SizeOf(type), 0, SizeOf(type));
    element.allocation = read.allocation;
    const bool garbage = checker != nullptr && checker->HoldsGarbage(element);
    text += garbage ? "?" : FormatElement(type, builder.core.Memory().Element(element));
    anyGarbage = anyGarbage || garbage;
  }
  if (anyGarbage) text += "\n  (? is an uninitialized element)";
  Write(builder.core, text + '\n');
}

}  // namespace

void Print(const char* format, const Printed* values, uint32_t count) {
  if (Core::Running() == nullptr) {  // Host code calls this after `using namespace AscendC`.
    std::fputs(Format(format, values, count).c_str(), stdout);
    return;
  }
  OnCore([&](Core& core) { Write(core, Format(format, values, count)); });
}

void Dump(Type type, Local at, uint32_t label, uint32_t count, uint32_t row, Site site) {
  OnCore([&](Core& core) {
    const InstructionBuilder builder(core, Op::kGetValue, site);
    const Region read = Rows(Space::kLocal, at.address, 1, uint64_t{count} * SizeOf(type), 0, SizeOf(type));
    builder.Require("the dump", read, at, SizeOf(type));
    WriteElements(builder, type, read, label, count, row);
  });
}

void Dump(Type type, Global at, uint32_t label, uint32_t count, uint32_t row, Site site) {
  OnCore([&](Core& core) {
    const InstructionBuilder builder(core, Op::kGetValue, site);
    const Region read = builder.GlobalRows(at, 1, uint64_t{count} * SizeOf(type), 0, 1, false);
    WriteElements(builder, type, read, label, count, row);
  });
}

void FailAssertion(const char* condition, const char* format, const Printed* values, uint32_t count, Site site) {
  OnCore([&](Core& core) {
    core.Fail(FaultKind::kBadParameter, Op::kScalarOp, site, Text("assertion failed: ", condition),
              Format(format, values, count));
  });
}

}  // namespace ascend_sim
