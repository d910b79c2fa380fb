#include "validation/accuracy/accuracy.hpp"

#include <fmt/core.h>

#include <set>

#include "end_to_end/workspace.hpp"
#include "pipeline/compile/machine_target.hpp"
#include "pipeline/execute/backend.hpp"
#include "validation/accuracy/report.hpp"
#include "views/compare/published_pairs.hpp"

namespace gpulab {
namespace {

class Accuracy : public Workspace {
 protected:
  std::vector<accuracy::PublishedTime> all_rows() const {
    return accuracy::read_published(accuracy::accuracy_folder(kit));
  }

  // No test may predict a held-out row, or a change to the model would be fitted to it.
  void expect_targets(const std::set<std::string>& families, int count, double mean_error) const {
    std::vector<accuracy::PublishedTime> times = all_rows();
    std::erase_if(times, [&](const accuracy::PublishedTime& time) {
      return time.is_held_out || !families.contains(time.family);
    });
    const std::vector rows = accuracy::predict(kit, times);
    SCOPED_TRACE(accuracy::accuracy_tables(rows));
    const accuracy::AccuracyScore total = accuracy::score(rows);
    ASSERT_EQ(total.times, count);
    EXPECT_LE(total.mean_error, mean_error);
    EXPECT_GE(total.in_range, 0.8 * total.times);
    EXPECT_GE(total.pairs_in_order, 0.95 * total.pairs);
  }
};

TEST_F(Accuracy, EveryPublishedKernelGivesTheRightAnswer) {
  Kit tools = kit;
  find_backends(tools, {.device = DeviceChoice::kSim, .needs_kokkos = true});
  std::map<std::string, std::set<std::string>> kernels;
  for (const accuracy::PublishedTime& time : all_rows()) kernels[time.family].insert(time.kernel);
  for (const auto& [family, names] : kernels) {
    // Built as for a prediction, so that the tests share the programs.
    const accuracy::FamilyProgram program = accuracy::program_of_family(tools, family);
    const Target target = machine_target(tools, program.model, kDefaultMachine);
    Command command{.arguments = {accuracy::build_family(tools, program, target)},
                    .environment = simulator_environment(tools.simulator_folder(), "")};
    command.environment["GPULAB_SIM_CHECKS"] = "0";  // One reduction has a race, as published.
    const Finished run = run_process(command);
    EXPECT_EQ(run.exit_code, 0) << run.output;
    for (const std::string& name : names)
      EXPECT_THAT("\n" + run.output, testing::HasSubstr("\n" + name + " is right\n"));
  }
}

// The limit on the error is what the first release reached on these rows.
TEST_F(Accuracy, TheModelKeepsItsTargetsOnTeachingKernels) {
  expect_targets({"histogram", "reduction", "sgemm", "stencil", "transpose"}, 97, 0.1545);
}

// Only the families that are quick to predict.
TEST_F(Accuracy, TheModelKeepsItsTargetsOnTheCoursesKernels) {
  expect_targets({"atomics", "kokkos", "nbody", "scan"}, 23, 0.25);
}

TEST_F(Accuracy, TheSlidesQuoteThePublishedRows) {
  const auto seconds = [rows = all_rows()](const std::string& card, const std::string& kernel) {
    for (const accuracy::PublishedTime& row : rows) {
      if (row.source == "UoB-HPC" && row.card == card && row.kernel == kernel) return row.seconds;
    }
    return 0.0;
  };
  const Table slide = published_pairs_table();
  const std::vector<std::string> cards{"v100", "a100", "a100-80gb"};
  ASSERT_EQ(slide.rows.size(), cards.size());
  for (std::size_t i = 0; i < cards.size(); ++i) {
    std::vector<std::string> expected{slide.rows[i][0]};
    for (const std::string kernel : {"copy", "triad", "dot"}) {
      const double ratio = seconds(cards[i], "range-" + kernel) / seconds(cards[i], kernel);
      expected.push_back(fmt::format("{:.2f}×", ratio));
    }
    EXPECT_EQ(slide.rows[i], expected);
  }
}

TEST_F(Accuracy, ShowsTheChosenFamilies) {
  const Finished run =
      gpulab({"accuracy", "--family", "histogram", "--skip-held-out", "--out", "plots"});
  ASSERT_EQ(run.exit_code, 0) << run.output;
  EXPECT_THAT(run.output, testing::HasSubstr("Sources that guided the model, on all cards"));
  EXPECT_THAT(run.output, testing::Not(testing::HasSubstr("Held-out")));
  EXPECT_THAT(read_file(folder() / "plots/accuracy.svg"), testing::HasSubstr(">4 published times"));

  const Finished wrong = gpulab({"accuracy", "--family", "nobody", "--out", "plots"});
  EXPECT_EQ(wrong.exit_code, 2);
  EXPECT_THAT(wrong.output, testing::HasSubstr("histogram, "));
}

}  // namespace
}  // namespace gpulab
