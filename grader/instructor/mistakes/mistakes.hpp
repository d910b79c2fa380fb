/// @file
/// Planted mistakes: small edits of the solutions, which prove that the cases catch wrong code.
#pragma once

#include "course/course.hpp"

namespace gpulab {

struct PlantedMistake {
  std::string exercise;
  std::string name;
  std::string source;             ///< The solution, with the edits made.
  std::vector<Symptom> symptoms;  ///< The student must be shown one of these.
  std::string blames;             ///< Text on the line that must be blamed; or empty.
  bool is_quick = false;          ///< Among those that the project's tests run.
};

/// Replaces the one place where `text` has `from`, in which any run of white space matches any
/// other. Throws UsageError if there is no such place, or more than one.
std::string replace_once(const std::string& text, const std::string& from, const std::string& to);

/// Those in `root/solutions/LAB/mistakes.toml` that concern the exercises in `lab`.
std::vector<PlantedMistake> read_mistakes(const fs::path& root, const Lab& lab);

/// The quick ones of `mistakes`, and `share` of the others, rounded up; in their order. Each seed
/// takes up where the one before it stopped, so consecutive seeds cover them all.
std::vector<PlantedMistake> seeded_share(std::vector<PlantedMistake> mistakes, double share,
                                         std::uint32_t seed);

}  // namespace gpulab
