// Judges how a right answer was reached, by what the simulator counted and predicted.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "cases/session.hpp"
#include "course/results/launches.hpp"

namespace gpulab::cases {
namespace {

// Well over the 1,024 threads that CUDA allows a block, so that one block is never enough.
constexpr double kFewestBusyThreads = 1400;

// The work over the span: a launch lasts as long as its longest block, so a serial stage counts for
// all its steps. No card and no predicted time comes into it.
double busy_threads(const std::vector<Launch>& launches) {
  const auto lanes_a_warp = counter(Counter::kThreadInstructions, Counter::kWarpInstructions);
  double span = 0;
  double work = 0;
  for (const Launch& launch : launches) {
    if (!launch.counters.contains(Counter::kLongestBlockSteps))
      throw KitError("the simulator counted no steps for " + launch.kernel);
    span += counter(Counter::kLongestBlockSteps)(launch.counters);
    work += counter(Counter::kWarpSteps)(launch.counters) * lanes_a_warp(launch.counters);
  }
  return work / span;
}

Judgement judge_parallelism(const Execution& execution) {
  const std::vector<Launch>& launches = execution.launches;
  if (launches.empty()) return std::nullopt;
  const double busy = busy_threads(launches);
  if (busy >= kFewestBusyThreads) return std::nullopt;
  const Launch& longest = *std::ranges::max_element(launches, {}, [](const Launch& launch) {
    return count_of(launch.counters, Counter::kLongestBlockSteps);
  });
  const auto volume = [](const std::array<unsigned, 3>& extent) {
    return 1.0 * extent[0] * extent[1] * extent[2];
  };
  return Mistake{
      fmt::format(
          "The answer is right, but the work is not parallel: on average about {:.0f} "
          "threads would be busy, and at least {:.0f} must be.\n"
          "Its longest launch has {:.0f} × {:.0f} threads, and {:.2g} of a warp's 32 lanes are "
          "active. Give each thread a share of the work, in many blocks.",
          std::ceil(busy), kFewestBusyThreads, volume(longest.grid), volume(longest.block),
          counter(Counter::kThreadInstructions, Counter::kWarpInstructions)(longest.counters)),
      Symptom(Symptom::kNotParallel).text(),
      {},
      costliest_line({longest})};
}

// The lines that find a thread's index run on every lane, so the average hides a lone one. Code
// that is lean all the same, such as a block's last few additions on one thread, is let be.
Judgement judge_lanes(const Work& least, const Execution& execution) {
  constexpr double kMostLoneShare = 1.0 / 3;
  const double lone_share =
      counter(Counter::kLoneLaneInstructions, Counter::kWarpInstructions)(execution.counters);
  const double least_for_one_lane = std::max(
      {(least.bytes_read + least.bytes_written) / sizeof(float), least.flops, least.instructions});
  if (lone_share <= kMostLoneShare ||
      counter(Counter::kWarpInstructions)(execution.counters) < least_for_one_lane)
    return std::nullopt;
  return Mistake{
      fmt::format("The answer is right, but the work is not parallel: for {:.0f}% of the "
                  "instructions, only one "
                  "of a warp's 32 lanes is active. Give each thread a share of the work.",
                  100 * lone_share),
      Symptom(Symptom::kNotParallel).text(),
      {},
      costliest_line(execution.launches)};
}

Judgement judge_band(const Band& band, const Execution& execution) {
  double worst = 0;
  std::vector<Site> worst_line;
  for (LineCounters line : lines_of(execution.launches)) {
    line.counters.insert(
        {{Counter::kBytesToDevice, 0}, {Counter::kBytesToHost, 0}});  // A line has none.
    if (const double measured = band.measure(line.counters); measured > worst) {
      worst = measured;
      worst_line = {{line.file, line.line, "the worst line"}};
    }
  }
  const double whole = band.measure(execution.counters);
  const double measured = band.holds_each_line ? worst : whole;
  if (measured <= band.most) return std::nullopt;
  return Mistake{
      fmt::format("The answer is right, but {} took {:.7g} {}, and the limit is {:.7g}.\n{}",
                  band.holds_each_line ? "this line" : "it", std::round(measured * 100) / 100,
                  band.what, band.most, band.advice),
      Symptom(Symptom::kInefficient).text(),
      {},
      worst_line};
}

// Efficient kernels earn nothing if the answer is not theirs.
Execution judged_for_efficiency(const Case& test, Purpose purpose) {
  Execution execution = judged_unless_hung(test, subject(), purpose);
  if (!execution.verdict.passed() || !subject().is_simulated() || test.work.allows_host_step)
    return execution;
  if (const Judgement mistake = judge_origin(test.work, execution))
    fail(execution.verdict, *mistake);
  return execution;
}

Forecast forecast_of(const Execution& execution) {
  return {execution.reply,
          execution.launches,
          total_prediction(execution.launches).value_or(Prediction{}).seconds,
          execution.predicted_copy_seconds,
          execution.timeline,
          execution.card.value_or(CardPeaks{})};
}

}  // namespace

std::function<double(const Counters&)> counter(Counter name, Counter per) {
  return [=](const Counters& counters) {
    const auto divisor = std::max<std::uint64_t>(count_of(counters, per), 1);
    return static_cast<double>(count_of(counters, name)) / static_cast<double>(divisor);
  };
}

testing::AssertionResult solves_within(const Case& test, const std::vector<Band>& bands) {
  Execution execution = judged_for_efficiency(test, Purpose::kCheck);
  for (const Band& band : bands) {
    if (!execution.verdict.passed()) break;
    if (const Judgement mistake = judge_band(band, execution)) fail(execution.verdict, *mistake);
  }
  return record(execution.verdict);
}

testing::AssertionResult solves_in_time(const Case& test,
                                        const std::function<Judgement(const Forecast&)>& judge) {
  Execution execution = judged_for_efficiency(test, Purpose::kFollow);
  if (execution.verdict.passed()) {
    if (!execution.predicted) throw KitError("solves_in_time needs a group with efficiency = true");
    if (Judgement mistake = judge(forecast_of(execution))) {
      if (mistake->symptom == "inefficient" && mistake->sites.empty())
        mistake->sites = costliest_line(execution.launches);
      fail(execution.verdict, *mistake);
    }
  }
  return record(execution.verdict);
}

std::optional<Forecast> forecast_for(const Case& test, const Subject& where) {
  if (!where.is_simulated()) return std::nullopt;
  const Execution execution = judged(test, where, Purpose::kBenchmark);
  return execution.verdict.passed() ? std::optional(forecast_of(execution)) : std::nullopt;
}

testing::AssertionResult solves_in_parallel(const Case& test) {
  if (subject().device != Device::kSim) return solves_large(test);
  Execution execution = judged_unless_hung(test, subject(), Purpose::kFollow);
  if (execution.verdict.passed()) {
    Judgement mistake = judge_parallelism(execution);
    if (!mistake) mistake = judge_lanes(test.work, execution);
    if (!mistake && !test.work.allows_host_step) mistake = judge_data_flow(test.work, execution);
    if (mistake) fail(execution.verdict, *mistake);
  }
  return record(execution.verdict);
}

}  // namespace gpulab::cases
