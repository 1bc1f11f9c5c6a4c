// Every constant of the timing model, with its source. docs/timing-model.md lists the sources in full. Change a
// constant only because of a published measurement, never to improve a kernel's figure.
#pragma once

#include <cstdint>

#include "ascend_sim/launch.h"
#include "ascend_sim/ops.h"
#include "ascend_sim/profiler.h"

namespace ascend_sim::timing {

// The chip moves global memory in lines of this size. The scalar cache has shorter lines of its own.
constexpr uint64_t kL2LineBytes = 512;

enum class Unit : uint8_t {
  kCycles,
  kNanoseconds,
  kCoreRate,    // GB/s
  kSharedRate,  // bytes a cycle for each vector core that the chip has, which is how CANN's chip files state rates
  kFactor,
  kEntries,
};

// X(name, value, unit, confidence, source). Users pass these names to `scale`. In a name, "head" means latency: the
// time from the end of an instruction's work on its pipe until its result can be used.
// clang-format off
#define ASCEND_SIM_CONSTANTS(X)                                                                                      \
  X(launch,           1200, kNanoseconds, kMedium, "EXPAND: an empty kernel on 1 to 4 cores")                        \
  X(launch_per_core,    75, kNanoseconds, kMedium, "EXPAND: each core after the fourth")                             \
  X(cold_start,        162, kNanoseconds, kLow,    "HEAD; fitted to BENCH: each core after the fourth")              \
  X(sync_all,         2000, kNanoseconds, kLow,    "assumed")                                                        \
  X(hbm_rate,         16.5, kSharedRate,  kHigh,   "COPY: 1.47 TB/s on 48 cores at 1.85 GHz")                        \
  X(l2_rate,            66, kSharedRate,  kMedium, "COPY: 5.9 TB/s on 48 cores at 1.85 GHz")                         \
  X(hit_rate,          228, kCoreRate,    kMedium, "KPP, 910B3")                                                     \
  X(hit_head,          112, kNanoseconds, kMedium, "KPP, 910B3")                                                     \
  X(miss_rate,          85, kCoreRate,    kLow,    "KPP, 910B1; the cache's state is assumed")                       \
  X(miss_head,         185, kNanoseconds, kLow,    "ADD: one core reads 16 KiB in 379 ns")                           \
  X(write_rate,        120, kCoreRate,    kLow,    "KPP, 910B1")                                                     \
  X(write_head,         75, kNanoseconds, kLow,    "KPP, 910B1")                                                     \
  X(read_copy,          21, kCycles,      kMedium, "COPY: the least that an inbound copy holds its pipe")            \
  X(write_copy,         64, kCycles,      kLow,    "EXPAND: the least that an outbound copy holds its pipe")         \
  X(burst,             8.5, kCycles,      kLow,    "COPY: a burst of 128 B; assumed for shorter reads")              \
  X(partial_write,      63, kNanoseconds, kLow,    "fitted to BENCH: a burst that writes a part of a sector")        \
  X(line_turn,          35, kNanoseconds, kLow,    "LINES; fitted to BENCH: other cores wait for a burst's lines")   \
  X(unaligned,        1.28, kFactor,      kLow,    "COPY; assumed for one core's long bursts off a 512 B boundary")  \
  X(uncached_sector,   1.5, kFactor,      kLow,    "COPY: a burst under 512 B that bypasses L2")                     \
  X(copy_issue,         21, kCycles,      kLow,    "COPY, EXPAND; it depends on the code around the call")           \
  X(vector_issue,       10, kCycles,      kLow,    "assumed, with loop and mask code; SINKHORN's average is 7")      \
  X(queue_call,         22, kCycles,      kLow,    "EXPAND: 0.2 us for 16 calls")                                    \
  X(control_issue,       1, kCycles,      kMedium, "RATE: a mode, a flag or a barrier")                              \
  X(scalar_op,           4, kCycles,      kLow,    "assumed: RATE's 1, with the loop around it; also a cached read") \
  X(scalar_miss,       270, kNanoseconds, kLow,    "fitted to BENCH: a scalar access that misses the scalar cache")  \
  X(scalar_read,        14, kCycles,      kLow,    "ADD: two reads, a sum and a write take 34; the split is assumed") \
  X(scalar_write,        6, kCycles,      kLow,    "as scalar_read")                                                 \
  X(scalar_wake,        20, kCycles,      kLow,    "assumed: from another pipe's end to the next scalar step")       \
  X(flag,                4, kCycles,      kLow,    "ADD: a round trip adds next to nothing to its two latencies")        \
  X(barrier,             4, kCycles,      kMedium, "SINKHORN: 2.26 ns on top of the wait")                           \
  X(queue_depth,        32, kEntries,     kLow,    "assumed: how far the scalar pipe can run ahead of another")      \
  X(vector_least,        3, kCycles,      kHigh,   "KPP: the least that a vector instruction holds its pipe")        \
  X(read_write_clash,  1.8, kCycles,      kMedium, "BANK: a repeat that writes a bank which the next one reads")     \
  X(select_setup,       40, kCycles,      kLow,    "assumed: the Duplicate and two barriers in the library's Select") \
  X(vector_heads,        1, kFactor,      kLow,    "scales every vector instruction's latency")                         \
  X(unsure_repeats,      1, kFactor,      kLow,    "scales the repeats of the low-confidence vector instructions")
// clang-format on

// One row for each operation in ASCEND_SIM_OPS, under the operation's name. A missing row is a compile error. The
// columns are those of VectorTiming: repeat16, repeat32, fixed, ragged, latency, confidence, source.
namespace rows {

constexpr Confidence kL = Confidence::kLow;
constexpr Confidence kM = Confidence::kMedium;
constexpr Confidence kH = Confidence::kHigh;

// These are not vector instructions. CoreClock::OnInstruction computes their cost from the constants above.
constexpr VectorTiming kNotVector{0, 0, 0, 0, 0, kH, nullptr};
constexpr VectorTiming kSetFlag = kNotVector, kWaitFlag = kNotVector, kPipeBarrier = kNotVector,
                       kPipeBarrierAll = kNotVector, kSyncAll = kNotVector, kCrossCoreSet = kNotVector,
                       kCrossCoreWait = kNotVector, kQueue = kNotVector, kSetMode = kNotVector, kScalarOp = kNotVector,
                       kFlushCache = kNotVector, kReadResult = kNotVector, kGetValue = kNotVector,
                       kSetValue = kNotVector, kCopyIn = kNotVector, kCopyOut = kNotVector;

constexpr VectorTiming kMax{1, 1, 0, 16, 22, kH, "BANK, ADD; ragged: PTO"};
constexpr VectorTiming kMin = kMax, kAdd = kMax, kSub = kMax, kMul = kMax;
constexpr VectorTiming kAnd{1, 1, 0, 16, 20, kM, "RATE; ragged, latency: PTO"};
constexpr VectorTiming kOr = kAnd;
constexpr VectorTiming kMaxs{1, 1, 0, 0, 24, kH, "KPP; latency: PTO"};
constexpr VectorTiming kMins = kMaxs, kAdds = kMaxs, kMuls = kMaxs, kShiftLeft = kMaxs, kShiftRight = kMaxs,
                       kNot = kMaxs, kAbs = kMaxs, kRelu = kMaxs, kDuplicate = kMaxs, kCopy = kMaxs, kCopyLocal = kMaxs;
constexpr VectorTiming kSetCmpMask{1, 1, 0, 0, 0, kL, "assumed: one cycle to move 16 bytes"};
constexpr VectorTiming kGetCmpMask = kSetCmpMask, kLoadAddresses = kSetCmpMask;
constexpr VectorTiming kDiv{4, 4, 0, 16, 30, kH, "KPP, PTO"};
constexpr VectorTiming kExp{4, 2, 0, 0, 31, kH, "KPP; latency: PTO"};
constexpr VectorTiming kLn = kExp, kSqrt = kExp;
constexpr VectorTiming kRsqrt{1, 1, 0, 0, 24, kM, "RATE; latency: as Maxs"};
constexpr VectorTiming kReciprocal = kRsqrt, kLeakyRelu = kRsqrt, kAxpy = kRsqrt, kPairReduceSum = kRsqrt,
                       kCastDeq = kRsqrt, kCastToInt4 = kRsqrt, kCastFromInt4 = kRsqrt;
constexpr VectorTiming kAddRelu{1, 1, 0, 16, 24, kM, "RATE; ragged, latency: as Max"};
constexpr VectorTiming kSubRelu = kAddRelu, kMulCast = kAddRelu;
constexpr VectorTiming kMulAddDst{2, 2, 0, 16, 24, kM, "RATE, for three operands that do not overlap"};
constexpr VectorTiming kFusedMulAdd = kMulAddDst, kMulAddRelu = kMulAddDst;
constexpr VectorTiming kBrcb{1, 1, 0, 0, 18, kH, "KPP; latency: PTO"};
constexpr VectorTiming kCast{1, 1, 0, 0, 27, kH, "KPP; latency: PTO"};
constexpr VectorTiming kCompare{1, 1, 0, 5, 36, kM, "RATE; ragged: KPP; latency: PTO"};
constexpr VectorTiming kCompareScalar{1, 1, 0, 7, 36, kH, "KPP; latency: as Compare"};
constexpr VectorTiming kSelect{1, 1, 0, 0, 27, kM, "RATE; latency: PTO"};
constexpr VectorTiming kWholeReduceMax{7, 7, 0, 16, 77, kM, "KPP; latency: fitted to BENCH; ragged: as Max"};
constexpr VectorTiming kWholeReduceMin = kWholeReduceMax, kWholeReduceSum = kWholeReduceMax;
constexpr VectorTiming kAccumulate{7, 3, 0, 16, 46, kM, "KPP, BENCH; RATE says 7; latency: PTO"};
constexpr VectorTiming kBlockReduceMax{7, 1, 0, 16, 69, kM, "KPP; latency: fitted to BENCH; ragged: as Max"};
constexpr VectorTiming kBlockReduceMin = kBlockReduceMax, kBlockReduceSum = kBlockReduceMax;
constexpr VectorTiming kGather{24, 12, 3, 0, 24, kH, "KPP; latency: PTO"};
constexpr VectorTiming kGatherb{2, 2, 6, 0, 24, kM, "KPP; latency: as Gather"};
constexpr VectorTiming kGatherMask{14, 14, 0, 0, 34, kM, "KPP, PTO; RATE says 2"};
constexpr VectorTiming kTranspose{21, 21, 0, 0, 0, kL, "KPP's one figure; RATE says 2"};
constexpr VectorTiming kTransDataTo5HD{2, 2, 0, 0, 24, kL, "RATE; never measured"};
constexpr VectorTiming kSort32{16, 16, 0, 0, 20, kH, "RATE, PTO"};
constexpr VectorTiming kMrgSort{0.6, 0.6, 6, 0, 20, kM, "PTO, KPP; a repeat is one record written"};

}  // namespace rows

inline constexpr VectorTiming kVectorTimings[] = {
#define ASCEND_SIM_TIMING(name, pipe, flow) rows::k##name,
    ASCEND_SIM_OPS(ASCEND_SIM_TIMING)
#undef ASCEND_SIM_TIMING
};

// The constants, converted for one chip and one profile's settings. Times are in cycles, and rates are in cycles per
// byte.
struct Model {
#define ASCEND_SIM_MEMBER(name, value, unit, confidence, source) double name;
  ASCEND_SIM_CONSTANTS(ASCEND_SIM_MEMBER)
#undef ASCEND_SIM_MEMBER

  Model(const Chip& chip, const ProfileSettings& settings);

  double Microseconds(double cycles) const { return cycles / cyclesPerUs; }

  double cyclesPerUs;
  uint32_t cores;
  uint64_t l2Bytes;
  bool warm;
};

}  // namespace ascend_sim::timing
