#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "simulator/checks/history.hpp"
#include "simulator/checks/releases.hpp"
#include "simulator/checks/undo_log.hpp"

namespace gpulab::sim {

/// What one attempt at a launch knows of one allocation.
///
/// Most allocations are only read by a launch, and reads alone cannot race, so they are not
/// recorded until the allocation is written. If some were missed by then, the launch restarts.
struct AllocationShadow {
  enum State : std::uint8_t { kUntouched, kOnlyRead, kRecorded };

  std::atomic<State> state{kUntouched};
  std::atomic<bool> all_written{false};  ///< Holds only while it is only read.
  History history;
  std::optional<UndoLog> undo_log;

  [[nodiscard]] bool is_recorded() const {
    return state.load(std::memory_order_acquire) == kRecorded;
  }
};

/// What the workers' checkers share during one attempt at a launch.
class LaunchShadow {
 public:
  /// `written` has the allocations that earlier attempts wrote to, and gains this one's.
  LaunchShadow(const KernelProgram& program, const DeviceMemory& memory,
               std::set<std::uint64_t>& written, bool restartable);

  AllocationShadow& shadow_of(Allocation& allocation);
  /// Starts to record an allocation. Throws Restart if reads of it have been missed.
  void start_recording(AllocationShadow& shadow, Allocation& allocation);
  void roll_back();
  void roll_back(const Allocation& allocation);

  /// Sets aside kRecordBatch records, and returns the number of the first.
  std::uint32_t reserve_records() { return records_used_.fetch_add(kRecordBatch); }
  static constexpr std::uint32_t kRecordBatch = 256;

  void note_growth(std::size_t bytes) {
    history_bytes_.fetch_add(bytes, std::memory_order_relaxed);
  }
  /// `with_releases` only for the block that has its turn.
  [[nodiscard]] bool is_full(bool with_releases) const;
  /// Forgets every access, to stay within the memory bound. Races that span this are missed.
  void forget();

  Releases releases;
  std::unique_ptr<AccessRecord[]> records;
  std::uint32_t generation = 0;  ///< How often it has forgotten.

 private:
  void start_recording_locked(AllocationShadow& shadow, Allocation& allocation);

  const KernelProgram& program_;
  std::set<std::uint64_t>& written_;
  const bool restartable_;
  const std::size_t history_budget_;
  const std::uint32_t record_budget_;
  std::mutex mutex_;
  std::map<std::uint64_t, AllocationShadow> shadows_;
  std::atomic<std::size_t> history_bytes_{0};
  std::atomic<std::uint32_t> records_used_{kRecordBatch};  // so that no cell is 0
};

/// Finds an access's shadow without a lock: an instruction seldom changes its allocation.
class ShadowCache {
 public:
  struct RecentAllocation {
    std::uint64_t allocation = 0;
    AllocationShadow* shadow = nullptr;
    std::size_t reads = 0;  ///< For the owner to count in.
  };

  ShadowCache(const KernelProgram& program, LaunchShadow& launch)
      : launch_(launch), recent_(program.code.size()) {}

  RecentAllocation& of(const Access& access) {
    RecentAllocation& recent = recent_[access.instruction->pc];
    if (recent.allocation != access.allocation->id) [[unlikely]]
      recent = {access.allocation->id, &launch_.shadow_of(*access.allocation)};
    return recent;
  }

 private:
  LaunchShadow& launch_;
  std::vector<RecentAllocation> recent_;  // by pc
};

}  // namespace gpulab::sim
