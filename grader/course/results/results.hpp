/// @file
/// What a run found. The table, the CSV and the HTML report are views of this.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/results/declared_pair.hpp"
#include "course/results/vocabulary.hpp"
#include "schema/finding.hpp"
#include "schema/launch.hpp"
#include "schema/whole_call.hpp"

namespace gpulab {

/// From best to worst: an exercise takes the worst status among its groups.
enum class Status {
  kPassed,
  kSkipped,
  kTodo,
  kFailed,
  kCrashed,
  kTimeout,
  kCompileError,
  kKitError
};

/// As in `results.json`: `passed`, `compile-error`, …
std::string to_string(Status status);

/// Appends those of `more` whose kind and line are not yet among `findings`.
void add_distinct(std::vector<Finding>& findings, const std::vector<Finding>& more);

/// How an attempt went and, unless it passed, why.
struct Verdict {
  Status status = Status::kPassed;
  std::string input;  ///< The case: "n = 257".
  Device device;
  Symptom symptom;
  std::string message;
  std::vector<Site> sites;
  std::string output;                    ///< The end of what the program printed.
  std::vector<std::string> wrong_cells;  ///< A map of the result, scaled down: '#' is wrong.
  std::vector<Finding> findings;
  Symptom diagnosis;  ///< A more exact symptom, if one is known. It chooses the hint first.

  bool passed() const { return status == Status::kPassed; }
};

struct GroupResult {
  std::string name;
  Status status = Status::kSkipped;
  int points = 0;
  int max_points = 0;
  bool efficiency = false;
};

struct ExerciseResult {
  std::string name;
  std::string lab;
  Status status = Status::kSkipped;
  int points = 0;
  int max_points = 0;
  std::string source;
  std::string fingerprint;  ///< Of the source, to tell whether the result is still current.
  std::vector<Device> devices;
  std::vector<GroupResult> groups;
  std::vector<Finding> findings;
  std::optional<Verdict> failure;  ///< The first one, with its own findings.
  std::vector<std::string> notes;  ///< Deductions, and back ends that could not be tried.
  std::vector<Site> compiler_warnings;
  std::string
      printed;  ///< If it was asked for: what the first case to print did. It is not stored.
  std::vector<std::string> own_headers;  ///< Those that it includes and hands in. Not stored.
  double host_seconds = 0;  ///< The longest that its host code took on the simulator. Not stored.

  /// Whether every answer was right, however efficiently it was found.
  bool is_right() const;

  /// What cost it points: its failure's symptom, or `leak`. Empty if nothing did.
  Symptom symptom() const;
};

/// What the time model says of a simulated row. Its range and its limit are those of the kernels.
struct RowPrediction : Prediction {
  std::string machine;  ///< As `--machine` names it.
  double throughput = 0;
  double total_seconds = 0;             ///< The whole call, without the host's own code.
  std::optional<double> speedup;        ///< Over the serial baseline's measured time.
  std::optional<double> total_speedup;  ///< For Measurement::call_seconds().
  std::optional<WholeCall> call;        ///< The range and the parts of `total_seconds`.
};

/// One implementation at one size. It has measured times, or else counters and a prediction.
struct Measurement {
  /// A spread above this makes a row noisy.
  static constexpr double kMostSpread = 0.25;

  std::string lab;
  std::string benchmark;
  std::string implementation;
  Model model;
  Device device;
  int threads = 0;  ///< On the host; 0 on a device.
  std::string size;
  double items = 0;  ///< The size as one number: elements, pixels, samples.
  double bytes = 0;  ///< What the problem must read and write, at the least.
  double flops = 0;
  bool simulated = false;

  int repetitions = 0;
  std::optional<double> seconds;        ///< In kernels: the median.
  std::optional<double> spread;         ///< The interquartile range, as a share of the median.
  std::optional<double> total_seconds;  ///< The whole call, with allocation and transfers.
  std::optional<double> throughput;
  std::string unit;  ///< Of the throughput.
  std::optional<double> speedup;
  std::optional<double> total_speedup;

  Counters counters;
  std::vector<Launch> launches;
  bool noisy = false;           ///< Its repetitions disagree, or it had to wait for a core.
  bool noisy_baseline = false;  ///< The serial time that its speedups divide is noisy.
  bool sampled = false;  ///< Only some blocks were simulated, so its answer was not verified.
  std::optional<RowPrediction> predicted;

