// The table, the verdicts and the slides set like beside like. Every figure here is made up.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "course/results/same_work.hpp"
#include "views/compare/comparison.hpp"
#include "views/compare/discussion.hpp"
#include "views/compare/evidence.hpp"
#include "views/compare/slides_page.hpp"
#include "views/overview.hpp"
#include "views/pages/report_page.hpp"
#include "views/terminal.hpp"

namespace gpulab {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Optional;

// 100 blocks of 256 threads. The whole call takes 10 ms more than the kernel.
Measurement kernel_row(const std::string& name, Model model, double seconds,
                       const std::string& size = "1000") {
  const double call = seconds + 0.01;
  return {.lab = "03_job",
          .benchmark = "Job",
          .implementation = name,
          .model = model,
          .device = Device::kSim,
          .size = size,
          .items = std::stod(size),
          .simulated = true,
          .counters = {{Counter::kWarpInstructions, 100'000},
                       {Counter::kGlobalLoadRequests, 20'000},
                       {Counter::kGlobalLoadSectors, 80'000},
                       {Counter::kFlops, 640'000}},
          .launches = {{.grid = {100, 1, 1},
                        .block = {256, 1, 1},
                        .predicted = Prediction{seconds},
                        .achieved_occupancy = 1}},
          .predicted = RowPrediction{{seconds, seconds / 1.4, seconds * 1.4, Limit::kLatency},
                                     "t4",
                                     0,
                                     call,
                                     1 / seconds,
                                     1 / call,
                                     WholeCall{call, call / 1.4, call * 1.4}}};
}

Measurement host_row(const std::string& name, double seconds, const std::string& size = "1000") {
  const bool is_serial = name == "serial";
  return {.lab = "03_job",
          .benchmark = "Job",
          .implementation = name,
          .model = is_serial ? Model::kSerial : Model::kOpenMP,
          .device = is_serial ? Device::kCpu : Device::kOpenMP,
          .size = size,
          .items = std::stod(size),
          .seconds = seconds,
          .total_seconds = seconds,
          .speedup = 1 / seconds};
}

Measurement with_count(Measurement row, Counter counter, std::uint64_t count) {
  row.counters[counter] = count;
  return row;
}

Measurement in_small_blocks(Measurement row) {
  row.launches[0].grid[0] *= 8;
  row.launches[0].block[0] /= 8;
  row.launches[0].achieved_occupancy = 0.5;
  return row;
}

// From `naive`, the design gains 4 times, Kokkos costs 1.1 times and its default blocks 2 times.
Results job_results() {
  return {.machine = {.cores = 2},
          .tools = {{"kokkos-sm_75", "Kokkos 4.5.01"}},
          .labs = {{"03_job", "A job", "", {{"Job", "cuda", "teams", "A thread for each cell"}}}},
          .exercises = {{.name = "cuda", .lab = "03_job"}},
          .measurements = {host_row("serial", 0.01, "10"), host_row("packed", 0.001, "10"),
                           kernel_row("cuda", Model::kCuda, 1e-4, "10"), host_row("serial", 1),
                           host_row("openmp", 0.5), host_row("packed", 0.06),
                           with_count(kernel_row("naive", Model::kCuda, 0.04),
                                      Counter::kGlobalLoadSectors, 640'000),
                           kernel_row("cuda", Model::kCuda, 0.01),
                           kernel_row("teams", Model::kKokkos, 0.011),
                           in_small_blocks(kernel_row("plain", Model::kKokkos, 0.022))},
          .roofs = {{Device::kSim, 3e11, 8e12, "Tesla T4"}}};
}

Measurement& row_named(Results& results, const std::string& name) {
  return *std::find_if(results.measurements.rbegin(), results.measurements.rend(),
                       [&](const Measurement& row) { return row.implementation == name; });
}

Comparison comparison_between(Results results, const std::string& left, const std::string& right) {
  return {.lab = "03_job",
          .left = {.name = left, .source = "left();", .rows = {row_named(results, left)}},
          .right = {.name = right, .source = "</pre><b>", .rows = {row_named(results, right)}},
          .card = "Tesla T4",
          .kokkos = "Kokkos 4.5.01",
          .benchmark = by_benchmark(results.measurements).at(0)};
}

TEST(SameWork, AllowsForSmallDifferencesAndKokkosOwnInstructions) {
  const Measurement row = kernel_row("a", Model::kCuda, 1);
  for (const auto& [counter, count] : Counters{{Counter::kWarpInstructions, 150'000},
                                               {Counter::kGlobalLoadSectors, 84'000},
                                               {Counter::kGlobalAtomics, 200},
                                               {Counter::kSharedRequests, 900}})
    EXPECT_FALSE(work_difference(row, with_count(row, counter, count))) << counter;
  Measurement upright = row;
  upright.launches[0].block = {1, 256, 1};
  EXPECT_FALSE(work_difference(row, upright)) << "Kokkos lays a block's threads along y";
}

TEST(SameWork, NamesTheCountInWhichTwoDesignsDiffer) {
  const Measurement row = kernel_row("a", Model::kCuda, 1);
  for (const auto& [counter, count] : Counters{{Counter::kGlobalLoadSectors, 90'000},
                                               {Counter::kGlobalLoadRequests, 5'000},
                                               {Counter::kGlobalStoreSectors, 2'000},
                                               {Counter::kGlobalAtomics, 800},
                                               {Counter::kSharedAtomics, 800},
                                               {Counter::kSharedRequests, 2'000},
                                               {Counter::kFlops, 1'280'000}}) {
    EXPECT_THAT(work_difference(row, with_count(row, counter, count)),
                Optional(FieldsAre(WorkDifference::kDesign, replace_all(counter.text(), "_", " "),
                                   count_of(row.counters, counter), count)));
  }
  Measurement twice = row;
  twice.launches[0].repeats = 2;
  EXPECT_THAT(work_difference(row, twice),
              Optional(FieldsAre(WorkDifference::kDesign, "launches", 1, 2)));
}

TEST(SameWork, TellsALaunchShapeFromADesign) {
  const Measurement row = kernel_row("a", Model::kCuda, 1);
  EXPECT_THAT(work_difference(row, in_small_blocks(row)),
              Optional(FieldsAre(WorkDifference::kLaunchShape, "threads in a block", 256, 32)));
  Measurement narrow = with_count(row, Counter::kGlobalLoadSectors, 160'000);
  narrow.launches[0].block = {4, 64, 1};
  EXPECT_THAT(
      work_difference(row, narrow),
      Optional(FieldsAre(WorkDifference::kLaunchShape, "global load sectors", 80'000, 160'000)));
}

TEST(ThreeQuestions, GoByTheFastestCpuVersionAndTheDeclaredPair) {
  const Results results = job_results();
  EXPECT_THAT(compared_rows(results, by_benchmark(results.measurements).at(0)),
              FieldsAre("03_job", "Job", "1000", "packed", "cuda", "cuda", "teams",
                        "A thread for each cell"));
  const Table table = overview_table(results);
  EXPECT_THAT(table.rows,
              ElementsAre(ElementsAre("03 Job", "1k", "1.00 s", "2.00×", "~100×", "60.0 ms",
                                      "~20 ms", "GPU ~3.0×", "~1k", "~1.1×")));
  EXPECT_THAT(table.notes, AllOf(Contains(HasSubstr("Kokkos 4.5.01")),
                                 Contains(HasSubstr("with allocation and copies"))));
}

TEST(ThreeQuestions, GiveNoCostOfKokkosForUnlikeWork) {
  Results results = job_results();
  results.labs[0].pairs[0].kokkos = "plain";
  EXPECT_FALSE(compared_rows(results, by_benchmark(results.measurements).at(0)).kokkos);
  EXPECT_EQ(overview_table(results).rows.at(0).back(), "unlike");
}

TEST(ThreeQuestions, NeverDivideAMeasuredKernelByAPredictedOne) {
  Results results = job_results();
  for (const auto& [name, seconds, cost] :
       {std::tuple{"cuda", 0.002, "~1.1×"}, {"teams", 0.003, "1.50×"}}) {
    results.measurements.emplace_back(host_row(name, seconds)).device = Device::kGpu;
    EXPECT_EQ(overview_table(results).rows.at(0).back(), cost);
  }
}

TEST(ThreeQuestions, CountTheHostsOwnCodeInTheWholeCall) {
  Results results = job_results();
  for (Measurement& row : results.measurements) {
    if (row.simulated) row.host_seconds = 0.1;
  }
  EXPECT_THAT(overview_table(results).rows.at(0),
              testing::IsSupersetOf({"~120 ms", "CPU ~2.0×", "~none"}));
}

TEST(ThreeQuestions, NameACaveatAndNoWinnerWithinItsRange) {
  Results results = job_results();
  RowPrediction& predicted = row_named(results, "cuda").predicted.value();
  predicted.caveats = {Caveat::kRetriedAtomics};
  predicted.call.value().high = 0.07;
  const Table table = overview_table(results);
  EXPECT_EQ(table.rows.at(0).at(7), "unclear");
  EXPECT_THAT(table.notes, Contains(HasSubstr("retried atomics (Job)")));
  EXPECT_THAT(terminal_report(results), HasSubstr("retried atomics (cuda)"));
  predicted.high = 0.07;
  EXPECT_THAT(
      verdict_of(comparison_between(results, "cuda", "naive")),
      AllOf(HasSubstr(
                "4.0 times as fast as naive (~10 ms against ~40 ms, which is within the error)"),
            HasSubstr("retried atomics (cuda)")));
}

TEST(ThreeQuestions, SayWhereSerialStopped) {
  Results results = job_results();
  results.measurements.erase(results.measurements.begin() + 3);
  const Table table = overview_table(results);
  EXPECT_THAT(table.rows.at(0), testing::IsSupersetOf({"1k", "†10.0 ms", "GPU ~3.0×"}));
  EXPECT_THAT(table.notes, Contains(HasSubstr("serial ran: Job 10.")));
}

TEST(ThreeQuestions, ComeAfterOnlyTheLargestRowsAndTheStudentsOwn) {
  Results results = job_results();
  const auto small_rows = [&] {
    std::vector<std::string> lines = split_lines(terminal_report(results));
    std::erase_if(lines, [](const std::string& line) { return !line.starts_with("  10 "); });
    return lines;
  };
  EXPECT_THAT(small_rows(), ElementsAre(HasSubstr("cuda"), HasSubstr("cuda")));
  results.work = "solutions";
  EXPECT_THAT(small_rows(), testing::IsEmpty());
}

TEST(ThreeQuestions, OpenTheReportAndLeaveTheMainPlotUnfolded) {
  const std::string html = report_page({{job_results()}}).html;
  EXPECT_THAT(html.substr(0, html.find("<table")),
              testing::ContainsRegex("What does parallel work gain.*Is the GPU worth it.*"
                                     "What does Kokkos cost"));
  const std::string lab = html.substr(html.find("<section"));
  EXPECT_THAT(lab.substr(0, lab.find("<details")), HasSubstr("The best of each side"));
}

TEST(Gap, IsTakenApartThroughTheRowsBetween) {
  const Comparison comparison = comparison_between(job_results(), "naive", "plain");
  EXPECT_THAT(causes_table(comparison).rows,
              ElementsAre(ElementsAre("design", "~0.25×", "naive → cuda"),
                          ElementsAre("", "", "global load sectors: 640,000 → 80,000"),
                          ElementsAre("launch shape", "~2.0×", "teams → plain"),
                          ElementsAre("", "", "threads in a block: 256 → 32"),
                          ElementsAre("", "", "predicted occupancy: 100% → 50%"),
                          ElementsAre("Kokkos itself", "~1.1×, within the error", "cuda → teams"),
                          ElementsAre("", "", "warp instructions: 100,000 → 100,000")));
  EXPECT_THAT(verdict_of(comparison), testing::EndsWith("largest part of the gap is the design."));
}

TEST(Gap, BetweenTwoDesignsSaysNothingOfKokkos) {
  Results results = job_results();
  std::erase_if(results.measurements,
                [](const Measurement& row) { return row.implementation == "cuda"; });
  const Comparison comparison = comparison_between(results, "naive", "teams");
  EXPECT_THAT(causes_table(comparison).rows,
              Contains(ElementsAre("Kokkos itself", "not known", testing::_)));
  EXPECT_THAT(verdict_of(comparison), testing::EndsWith("says nothing about Kokkos itself."));
}

TEST(Gap, BetweenEqualCountersIsExplainedByACharge) {
  for (const auto& [limit, charge] : {std::pair{Limit::kOtherBlocks, Counter::kBlockHandovers},
                                      {Limit::kMemory, Counter::kDramActivations},
                                      {Limit::kAtomics, Counter::kAtomicRetries},
                                      {Limit::kLatency, Counter::kWaitCycles}}) {
    Results results = job_results();
    Measurement& fast = row_named(results, "cuda");
    Measurement& slow = row_named(results, "teams");
    slow = kernel_row("teams", Model::kKokkos, 0.03);
    slow.predicted.value().limit = limit;
    EXPECT_FALSE(explain_gap(slow, fast));
    // The bytes differ too, but by too little to explain the gap.
    add_counters(fast.counters, {{charge, 100}, {Counter::kDramReadBytes, 100}});
    add_counters(slow.counters, {{charge, 300}, {Counter::kDramReadBytes, 120}});
    const std::string name = replace_all(Counter(charge).text(), "_", " ");
    const Comparison comparison = comparison_between(results, "cuda", "teams");
    EXPECT_THAT(verdict_of(comparison), HasSubstr("For " + name + ", teams has 300 against 100"));
    EXPECT_THAT(charge_differences_table(comparison).rows,
                Contains(ElementsAre(name, "100", "300", "3.00×")));
  }
}

TEST(Slides, TakeTheirQuestionsFromTheDiscussion) {
  EXPECT_THAT(discussion_in("## Before\n### No\n## Discussion\n### Why `so`?\n\nFor\n*this*.\n\n"
                            "- And this.\n\n### How?\n## After\n### No\n"),
              ElementsAre(FieldsAre(3, "Why so?", ElementsAre("For this.", "And this.")),
                          FieldsAre(3, "How?", testing::IsEmpty())));
}

TEST(Slides, StepFromTheQuestionToRealCards) {
  const Results results = job_results();
  const std::string html = slides_page({{"03_job",
                                         "A job",
                                         "",
                                         {{3, "Why <so>?", {"Because."}}},
                                         {comparison_between(results, "cuda", "plain")}}},
                                       results);
  std::size_t at = 0;
  for (const char* part : {"Why &lt;so&gt;?", "<aside>", "Because.", "</aside>", "left();",
                           "&lt;/pre&gt;&lt;b&gt;", "The figures", "The cause", "launch shape",
                           "The three answers", "BabelStream", "1.34×", "Bristol", "~1.1×"}) {
    at = html.find(part, at);
    ASSERT_NE(at, std::string::npos) << part;
  }
}

}  // namespace
}  // namespace gpulab
