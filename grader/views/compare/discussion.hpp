/// @file
/// The questions that a lab's teaching notes put to the class.
#pragma once

#include <string_view>

#include "markdown/markdown.hpp"

namespace gpulab {

/// Each `###` heading under `## Discussion` is a question, and its paragraphs are the answer.
std::vector<markdown::Section> discussion_in(std::string_view teaching_notes);

}  // namespace gpulab
