#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "schema/prediction.hpp"
#include "simulator/runtime/operation.hpp"

namespace gpulab::sim::runtime {

/// What an operation would take on a card that has nothing else to do.
struct PredictedCost {
  Prediction time;
  CardUnit unit = CardUnit::kMultiprocessors;
  double share = 1;  ///< Of the unit. Operations whose shares fit run side by side.
  double busy = 1;   ///< The part of the time for which it holds the unit. The rest comes first.
};

/// When one unit is in use.
class UnitSchedule {
 public:
  /// Takes the first gap from `ready` on that is long and wide enough, and returns its end.
  double book(double ready, double seconds, double share);
  void forget_before(double time);

 private:
  std::map<double, double> load_;  // The share in use from each time to the next.
};

/// The predicted time of a program's streams. An operation starts when the host has submitted it,
/// what it waits for has ended, and its unit has room. The host's own code takes no time, so the
/// same program always reads the same times.
class SimulatedClock {
 public:
  void submit(SequenceNumber sequence) { times_[sequence] = host_; }
  /// For what the host must do itself before it can submit more.
  void delay_host(const Prediction& time);
  /// Returns when the operation ends, in seconds. One with no cost ends as soon as it may start.
  double run(const Operation& operation, const std::optional<PredictedCost>& cost);
  /// The host waits for all that has run. Operations from `first_pending` on may be yet to run.
  void synchronize(SequenceNumber first_pending);

  /// From the start of the first operation to the end of the last; nothing if none had a cost.
  [[nodiscard]] std::optional<Prediction> total() const;
  /// The time of all copies between host and device, as if none overlapped.
  [[nodiscard]] double copy_seconds() const { return seconds_by_limit_[Limit::kCopies]; }
  [[nodiscard]] const std::vector<BusySpan>& timeline() const { return timeline_; }

 private:
  // The clock runs three times over: as predicted, and at each end of the range.
  static constexpr std::array kEstimates{&Prediction::seconds, &Prediction::low, &Prediction::high};
  using Times = std::array<double, kEstimates.size()>;

  Times host_{};
  Times last_end_{};
  std::map<SequenceNumber, Times> times_;  // When it was submitted; once it has run, its end.
  std::map<std::pair<int, CardUnit::Value>, std::array<UnitSchedule, kEstimates.size()>> units_;
  std::array<double, Limit::kNames.size()> seconds_by_limit_{};
  std::vector<BusySpan> timeline_;
};

}  // namespace gpulab::sim::runtime
