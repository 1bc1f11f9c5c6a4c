// The components that both passes with a threshold have.
#pragma once

#include "sampler.h"
#include "segment_reader.h"
#include "threshold_filter.h"

namespace ascend_reduce::kernel::top_k {

struct ThresholdParts {
  __aicore__ ThresholdParts(const PassContext& context, const Source& source, const IndexedArrays& dst,
                            const ThresholdPassTiling& pass, SampleOf sampleOf, Range tasks)
      : reader(context, source, pass.reader, sampleOf, tasks),
        scratch(context.pipe, pass.scratch),
        payloads(context.pipe, pass.payloads),
        sampler(context, payloads),
        output(context.pipe, pass.output, dst),
        filter(context, pass) {}

  __aicore__ void Close() {
    output.Close();
    reader.Close();
  }

  SegmentReader reader;
  Scratch scratch;
  PayloadTable payloads;
  Sampler sampler;
  IndexedOutput output;
  ThresholdFilter filter;
};

}  // namespace ascend_reduce::kernel::top_k