  /// Of a simulated row: the host's own code inside the call, measured here. None under 1 ms.
  std::optional<double> host_seconds;

  bool has_noisy_speedup() const { return noisy || noisy_baseline; }

  /// The whole call: as measured, or else as predicted with `host_seconds` added.
  std::optional<double> call_seconds() const {
    return predicted ? predicted->total_seconds + host_seconds.value_or(0) : total_seconds;
  }
};

/// The rows that the results table compares for one benchmark, by name. All are at `size`.
struct ComparedRows {
  std::string lab;
  std::string benchmark;
  std::string size;
  std::optional<std::string> best_cpu;  ///< The shortest whole call on the CPU.
  std::optional<std::string> best_gpu;  ///< The same on the GPU, measured or else predicted.
  std::optional<std::string> cuda;      ///< With `kokkos`, a declared pair that does the same work.
  std::optional<std::string> kokkos;
  std::optional<std::string> design;
};

/// One implementation's speed over its peer's, at one size. They were timed in turns.
struct Ratio {
  /// A spread above this makes a ratio noisy.
  static constexpr double kMostSpread = 0.1;

  std::string lab;
  std::string benchmark;
  std::string work;
  std::string peer;
  Device device;    ///< `cpu` or `gpu`.
  int threads = 0;  ///< On the host, for both sides.
  std::string size;
  std::optional<double> target;

  int rounds = 0;
  std::optional<double> ratio;    ///< The peer's time over the work's: the median of the rounds.
  std::optional<double> spread;   ///< The rounds' interquartile range, as a share of the median.
  std::optional<double> seconds;  ///< The work's, in kernels: the median of the rounds.
  std::optional<double> peer_seconds;
  bool noisy = false;
  bool failed = false;  ///< One side did not build, or its answer was wrong.
  std::string note;     ///< Why there is no ratio, or why the size is not the one asked for.
};

struct CurveStyleWords {
  enum Value : std::uint8_t { kLine, kBars, kGuide };
  static constexpr std::array kNames{"line", "bars", "guide"};
  static constexpr const char* kWhat = "style";
};
/// A `guide` shows what theory says.
using CurveStyle = Name<CurveStyleWords>;

struct Curve {
  std::string name;
  CurveStyle style;
  std::vector<std::array<double, 2>> points;
};

struct Thumbnail {
  std::string name;
  std::string png;  ///< In base 64.
};

/// What a lab shows of its answers: curves on one pair of axes, or pictures side by side.
struct Exhibit {
  std::string name;  ///< One word, for its file.
  std::string title;
  std::string caption;
  std::string x_label;
  std::string y_label;
  bool logarithmic = false;
  std::vector<Curve> curves;
  std::vector<Thumbnail> pictures;
  std::string lab;
  std::string implementation;  ///< Whose answers they are.
};

/// The most that one device was measured to do, or that a modelled card can do.
struct Roof {
  Device device;  ///< `cpu`, on all its cores; `gpu`; or `sim`, for the card of the predictions.
  double bytes_per_second = 0;
  double flops_per_second = 0;  ///< In single precision.
  std::string card;             ///< The modelled card's name.
};

/// What a report says of a lab before its figures.
struct LabSummary {
  std::string name;
  std::string title;
  std::string lesson;
  std::vector<DeclaredPair> pairs;
};

struct Machine {
  std::string system;
  std::string cpu;
  int cores = 0;
  std::vector<std::string> gpus;
};

struct Results {
  static constexpr int kSchema = 1;
  static constexpr const char* kStudentsWork = "student";

  int schema = kSchema;
  std::string started;  ///< ISO 8601, in UTC.
  std::string work;     ///< Whose files: `student`, `solutions`, `baselines` or `folder`.
  std::uint32_t seed = 0;
  Machine machine;
  std::map<std::string, std::string> tools;
  std::vector<LabSummary> labs;
  std::vector<ExerciseResult> exercises;
  std::vector<Measurement> measurements;
  std::vector<ComparedRows> comparisons;
  std::vector<Ratio> ratios;
  std::vector<Exhibit> exhibits;
  std::vector<Roof> roofs;
  std::vector<std::string> unmeasured;  ///< Optional rows that are absent, and how to get them.

  int points() const;
  int max_points() const;
};

}  // namespace gpulab
