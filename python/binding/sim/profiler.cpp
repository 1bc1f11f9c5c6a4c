// Gives Python the timing model's constants and results. ascend_reduce.profiling turns them into its own types.
#include "ascend_sim/profiler.h"

#include <pybind11/stl.h>

#include <filesystem>
#include <utility>

#include "ascend_sim/source_lines.h"
#include "convert.h"
#include "profiler.h"
#include "settings.h"

namespace ascend_reduce::binding {
namespace {

using namespace pybind11::literals;
using ascend_sim::LaunchProfile;
using ascend_sim::Profiler;

const char* ConfidenceName(ascend_sim::Confidence confidence) {
  constexpr const char* kNames[] = {"low", "medium", "high"};
  return kNames[static_cast<int>(confidence)];
}

py::list Constants() {
  py::list rows;
  for (const auto& row : ascend_sim::TimingConstants()) {
    rows.append(py::dict("name"_a = row.name, "value"_a = row.value, "unit"_a = row.unit,
                         "confidence"_a = ConfidenceName(row.confidence), "source"_a = row.source));
  }
  return rows;
}

py::list VectorTimings() {
  py::list rows;
  for (const auto& [name, row] : ascend_sim::VectorTimings()) {
    rows.append(py::dict("name"_a = name, "repeat16"_a = row.repeat16, "repeat32"_a = row.repeat32,
                         "fixed"_a = row.fixed, "ragged"_a = row.ragged, "latency"_a = row.latency,
                         "confidence"_a = ConfidenceName(row.confidence), "source"_a = row.source));
  }
  return rows;
}

py::dict Memory(const LaunchProfile& launch) {
  const ascend_sim::MemoryProfile& memory = launch.memory;
  return py::dict("bytes_read"_a = memory.bytesRead, "bytes_written"_a = memory.bytesWritten,
                  "hbm_bytes"_a = memory.hbmBytes, "l2_bytes"_a = memory.l2Bytes, "busy_us"_a = memory.busyUs);
}

py::list Cores(const LaunchProfile& launch) {
  py::list rows;
  for (const ascend_sim::CoreProfile& core : launch.cores) {
    py::dict active;
    for (int pipe = 0; pipe < ascend_sim::kPipes; ++pipe) {
      active[Name(static_cast<ascend_sim::Pipe>(pipe))] = core.activeUs[pipe];
    }
    rows.append(py::dict("start_us"_a = core.startUs, "end_us"_a = core.endUs, "barrier_us"_a = core.barrierUs,
                         "active_us"_a = active));
  }
  return rows;
}

// Finding the callers needs addr2line, so it is not done until the lines are asked for.
py::list Lines(const LaunchProfile& launch) {
  std::vector<ascend_sim::Site> sites;
  sites.reserve(launch.lines.size());
  for (const ascend_sim::LineProfile& line : launch.lines) sites.push_back({line.file, line.line, line.callers});
  const auto sources = ascend_sim::SourceLinesOf(sites);
  py::list rows;
  for (size_t i = 0; i < sources.size(); ++i) {
    const ascend_sim::LineProfile& line = launch.lines[i];
    py::list places;
    for (const ascend_sim::SourceLine& source : sources[i]) {
      places.append(py::make_tuple(ToText(std::filesystem::path(source.file).lexically_normal().c_str()), source.line));
    }
    rows.append(py::dict("places"_a = places, "op"_a = line.op, "pipe"_a = Name(line.pipe), "count"_a = line.count,
                         "blocks"_a = line.blocks, "pipe_us"_a = line.pipeUs, "bank_us"_a = line.bankUs,
                         "issue_us"_a = line.issueUs));
  }
  return rows;
}

std::map<std::string, uint64_t> Counts(const LaunchProfile& launch) {
  std::map<std::string, uint64_t> counts;
  for (const ascend_sim::LineProfile& line : launch.lines) counts[line.op] += line.count;
  return counts;
}

py::list Trace(const LaunchProfile& launch) {
  py::list rows;
  for (const ascend_sim::TraceSlice& slice : launch.Trace()) {
    rows.append(py::make_tuple(slice.core, static_cast<int>(slice.pipe), slice.line, slice.startUs, slice.endUs));
  }
  return rows;
}

// `record` is called as record(launch, call). CurrentCall::NextLaunch gives the call.
std::unique_ptr<Profiler> MakeProfiler(bool warm, std::map<std::string, double> scale, uint64_t maxBytes,
                                       const py::object& record) {
  return std::make_unique<Profiler>(ascend_sim::ProfileSettings{warm, std::move(scale), maxBytes},
                                    [record](const std::shared_ptr<LaunchProfile>& launch) {
                                      const py::gil_scoped_acquire held;
                                      // A signal's exception is waiting, and WithoutGil will raise it.
                                      if (PyErr_Occurred() == nullptr) record(launch, CurrentCall::NextLaunch());
                                    });
}

}  // namespace

void BindProfiler(py::module_& module) {
  module.def("timing_constants", Constants);
  module.def("vector_timings", VectorTimings);
  module.def("floor_us", ascend_sim::FloorMicroseconds, "nbytes"_a);

  py::class_<LaunchProfile, std::shared_ptr<LaunchProfile>>(module, "LaunchProfile")
      .def_readonly("name", &LaunchProfile::name)
      .def_readonly("chip", &LaunchProfile::chip)
      .def_readonly("block_dim", &LaunchProfile::blockDim)
      .def_readonly("time_us", &LaunchProfile::timeUs)
      .def_readonly("floor_us", &LaunchProfile::floorUs)
      .def_property_readonly("warm", [](const LaunchProfile& launch) { return launch.settings.warm; })
      .def_property_readonly("scale", [](const LaunchProfile& launch) { return launch.settings.scale; })
      .def_readonly("log_bytes", &LaunchProfile::logBytes)
      .def("drop_log", [](LaunchProfile& launch) { launch.log.reset(); })
      .def("memory", Memory)
      .def("cores", Cores)
      .def("lines", Lines)
      .def("counts", Counts)
      .def("trace", Trace);

  py::class_<Profiler>(module, "Profiler")
      .def(py::init(&MakeProfiler), "warm"_a, "scale"_a, "max_bytes"_a, "record"_a)
      .def(
          "attach", [](Profiler& profiler, Settings& settings) { settings.options.profiler = &profiler; }, "settings"_a,
          py::keep_alive<2, 1>());
}

}  // namespace ascend_reduce::binding
