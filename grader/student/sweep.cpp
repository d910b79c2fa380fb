#include "student/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <sstream>

#include "base/errors.hpp"
#include "course/results/launches.hpp"
#include "text/pattern.hpp"
#include "views/format.hpp"
#include "views/profile/advice.hpp"

namespace gpulab {
namespace {

constexpr std::size_t kMostTrials = 64;

std::string macro_name(const std::string& definition) {
  return definition.substr(0, definition.find('='));
}

bool did_the_same(const ExercisePrediction& one, const ExercisePrediction& other) {
  return one.why_none.empty() &&
         std::ranges::equal(one.report.launches, other.report.launches,
                            [](const Launch& a, const Launch& b) {
                              return a.grid == b.grid && a.block == b.block &&
                                     a.shared_bytes == b.shared_bytes && a.counters == b.counters;
                            });
}

}  // namespace

std::vector<Words> trial_definitions(const Words& fixed, const Words& sweeps) {
  // nvcc hands its arguments to a shell, so a value is kept plain.
  static const Pattern definition(R"(^[A-Za-z_]\w*(=[-+.A-Za-z0-9_]+)?$)");
  static const Pattern sweep(R"(^[A-Za-z_]\w*=[-+.A-Za-z0-9_]+(,[-+.A-Za-z0-9_]+)*$)");
  std::set<std::string> names;
  const auto require = [&](const std::string& text, const Pattern& form, const char* example) {
    if (!form.search(text)) {
      throw UsageError(fmt::format("cannot use '{}': write it as {}. A value is a number or a name",
                                   text, example));
    }
    if (!names.insert(macro_name(text)).second)
      throw UsageError(macro_name(text) + " is given twice; leave one out");
  };
  for (const std::string& text : fixed) require(text, definition, "-D TILE=16");
  std::vector<Words> trials{fixed};
  for (const std::string& text : sweeps) {
    require(text, sweep, "--sweep TILE=8,16,32");
    for (const Words& trial : std::exchange(trials, {})) {
      std::istringstream values(text.substr(text.find('=') + 1));
      for (std::string value; std::getline(values, value, ',');)
        trials.emplace_back(trial).push_back(macro_name(text) + '=' + value);
    }
    if (trials.size() > kMostTrials)
      throw UsageError(fmt::format("a sweep may have {} trials; give fewer values", kMostTrials));
  }
  return trials;
}

Table sweep_table(const std::vector<Words>& trials, std::size_t swept,
                  const std::vector<ExerciseResult>& results,
                  const std::vector<ExercisePrediction>& predictions) {
  Table table{.text_columns = 4,
              .header = {"trial", "status", "limited by", "first advice", "points", "registers",
                         "occupancy", "predicted"}};
  std::optional<std::size_t> fastest;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const ExercisePrediction& prediction = predictions[i];
    const Launch* longest = longest_launch(prediction.report.launches);
    const std::vector<Advice> advice = ranked_advice(prediction.report);
    const bool is_counted = longest != nullptr && longest->registers && longest->occupancy;
    table.rows.push_back({fmt::format("{}", fmt::join(std::span(trials[i]).last(swept), " ")),
                          to_string(results[i].status),
                          longest != nullptr ? prediction.kernels.limit.text() : "",
                          advice.empty() ? "" : advice[0].saving.cause.text(),
                          fmt::format("{}/{}", results[i].points, results[i].max_points),
                          is_counted ? std::to_string(*longest->registers) : "",
                          is_counted ? format_share(*longest->occupancy) : "",
                          longest != nullptr ? format_seconds(prediction.kernels.seconds) : ""});
    table.set_tone(1, tone_of(results[i].status));
    if (longest != nullptr &&
        (!fastest || prediction.kernels.seconds < predictions[*fastest].kernels.seconds))
      fastest = i;
  }
  if (!fastest) {
    table.notes.push_back(fmt::format("No trial has a time: {}.", predictions[0].why_none));
    return table;
  }
  const ExercisePrediction& best = predictions[*fastest];
  const auto is_like_best = [&](const auto& each) { return did_the_same(each, best); };
  table.notes.push_back(
      trials.size() > 1 && std::ranges::all_of(predictions, is_like_best)
          ? fmt::format("Every trial did the same work. Does the file use {0}? Its own #define of "
                        "{0} must stand between #ifndef {0} and #endif.",
                        macro_name(trials[0].back()))
          : fmt::format("{} has the shortest time. A card may put times within 25% of each other "
                        "in another order.",
                        table.rows[*fastest][0]));
  table.caption =
      fmt::format("The kernels' times are predicted for the {} at size {}, not measured:",
                  best.report.card.value_or(CardPeaks{}).name, best.size);
  return table;
}

}  // namespace gpulab
