/// @file
/// What the grader asks of a lab's GoogleTest program, and what it gets back.
#pragma once

#include "base/files.hpp"
#include "course/results/results.hpp"
#include "course/results/settings.hpp"
#include "run/subject.hpp"
#include "schema/trace.hpp"

namespace gpulab {

/// What a `Ratio` case is asked for.
struct Rounds {
  int size = 0;
  double most_bytes = 0;  ///< The memory that the problem may take.
  double seconds = 0;     ///< Past the first few, no round starts after this long.
};

struct Job {
  std::uint32_t seed = 0;
  std::vector<Subject> subjects;  ///< One for a check; all that are compared, for a benchmark.
  std::string probe;              ///< The program that lists CUDA devices.
  std::string picture_in;         ///< `--image`, and where its result goes.
  std::string picture_out;
  Settings settings;
  Rounds rounds;
  std::string report;              ///< Where the JobReport goes.
  std::vector<int> size;           ///< `--size`, for `TEST(Size, X)`.
  bool replays = false;            ///< Whether the first case that fails is run again, and traced.
  bool skips_small_sizes = false;  ///< Of a benchmark: those at which every block is simulated.
  /// Always empty. Without it, the labs of a course from release 4fe5c79 would not compile.
  std::string matrix_in;
  /// If set, the cases stop once one has given an Observation. It chooses the thread.
  std::optional<std::uint32_t> observation_seed;
};

/// A small case that passed on the simulator, seen closely enough to ask questions about it.
struct Observation {
  std::string input;
  Launch launch;  ///< The first of the student's kernel that does the most work.
  Trace trace;    ///< Of one thread of that launch.
};

/// What running a failed case again has shown.
struct Replay {
  std::optional<Suspect> suspect;
  std::vector<Trace> traces;
};

/// A benchmark leaves out a call on the CPU that would take longer than this.
constexpr double kLongestCpuCallSeconds = 2;

struct JobReport {
  std::map<std::string, Verdict> groups;  ///< By GoogleTest's full name, for those that ran.
  std::vector<Measurement> measurements;
  std::map<std::string, Verdict> unmeasured;  ///< By subject's name: why its benchmark stopped.
  std::vector<Exhibit> exhibits;
  std::vector<std::string> unpredicted;  ///< The rows whose sampled run did not come to an end.
  std::optional<CardPeaks> card;         ///< That of the predictions.
  std::string printed;  ///< The start of the output of the first case that had any, under its name.
  std::optional<Replay> replay;
  /// By subject's name: the first size that was left out on the CPU, as it would take too long.
  std::map<std::string, std::string> too_slow;
  std::optional<Observation> observation;
  double host_seconds = 0;  ///< The longest that the host's own code took, in a simulated call.
};

/// Runs the cases in `program` that `filter` selects. Throws KitError if that program fails.
JobReport run_job(const fs::path& program, Job job, const std::string& filter,
                  bool stops_at_first_failure = false);

/// For the GoogleTest program's end of it.
Job read_job(const fs::path& file);
void write_job_report(const Job& job, const JobReport& report);

}  // namespace gpulab
