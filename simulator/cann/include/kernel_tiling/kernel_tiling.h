// The tiling structs of the high-level API, as a kernel sees them. tiling/tiling_api.h has the host's.
#pragma once

#include <cstdint>

// U(name) is a field of type uint32_t, and X(type, name) any other.
// clang-format off
#define ASCEND_SIM_SOFTMAX_FIELDS(U, X) \
  U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) U(reduceM) \
  U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)
#define ASCEND_SIM_LAYER_NORM_FIELDS(U, X) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
  U(bsCurLength) X(float, lastDimValueBack)
#define ASCEND_SIM_LAYER_NORM_SEPARATE_FIELDS(U, X) \
  U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) X(float, k2Rec) X(float, k2RRec) U(inputXSize) \
  U(meanVarSize) U(numberOfTmpBuf) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(arCurLength) \
  U(aCurLength) X(float, rValueBack)
#define ASCEND_SIM_RMS_NORM_FIELDS(U, X) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) X(float, reciprocalOfHLength) U(mainBshLength) \
  U(mainBsLength) U(mainBsLengthAlign) U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)
#define ASCEND_SIM_TOP_K_FIELDS(U, X) \
  X(int32_t, tmpLocalSize) X(int32_t, allDataSize) X(int32_t, innerDataSize) U(sortRepeat) \
  X(int32_t, mrgSortRepeat) X(int32_t, kAlignFourBytes) X(int32_t, kAlignTwoBytes) X(int32_t, maskOffset) \
  X(int32_t, maskVreducev2FourBytes) X(int32_t, maskVreducev2TwoBytes) X(int32_t, mrgSortSrc1offset) \
  X(int32_t, mrgSortSrc2offset) X(int32_t, mrgSortSrc3offset) X(int32_t, mrgSortTwoQueueSrc1Offset) \
  X(int32_t, mrgFourQueueTailPara1) X(int32_t, mrgFourQueueTailPara2) X(int32_t, srcIndexOffset) \
  U(copyUbToUbBlockCount) X(int32_t, topkMrgSrc1MaskSizeOffset) X(int32_t, topkNSmallSrcIndexOffset) \
  U(vreduceValMask0) U(vreduceValMask1) U(vreduceIdxMask0) U(vreduceIdxMask1) X(uint16_t, vreducehalfValMask0) \
  X(uint16_t, vreducehalfValMask1) X(uint16_t, vreducehalfValMask2) X(uint16_t, vreducehalfValMask3) \
  X(uint16_t, vreducehalfValMask4) X(uint16_t, vreducehalfValMask5) X(uint16_t, vreducehalfValMask6) \
  X(uint16_t, vreducehalfValMask7)

#define ASCEND_SIM_TILING_STRUCTS(STRUCT)                                \
  STRUCT(SoftMaxTiling, ASCEND_SIM_SOFTMAX_FIELDS)                       \
  STRUCT(LogSoftMaxTiling, ASCEND_SIM_SOFTMAX_FIELDS)                    \
  STRUCT(LayerNormTiling, ASCEND_SIM_LAYER_NORM_FIELDS)                  \
  STRUCT(LayerNormSeparateTiling, ASCEND_SIM_LAYER_NORM_SEPARATE_FIELDS) \
  STRUCT(RmsNormTiling, ASCEND_SIM_RMS_NORM_FIELDS)                      \
  STRUCT(TopkTiling, ASCEND_SIM_TOP_K_FIELDS)
// clang-format on

#define ASCEND_SIM_ANY_FIELD(Type, name) Type name = 0;
#define ASCEND_SIM_UNSIGNED_FIELD(name) ASCEND_SIM_ANY_FIELD(uint32_t, name)
#define ASCEND_SIM_STRUCT(Name, FIELDS)                     \
  namespace AscendC::tiling {                               \
  struct alignas(8) Name {                                  \
    FIELDS(ASCEND_SIM_UNSIGNED_FIELD, ASCEND_SIM_ANY_FIELD) \
  };                                                        \
  }                                                         \
  using AscendC::tiling::Name;
ASCEND_SIM_TILING_STRUCTS(ASCEND_SIM_STRUCT)
#undef ASCEND_SIM_STRUCT
#undef ASCEND_SIM_UNSIGNED_FIELD
#undef ASCEND_SIM_ANY_FIELD
