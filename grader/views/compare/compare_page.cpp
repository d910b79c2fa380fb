#include "views/compare/compare_page.hpp"

#include <algorithm>
#include <functional>

#include "views/explain.hpp"
#include "views/pages/figures/figures.hpp"
#include "views/pages/page.hpp"
#include "views/timing.hpp"

namespace gpulab {
namespace {

void add_sources(PageNode node, const Comparison& comparison) {
  const auto sides = {&comparison.left, &comparison.right};
  for (const Side* side : sides) node.add_text("source", side->source, {{"name", side->name}});
  for (const Step step : shown_steps(comparison)) {
    PageNode row = node.add("step", {{"name", name_of(step)}});
    for (const Side* side : sides) {
      PageNode column = row.add("side");
      for (const SourceLine& line : side->steps.of(step))
        column.add_text("line", line.text, {{"number", fmt::format("{:>3}", line.number)}});
    }
  }
}

void add_comparison_plots(PageNode node, const Comparison& comparison,
                          const std::vector<Benchmark>& benchmarks) {
  const auto is_compared = [&](const Series& series) {
    const std::string& name = series.largest().implementation;
    return name == comparison.left.name || name == comparison.right.name;
  };
  for (Benchmark benchmark : benchmarks) {
    if (benchmark.lab != comparison.lab || benchmark.name != comparison.benchmark.benchmark)
      continue;
    std::erase_if(benchmark.simulated, std::not_fn(is_compared));
    std::erase_if(benchmark.predicted, std::not_fn(is_compared));
    if (benchmark.simulated.empty() &&
        std::none_of(benchmark.measured.begin(), benchmark.measured.end(), is_compared))
      continue;
    std::erase_if(benchmark.measured, [&](const Series& series) {
      const std::string& name = series.largest().implementation;
      return !is_compared(series) && name != "serial" && name != "openmp";
    });
    node.add_plots(size_plots(benchmark, Versions::kAll));
    for (const Series& series : benchmark.simulated)
      node.add_plots(request_plots(benchmark, series));
  }
}

}  // namespace

std::string comparison_page(const std::vector<Comparison>& comparisons, const Results& results) {
  const Runs runs{{results}};
  const std::vector<Benchmark> benchmarks = benchmarks_of(runs, palette_for(runs));
  PageNode page("page", {{"title", comparisons.at(0).lab + ", side by side"}});
  page.add("run", {{"machine", describe(results.machine)}, {"started", results.started}});
  for (const ExerciseResult& exercise : results.exercises) {
    if (exercise.lab == comparisons[0].lab && !exercise.is_right() &&
        exercise.status != Status::kTodo)
      page.add_text("failure", explain(exercise));
  }
  for (const Comparison& comparison : comparisons) {
    PageNode node = page.add("comparison", {{"verdict", verdict_of(comparison)}});
    node.add("causes").add_table(causes_table(comparison));
    add_sources(node, comparison);
    node.add("counts").add_table(simulated_table(comparison), "simulated");
    node.add_table(source_table(comparison));
    for (const Table& table : measured_tables(comparison)) node.add_table(table);
    node.add_table(predicted_table(comparison), "simulated");
    node.add_table(charge_differences_table(comparison), "simulated");
    if (has_noise(comparison)) node.add_text("note", kNoisyNote);
    add_comparison_plots(node, comparison, benchmarks);
  }
  return page.render("compare.html");
}

}  // namespace gpulab
