#include "call_cache.h"

#include <array>

namespace ascend_reduce::binding {
namespace {

constexpr int kSlotBits = 6;
std::array<std::unique_ptr<PreparedCall>, 1U << kSlotBits> slots;

std::unique_ptr<PreparedCall>& SlotFor(const CallArguments& arguments, const gert::Shape& shape, ge::DataType type) {
  uint64_t hash = 0;
  const auto mix = [&](uint64_t value) { hash = (hash + value + 1) * 0x9E3779B97F4A7C15; };
  mix(type);
  mix(arguments.op->number);
  for (const int64_t attribute : arguments.attributes) hash = hash * 3 + attribute;
  for (const int64_t integer : arguments.integers) mix(integer);
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) mix(shape[axis]);
  return slots[hash >> (64 - kSlotBits)];
}

}  // namespace

void ClearCallCache() { slots = {}; }

CachedCall::CachedCall(const CallArguments& arguments, const gert::Shape& shape, ge::DataType type)
    : slot_(SlotFor(arguments, shape, type)), call_(std::move(slot_)) {
  if (!call_ || !call_->Matches(arguments, shape, type)) call_ = std::make_unique<PreparedCall>(arguments, shape, type);
}

}  // namespace ascend_reduce::binding
