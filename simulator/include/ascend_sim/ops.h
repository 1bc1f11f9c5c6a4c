// The instruction set: every operation that a core can issue.
#pragma once

#include <cstdint>

#include "ascend_sim/basics.h"
#include "ascend_sim/element_types.h"

namespace ascend_sim {

// An operation's flow says which source lanes each result lane depends on. It also defines what the instruction's
// regions mean. Below, w0 and w1 are the regions in Instruction::writes, and r0, r1 and r2 are those in
// Instruction::reads.
enum class Flow : uint8_t {
  kNone,           // touches no memory
  kCopy,           // row i of w0 is row i of r0, with Instruction::padding around it
  kLanewise,       // lane i of w0 comes from lane i of every r, and from the scalar
  kCompare,        // bit i of a row of w0 comes from lane i of that row of every r
  kSelect,         // lane i of w0 is lane i of r1 if bit i of r0 is set, else of r2, or the scalar if there is no r2
  kReduceRepeat,   // row i of w0 comes from all the lanes in row i of r0
  kReduceBlock,    // lane b in row i of w0 comes from the lanes in block b of row i of r0
  kBroadcast,      // block b in row i of w0 is filled with lane b in row i of r0
  kGather,         // lane i of w0 is the element at byte (scalar + lane i of r0) of the buffer; r1 spans all those
  kCompress,       // w0 packs the lanes of r0 whose bit is set in r1, or in the fixed pattern `mode` if there is no r1
  kTranspose,      // w0 is the 16 x 16 tile r0, transposed
  kTransposeRows,  // a transpose from 16 r to 16 w, each of which has one block in a row
  kSort,           // row i of w0 holds the 32 values in row i of r0 and indexes in row i of r1, ordered by value
  kMerge,          // row i of w0 holds the records in row i of every r, ordered by value
  kScalarRead,     // r0 goes to a scalar register
  kScalarWrite,    // w0 takes the scalar
};

// Three special cases: all rows of Accumulate's result are one element, to which each row adds. A lane of Gatherb is a
// block. A lane of PairReduceSum or of an int4 cast is a pair of elements.
//
// Each row of this table is one operation: X(name, pipe, flow). For a flag or a barrier, the instruction itself names
// the pipe.
#define ASCEND_SIM_OPS(X)               \
  X(SetFlag, kS, kNone)                 \
  X(WaitFlag, kS, kNone)                \
  X(PipeBarrier, kS, kNone)             \
  X(PipeBarrierAll, kS, kNone)          \
  X(SyncAll, kS, kNone)                 \
  X(CrossCoreSet, kS, kNone)            \
  X(CrossCoreWait, kS, kNone)           \
  X(Queue, kS, kNone)                   \
  X(SetMode, kS, kNone)                 \
  X(ScalarOp, kS, kNone)                \
  X(FlushCache, kS, kNone)              \
  X(ReadResult, kS, kNone)              \
  X(GetValue, kS, kScalarRead)          \
  X(SetValue, kS, kScalarWrite)         \
  X(CopyIn, kMte2, kCopy)               \
  X(CopyOut, kMte3, kCopy)              \
  X(CopyLocal, kV, kCopy)               \
  X(SetCmpMask, kV, kCopy)              \
  X(GetCmpMask, kV, kCopy)              \
  X(LoadAddresses, kV, kScalarRead)     \
  X(Copy, kV, kLanewise)                \
  X(Duplicate, kV, kLanewise)           \
  X(Max, kV, kLanewise)                 \
  X(Min, kV, kLanewise)                 \
  X(Add, kV, kLanewise)                 \
  X(Sub, kV, kLanewise)                 \
  X(Mul, kV, kLanewise)                 \
  X(And, kV, kLanewise)                 \
  X(Or, kV, kLanewise)                  \
  X(Maxs, kV, kLanewise)                \
  X(Mins, kV, kLanewise)                \
  X(Adds, kV, kLanewise)                \
  X(Muls, kV, kLanewise)                \
  X(ShiftLeft, kV, kLanewise)           \
  X(ShiftRight, kV, kLanewise)          \
  X(Not, kV, kLanewise)                 \
  X(Abs, kV, kLanewise)                 \
  X(Relu, kV, kLanewise)                \
  X(Cast, kV, kLanewise)                \
  X(Div, kV, kLanewise)                 \
  X(Exp, kV, kLanewise)                 \
  X(Ln, kV, kLanewise)                  \
  X(Sqrt, kV, kLanewise)                \
  X(Rsqrt, kV, kLanewise)               \
  X(Reciprocal, kV, kLanewise)          \
  X(LeakyRelu, kV, kLanewise)           \
  X(AddRelu, kV, kLanewise)             \
  X(SubRelu, kV, kLanewise)             \
  X(MulCast, kV, kLanewise)             \
  X(Axpy, kV, kLanewise)                \
  X(MulAddDst, kV, kLanewise)           \
  X(FusedMulAdd, kV, kLanewise)         \
  X(MulAddRelu, kV, kLanewise)          \
  X(CastDeq, kV, kLanewise)             \
  X(CastToInt4, kV, kLanewise)          \
  X(CastFromInt4, kV, kLanewise)        \
  X(PairReduceSum, kV, kLanewise)       \
  X(Compare, kV, kCompare)              \
  X(CompareScalar, kV, kCompare)        \
  X(Select, kV, kSelect)                \
  X(WholeReduceMax, kV, kReduceRepeat)  \
  X(WholeReduceMin, kV, kReduceRepeat)  \
  X(WholeReduceSum, kV, kReduceRepeat)  \
  X(Accumulate, kV, kReduceRepeat)      \
  X(BlockReduceSum, kV, kReduceBlock)   \
  X(BlockReduceMax, kV, kReduceBlock)   \
  X(BlockReduceMin, kV, kReduceBlock)   \
  X(Brcb, kV, kBroadcast)               \
  X(Gather, kV, kGather)                \
  X(Gatherb, kV, kGather)               \
  X(GatherMask, kV, kCompress)          \
  X(Transpose, kV, kTranspose)          \
  X(TransDataTo5HD, kV, kTransposeRows) \
  X(Sort32, kV, kSort)                  \
  X(MrgSort, kV, kMerge)

enum class Op : uint8_t {
#define ASCEND_SIM_ENUMERATOR(name, pipe, flow) k##name,
  ASCEND_SIM_OPS(ASCEND_SIM_ENUMERATOR)
#undef ASCEND_SIM_ENUMERATOR
};

struct OpInfo {
  const char* name;
  Pipe pipe;
  Flow flow;
};

inline constexpr OpInfo kOpInfo[] = {
#define ASCEND_SIM_INFO(name, pipe, flow) {#name, Pipe::pipe, Flow::flow},
    ASCEND_SIM_OPS(ASCEND_SIM_INFO)
#undef ASCEND_SIM_INFO
};
constexpr int kOps = sizeof(kOpInfo) / sizeof(kOpInfo[0]);

constexpr const OpInfo& Info(Op op) { return kOpInfo[static_cast<int>(op)]; }

// Whether this is an element-wise operation that widens its operands to float, and rounds the result to any type.
[[gnu::always_inline]] constexpr bool ComputesInFloat(Op op) {
  return op == Op::kDiv || op == Op::kExp || op == Op::kLn || op == Op::kSqrt || op == Op::kRsqrt ||
         op == Op::kReciprocal || op == Op::kLeakyRelu || op == Op::kAddRelu || op == Op::kSubRelu ||
         op == Op::kMulCast || op == Op::kAxpy || op == Op::kMulAddDst || op == Op::kFusedMulAdd ||
         op == Op::kMulAddRelu || op == Op::kCastDeq || op == Op::kCastToInt4 || op == Op::kCastFromInt4 ||
         op == Op::kPairReduceSum;
}

// How an outbound copy combines its data with the value that is already in global memory.
enum class Atomic : uint8_t { kNone, kAdd, kMax, kMin };

}  // namespace ascend_sim

