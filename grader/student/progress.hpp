/// @file
/// Where a student stands, and what to do next.
#pragma once

#include "course/course.hpp"
#include "course/results/results.hpp"

namespace gpulab {

/// The last result of each exercise, by its name.
using LatestResults = std::map<std::string, ExerciseResult>;

struct Standing {
  std::string status;             ///< The last check's; or `edited` since then, or `missing`.
  int points = 0;                 ///< The last check's.
  std::optional<Status> checked;  ///< Set if the file is still as it was checked.
};

Standing standing_of(const Exercise& exercise, const LatestResults& latest);

/// The first core exercise that has not passed, else the first other one; null if all have. A lab
/// with no core is taken whole in its turn, since later labs build on it.
const Exercise* next_exercise(const Course& course, const LatestResults& latest);

/// The exercise's hint for `symptom`; else general advice on that symptom; else how to begin.
Hint hint_for(const Exercise& exercise, const Symptom& symptom);

}  // namespace gpulab
