#include "machine/decoded_calls.h"

#include <cstring>

namespace ascend_sim {
namespace {

uint64_t Hash(uint64_t dst, uint64_t src0, uint64_t src1, uint64_t rest) {
  return (((dst << 36) + (src0 << 18) + src1) * 0x9E3779B97F4A7C15) + (rest * 0xC2B2AE3D27D4EB4F);
}

uint64_t Hash(const VectorCall& call, uint64_t bits) {
  return Hash(call.dst.at.address, call.src[0].at.address, call.src[1].at.address + (bits << 9),
              (((call.extent.low << 8) + call.extent.repeats) << 8) + static_cast<uint64_t>(call.op));
}

uint64_t Hash(const TransposeRowsCall& call) {
  return Hash(call.dst[0].address, call.src[0].address, call.src[1].address,
              (uint64_t{call.dst[1].address} << 8) + call.repeats);
}

bool Same(const TransposeRowsCall& a, const TransposeRowsCall& b) {
  return a.type == b.type && a.halves == b.halves && a.repeats == b.repeats && a.dstStride == b.dstStride &&
         a.srcStride == b.srcStride && std::memcmp(a.dst, b.dst, sizeof(a.dst)) == 0 &&
         std::memcmp(a.src, b.src, sizeof(a.src)) == 0;
}

}  // namespace

DecodedVectorCall* DecodedCalls::Search(const VectorCall& call, const Local* bits) {
  DecodedVectorCall* found = vector_.Find(Hash(call, bits != nullptr ? bits->address : 0), [&](const auto& entry) {
    return entry.Matches(call) && (bits == nullptr || Same(entry.bits, *bits));
  });
  if (found == nullptr) return nullptr;
  return last_->next = found;
}

void DecodedCalls::Add(const VectorCall& call, const Local& bits, const Instruction& instruction, bool setsMask,
                       Mask mask) {
  last_ = last_->next = new (vector_.Add(Hash(call, bits.address)))
      DecodedVectorCall{&none_, call, bits, setsMask, mask, {instruction, serials_.Next()}};
}

Instruction* DecodedCalls::Find(const TransposeRowsCall& call) {
  DecodedTransposition* found =
      transpositions_.Find(Hash(call), [&](const auto& entry) { return Same(entry.call, call); });
  return found != nullptr ? &found->stored.instruction : nullptr;
}

void DecodedCalls::Add(const TransposeRowsCall& call, const Instruction& instruction) {
  new (transpositions_.Add(Hash(call))) DecodedTransposition{call, {instruction, serials_.Next()}};
}

}  // namespace ascend_sim
