#include "checker/uninitialized/row_propagation.h"

#include <utility>

namespace ascend_sim::checker {
namespace {

constexpr uint32_t kRowBlocks = RowBytes::kBlocks;

// Calls `call` with the width as a constant, so that loops over a row compile to vector code.
template <class Call>
[[gnu::always_inline]] inline auto WithWidth(uint32_t laneBytes, Call&& call) {
  if (laneBytes == 4) return call(std::integral_constant<uint32_t, 4>());
  if (laneBytes == 2) return call(std::integral_constant<uint32_t, 2>());
  if (laneBytes == 1) return call(std::integral_constant<uint32_t, 1>());
  return call(std::integral_constant<uint32_t, 8>());
}

Mask LanesOfRow(const RowBytes& bytes, uint32_t laneBytes) {
  return WithWidth(laneBytes, [&](auto width) {
    constexpr uint32_t kPerBlock = kBlockBytes / width;
    const RowBytes lanes = {LanesOf(bytes.low, width), LanesOf(bytes.high, width)};
    uint64_t words[4] = {};
#pragma GCC unroll 8
    for (uint32_t i = 0; i < kRowBlocks; ++i) words[i * kPerBlock / 64] |= uint64_t{lanes[i]} << (i * kPerBlock % 64);
    return Mask{words[1]} << 64 | words[0];
  });
}

RowBytes RowOfLanes(Mask lanes, uint32_t laneBytes) {
  return WithWidth(laneBytes, [&](auto width) {
    constexpr uint32_t kPerBlock = kBlockBytes / width;
    const RowBytes split = RowBytes::Of(
        [&](uint32_t i) { return i * kPerBlock < 128 ? static_cast<uint32_t>(lanes >> (i * kPerBlock)) : 0; });
    return RowBytes{BytesOf(split.low, width), BytesOf(split.high, width)};
  });
}

// Maps the garbage bytes of a source row to the garbage bytes of the result. One garbage byte makes its whole result
// lane garbage. For a Cast from half to float:
//
//   source bytes    .. .x ..          x is garbage
//   result bytes    .... xxxx ....
//
// Most rows are all clean, all garbage, or equal to the previous row.
class LaneSpreader {
 public:
  LaneSpreader(uint32_t sourceBytes, uint32_t resultBytes, bool reuse)
      : sourceBytes_(sourceBytes), resultBytes_(resultBytes), reuse_(reuse) {}

  [[gnu::always_inline]] RowBytes Of(const RowBytes& bytes, const RowBytes& enabled) {
    if (!bytes.Any()) return {};
    if (!(bytes ^ enabled).Any()) return ~RowBytes{};
    if (!reuse_ || (bytes ^ source_).Any()) Compute(bytes);
    return result_;
  }

 private:
  [[gnu::noinline]] void Compute(RowBytes bytes) {
    source_ = bytes;
    result_ = sourceBytes_ != resultBytes_
                  ? RowOfLanes(LanesOfRow(bytes, sourceBytes_), resultBytes_)
                  : RowBytes{WholeLanes(bytes.low, resultBytes_), WholeLanes(bytes.high, resultBytes_)};
  }

  uint32_t sourceBytes_;
  uint32_t resultBytes_;
  bool reuse_;
  RowBytes source_;
  RowBytes result_;
};

class RowPropagation {
 public:
  RowPropagation(ShadowMemory& shadow, OperandValues& values, const Instruction& instruction, uint32_t firstRow,
                 ShadowMemory::Origin origin, bool reuse)
      : shadow_(shadow),
        values_(values),
        instruction_(instruction),
        result_(instruction.writes[0]),
        firstRow_(firstRow),
        origin_(origin),
        reuse_(reuse) {}

  void Run() {
    const Op op = instruction_.op;
    const Flow flow = Info(op).flow;
    // An integer times zero is zero, whatever the integer is. Kernels clear memory in that way.
    if (op == Op::kMuls && !IsFloat(instruction_.type) && values_.Scalar(instruction_) == 0)
      return shadow_.Clean(result_);
    CleanFirstRows();
    if (flow == Flow::kCompare) return Compare();
    if (flow == Flow::kSelect) return Select();
    if (op == Op::kCopy || op == Op::kNot) return Copy();
    if (op == Op::kAnd || op == Op::kOr) return Logic();
    if (op == Op::kShiftLeft || (op == Op::kShiftRight && instruction_.mode == 0)) return Shift();
    Arithmetic();
  }

 private:
  void CleanFirstRows() {
    if (firstRow_ == 0) return;
    Region head = result_;
    head.rows = firstRow_;
    head.lastRowBytes = head.rowBytes;
    head.end = AddressOf(head, firstRow_ - 1, 0) + RowSpan(head);
    shadow_.Clean(head);
  }

