#include "instructor/mistakes/variants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace gpulab {
namespace {

// A second, differently written solution. It expects no symptom.
std::optional<PlantedMistake> alternative_to(const Exercise& exercise) {
  const fs::path file =
      exercise.solution.parent_path() / "alternatives" / exercise.solution.filename();
  if (!fs::exists(file)) return std::nullopt;
  return PlantedMistake{.exercise = exercise.work.name,
                        .name = "alternative",
                        .source = read_file(file),
                        .is_quick = exercise.work.model == Model::kCuda};
}

bool blames_the_right_line(const PlantedMistake& variant, const ExerciseResult& result) {
  std::vector<Site> sites = result.failure ? result.failure->sites : std::vector<Site>{};
  for (const Finding& finding : result.failure ? result.failure->findings : result.findings) {
    if (result.symptom() != finding.kind) continue;
    sites.push_back({finding.file, finding.line});
    sites.insert(sites.end(), finding.sites.begin(), finding.sites.end());
  }
  const std::vector<std::string> lines = split_lines(variant.source);
  return variant.blames.empty() || std::any_of(sites.begin(), sites.end(), [&](const Site& site) {
           return site.file == result.source && site.line > 0 &&
                  contains(lines.at(site.line - 1), variant.blames);
         });
}

}  // namespace

std::vector<PlantedMistake> plant_variants(const Kit& kit, Course& course,
                                           const VariantChoice& choice) {
  std::vector<PlantedMistake> planted;
  for (Lab& lab : course) {
    std::vector<PlantedMistake> variants = read_mistakes(kit.root, lab);
    for (const Exercise& exercise : lab.exercises) {
      if (const auto alternative = alternative_to(exercise)) variants.push_back(*alternative);
    }
    variants = seeded_share(std::move(variants), choice.share, choice.seed);
    for (const Exercise& exercise : std::exchange(lab.exercises, {})) {
      for (const PlantedMistake& variant : variants) {
        if (variant.exercise != exercise.work.name || (choice.quick && !variant.is_quick) ||
            (!choice.only.empty() && variant.name != choice.only)) {
          continue;
        }
        Exercise& copy = lab.exercises.emplace_back(exercise);
        copy.is_broken = false;
        copy.work.source =
            kit.state / "mistakes" / fingerprint(variant.source) / exercise.solution.filename();
        if (!fs::exists(copy.work.source)) write_atomically(copy.work.source, variant.source);
        planted.push_back(variant);
      }
    }
  }
  return planted;
}

std::string fault_of(const PlantedMistake& variant, const ExerciseResult& result) {
  if (variant.symptoms.empty()) {
    return result.points == result.max_points && result.findings.empty() ? ""
                                                                         : "should pass cleanly";
  }
  if (result.points == result.max_points) return "SURVIVED";
  if (std::count(variant.symptoms.begin(), variant.symptoms.end(), result.symptom()) == 0) {
    std::vector<std::string> names;
    names.reserve(variant.symptoms.size());
    for (const Symptom& symptom : variant.symptoms) names.push_back(symptom.text());
    return fmt::format("should show {}", fmt::join(names, " or "));
  }
  return blames_the_right_line(variant, result) ? ""
                                                : fmt::format("should blame '{}'", variant.blames);
}

}  // namespace gpulab
