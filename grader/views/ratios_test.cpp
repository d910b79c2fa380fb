#include "validation/ratios/ratios.hpp"

#include <gmock/gmock.h>

#include "views/ratios.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;

// Each pair is one round: the work's seconds, and its peer's.
JobReport rounds_taking(const std::vector<std::pair<double, double>>& rounds) {
  JobReport report;
  for (const auto& [work, peer] : rounds) {
    for (const auto& [name, seconds] : {std::pair{"ours", work}, {"theirs", peer}}) {
      report.measurements.push_back(
          {.implementation = name, .size = "64³", .items = 64, .seconds = seconds});
    }
  }
  return report;
}

Ratio summary_of_rounds(const JobReport& report, int asked = 64) {
  Ratio ratio{.work = "ours", .peer = "theirs", .device = Device::kCpu, .target = 0.85};
  summarise_rounds(report, asked, ratio);
  return ratio;
}

TEST(Ratios, ADisturbanceOfBothSidesCancelsOut) {
  const Ratio ratio = summary_of_rounds(rounds_taking({{2, 1}, {20, 10}, {4, 2}}));
  EXPECT_EQ(ratio.ratio, 0.5);
  EXPECT_EQ(ratio.spread, 0);
  EXPECT_EQ(ratio.seconds, 4);
  EXPECT_THAT(terminal_ratios({ratio}), HasSubstr("0.500    0.85    short\n"));
}

TEST(Ratios, RoundsThatDisagreeAreFlagged) {
  const Ratio ratio = summary_of_rounds(rounds_taking({{1, 0.8}, {1, 1}, {1, 1.3}}));
  EXPECT_EQ(ratio.ratio, 1);
  EXPECT_THAT(terminal_ratios({ratio}), HasSubstr("reached, noisy"));
}

TEST(Ratios, ASizeThatWasCutSaysSo) {
  EXPECT_THAT(summary_of_rounds(rounds_taking({{1, 1}}), 128).note,
              HasSubstr("128 was cut to 64³"));
}

TEST(Ratios, AWrongAnswerInAnyRoundLeavesNoRatio) {
  JobReport report = rounds_taking({{1, 1}});
  report.unmeasured["theirs"] = {.status = Status::kFailed, .message = "Row 3 of c is wrong."};
  const Ratio ratio = summary_of_rounds(report);
  EXPECT_EQ(ratio.ratio, std::nullopt);
  EXPECT_TRUE(any_failed({ratio}));
  EXPECT_THAT(terminal_ratios({ratio}), testing::AllOf(HasSubstr("FAILED"), HasSubstr("Row 3")));
}

}  // namespace
}  // namespace gpulab
