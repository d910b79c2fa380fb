/// @file
/// Times the host's own code in a simulated call, such as a transpose before a copy.
#pragma once

#include "pipeline/execute/grading.hpp"

namespace gpulab {

/// The host code of the simulator's builds is optimised less, and tests each index of a View. So
/// if it is a large part of one of the implementation's `rows`, this runs the benchmark again, on
/// a build that is optimised as for a real card, and corrects their `host_seconds`.
void retime_host_work(const Grading& grading, const Implementation& implementation, Job job,
                      std::vector<Measurement>& rows);

}  // namespace gpulab
