#pragma once

#include <deque>
#include <functional>

#include "simulator/cards/card.hpp"
#include "simulator/runtime/event_log.hpp"
#include "simulator/runtime/heap.hpp"
#include "simulator/runtime/host_watch.hpp"
#include "simulator/runtime/reporter.hpp"
#include "simulator/runtime/simulated_clock.hpp"
#include "simulator/runtime/timeline.hpp"

namespace gpulab::sim::runtime {

/// A finding about memory that nobody had written.
struct UnsetRead {
  std::uint64_t allocation = 0;
  FindingId finding = 0;
};

struct OperationResult {
  std::vector<MemoryUse> uses;
  std::optional<PredictedCost> cost;  ///< If times are predicted, and it takes any.
  std::vector<UnsetRead> unset_reads;
};

/// Runs work as late as CUDA allows: when the host waits for it. So a missing wait shows, both as
/// a wrong result and as a clash with the host or with another stream.
class StreamScheduler {
 public:
  using Runner = std::function<OperationResult(const Operation&)>;

  StreamScheduler(const std::vector<Card>& cards, const Settings& settings, Reporter& reporter,
                  Heap& heap, Runner runner)
      : timeline(static_cast<int>(cards.size())),
        watches_the_host(settings.options.checks),
        cards_(cards),
        checks_(settings.options.checks),
        predicts_(settings.predict),
        reporter_(reporter),
        heap_(heap),
        runner_(std::move(runner)) {}

  /// Returns the point at which the work is done.
  VectorClock submit(StreamId stream, Operation work);
  void wait_for(const VectorClock& point);
  void wait_for_all() { wait_for(timeline.end_of_all()); }
  /// The work that is running, if any.
  [[nodiscard]] const Operation* running() const { return running_; }

  [[nodiscard]] const SimulatedClock& clock() const { return clock_; }
  void set_clock(SimulatedClock clock);
  void delay_host(const Delay& delay);
  /// Delays the host for the managed memory that it has touched since the last call.
  void follow_host_touches();
  /// Where the whole call begins and ends, if it is not the whole program.
  void start_timing();
  void stop_timing();

  Timeline timeline;
  EventLog event_log;
  /// Set by a kernel's fatal fault. From then on work is dropped, and calls return it.
  cudaError_t sticky_error = cudaSuccess;
  bool watches_the_host;  ///< For its use of memory that pending work needs.

 private:
  struct FinishedOperation {
    Operation work;
    SequenceNumber finished = 0;
    std::vector<MemoryUse> uses;
    std::vector<UnsetRead> unset_reads;
  };

  void run(FinishedOperation& done);
  void report_time();
  void check_host(const FinishedOperation& done,
                  const std::vector<host_watch::HostAccess>& touches);
  void check_streams(const FinishedOperation& done);
  void check_early_return(const FinishedOperation& done);
  std::optional<Finding> find_clash(const FinishedOperation& earlier,
                                    const FinishedOperation& later);
  void advise_on_streams(const Operation& earlier, const Operation& later, Finding& race);
  void excuse_unset_reads(const FinishedOperation& reader, const FinishedOperation& writer);
  Site line_of(const FinishedOperation& done, const MemoryUse& use);
  std::string name_at(Address address);

  const std::vector<Card>& cards_;
  bool checks_;
  bool predicts_;
  Reporter& reporter_;
  Heap& heap_;
  Runner runner_;
  SimulatedClock clock_;
  const Operation* running_ = nullptr;
  std::deque<FinishedOperation> recent_;             // Done while other work was pending.
  std::optional<FinishedOperation> returned_early_;  // Until the host next waits.
};

}  // namespace gpulab::sim::runtime
