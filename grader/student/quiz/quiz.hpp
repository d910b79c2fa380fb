/// @file
/// Marks the answers that a program can mark.
#pragma once

#include <optional>

#include "course/course.hpp"
#include "course/results/results.hpp"

namespace gpulab {

/// The right answer to a question.
struct AnswerKey {
  std::string shown;
  std::optional<double> number;    ///< Right within the question's tolerance.
  std::vector<std::string> words;  ///< Also right.
};

/// Empty for an open question, and for one about a figure that `rows` lack.
std::optional<AnswerKey> key_to(const Question& question, const std::vector<Measurement>& rows);

/// Forgives letter case, spaces, a unit after a number, `x` for `×`, and either use of a comma.
bool is_right_answer(const Question& question, const AnswerKey& key, const std::string& typed);

}  // namespace gpulab
