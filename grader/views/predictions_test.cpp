// A prediction is never taken for a measurement, nor a noisy figure for a firm one.
#include <gmock/gmock.h>

#include "student/quiz/quiz.hpp"
#include "validation/device/model_error.hpp"
#include "views/compare/comparison.hpp"
#include "views/overview.hpp"
#include "views/pages/csv.hpp"
#include "views/pages/report_page.hpp"
#include "views/whole_call.hpp"

namespace gpulab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Measurement timed_row(const std::string& name, Model model, Device device, int size,
                      double seconds) {
  return {.lab = "02_add",
          .benchmark = "Add",
          .implementation = name,
          .model = model,
          .device = device,
          .size = std::to_string(size),
          .items = 1.0 * size,
          .seconds = seconds,
          .spread = 0.01,
          .total_seconds = seconds,
          .speedup = 1e-3 * size / seconds,
          .total_speedup = 1e-3 * size / seconds};
}

// Serial takes a millisecond an element, and the copies 40 ms.
Measurement predicted_row(const std::string& name, Model model, int size, double seconds,
                          Limit limit) {
  const double total = seconds + 0.04;
  return {.lab = "02_add",
          .benchmark = "Add",
          .implementation = name,
          .model = model,
          .device = Device::kSim,
          .size = std::to_string(size),
          .items = 1.0 * size,
          .simulated = true,
          .predicted = RowPrediction{{seconds, 0.8 * seconds, 1.5 * seconds, limit},
                                     "t4",
                                     0,
                                     total,
                                     1e-3 * size / seconds,
                                     1e-3 * size / total}};
}

Results made_up_results() {
  Results results{.exercises = {{.name = "add_cuda"}, {.name = "add_kokkos"}},
                  .roofs = {{Device::kSim, 3e11, 8e12, "Tesla T4"}}};
  for (const int size : {10, 100}) {
    results.measurements.push_back(
        timed_row("serial", Model::kSerial, Device::kCpu, size, 1e-3 * size));
    results.measurements.push_back(
        timed_row("openmp", Model::kOpenMP, Device::kOpenMP, size, 5e-4 * size));
    results.measurements.push_back(
        predicted_row("add_cuda", Model::kCuda, size, 1e-4 * size, Limit::kMemory));
    results.measurements.push_back(
        predicted_row("add_kokkos", Model::kKokkos, size, 2e-4 * size, Limit::kL1));
  }
  return results;
}

TEST(WholeCallTable, ShowsThePartsThatSomeRowHas) {
  std::vector<Measurement> rows = made_up_results().measurements;
  EXPECT_TRUE(whole_call_table(rows).rows.empty()) << "as in results of an earlier release";
  rows.at(2).predicted.value().call = {.allocation = 0.04, .kernels = 1e-3};
  const Table table = whole_call_table(rows);
  EXPECT_THAT(table.header,
              ElementsAre("size", "implementation", "whole call", "allocation", "kernels"));
  EXPECT_THAT(table.rows,
              ElementsAre(ElementsAre("10", "add_cuda", "~41 ms", "~40 ms", "~1.0 ms")));

  rows[2].host_seconds = 0.02;
  const Table with_host = whole_call_table(rows);
  EXPECT_EQ(with_host.header.back(), "host code, measured");
  EXPECT_THAT(with_host.rows.at(0),
              ElementsAre("10", "add_cuda", "~61 ms", "~40 ms", "~1.0 ms", "20.0 ms"));
}

TEST(Overview, MarksWhatIsPredictedAndLetsACardLead) {
  Results results = made_up_results();
  EXPECT_THAT(overview_table(results).rows.at(0),
              ElementsAre("02 Add", "100", "100 ms", "2.00×", "~10×", "50.0 ms", "~50 ms",
                          "unclear", "-", "-"));
  EXPECT_THAT(overview_table(results).notes,
              testing::Contains(HasSubstr("predicted for the Tesla T4")));
  results.measurements.push_back(timed_row("add_cuda", Model::kCuda, Device::kGpu, 100, 0.008));
  EXPECT_THAT(overview_table(results).rows.at(0),
              ElementsAre("02 Add", "100", "100 ms", "2.00×", "12.5×", "50.0 ms", "8.00 ms",
                          "GPU 6.25×", "100", "-"));
  EXPECT_THAT(model_error_table(results.measurements).rows.at(0),
              ElementsAre("Add/add_cuda", "25%", "+25%", "1 of 1"));
}

TEST(Overview, WithNoCudaTheGpuIsThatOfKokkos) {
  Results results = made_up_results();
  std::erase_if(results.measurements,
                [](const Measurement& row) { return row.model == Model::kCuda; });
  const Table table = overview_table(results);
  EXPECT_EQ(table.rows.at(0).at(4), "~5.0×");
  EXPECT_EQ(table.rows.at(0).at(6), "~60 ms");
}

TEST(Overview, APredictionHasADashedLineAndColumnsOfItsOwn) {
  const Runs runs{{made_up_results()}};
  const Plots plots = report_page(runs).plots;
  const auto times = std::ranges::find_if(
      plots, [](const plot::Plot& each) { return each.heading.title == "Time against size"; });
  ASSERT_NE(times, plots.end());
  const std::string& svg = times->svg;
  EXPECT_THAT(svg, HasSubstr("add_cuda (predicted)"));
  EXPECT_THAT(svg, HasSubstr("stroke-dasharray=\"4 4\""));
  EXPECT_THAT(measurements_csv(runs),
              testing::ContainsRegex("add_cuda,sim,0,100,100,true,,,,,,,,[0,]*false,false,false,t4,"
                                     "0.01,0.008,0.015,memory,10,0.05,2"));
}

TEST(Overview, ANoisyRowHasOneDigitAndNoQuizAnswer) {
  Results results = made_up_results();
  const Question question{
      .kind = Question::kResult, .implementation = "openmp", .figure = "speedup", .size = "100"};
  ASSERT_TRUE(key_to(question, results.measurements).has_value());
  results.measurements.at(5).noisy = true;
  EXPECT_EQ(overview_table(results).rows.at(0).at(3), "2×?");
  EXPECT_THAT(times_table(results.measurements).rows.at(3),
              testing::IsSupersetOf({"50 ms?", "noisy"}));
  EXPECT_FALSE(key_to(question, results.measurements).has_value());
}

TEST(Overview, AVerdictSaysWhichByHowMuchAndWhy) {
  Comparison comparison{
      .left = {.rows = {predicted_row("naive", Model::kCuda, 100, 0.03, Limit::kL1)}},
      .right = {.rows = {predicted_row("warp", Model::kCuda, 100, 0.01, Limit::kMemory)}},
      .card = "Tesla T4"};
  comparison.left.rows[0].counters = {{Counter::kGlobalLoadSectors, 800}};
  comparison.right.rows[0].counters = {{Counter::kGlobalLoadSectors, 100}};
  EXPECT_EQ(verdict_of(comparison),
            "Predicted for the Tesla T4 at 100, warp is 3.0 times as fast as naive (~10 ms against "
            "~30 ms): naive is limited by L1, and warp by memory. For global load sectors, naive "
            "has 800 against 100. The whole call takes ~50 ms for warp, and ~70 ms for naive.");
  comparison.left.rows = {timed_row("naive", Model::kKokkos, Device::kOpenMP, 100, 0.03)};
  comparison.right.rows = {timed_row("warp", Model::kKokkos, Device::kOpenMP, 100, 0.01)};
  comparison.right.rows[0].noisy = true;
  EXPECT_THAT(verdict_of(comparison), HasSubstr("too noisy"));
}

}  // namespace
}  // namespace gpulab
