/// @file
/// Turns verdicts into points. It runs nothing.
#pragma once

#include "course/course.hpp"
#include "course/results/results.hpp"
#include "run/job.hpp"

namespace gpulab {

/// What came of one exercise in one place.
struct BackendResult {
  Device device;
  std::optional<Verdict> failure;         ///< It could not be built, or its cases could not run.
  std::map<std::string, Verdict> groups;  ///< Those that ran.
  std::vector<Site> compiler_warnings;
  std::vector<fs::path> own_headers;
  std::string printed;
  std::optional<Replay> replay;
  double host_seconds = 0;
};

/// A group earns its points if it passed wherever it ran. An efficiency group also needs every
/// other group to pass. A leak costs one point. Earlier outcomes are preferred as the explanation.
ExerciseResult score(const Exercise& exercise, const std::vector<BackendResult>& outcomes);

/// Makes a bug hunt that nobody has begun `todo`, with no points. It still shows its symptom.
void mark_not_begun(ExerciseResult& result);

/// Marks an exercise that passed its cases as failed on a benchmark's input. That costs the last
/// group of answers, which holds its largest cases, and the efficiency points.
void fail_at_scale(ExerciseResult& result, const Verdict& verdict);

/// 3 if the kit failed or skipped anything, else 1 if anything did not pass, else 0.
int exit_code_of(const Results& results);

}  // namespace gpulab
