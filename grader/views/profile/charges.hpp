#pragma once

#include "schema/launch.hpp"

namespace gpulab {

/// For the kernels that take the time, a table of what the time model charged for: in all, and
/// on its costliest lines. It is empty without a prediction.
std::string charges_text(const std::vector<Launch>& launches);

}  // namespace gpulab
