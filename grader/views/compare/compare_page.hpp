/// @file
/// A comparison as a page for the projector.
#pragma once

#include "views/compare/comparison.hpp"

namespace gpulab {

/// For comparisons of one lab, and the results that they came from.
std::string comparison_page(const std::vector<Comparison>& comparisons, const Results& results);

}  // namespace gpulab
