/// @file
/// The class discussion, as slides for a projector.
#pragma once

#include "markdown/markdown.hpp"
#include "views/compare/comparison.hpp"

namespace gpulab {

struct LabSlides {
  std::string name;
  std::string title;
  std::string lesson;
  std::vector<markdown::Section> discussion;  ///< Its first question opens the lab.
  std::vector<Comparison> comparisons;
};

/// One page that steps through the labs with keys. `results` are those of their comparisons.
std::string slides_page(const std::vector<LabSlides>& labs, const Results& results);

}  // namespace gpulab