  // The shapes of the result and of two sources, which may be the same one.
  struct Shapes {
    RowShape result;
    RowShape a;
    RowShape b;
  };

  // Calls visit(shapes, row) for each row from firstRow_ on.
  template <class Visit>
  [[gnu::always_inline]] void ForEachRow(const Region& a, const Region& b, Visit&& visit) {
    const uint32_t rows = result_.rows;
    const uint32_t even = rows - (result_.lastRowBytes == result_.rowBytes && a.lastRowBytes == a.rowBytes ? 0 : 1);
    for (uint32_t row = firstRow_; row < rows;) {
      const Shapes shapes = {{result_, BytesInRow(result_, row)}, {a, BytesInRow(a, row)}, {b, BytesInRow(b, row)}};
      for (const uint32_t end = row < even ? even : rows; row < end; ++row) visit(shapes, row);
    }
  }

  // Handles the operations that are tracked bit by bit. bitsOf(a, b, enabled) returns the result's garbage bits for
  // source blocks a and b. Only the `enabled` bytes count. `movesBytes` says that a byte which is garbage in both
  // sources is garbage in the result.
  template <class Bits>
  void PutWords(bool movesBytes, Bits&& bitsOf) {
    const Region& first = instruction_.reads[0];
    const Region& second = instruction_.reads[instruction_.reads.size - 1];
    BlockBits bits;
    ForEachRow(first, second, [&](const Shapes& shapes, uint32_t row) {
      if (!(shadow_.Row(shapes.a, row) | shadow_.Row(shapes.b, row)).Any())
        return shadow_.PutRow(shapes.result, row, {}, origin_);
      const RowBytes& enabled = shapes.result.enabled;
      for (uint32_t i = 0; i < kRowBlocks; ++i) {
        if (enabled[i] == 0) continue;
        const uint64_t to = shapes.result.Block(row, i);
        const uint64_t a = shapes.a.Block(row, i);
        const uint64_t b = shapes.b.Block(row, i);
        const Garbage left = shadow_.OfBlock(a);
        const Garbage right = shadow_.OfBlock(b);
        if (left.bytes == right.bytes && (left.bytes == 0 || (movesBytes && (left.partly | right.partly) == 0))) {
          shadow_.PutBlock(to, enabled[i], left, origin_);
          continue;
        }
        bits.Set(bitsOf(a, b, enabled[i]), reuse_);
        shadow_.PutBits(to * kBlockBytes, enabled[i], bits, origin_);
      }
    });
  }

  // An operation such as MulAddDst also reads its destination. That is its last source, and it has the result's width.
  void Arithmetic() {
    const Slice<Region> reads = instruction_.reads;
    const Region& second = reads[reads.size > 1 && reads[1].laneBytes == reads[0].laneBytes ? 1 : 0];
    const bool readsResult = reads.size == 3 || reads[reads.size - 1].laneBytes != reads[0].laneBytes;
    LaneSpreader spread(reads[0].laneBytes, result_.laneBytes, reuse_);
    LaneSpreader own(result_.laneBytes, result_.laneBytes, reuse_);
    ForEachRow(reads[0], second, [&](const Shapes& shapes, uint32_t row) {
      RowBytes bytes = spread.Of(shadow_.Row(shapes.a, row) | shadow_.Row(shapes.b, row), shapes.a.enabled);
      if (readsResult) bytes = bytes | own.Of(shadow_.Row(shapes.result, row), shapes.result.enabled);
      shadow_.PutRow(shapes.result, row, bytes, origin_);
    });
  }

  void Copy() {
    PutWords(true, [&](uint64_t a, uint64_t /*b*/, uint32_t /*enabled*/) { return shadow_.Words(a); });
  }

  // If one bit is a known 0, the result of And is 0 whatever the other bit is. The same holds for a known 1 and Or. So
  // a kernel can remove garbage with a mask.
  void Logic() {
    const uint64_t deciding = instruction_.op == Op::kAnd ? 0 : ~uint64_t{0};
    for (const Region& read : instruction_.reads) values_.Load(read);
    PutWords(true, [&](uint64_t a, uint64_t b, uint32_t enabled) {
      BlockWords words = shadow_.Words(a);
      const BlockWords right = shadow_.Words(b);
#pragma GCC unroll 4
      for (size_t i = 0; i < words.size(); ++i) {
        // A value in a disabled lane must not be used, or cores that differ there could not share their checks.
        uint64_t counted = 0;
        for (size_t byte = 0; byte < 8; ++byte)
          counted |= uint64_t{enabled >> ((8 * i) + byte) & 1U} * 0xFF << (8 * byte);
        const auto passes = [&](uint64_t block, uint64_t mask) {
          mask &= counted;
          return (values_.Bits((block * kBlockBytes) + (8 * i), mask) ^ deciding) & mask;
        };
        const uint64_t fromLeft = passes(b, words[i] & ~right[i]);
        words[i] = (words[i] & right[i]) | fromLeft | passes(a, right[i] & ~words[i]);
      }
      return words;
    });
  }

