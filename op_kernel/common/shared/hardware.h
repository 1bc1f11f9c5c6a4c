// The vector core's units and instruction limits. Plain C++11, because the planners include it too.
#pragma once

#include <cstdint>

namespace ascend_reduce {

constexpr uint32_t kBlockBytes = 32;  // every operand in the unified buffer starts on a block
constexpr uint32_t kRepeatBlocks = 8;
constexpr uint32_t kRepeatBytes = kRepeatBlocks * kBlockBytes;
constexpr uint32_t kLineBytes = 512;  // global memory is fetched by lines, and cores that share one take turns

constexpr uint32_t kMaxRepeats = 255;
constexpr uint32_t kMaxStrideBlocks = 255;  // of a two-source instruction
constexpr uint32_t kMaxBursts = 4095;
constexpr uint64_t kMaxGapBytes = 0xFFFFFFFF;

constexpr uint32_t kFewPeriods = 4;           // up to this many are folded one by one, with no spare room
constexpr uint32_t kWideRunDown = 8;          // repeats in a period; wider ones fill their own instructions,
constexpr uint32_t kWidestRunDown = 16;       // but up to here it still pays
constexpr uint32_t kTallRunDown = 24;         // for this many periods
constexpr uint32_t kFullRepeatsPercent = 75;  // of its repeats that a period must fill to be run down,
constexpr uint32_t kShortRunDown = 64;        // unless it takes so few repeats that halving would cost more
constexpr uint32_t kWordTemporaries = 3;      // a fold of 64-bit keys needs this many planes of its result's size
constexpr uint32_t kWindowBlocks = 6;  // of an unaligned row that one repeat surely covers, ending where the row ends
constexpr uint32_t kBlockFoldRepeats = 32;  // longer rows of floats repay calls of their own

constexpr uint32_t kStrips = 16;        // the rows that one transposition takes
constexpr uint32_t kWordClasses = 4;    // the places in a block where a row of 64-bit elements can start
constexpr uint32_t kSplitGranule = 64;  // 64-bit elements are split into words this many at a time

}  // namespace ascend_reduce
