/// @file
/// Builds, checks and measures a part of the course.
#pragma once

#include "pipeline/execute/backend.hpp"
#include "run/job.hpp"

namespace gpulab {

/// What every step of one run shares.
struct Grading {
  Kit kit;
  Backends backends;
  std::uint32_t seed = 0;
  bool stops_at_first_failure = false;  ///< The groups after it are skipped.
  bool verifies_reports = false;        ///< The simulator's, by a replay in a clean process.
  GivenOptions options;                 ///< For the benchmarks of the labs that declare them.
};

/// Finds the back ends that the exercises of `course` need, and Kokkos's if `also_kokkos`.
Grading prepare_grading(Kit kit, const Course& course, BackendChoice choice, std::uint32_t seed,
                        bool also_kokkos = false);

/// Results that so far hold only the time, the seed, the machine and the tools.
Results begin_results(const Grading& grading, const std::string& work);

/// Checks and scores each exercise, on all cores. One exercise's failure touches no other.
std::vector<ExerciseResult> check_exercises(const Grading& grading, const Course& course);

/// The same for one exercise, quietly and on one core, for a caller that has many to check.
ExerciseResult check_exercise(const Grading& grading, const Exercise& exercise);

/// Runs the benchmarks, one process at a time, for the baselines and for the exercises whose
/// answers `results` shows to be right. An exercise that is wrong on a large input fails after all.
void measure_exercises(const Grading& grading, const Course& course, Results& results);

/// Throws KitError unless the GoogleTest case `test`, which times things, ran to its end.
void require_ran(const JobReport& report, const std::string& test, const std::string& lab);

/// Sends a picture through an exercise, and writes what comes out as a PNG file.
Verdict process_picture(const Grading& grading, const Exercise& exercise, const fs::path& in,
                        const fs::path& out, const Settings& settings);

/// Turns each baseline into an exercise, worth a point for each group of answers of its benchmark.
void use_baselines(Course& course);

}  // namespace gpulab
