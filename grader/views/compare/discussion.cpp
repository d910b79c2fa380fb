#include "views/compare/discussion.hpp"

#include "base/text.hpp"

namespace gpulab {

std::vector<markdown::Section> discussion_in(std::string_view teaching_notes) {
  std::vector<markdown::Section> questions;
  bool is_in_discussion = false;
  for (const markdown::Section& section : markdown::sections(teaching_notes)) {
    if (section.level <= 2) is_in_discussion = to_lower(section.title) == "discussion";
    if (is_in_discussion && section.level == 3) questions.push_back(section);
  }
  return questions;
}

}  // namespace gpulab