  // Shifts the garbage bits of all lanes in a 64-bit word at once. A signed lane keeps its sign bit, and a right shift
  // also copies that bit downwards.
  void Shift() {
    const uint32_t width = 8 * result_.laneBytes;
    const auto by = static_cast<uint32_t>(values_.Scalar(instruction_));
    const uint64_t lane = LowBits(width);
    const uint64_t ones = ~uint64_t{0} / lane;
    const uint64_t signs = IsSignedInteger(instruction_.type) ? ones << (width - 1) : 0;
    const bool left = instruction_.op == Op::kShiftLeft;
    const uint64_t kept = ones * (left ? lane << by & lane : lane >> by);
    PutWords(false, [=](uint64_t a, uint64_t /*b*/, uint32_t /*enabled*/) {
      BlockWords words = shadow_.Words(a);
#pragma GCC unroll 4
      for (uint64_t& bits : words) {
        bits = left ? (bits << by & kept & ~signs) | (bits & signs)
                    : (bits >> by & kept) | (((bits & signs) >> (width - 1)) * lane & ~kept);
      }
      return words;
    });
  }

  void Compare() {
    RowBytes last = {};
    BlockBits bits;
    const Slice<Region> reads = instruction_.reads;
    ForEachRow(reads[0], reads[reads.size - 1], [&](const Shapes& shapes, uint32_t row) {
      if (const RowBytes bytes = shadow_.Row(shapes.a, row) | shadow_.Row(shapes.b, row);
          !reuse_ || (bytes ^ last).Any()) {
        const Mask lanes = bytes.Any() ? LanesOfRow(bytes, reads[0].laneBytes) : 0;
        bits.Set({static_cast<uint64_t>(lanes), static_cast<uint64_t>(lanes >> 64), 0, 0}, reuse_);
        last = bytes;
      }
      const uint64_t to = AddressOf(result_, row, 0);
      if (bits.garbage.bytes != 0 || shadow_.OfBlock(to / kBlockBytes).bytes != 0)
        shadow_.PutBits(to, LowBits(result_.rowBytes), bits, origin_);
    });
  }

  void Select() {
    const Region& choices = instruction_.reads[0];
    values_.Load(choices);
    Mask lastUnknown = 0;
    RowBytes lastAffected = {};
    const Slice<Region> reads = instruction_.reads;
    ForEachRow(reads[1], reads[reads.size - 1], [&](const Shapes& shapes, uint32_t row) {
      const uint64_t at = AddressOf(choices, row, 0);
      const bool known = shadow_.OfBlock(at / kBlockBytes).bytes == 0;
      const Mask unknown =
          known ? 0 : (result_.laneBytes == 2 ? Mask{shadow_.Word(at + 8)} << 64 : 0) | shadow_.Word(at);
      if (unknown != 0 && (!reuse_ || unknown != lastUnknown))
        lastAffected = RowOfLanes(lastUnknown = unknown, result_.laneBytes);
      const RowBytes affected = unknown != 0 ? lastAffected : RowBytes{};
      RowBytes set = shadow_.Row(shapes.a, row) | affected;
      const RowBytes clear = reads.size > 2 ? shadow_.Row(shapes.b, row) | affected : affected;
      if ((set ^ clear).Any()) {
        const Mask deciding = LanesOfRow(set ^ clear, result_.laneBytes);
        const uint64_t low = values_.Bits(at, static_cast<uint64_t>(deciding));
        const uint64_t high = values_.Bits(at + 8, static_cast<uint64_t>(deciding >> 64));
        const RowBytes bits = RowOfLanes(Mask{high} << 64 | low, result_.laneBytes);
        set = (set & bits) | (clear & ~bits);
      }
      shadow_.PutRow(shapes.result, row, set, origin_);
    });
  }

  ShadowMemory& shadow_;
  OperandValues& values_;
  const Instruction& instruction_;
  const Region result_;
  const uint32_t firstRow_;
  const ShadowMemory::Origin origin_;
  const bool reuse_;
};

}  // namespace

void PropagateByRows(ShadowMemory& shadow, OperandValues& values, const Instruction& instruction, Slice<Region> writes,
                     uint32_t firstRow, ShadowMemory::Origin origin, bool reuse) {
  const Flow flow = Info(instruction.op).flow;
  if (flow == Flow::kTranspose || flow == Flow::kTransposeRows)
    return PropagateThroughTranspose(shadow, instruction, writes, firstRow, origin, reuse);
  RowPropagation(shadow, values, instruction, firstRow, origin, reuse).Run();
}

}  // namespace ascend_sim::checker
