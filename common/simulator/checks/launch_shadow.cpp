#include "simulator/checks/launch_shadow.hpp"

#include <algorithm>

#include "simulator/exec/grid.hpp"

namespace gpulab::sim {
namespace {

// With the data itself, its written bits and the undo log, these make under ten times the device
// memory, and 64 MiB.
constexpr std::size_t kHistoryPerByte = 6;
constexpr std::size_t kHistoryAllowance = std::size_t{48} << 20;
constexpr std::size_t kRecordAllowance = std::size_t{16} << 20;
/// Every worker may take one more batch before it sees that the table is full.
constexpr std::uint32_t kSpareRecords = RunningGrid::kMaxThreads * LaunchShadow::kRecordBatch;

}  // namespace

LaunchShadow::LaunchShadow(const KernelProgram& program, const DeviceMemory& memory,
                           std::set<std::uint64_t>& written, bool restartable)
    : program_(program),
      written_(written),
      restartable_(restartable),
      history_budget_(kHistoryPerByte * memory.live_bytes() + kHistoryAllowance),
      record_budget_(
          std::min<std::size_t>((memory.live_bytes() + kRecordAllowance) / sizeof(AccessRecord),
                                kMaxRecords - kSpareRecords)) {
  // Its pages cost nothing until they are used.
  records = std::make_unique_for_overwrite<AccessRecord[]>(record_budget_ + kSpareRecords);
}

AllocationShadow& LaunchShadow::shadow_of(Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = shadows_.try_emplace(allocation.id);
  if (is_new && (!restartable_ || written_.contains(allocation.id) ||
                 std::ranges::count(allocation.updated_by, &program_) != 0)) {
    start_recording_locked(entry->second, allocation);
  }
  return entry->second;
}

void LaunchShadow::start_recording(AllocationShadow& shadow, Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  start_recording_locked(shadow, allocation);
}

void LaunchShadow::start_recording_locked(AllocationShadow& shadow, Allocation& allocation) {
  if (shadow.state == AllocationShadow::kRecorded) return;
  written_.insert(allocation.id);
  shadow.history = make_history(allocation.size);
  if (restartable_) shadow.undo_log.emplace(allocation);
  AllocationShadow::State expected = AllocationShadow::kUntouched;
  if (!shadow.state.compare_exchange_strong(expected, AllocationShadow::kRecorded)) {
    if (std::ranges::count(allocation.updated_by, &program_) == 0)
      allocation.updated_by.push_back(&program_);
    throw Restart(Restart::kObserver);
  }
}

void LaunchShadow::roll_back() {
  for (auto& [id, shadow] : shadows_) {
    if (shadow.undo_log) shadow.undo_log->roll_back();
  }
}

void LaunchShadow::roll_back(const Allocation& allocation) {
  if (std::optional<UndoLog>& log = shadows_[allocation.id].undo_log) log->roll_back();
}

bool LaunchShadow::is_full(bool with_releases) const {
  const std::size_t bytes =
      history_bytes_.load(std::memory_order_relaxed) + (with_releases ? releases.bytes() : 0);
  return bytes > history_budget_ || records_used_.load(std::memory_order_relaxed) > record_budget_;
}

void LaunchShadow::forget() {
  for (auto& [id, shadow] : shadows_) shadow.history = History(shadow.history.size());
  releases.clear();
  history_bytes_ = 0;
  records_used_ = kRecordBatch;
  ++generation;
}

}  // namespace gpulab::sim
