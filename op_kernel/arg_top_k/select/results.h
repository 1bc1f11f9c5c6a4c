// Fills an IndexedOutput from the offsets of the winners. Values never pass through a sort, so they keep their bits.
#pragma once

#include "../../common/indexed_output.h"
#include "../../common/keys/native.h"
#include "payloads.h"

namespace ascend_reduce::kernel::top_k {

// Begins a batch with the widened `elements` at `offsets`. It gives the values as they will be stored.
__aicore__ inline Bytes GatherValues(IndexedOutput& output, ElementInfo info, const Bytes& elements,
                                     const Ints& offsets, uint32_t count, Scratch scratch) {
  const Bytes values = output.Begin();
  const Bytes widened = info.bytes == 1 ? scratch.Take(count * WidenedBytes(info)) : values;
  GatherAtOffsets(widened, elements, offsets, count, WidenedBytes(info), scratch);
  if (info.bytes == 1) FromLanes(info, values, widened, count);
  return values;
}

// The batch's indices are `first` plus the entries of `indices` at `offsets`. An entry has `entryBytes` bytes.
__aicore__ inline void GatherIndices(IndexedOutput& output, const Bytes& indices, uint32_t entryBytes,
                                     const Ints& offsets, uint32_t count, Scratch scratch, uint64_t first = 0) {
  const bool isFinal = entryBytes == output.IndexBytes() && first == 0;
  const Bytes gathered = isFinal ? output.Indices() : scratch.Take(count * kWordBytes);
  GatherAtOffsets(gathered, indices, offsets, count, entryBytes, scratch);
  if (!isFinal) output.PutIndices(As<int32_t>(gathered), count, first);
}

}  // namespace ascend_reduce::kernel::top_k
