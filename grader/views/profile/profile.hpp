/// @file
/// Where a program's predicted time goes, and what would shorten it: `--profile`.
#pragma once

#include "schema/simulator_report.hpp"

namespace gpulab {

/// The kernels; then their lines, with those around them; then what the model charged for; then
/// the advice.
std::string profile_of(const SimulatorReport& report);

}  // namespace gpulab
