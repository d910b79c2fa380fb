/// @file
/// Runs a lab's cases on the mutants of its solutions.
#pragma once

#include "instructor/mutants/mutants.hpp"
#include "pipeline/execute/grading.hpp"

namespace gpulab {

enum class MutantOutcome { kDoesNotCompile, kCaught, kSurvived };

/// So many mutants share a program, which a compiler builds well within its limits.
constexpr std::size_t kMutantsInAProgram = 48;

/// A mutant is caught once it would lose a point. Throws KitError if the kit fails on one, or if
/// the solution itself would lose a point.
std::vector<MutantOutcome> try_mutants(Grading grading, const Exercise& exercise,
                                       const std::vector<Mutant>& mutants);

}  // namespace gpulab
