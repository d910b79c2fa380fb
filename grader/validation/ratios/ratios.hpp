/// @file
/// Tuned versions against their peers: `gpulab bench`.
#pragma once

#include "pipeline/execute/grading.hpp"
#include "run/job.hpp"

namespace gpulab {

/// How long each size is timed for, unless the user says otherwise.
constexpr int kRatioSeconds = 8;

/// Keeps the ratios that `targets` name; none means all. A target is a ratio's work, or else
/// anything that select_targets() knows, which stands for the ratios of its benchmarks.
Course select_ratios(Course course, const std::vector<std::string>& targets);

/// Times every ratio, one process at a time. Ratios that share a benchmark, a device and a size
/// share their rounds, which go on for about `seconds`.
std::vector<Ratio> measure_ratios(const Grading& grading, const Course& course, double seconds);

/// Fills in a ratio from the rounds of a job that was asked for the size `asked`. It runs nothing.
void summarise_rounds(const JobReport& report, int asked, Ratio& ratio);

bool any_failed(const std::vector<Ratio>& ratios);

}  // namespace gpulab
