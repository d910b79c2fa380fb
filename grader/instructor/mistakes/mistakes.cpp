#include "instructor/mistakes/mistakes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "course/keys.hpp"

namespace gpulab {
namespace {

constexpr int kMistakesSchema = 1;

std::size_t past_space(const std::string& text, std::size_t at) {
  return std::min(text.find_first_not_of(" \t\r\n", at), text.size());
}

// Where a match of `pattern` that starts at `at` ends, or npos.
std::size_t match_end(const std::string& text, std::size_t at, const std::string& pattern) {
  for (std::size_t i = 0; i < pattern.size();) {
    if (past_space(pattern, i) > i) {
      if (past_space(text, at) == at) return std::string::npos;
      i = past_space(pattern, i);
      at = past_space(text, at);
    } else if (at >= text.size() || text[at++] != pattern[i++]) {
      return std::string::npos;
    }
  }
  return at;
}

const Exercise* exercise_in(const Lab& lab, const std::string& name) {
  const auto found =
      std::find_if(lab.exercises.begin(), lab.exercises.end(),
                   [&](const Exercise& exercise) { return exercise.work.name == name; });
  return found == lab.exercises.end() ? nullptr : &*found;
}

PlantedMistake plant(const TomlTable& table, const Lab& lab, const Exercise& exercise) {
  PlantedMistake mistake{.exercise = exercise.work.name,
                         .name = table.text("name"),
                         .source = normalise_text(read_file(exercise.solution)),
                         .symptoms = read_symptoms(table, "expect", lab),
                         .blames = table.text("blames", ""),
                         .is_quick = table.flag("quick")};
  if (mistake.symptoms.empty()) table.refuse("expect", "must name the symptom");
  if (!table.has("edits")) table.refuse("edits", "must be given");
  for (const TomlTable& edit : table.tables("edits", {"from", "to"})) {
    const std::string from = edit.text("from");
    const std::string to = edit.text("to");
    try {
      mistake.source = replace_once(mistake.source, from, to);
    } catch (const UsageError& error) {
      edit.refuse("from", error.what());
    }
  }
  return mistake;
}

}  // namespace

std::string replace_once(const std::string& text, const std::string& from, const std::string& to) {
  std::vector<std::pair<std::size_t, std::size_t>> matches;
  for (std::size_t start = 0; start < text.size(); ++start) {
    const std::size_t end = match_end(text, start, from);
    // A pattern that begins with white space matches at each place in a run of it.
    if (end != std::string::npos && (matches.empty() || matches.back().second != end))
      matches.emplace_back(start, end);
  }
  if (matches.size() != 1) {
    throw UsageError(
        fmt::format("occurs {} times in the solution, and must occur once", matches.size()));
  }
  return text.substr(0, matches[0].first) + to + text.substr(matches[0].second);
}

std::vector<PlantedMistake> read_mistakes(const fs::path& root, const Lab& lab) {
  const fs::path path = root / "solutions" / lab.name / "mistakes.toml";
  if (!fs::exists(path)) return {};
  const toml::table file = parse_toml(path, kMistakesSchema);
  const Lab whole_lab = read_lab(root, lab.name);
  std::vector<PlantedMistake> mistakes;
  for (const TomlTable& table :
       TomlTable(file, {"schema", "mistake"})
           .tables("mistake", {"exercise", "name", "edits", "expect", "blames", "quick"})) {
    const std::string name = table.text("exercise");
    if (exercise_in(whole_lab, name) == nullptr)
      table.refuse("exercise", "is not one of this lab's");
    if (const Exercise* exercise = exercise_in(lab, name))
      mistakes.push_back(plant(table, lab, *exercise));
  }
  return mistakes;
}

std::vector<PlantedMistake> seeded_share(std::vector<PlantedMistake> mistakes, double share,
                                         std::uint32_t seed) {
  // In the order of these keys, neighbours are seldom of one exercise.
  const auto key_of = [](const PlantedMistake& each) {
    return fingerprint(each.name + ' ' + each.exercise);
  };
  std::vector<std::string> keys;
  for (const PlantedMistake& mistake : mistakes) {
    if (!mistake.is_quick) keys.push_back(key_of(mistake));
  }
  std::ranges::sort(keys);
  const auto count = static_cast<std::uint64_t>(std::ceil(share * keys.size()));
  std::set<std::string> chosen;
  for (std::uint64_t i = 0; i < count; ++i) chosen.insert(keys[(seed * count + i) % keys.size()]);
  std::erase_if(mistakes, [&](const PlantedMistake& each) {
    return !each.is_quick && !chosen.contains(key_of(each));
  });
  return mistakes;
}

}  // namespace gpulab
