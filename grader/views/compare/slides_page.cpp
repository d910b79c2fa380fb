#include "views/compare/slides_page.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "views/compare/published_pairs.hpp"
#include "views/overview.hpp"
#include "views/pages/figures/figures.hpp"
#include "views/pages/page.hpp"
#include "views/three_answers.hpp"

namespace gpulab {
namespace {

// An #include says nothing to a class. The slide's letters shrink with the lines that it needs.
void add_slide_source(PageNode node, const Side& side) {
  constexpr std::size_t kColumns = 80;  // That fit half a slide, in the largest letters.
  std::string text;
  std::size_t lines = 1;
  for (const std::string& line : split_lines(side.source)) {
    const bool is_spare = trim(line).empty() && (text.empty() || text.ends_with("\n\n"));
    if (is_spare || line.starts_with("#include")) continue;
    text += line + '\n';
    lines += 1 + character_count(line) / kColumns;
  }
  node.add_text("source", text, {{"name", side.name}, {"lines", lines}});
}

void add_comparison_slides(PageNode lab, const Comparison& comparison) {
  PageNode node =
      lab.add("comparison", {{"design", comparison.design}, {"verdict", verdict_of(comparison)}});
  add_slide_source(node, comparison.left);
  add_slide_source(node, comparison.right);
  PageNode figures = node.add("figures");
  const RowPairs on_gpu = matching_rows(comparison.left.rows, comparison.right.rows, Device::kGpu);
  if (on_gpu.empty()) {
    figures.add_table(predicted_table(comparison), "simulated");
  } else {
    figures.add_table(measured_tables(comparison).front());
  }
  figures.add_table(work_table(comparison), "simulated");
  node.add("causes").add_table(causes_table(comparison));
}

void add_lab_slides(PageNode page, const LabSlides& lab, const ShownRun& run,
                    const std::vector<Benchmark>& plotted) {
  PageNode node = page.add("lab", {{"number", lab.name.substr(0, lab.name.find('_'))},
                                   {"title", lab.title},
                                   {"lesson", lab.lesson}});
  for (const markdown::Section& question : lab.discussion)
    node.add("question", {{"text", question.title}}).add_each("p", question.paragraphs);
  for (const Comparison& comparison : lab.comparisons) add_comparison_slides(node, comparison);
  for (const BenchmarkRows& rows : by_benchmark(run.results.measurements)) {
    if (rows.lab != lab.name) continue;
    PageNode answers = node.add("benchmark", {{"name", rows.benchmark}});
    answers.add_each("sentence", overview_sentences(run.results, rows));
    for (const Benchmark& benchmark : plotted) {
      if (benchmark.lab == rows.lab && benchmark.name == rows.benchmark)
        answers.add_plots(main_plot(benchmark, run));
    }
  }
}

Table own_pairs_table(const Results& results) {
  Table table{.header = {"benchmark", "Kokkos ÷ CUDA"}};
  bool is_predicted = false;
  for (const ThreeAnswers& each : three_answers(results)) {
    const Figure& cost = each.kokkos_cost;
    if (!cost.value) continue;
    is_predicted |= cost.is_predicted;
    table.rows.push_back(
        {each.label, (cost.is_clear() ? "" : "within the error: ") + format_ratio(cost)});
  }
  table.caption =
      fmt::format("This course, {}: {}", kokkos_version(results),
                  is_predicted ? "predicted for the " + predicted_card(results) : "measured");
  return table;
}

}  // namespace

std::string slides_page(const std::vector<LabSlides>& labs, const Results& results) {
  const Runs runs{{results}};
  const std::vector<Benchmark> plotted = benchmarks_of(runs, palette_for(runs));
  PageNode page("page", {{"title", "Kokkos beside CUDA"}, {"has_script", true}});
  page.add("run", {{"machine", describe(results.machine)}, {"work", results.work}});
  for (const LabSlides& lab : labs) add_lab_slides(page, lab, runs[0], plotted);

  PageNode summary = page.add("summary");
  summary.add_plots(question_plots(runs[0]));
  summary.add_table(overview_table(results), "overview");
  PageNode cards = page.add("cards", {{"credit", kPublishedPairsCredit}});
  cards.add("published").add_table(published_pairs_table());
  cards.add("own").add_table(own_pairs_table(results));
  return page.render("slides.html");
}

}  // namespace gpulab
