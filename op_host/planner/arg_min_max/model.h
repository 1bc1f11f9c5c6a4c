// What a pass of the ArgMinMax kernel needs and costs.
#pragma once

#include "../../../op_kernel/arg_min_max/tiling.h"
#include "../sizing.h"

namespace ascend_reduce {

// The host's view of op_kernel/arg_min_max/keys.h. Sizes are bytes for each element, over all planes.
struct ArgType {
  uint32_t bytes;
  uint32_t planes;
  uint32_t keyBytes;
  uint32_t valueBytes;
  bool floatKeys;
  bool hasNan;
  bool encoded;            // the keys are not the elements
  bool valuesApart;        // the values are not the keys
  bool roundedKeys;        // float keys may be tried first
  uint32_t roundedStride;  // of those, in lanes; 2 where they stand in the high words
  double encodeRepeats;    // vector repeats for each 64 elements
  double encodeCalls;      // instructions that wait for one another

  uint32_t RepeatLanes() const { return kRepeatBytes * planes / keyBytes; }
  uint32_t BlockLanes() const { return kBlockBytes * planes / keyBytes; }
  // A pitch of this many lanes is whole blocks of elements, of keys and of positions.
  uint32_t PitchLanes() const { return std::max(kBlockBytes / bytes, kBlockBytes / 4); }
};

ArgType ArgTypeOf(ge::DataType type);

// A type while it is searched by rounded keys, packed. A double's are its own high words, and an unsigned type's take a
// shift first.
inline ArgType Rounded(ArgType type) {
  const bool isUnsigned = type.bytes == 4 ? type.encoded : type.roundedStride == 2 && !type.valuesApart;
  type.encodeCalls = type.valuesApart ? 0 : isUnsigned ? 2 : 1;
  type.encodeRepeats = type.encodeCalls * type.bytes / sizeof(float);
  type.encoded = !type.valuesApart;
  type.planes = 1;
  type.keyBytes = sizeof(float);
  type.floatKeys = true;
  type.valuesApart = false;
  return type;
}

// Whether a pass may leave rows to a second one. Columns only rule out tiles by rounded keys.
inline bool HasRoundedRows(const ArgPass& pass) { return pass.rounded != 0 && pass.method != kArgColumns; }

// The type as a pass searches it.
inline ArgType SearchedType(const ArgPass& pass, const ArgType& exact) {
  return HasRoundedRows(pass) ? Rounded(exact) : exact;
}

// Key lanes for each element of a tile, before they are packed.
inline uint32_t KeyStride(const ArgPass& pass, const ArgType& type) {
  return HasRoundedRows(pass) ? type.roundedStride : 1;
}

// Of a row in a tile that windows are lifted from: whole blocks of elements, and of keys that are `stride` apart.
inline uint64_t WindowedPitch(uint64_t length, const ArgType& type, uint32_t stride) {
  return RoundUp(length, std::max(kBlockBytes / type.bytes, type.BlockLanes() / stride));
}

inline uint64_t StepsOf(const ArgPass& pass) { return CeilDiv(pass.length, pass.rows); }

inline uint64_t TasksOf(const ArgPass& pass) {
  return CeilDiv(pass.outer, pass.slabs) * pass.parts * CeilDiv(pass.inner, pass.columns);
}

// The merge of a pass that writes lists.
inline ArgPass ListSearchOf(ArgPass pass) {
  pass.method = kArgSearchLists;
  pass.partSteps = static_cast<uint32_t>(StepsOf(pass));
  pass.parts = 1;
  pass.cores = static_cast<uint32_t>(pass.outer);
  pass.tileChunks = 1;
  return pass;
}

// Sets the sizes of the buffers of a pass whose tiles are laid out, and returns their sum.
uint32_t SizeBuffers(ArgPass& pass, const ArgType& type, bool merges);

// Roughly the cycles until the last core is done, with the merge of the pass's parts. A merge's cores have already
// started.
double SearchCycles(const ArgPass& pass, const ArgType& type, bool merges);

}  // namespace ascend_reduce
