#pragma once

#include "schema/simulator_report.hpp"

namespace gpulab {

/// The costliest of the program's own kernels side by side: time, launch, occupancy and each part's
/// share of its peak, in Nsight Compute's terms. It is empty without a prediction.
std::string kernels_text(const SimulatorReport& report);

/// "16", "135×135"
std::string format_shape(const std::array<unsigned, 3>& shape);

/// The product of its sides.
double volume_of(const std::array<unsigned, 3>& shape);

}  // namespace gpulab