// The modes of instructions, with the names and numbers that Ascend C gives them.
// NOLINTBEGIN(readability-identifier-naming)
namespace AscendC {
enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
}  // namespace AscendC
// NOLINTEND(readability-identifier-naming)

namespace ascend_sim {

constexpr bool RoundsToNearestEven(AscendC::RoundMode mode) {
  return mode == AscendC::RoundMode::CAST_NONE || mode == AscendC::RoundMode::CAST_RINT;
}

constexpr uint32_t ModeBit(AscendC::RoundMode mode) { return 1U << static_cast<int>(mode); }

// Returns the ModeBit of each rounding mode that Cast has between two types, or 0 if there is no such Cast.
constexpr uint32_t CastModes(Type to, Type from) {
  using AscendC::RoundMode;
  constexpr uint32_t kNone = ModeBit(RoundMode::CAST_NONE);
  constexpr uint32_t kRounded = ModeBit(RoundMode::CAST_RINT) | ModeBit(RoundMode::CAST_FLOOR) |
                                ModeBit(RoundMode::CAST_CEIL) | ModeBit(RoundMode::CAST_ROUND) |
                                ModeBit(RoundMode::CAST_TRUNC);
  constexpr uint32_t kOdd = ModeBit(RoundMode::CAST_ODD);
  struct Row {
    Type from;
    Type to;
    uint32_t modes;
  };
  constexpr Row kRows[] = {
      {Type::kInt8, Type::kHalf, kNone},
      {Type::kUint8, Type::kHalf, kNone},
      {Type::kInt16, Type::kHalf, kNone | kRounded},
      {Type::kInt16, Type::kFloat, kNone},
      {Type::kInt32, Type::kInt16, kNone},
      {Type::kInt32, Type::kInt64, kNone},
      {Type::kInt32, Type::kFloat, kNone | kRounded},
      {Type::kInt64, Type::kInt32, kNone},
      {Type::kInt64, Type::kFloat, kRounded},
      {Type::kHalf, Type::kFloat, kNone},
      {Type::kHalf, Type::kInt8, kNone | kRounded},
      {Type::kHalf, Type::kUint8, kNone | kRounded},
      {Type::kHalf, Type::kInt16, kRounded},
      {Type::kHalf, Type::kInt32, kRounded},
      {Type::kBfloat16, Type::kFloat, kNone},
      {Type::kBfloat16, Type::kInt32, kRounded},
      {Type::kFloat, Type::kHalf, kNone | kRounded | kOdd},
      {Type::kFloat, Type::kBfloat16, kRounded},
      {Type::kFloat, Type::kInt16, kRounded},
      {Type::kFloat, Type::kInt32, kRounded},
      {Type::kFloat, Type::kInt64, kRounded},
      {Type::kFloat, Type::kFloat, kRounded},
  };
  for (const Row& row : kRows) {
    if (row.from == from && row.to == to) return row.modes;
  }
  return 0;
}

}  // namespace ascend_sim
