/// @file
/// Starts a private lab from `lab_template/`.
#pragma once

#include "pipeline/compile/kit.hpp"

namespace gpulab::classroom {

/// Writes `labs/NAME` and `solutions/NAME`: a small, complete lab in CUDA and Kokkos. `name` is
/// like `16_stencil`; without a number it takes the next one. Returns the whole name.
std::string write_new_lab(const Kit& kit, std::string name);

}  // namespace gpulab::classroom
