#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "simulator/exec/finding_log.hpp"
#include "simulator/exec/observer.hpp"

namespace gpulab::sim {

/// Ends a launch early. What ended it has been recorded.
struct Stopped : std::exception {};

/// Abandons a launch, which the caller must undo and run again.
struct Restart : std::exception {
  enum Reason : std::uint8_t {
    kObserver,            ///< An observer has missed something that it needs.
    kOrderMatters,        ///< Run it on one host thread.
    kIrreversible,        ///< Likewise, and the next run will do something that cannot be undone.
    kNeedsEarlierBlocks,  ///< A sampled block waits for one that was left out.
  };

  explicit Restart(Reason why) : reason(why) {}
  Reason reason;
};

/// How often the basic block that starts at a pc ran, or the branch at a pc split a warp.
struct ExecutionCounts {
  std::uint64_t warps = 0;
  std::uint64_t threads = 0;
  std::uint64_t splits = 0;
};

/// What belongs to one host thread.
struct Worker {
  Observers observers;
  FindingLog findings;
  std::vector<ExecutionCounts> executions;
  std::vector<Allocation*> last_allocation;  ///< By pc.
  /// No block before this one is still in the worker's hands.
  alignas(64) std::atomic<std::uint64_t> frontier{0};
};

/// One attempt at a launch.
///
/// The first block runs alone, and shows whether more host threads would pay. While they run,
/// anything that could make the result depend on their timing throws Restart.
class RunningGrid {
 public:
  static constexpr unsigned kMaxThreads = 256;
  /// Called once for each host thread.
  using AddObservers = std::function<void(Observers&)>;

  RunningGrid(const KernelProgram& code, const LaunchConfig& request, DeviceMemory& device_memory,
              const LaunchOptions& launch_options, bool can_restart);

  /// Throws Restart, and only if the grid is restartable.
  void run(const AddObservers& add_observers);

  /// Whether blocks are running on several host threads now.
  [[nodiscard]] bool is_parallel() const { return parallel_; }
  /// Whether they are, or yet may.
  [[nodiscard]] bool may_be_parallel() const { return threads_ > 1; }
  [[nodiscard]] bool is_abandoned() const { return abandoned_.load(std::memory_order_relaxed); }
  void require_one_thread() const {
    if (parallel_) throw Restart(Restart::kOrderMatters);
  }
  void wait_for_turn(Block& block);

  [[nodiscard]] ThreadSite site(std::uint32_t pc, std::uint64_t block, std::uint32_t thread) const;
  [[nodiscard]] std::vector<DeviceFinding> findings() const;

  const KernelProgram& program;
  const LaunchConfig& launch;
  DeviceMemory& memory;
  const LaunchOptions options;
  const bool restartable;
  std::vector<std::array<Row, 3>> thread_ids;  ///< `%tid` of each warp of a block.

  /// Set before the run: a sample must be the first blocks of the grid, with no gap.
  bool sample_leading_blocks = false;
  bool sampled = false;  ///< Some blocks were left out.

  std::deque<Worker> workers;
  Address workspace = 0;  ///< For a cooperative launch's barrier.
  std::uint64_t bad_accesses = 0;
  std::string output;
  std::string unsupported;
  ThreadSite unsupported_site;

 private:
  Worker& add_worker(const AddObservers& add_observers);
  void run_blocks(const AddObservers& add_observers);
  void run_in_order(std::unique_ptr<Block> latest, bool latest_finished);
  void report_progress(std::uint64_t blocks_done) const;
  void run_in_parallel(Block& first, const AddObservers& add_observers);
  void work(Block& block, std::uint64_t batch);

  unsigned threads_ = 1;
  bool parallel_ = false;
  std::atomic<bool> abandoned_{false};
  alignas(64) std::atomic<std::uint64_t> next_block_{1};
};

/// The x, y and z of the `index`th element of a grid or a block.
constexpr Dim3 coordinates(std::uint64_t index, const Dim3& shape) {
  return {static_cast<std::uint32_t>(index % shape.x),
          static_cast<std::uint32_t>(index / shape.x % shape.y),
          static_cast<std::uint32_t>(index / shape.x / shape.y)};
}

}  // namespace gpulab::sim
