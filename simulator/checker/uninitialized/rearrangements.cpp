// Propagates garbage through the instructions that move elements between lanes.
#include <array>

#include "arch/sort_key.h"
#include "checker/uninitialized/propagation.h"
#include "state/core_state.h"

namespace ascend_sim::checker {
namespace {

constexpr uint32_t kIndexOffset = 4;  // in a sort record

// Returns the garbage of the `bytes` bytes that start `offset` bytes into a chunk.
Garbage Part(Garbage garbage, uint32_t offset, uint32_t bytes) {
  return Garbage{garbage.bytes >> offset, garbage.partly >> offset} & LowBits(bytes);
}

}  // namespace

bool GathersGarbage(const Instruction& gather, const uint8_t* memory, const uint32_t* garbage, uint64_t firstBlock) {
  const Region& offsets = gather.reads[0];
  const uint64_t base = gather.scalar - (firstBlock * kBlockBytes);
  uint32_t any = 0;
#pragma GCC unroll 4
  for (uint64_t at = offsets.address; at != offsets.end; at += 4) {
    const uint64_t from = base + LoadElement(memory + at, 4);
    any |= garbage[from / kBlockBytes] >> (from % kBlockBytes);
  }
  return (any & LowBits(gather.writes[0].laneBytes)) != 0;
}

void Propagation::Broadcast(const Instruction& instruction) {
  const uint32_t size = SizeOf(instruction.type);
  ForEachIn(instruction, instruction.reads[0], [&](const Chunk& chunk, Garbage garbage) {
    ForEachBit(LanesOf(garbage.bytes, size), [&](uint32_t lane) {
      const uint64_t to = AddressOf(instruction.writes[0], chunk.row, lane * kBlockBytes);
      const Garbage element = Part(garbage, lane * size, size);
      if (element.partly == 0) return AddBytes(to, element.bytes * (~0U / LowBits(size)));
      for (uint32_t i = 0; i < kBlockBytes; i += size) AddMoved(to + i, chunk.address + (lane * size), element);
    });
  });
}

void Propagation::Gather(const Instruction& instruction) {
  if (!shadow_.First(instruction.reads[1])) return;
  const Region& offsets = instruction.reads[0];
  // Usually the garbage lies only between the gathered elements.
  if (offsets.dense && !values_.Replaying() && !GathersGarbage(instruction, core_->Read(offsets), shadow_.Blocks(), 0))
    return;
  values_.Load(offsets);
  const uint32_t size = instruction.writes[0].laneBytes;
  const uint32_t element = LowBits(size);
  const int shift = __builtin_ctz(size);
  const uint64_t base = values_.Scalar(instruction);
  bool first = true;
  ForEachChunk(instruction.writes[0], [&](const Chunk& chunk) {
    const uint64_t table = AddressOf(offsets, chunk.row, (chunk.offset >> shift) * 4);
    const auto source = [&](uint32_t byte) {
      return base + values_.Bits(table + (size_t{byte >> shift} * 4), UINT32_MAX);
    };
    Garbage accumulated;
    ForEachBit(chunk.bytes & (~0U / element), [&](uint32_t byte) {
      const uint64_t from = source(byte);
      const Garbage block = shadow_.OfBlock(from / kBlockBytes);
      if (block.bytes == 0) return;
      accumulated.bytes |= (block.bytes >> (from % kBlockBytes) & element) << byte;
      accumulated.partly |= (block.partly >> (from % kBlockBytes) & element) << byte;
    });
    if (accumulated.bytes == 0) return;
    if (std::exchange(first, false)) InheritOrigin(instruction, source(__builtin_ctz(accumulated.bytes)));
    AddBytes(chunk.address, accumulated.bytes & ~accumulated.partly);
    ForEachBit(accumulated.partly, [&](uint32_t byte) {
      AddBits(chunk.address + byte, shadow_.BitsAt(source(byte) + (byte & (size - 1))));
    });
  });
}

void Propagation::Compress(const Instruction& instruction) {
  const Region& result = instruction.writes[0];
  const Region& source = instruction.reads[0];
  const uint32_t size = source.laneBytes;
  const Region* pattern = instruction.reads.size > 1 ? &instruction.reads[1] : nullptr;
  if (pattern != nullptr) {
    shadow_.ForEach(*pattern, [&](const Chunk& chunk, Garbage garbage) {
      ForEachBit(garbage.bytes, [&](uint32_t byte) {
        const uint32_t used = LowBits((source.rowBytes / size) - (8 * (chunk.offset + byte)));
        if ((shadow_.BitsAt(chunk.address + byte) & used) != 0)
          RecordUse(instruction, chunk.address + byte, "steers GatherMask");
      });
    });
  }
  if (pattern != nullptr) values_.Load(*pattern);
  const int shift = __builtin_ctz(size);
  // Returns the pattern's bits for up to 32 lanes from `lane`, which is a multiple of 8, under `mask`.
  const auto chosen = [&](uint32_t row, uint32_t lane, uint32_t mask) {
    return static_cast<uint32_t>(pattern != nullptr ? values_.Bits(AddressOf(*pattern, row, lane / 8), mask)
                                                    : FixedPattern(instruction.mode) & mask);
  };
  uint32_t row = 0;
  uint32_t lane = 0;
  uint64_t kept = 0;  // the number of elements that are kept before `lane` of `row`
  const auto countUpTo = [&](uint32_t end) {
    for (; lane < end; lane = std::min(lane + 32, end))
      kept += __builtin_popcount(chosen(row, lane, LowBits(end - lane)));
  };
  ForEachIn(instruction, source, [&](const Chunk& chunk, Garbage garbage) {
    const uint32_t first = chunk.offset >> shift;
    if (chosen(chunk.row, first, LanesOf(garbage.bytes, size)) == 0) return;
    const uint32_t bytes = BytesOf(chosen(chunk.row, first, LowBits((source.rowBytes >> shift) - first)), size);
    for (; row < chunk.row; ++row, lane = 0) countUpTo(source.rowBytes >> shift);
    countUpTo(first);
    if ((bytes & ~garbage.bytes) == 0 && garbage.partly == 0)
      return AddBytes(result.address + (kept * size), LowBits(__builtin_popcount(bytes)));
    ForEachBit(LanesOf(garbage.bytes & bytes, size), [&](uint32_t i) {
      AddMoved(result.address + (kept * size) + __builtin_popcount(bytes & LowBits(i * size)),
               chunk.address + (i * size), Part(garbage, i * size, size));
    });
  });
  const uint64_t keptEnd = result.address + (values_.Scalar(instruction) * size);
  if (keptEnd >= result.end) return;
  SetNewOrigin(instruction, Cause::kBeyondKept);
  AddRange(keptEnd, result.end - keptEnd);
}

// One garbage value can change the position of every record, so the whole result is garbage. A garbage index affects
// only its own record.
void Propagation::Sort(const Instruction& instruction) {
  AddSpareBytes(instruction);
  const Region& result = instruction.writes[0];
  const Region& values = instruction.reads[0];
  ForEachIn(instruction, instruction.reads[1], [&](const Chunk& chunk, Garbage garbage) {
    const uint8_t* memory = values_.Read(values);
    std::array<uint64_t, kSortGroup> keys;
    for (uint32_t i = 0; i < kSortGroup; ++i) {
      keys[i] = SortKeyAt(memory + AddressOf(values, chunk.row, i * values.laneBytes), SizeOf(instruction.type));
    }
    ForEachBit(LanesOf(garbage.bytes, 4), [&](uint32_t lane) {
      const uint32_t own = (chunk.offset / 4) + lane;
      uint32_t rank = 0;
      for (uint32_t i = 0; i < kSortGroup; ++i)
        rank += keys[i] > keys[own] || (keys[i] == keys[own] && i < own) ? 1 : 0;
      AddMoved(AddressOf(result, chunk.row, (rank * kRecordBytes) + kIndexOffset), chunk.address + (lane * 4),
               Part(garbage, lane * 4, 4));
    });
  });
  ForEachIn(instruction, values, [&](const Chunk& chunk, Garbage /*garbage*/) {
    AddRange(AddressOf(result, chunk.row, 0), result.rowBytes);
  });
}

void Propagation::Merge(const Instruction& instruction) {
  AddSpareBytes(instruction);
  const Region& result = instruction.writes[0];
  const uint32_t keyBytes = 0x01010101 * LowBits(SizeOf(instruction.type));
  for (const Region& list : instruction.reads) {
    uint32_t garbageRow = UINT32_MAX;
    ForEachIn(instruction, list, [&](const Chunk& chunk, Garbage garbage) {
      if (chunk.row == garbageRow) return;
      if ((garbage.bytes & keyBytes) != 0) {
        garbageRow = chunk.row;
        return AddRange(AddressOf(result, chunk.row, 0), result.rowBytes);
      }
      ForEachBit(LanesOf(garbage.bytes & 0xF0F0F0F0, kRecordBytes), [&](uint32_t record) {
        const uint32_t offset = record * kRecordBytes;
        const uint64_t key = SortKeyAt(values_.Read(list) + chunk.address + offset, SizeOf(instruction.type));
        uint32_t rank = (chunk.offset / kRecordBytes) + record;
        for (const Region& other : instruction.reads) {
          if (&other == &list) continue;
          rank += CountAhead(values_.Read(other) + AddressOf(other, chunk.row, 0), other.rowBytes / kRecordBytes,
                             SizeOf(instruction.type), key, &other < &list);
        }
        AddMoved(AddressOf(result, chunk.row, (rank * kRecordBytes) + kIndexOffset),
                 chunk.address + offset + kIndexOffset, Part(garbage, offset + kIndexOffset, 4));
      });
    });
  }
}

// A sort record of a half has two unused bytes:  [value value unused unused index index index index]
void Propagation::AddSpareBytes(const Instruction& instruction) {
  if (instruction.type != Type::kHalf) return;
  SetNewOrigin(instruction, Cause::kSpareBytes);
  ForEachChunk(instruction.writes[0], [&](const Chunk& chunk) { AddBytes(chunk.address, chunk.bytes & 0x0C0C0C0C); });
}

}  // namespace ascend_sim::checker
