// The bookkeeping of GarbageFlow, its reports, and the flows that keep each lane in its place.
#include "checker/garbage_flow.h"

#include "machine/core.h"

namespace ascend_sim::checker {
namespace {

struct Explanation {
  const char* action;
  const char* why;
  const char* help;
};

// By Cause.
constexpr Explanation kExplanations[] = {
    {"read",
     "Nothing had written those bytes of the unified buffer, so on a device they hold what an earlier kernel left.",
     "leave the unused lanes out with a mask or a count, or fill them with Duplicate first. Compare ignores its mask, "
     "Brcb reads groups of 8 and Sort32 groups of 32; DataCopy and Compare round their counts down."},
    {"read", "The copy read global memory that neither this core nor any core before a SyncAll had written.",
     "copy in only what was written. If another core writes it, put SyncAll between the two."},
    {"write", "The copy padded its bursts without a value, so the padding is arbitrary.",
     "set isPad and a paddingValue, or leave the padding out with a mask."},
    {"write", "What GatherMask leaves in its destination after the elements that it keeps is not documented.",
     "use only as many elements as it reports, or fill the rest afterwards."},
    {"write", "What the two spare bytes in a sort record of halves hold is not documented.",
     "take the values and the indexes out with Extract or GatherMask."},
    {"write", "What this reduction writes in counter mode for a last repeat that is not whole is not documented.",
     "reduce the tail in normal mode, with a mask."},
};

}  // namespace

void GarbageFlow::Collect(const Instruction& instruction) {
  switch (Info(instruction.op).flow) {
    case Flow::kCopy:
      return Copy(instruction);
    case Flow::kLanewise:
      return Lanewise(instruction);
    case Flow::kCompare:
      return Compare(instruction);
    case Flow::kSelect:
      return Select(instruction);
    case Flow::kReduceRepeat:
    case Flow::kReduceBlock:
      return Reduce(instruction);
    case Flow::kBroadcast:
      return Broadcast(instruction);
    case Flow::kGather:
      return Gather(instruction);
    case Flow::kCompress:
      return Compress(instruction);
    case Flow::kTranspose:
      return TransposeTile(instruction);
    case Flow::kTransposeRows:
      return TransposeRows(instruction);
    case Flow::kSort:
      return Sort(instruction);
    case Flow::kMerge:
      return Merge(instruction);
    case Flow::kScalarRead:
      return RequireClean(instruction, instruction.reads[0], "reaches a scalar");
    case Flow::kScalarWrite:
    case Flow::kNone:
      return;
  }
}

void GarbageFlow::Apply() {
  for (const Stain& stain : stains_) map_.MarkBytes(stain.address, stain.mask, stain.origin);
  for (const Stain& stain : bitStains_) map_.MarkBits(stain.address, static_cast<uint8_t>(stain.mask), stain.origin);
  stains_.clear();
  bitStains_.clear();
}

void GarbageFlow::Originate(const Instruction& instruction, Cause cause) {
  const auto same = [&](const Source& source) {
    return source.party.site.line == instruction.site.line && source.party.site.file == instruction.site.file &&
           source.cause == cause;
  };
  const auto found = std::find_if(origins_.rbegin(), origins_.rend(), same);
  origin_ = static_cast<GarbageMap::Origin>(origins_.rend() - found);
  if (found != origins_.rend()) return;
  origins_.push_back({cause,
                      {kExplanations[static_cast<int>(cause)].action, instruction.pipe, instruction.op,
                       instruction.site, core_->Block(), core_->Issued()}});
  origin_ = static_cast<GarbageMap::Origin>(origins_.size());
}

void GarbageFlow::AddRange(uint64_t address, uint64_t bytes) {
  for (uint64_t done = 0; done < bytes; done += kBlockBytes) AddBytes(address + done, LowBits(bytes - done));
}

void GarbageFlow::AddLanes(const Region& result, uint32_t row, uint32_t firstLane, uint32_t lanes) {
  const uint32_t perBlock = kBlockBytes >> __builtin_ctz(result.laneBytes);
  for (uint64_t left = lanes; left != 0; left >>= perBlock, firstLane += perBlock) {
    AddBytes(AddressOf(result, row, firstLane * result.laneBytes),
             BytesOf(static_cast<uint32_t>(left), result.laneBytes));
  }
}

void GarbageFlow::AddMoved(uint64_t to, uint64_t from, Garbage garbage) {
  AddBytes(to, garbage.bytes & ~garbage.partly);
  ForEachBit(garbage.partly, [&](uint32_t byte) { AddBits(to + byte, map_.BitsAt(from + byte)); });
}

void GarbageFlow::RequireClean(const Instruction& instruction, const Region& region, const char* outcome) {
  map_.ForEach(region, [&](const Chunk& chunk, Garbage garbage) {
    Fail(instruction, chunk.address + __builtin_ctz(garbage.bytes), outcome);
  });
}

void GarbageFlow::Fail(const Instruction& instruction, uint64_t address, const char* outcome) const {
  uint64_t end = address + 1;
  for (const Region& read : instruction.reads) {
    while (end > read.address && end < read.end && map_.BitsAt(end) != 0) ++end;
  }
  std::vector<Party> parties;
  Cause cause = Cause::kUnwrittenLocal;
  if (const GarbageMap::Origin origin = map_.OriginAt(address); origin != GarbageMap::kNeverWritten) {
    cause = origins_[origin - 1].cause;
    parties.push_back(origins_[origin - 1].party);
  }
  parties.push_back({"use", instruction.pipe, instruction.op, instruction.site, core_->Block(), core_->Issued()});
  const Explanation& explanation = kExplanations[static_cast<int>(cause)];
  core_->Fail({FaultKind::kUninitialized,
               Text("garbage ", outcome),
               core_->DescribeLocal(address, end),
               parties,
               Text(parties.size() > 1 ? "It comes from the first of these lines. " : "", explanation.why),
               explanation.help,
               {}});
}

// ---- Copies

void GarbageFlow::AddUnwritten(const Instruction& copy, uint32_t row, Range bytes) {
  Originate(copy, Cause::kUnwrittenGlobal);
  const Region& result = copy.writes[0];
  const uint64_t start = AddressOf(result, row, 0);
  AddRange(start + copy.leftPadBytes + bytes.begin, bytes.end - bytes.begin);
  if (copy.padding == Padding::kFirstElement && bytes.begin < SizeOf(copy.type)) {
    AddRange(start + copy.reads[0].rowBytes, result.rowBytes - copy.reads[0].rowBytes);
  }
}

void GarbageFlow::AddPadding(const Instruction& copy) {
  Originate(copy, Cause::kPadding);
  const Region& result = copy.writes[0];
  const uint32_t dataEnd = copy.leftPadBytes + copy.reads[0].rowBytes;
  for (uint32_t row = 0; row < result.rows; ++row) {
    AddRange(AddressOf(result, row, 0), copy.leftPadBytes);
    AddRange(AddressOf(result, row, dataEnd), result.rowBytes - dataEnd);
  }
}

void GarbageFlow::Copy(const Instruction& instruction) {
  const Region& result = instruction.writes[0];
  const Region& source = instruction.reads[0];
  if (source.space == Space::kGlobal) return AddPadding(instruction);
  if (result.space == Space::kGlobal) return RequireClean(instruction, source, "reaches global memory");
  ForEachIn(instruction, source, [&](const Chunk& chunk, Garbage garbage) {
    AddMoved(AddressOf(result, chunk.row, chunk.offset), chunk.address, garbage);
  });
}

// ---- Lane by lane

void GarbageFlow::Lanewise(const Instruction& instruction) {
  const Op op = instruction.op;
  if (op == Op::kCopy || op == Op::kNot) return Copy(instruction);
  if (op == Op::kAnd || op == Op::kOr) return Logic(instruction);
  if (op == Op::kShiftLeft || (op == Op::kShiftRight && instruction.mode == 0)) return Shift(instruction);
  const Region& result = instruction.writes[0];
  for (const Region& source : instruction.reads) {
    const int shift = __builtin_ctz(source.laneBytes);
    ForEachIn(instruction, source, [&](const Chunk& chunk, Garbage garbage) {
      if (source.laneBytes == result.laneBytes) {
        return AddBytes(AddressOf(result, chunk.row, chunk.offset), WholeLanes(garbage.bytes, result.laneBytes));
      }
      AddLanes(result, chunk.row, chunk.offset >> shift, LanesOf(garbage.bytes, source.laneBytes));
    });
  }
}

// A known 0 decides And, and a known 1 decides Or, whatever the other bit is.
void GarbageFlow::Logic(const Instruction& instruction) {
  const uint8_t deciding = instruction.op == Op::kAnd ? 0 : 0xFF;
  for (uint32_t side = 0; side < 2; ++side) {
    const Region& other = instruction.reads[1 - side];
    const uint8_t* memory = nullptr;
    ForEachIn(instruction, instruction.reads[side], [&](const Chunk& chunk, Garbage garbage) {
      const uint64_t to = AddressOf(instruction.writes[0], chunk.row, chunk.offset);
      const uint64_t beside = AddressOf(other, chunk.row, chunk.offset);
      const Garbage opposite = map_.At(beside);
      const uint32_t undecided = opposite.bytes & ~opposite.partly;
      AddMoved(to, chunk.address, garbage & undecided);
      if (memory == nullptr) memory = core_->Read(other);
      ForEachBit(garbage.bytes & ~undecided, [&](uint32_t byte) {
        const uint8_t passes = map_.BitsAt(beside + byte) | (memory[beside + byte] ^ deciding);
        AddBits(to + byte, map_.BitsAt(chunk.address + byte) & passes);
      });
    });
  }
}

void GarbageFlow::Shift(const Instruction& instruction) {
  const uint32_t size = SizeOf(instruction.type);
  const bool isSigned = instruction.type == Type::kInt16 || instruction.type == Type::kInt32;
  const uint64_t sign = isSigned ? uint64_t{1} << ((8 * size) - 1) : 0;
  const auto shifted = [&](uint64_t bits) {
    if (instruction.op == Op::kShiftLeft) return (bits << instruction.scalar & ~sign) | (bits & sign);
    return ((bits ^ sign) - sign) >> instruction.scalar;
  };
  ForEachIn(instruction, instruction.reads[0], [&](const Chunk& chunk, Garbage garbage) {
    const uint64_t to = AddressOf(instruction.writes[0], chunk.row, chunk.offset);
    uint32_t whole = 0;
    ForEachBit(LanesOf(garbage.bytes, size), [&](uint32_t lane) {
      uint64_t bits = 0;
      for (uint32_t i = 0; i < size; ++i) bits |= uint64_t{map_.BitsAt(chunk.address + (lane * size) + i)} << (8 * i);
      bits = shifted(bits);
      for (uint32_t byte = lane * size; byte < (lane + 1) * size; ++byte, bits >>= 8) {
        if (static_cast<uint8_t>(bits) == 0xFF) {
          whole |= 1U << byte;
        } else {
          AddBits(to + byte, static_cast<uint8_t>(bits));
        }
      }
    });
    AddBytes(to, whole);
  });
}

void GarbageFlow::Compare(const Instruction& instruction) {
  for (const Region& source : instruction.reads) {
    const int shift = __builtin_ctz(source.laneBytes) + 3;
    ForEachIn(instruction, source, [&](const Chunk& chunk, Garbage garbage) {
      uint64_t to = AddressOf(instruction.writes[0], chunk.row, chunk.offset >> shift);
      for (uint32_t lanes = LanesOf(garbage.bytes, source.laneBytes); lanes != 0; lanes >>= 8) {
        AddBits(to++, static_cast<uint8_t>(lanes));
      }
    });
  }
}

void GarbageFlow::Select(const Instruction& instruction) {
  const Region& result = instruction.writes[0];
  const Region& choices = instruction.reads[0];
  ForEachIn(instruction, choices, [&](const Chunk& chunk, Garbage garbage) {
    const Mask enabled = chunk.row + 1 == choices.rows ? instruction.lastLanes : instruction.lanes;
    ForEachBit(garbage.bytes, [&](uint32_t byte) {
      AddLanes(result, chunk.row, 8 * byte,
               map_.BitsAt(chunk.address + byte) & static_cast<uint8_t>(enabled >> (8 * byte)));
    });
  });
  const uint8_t* memory = core_->Read(choices);
  const int shift = __builtin_ctz(result.laneBytes) + 3;
  for (uint32_t side = 1; side < instruction.reads.size; ++side) {
    ForEachIn(instruction, instruction.reads[side], [&](const Chunk& chunk, Garbage garbage) {
      const auto bits = static_cast<uint32_t>(
          LoadElement(memory + AddressOf(choices, chunk.row, chunk.offset >> shift), kBlockBytes >> shift));
      AddMoved(AddressOf(result, chunk.row, chunk.offset), chunk.address,
               garbage & BytesOf(side == 1 ? bits : ~bits, result.laneBytes));
    });
  }
}

void GarbageFlow::Reduce(const Instruction& instruction) {
  const Region& result = instruction.writes[0];
  const bool byBlock = Info(instruction.op).flow == Flow::kReduceBlock;
  ForEachIn(instruction, instruction.reads[0], [&](const Chunk& chunk, Garbage /*garbage*/) {
    const uint32_t offset = byBlock ? chunk.offset / kBlockBytes * result.laneBytes : 0;
    AddBytes(AddressOf(result, chunk.row, offset), LowBits(byBlock ? result.laneBytes : result.rowBytes));
  });
  if (!EndsInPartialRepeat(instruction)) return;
  Originate(instruction, Cause::kPartialRepeat);
  AddRange(AddressOf(result, result.rows - 1, 0), result.rowBytes);
}

}  // namespace ascend_sim::checker
