#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/exec/launch.hpp"

namespace gpulab::sim::runtime {

/// A block or a thread: its number, or its x, y and z.
using Coordinates = std::vector<std::uint64_t>;

struct TraceRequest {
  Coordinates block;
  Coordinates thread;
  std::optional<std::uint64_t> launch;  ///< Counted from 0. If not given, each kernel's first.
};

/// An element of the program's output, known by what it holds.
struct WrongElement {
  std::size_t output_bytes = 0;
  std::size_t offset = 0;
  std::size_t size = 0;  ///< At most 8; 0 if only a finding is to be followed.
  std::uint64_t bits = 0;
};

/// What the `GPULAB_SIM_*` variables say.
struct Settings {
  std::string machine = "t4";
  std::filesystem::path report;
  std::vector<std::filesystem::path> sources;
  std::string ptxas;             ///< Asked for register counts, if given.
  bool predict = false;          ///< Predict times, which events then read.
  bool progress = false;         ///< Tell standard error how far a long launch has come.
  bool quiet = false;            ///< With no report file, say nothing of a clean run.
  bool follows_results = false;  ///< Report the DataFlow. Managed memory needs `predict` too.
  int recording_file = 0;        ///< If not 0, the open file that gets the recording.
  unsigned clock_mhz = 0;        ///< If not 0, predictions are for this clock.
  /// See fill_if_unfinished().
  bool fills_unfinished = false;
  std::size_t memory_bytes =
      0;  ///< Of the host's, for all that the program allocates through CUDA.
  std::optional<TraceRequest> trace;
  std::optional<WrongElement> wrong;
  LaunchOptions options;
};

/// Throws std::invalid_argument, naming the variable, for a value that makes no sense.
Settings read_settings();

/// Whether `file` is one of `sources` or lies in one. With no sources, whatever is not plainly
/// part of the system or the toolkit counts as the student's.
bool is_student_file(const std::vector<std::filesystem::path>& sources, std::string_view file);

}  // namespace gpulab::sim::runtime
