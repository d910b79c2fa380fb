#include "simulator/checks/simulate.hpp"

#include <malloc.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "simulator/checks/checkers.hpp"
#include "simulator/checks/excuses.hpp"
#include "simulator/checks/incomplete.hpp"
#include "simulator/checks/non_finite.hpp"
#include "simulator/checks/profile.hpp"
#include "simulator/checks/race_patterns.hpp"

namespace gpulab::sim {
namespace {

/// After this many restarts for missed reads, every access is recorded from the start.
constexpr int kMaxObserverRestarts = 3;
constexpr std::size_t kWorkspaceBytes = 8;

/// `traced` is what an earlier attempt stored, and gets its origins.
LaunchResult attempt(RunningGrid& grid, LaunchShadow& shadow,
                     const RunningGrid::AddObservers& add_observers,
                     std::vector<NonFiniteStore> traced) {
  std::vector<const Profile*> profiles;
  std::vector<const StoredValues*> stored;
  grid.run([&](Observers& observers) {
    profiles.push_back(&observers.add<Profile>(grid.program));
    add_checkers(observers, grid, shadow);
    if (grid.options.checks) stored.push_back(&observers.add<StoredValues>(grid.program));
    if (!traced.empty()) observers.add<NonFiniteTracer>(grid.program, traced);
    if (add_observers) add_observers(observers);
  });
  LaunchResult result{
      .findings = grid.findings(),
      .non_finite = traced.empty() ? StoredValues::non_finite(stored) : std::move(traced),
      .output = std::move(grid.output),
      .unsupported = grid.unsupported,
      .unsupported_site = grid.unsupported_site,
      .sampled = grid.sampled};
  Profile::sum_up(grid, profiles, result);
  // A race on global memory leaves only one worker.
  if (!stored.empty()) classify_races(result, grid.program, *stored[0]);
  keep_root_causes(result, grid.program);
  allow_for_incomplete_output(grid, shadow, profiles, result);
  return result;
}

void check_launch(const Kernel& kernel, const LaunchConfig& launch) {
  if (launch.parameters.size() < kernel.parameter_bytes) {
    throw std::invalid_argument("the launch has fewer bytes of parameters than its kernel");
  }
  const Dim3& block = launch.block;
  if (std::max({block.x, block.y, block.z}) > kMaxBlockThreads ||
      block.count() > kMaxBlockThreads) {
    throw std::invalid_argument("a block may have at most 1024 threads");
  }
  if (launch.dynamic_shared_bytes > kMaxSharedBytes) {
    throw std::invalid_argument("a block may have at most 1 MiB of dynamic shared memory");
  }
}

}  // namespace

LaunchResult simulate(const Kernel& kernel, const LaunchConfig& launch, DeviceMemory& memory,
                      const LaunchOptions& options,
                      const RunningGrid::AddObservers& add_observers) {
  check_launch(kernel, launch);
  const auto release = [&](Allocation* allocation) { memory.release(*allocation); };
  const std::unique_ptr<Allocation, decltype(release)> workspace(
      launch.cooperative ? memory.allocate(kWorkspaceBytes, MemoryKind::kVariable) : nullptr,
      release);
  if (workspace) fill_bytes(*workspace, 0, 0, kWorkspaceBytes);

  std::set<std::uint64_t> written;
  LaunchOptions current = options;
  bool restartable = true;
  bool leading_blocks = false;
  std::vector<NonFiniteStore> traced;
  bool history_was_full = false;
  for (int missed_reads = 0;;) {
    // The C library would keep what the other threads freed for them, beyond the memory bound.
    if (std::exchange(history_was_full, false)) malloc_trim(0);
    // Without checks, nothing is left to restart for once there is one thread and no sample.
    const bool one_thread = current.threads == 1 || launch.grid.count() == 1;
    if (!options.checks && one_thread && options.sample_steps == 0) restartable = false;
    LaunchShadow shadow(*kernel.program, memory, written, restartable);
    RunningGrid grid(*kernel.program, launch, memory, current, restartable);
    grid.workspace = workspace ? workspace->address : 0;
    grid.sample_leading_blocks = leading_blocks || !restartable;
    try {
      LaunchResult result = attempt(grid, shadow, add_observers, traced);
      if (!options.traces_non_finite || result.non_finite.empty() || !traced.empty() ||
          !restartable || memory.has_left_out_output ||
          std::ranges::count(result.findings, Severity(Severity::kError),
                             &DeviceFinding::severity) != 0)
        return result;
      traced = std::move(result.non_finite);
      shadow.roll_back();
    } catch (const Restart& restart) {
      shadow.roll_back();
      history_was_full = shadow.is_full(false);
      if (restart.reason == Restart::kOrderMatters) current.threads = 1;
      if (restart.reason == Restart::kNeedsEarlierBlocks) leading_blocks = true;
      if (restart.reason == Restart::kIrreversible) restartable = false;
      if (restart.reason == Restart::kObserver && ++missed_reads == kMaxObserverRestarts) {
        for (const auto& [address, allocation] : memory.allocations())
          written.insert(allocation->id);
      }
    }
  }
}

}  // namespace gpulab::sim
