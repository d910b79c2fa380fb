/// @file
/// What `test --device` does beyond grading the solutions.
#pragma once

#include "pipeline/execute/grading.hpp"

namespace gpulab {

/// The tuned versions among the baselines, as exercises.
Course tuned_versions_of(Course course);

/// The course with only its ratios on the GPU.
Course gpu_ratios_of(Course course);

/// NVIDIA's compute-sanitizer, in the toolkit or on the PATH; empty if there is none.
fs::path find_sanitizer(const Kit& kit);

struct Sanitized {
  std::size_t runs = 0;                  ///< One for each exercise and tool.
  std::vector<ExerciseResult> failures;  ///< Each has the tool's name after its own.
  std::string why_not_run;               ///< Set if the machine does not let the sanitizer start.
};

/// Runs the cases of each exercise that has a benchmark on the GPU again, under `sanitizer`:
/// with memcheck, and CUDA files with racecheck too.
Sanitized sanitize(const Grading& grading, const Course& course, const fs::path& sanitizer);

}  // namespace gpulab
