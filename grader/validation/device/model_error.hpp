/// @file
/// Holds the predictions of a run against the times that a card gave in the same run.
#pragma once

#include "views/table.hpp"

namespace gpulab {

/// For each implementation that has both, and then for all: the mean and the worst error over its
/// sizes, and how many fell within their range. Noisy measurements are left out.
Table model_error_table(const std::vector<Measurement>& rows);

}  // namespace gpulab
