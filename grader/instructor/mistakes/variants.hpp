/// @file
/// Proves a lab's cases on variants of its solutions: planted mistakes, and second solutions.
#pragma once

#include "course/results/results.hpp"
#include "instructor/mistakes/mistakes.hpp"
#include "pipeline/compile/kit.hpp"

namespace gpulab {

struct VariantChoice {
  std::string only;    ///< If set, just the mistakes of this name.
  bool quick = false;  ///< Just those that `./gpulab test` runs.
  double share = 1;    ///< With `seed`, for seeded_share() in each lab.
  std::uint32_t seed = 0;
};

/// Makes each variant an exercise of its own in `course`, and returns them in the course's order.
std::vector<PlantedMistake> plant_variants(const Kit& kit, Course& course,
                                           const VariantChoice& choice);

/// Empty if the variant got what it deserves.
std::string fault_of(const PlantedMistake& variant, const ExerciseResult& result);

}  // namespace gpulab
