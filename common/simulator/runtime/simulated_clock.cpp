#include "simulator/runtime/simulated_clock.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace gpulab::sim::runtime {

double UnitSchedule::book(double ready, double seconds, double share) {
  constexpr double kFull = 1 + 1e-9;  // Shares are rounded.
  double start = ready;
  auto step = load_.upper_bound(start);
  if (step != load_.begin()) --step;
  for (; step != load_.end() && step->first < start + seconds; ++step) {
    // The last step has no load, so a full one has a next.
    if (step->second + share > kFull) start = std::next(step)->first;
  }
  const auto step_at = [this](double time) {
    const auto after = load_.upper_bound(time);
    return load_.try_emplace(time, after == load_.begin() ? 0 : std::prev(after)->second).first;
  };
  const auto end = step_at(start + seconds);
  for (step = step_at(start); step != end; ++step) step->second += share;
  return end->first;
}

void UnitSchedule::forget_before(double time) {
  const auto after = load_.upper_bound(time);
  if (after != load_.begin()) load_.erase(load_.begin(), std::prev(after));
}

void SimulatedClock::delay_host(const Prediction& time) {
  for (std::size_t i = 0; i < kEstimates.size(); ++i) host_[i] += time.*kEstimates[i];
}

double SimulatedClock::run(const Operation& operation, const std::optional<PredictedCost>& cost) {
  Times& times = times_.try_emplace(operation.sequence, host_).first->second;
  for (std::size_t i = 0; i < kEstimates.size(); ++i) {
    for (const auto& [stream, sequence] : operation.after) {
      const auto earlier = times_.find(sequence);
      if (earlier != times_.end()) times[i] = std::max(times[i], earlier->second[i]);
    }
    if (cost) {
      const double seconds = cost->time.*kEstimates[i];
      times[i] = units_[{operation.device, cost->unit}][i].book(
          times[i] + seconds * (1 - cost->busy), seconds * cost->busy, cost->share);
    }
    last_end_[i] = std::max(last_end_[i], times[i]);
  }
  if (!cost) return times[0];
  seconds_by_limit_[cost->time.limit] += cost->time.seconds;
  constexpr std::size_t kMostSpans = 256;
  if (timeline_.size() < kMostSpans) {
    timeline_.push_back(
        {cost->unit, operation.stream, times[0] - cost->time.seconds * cost->busy, times[0]});
  }
  return times[0];
}

void SimulatedClock::synchronize(SequenceNumber first_pending) {
  for (std::size_t i = 0; i < kEstimates.size(); ++i) host_[i] = std::max(host_[i], last_end_[i]);

  // Nothing can start before the oldest pending operation was submitted.
  const auto pending = times_.lower_bound(first_pending);
  const Times earliest = pending != times_.end() ? pending->second : host_;
  const auto is_past = [&](const Times& end) {
    return std::equal(end.begin(), end.end(), earliest.begin(), std::less_equal());
  };
  while (times_.begin() != pending && is_past(times_.begin()->second)) times_.erase(times_.begin());
  for (auto& [unit, schedules] : units_) {
    for (std::size_t i = 0; i < kEstimates.size(); ++i) schedules[i].forget_before(earliest[i]);
  }
}

std::optional<Prediction> SimulatedClock::total() const {
  if (last_end_[0] == 0) return std::nullopt;
  auto seconds = seconds_by_limit_;
  seconds[Limit::kCopies] = 0;
  Limit limit = Limit::kCopies;
  if (copy_seconds() < std::accumulate(seconds.begin(), seconds.end(), 0.0)) {
    limit = static_cast<Limit::Value>(std::max_element(seconds.begin(), seconds.end()) -
                                      seconds.begin());
  }
  // Shorter operations can pack worse, so the range is made to hold the prediction.
  return Prediction{last_end_[0], std::min(last_end_[0], last_end_[1]),
                    std::max(last_end_[0], last_end_[2]), limit};
}

}  // namespace gpulab::sim::runtime
