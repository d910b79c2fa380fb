#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "simulator/checks/simulate.hpp"
#include "simulator/exec/grid.hpp"

namespace gpulab::sim {

/// Counts one worker's memory traffic, by instruction and by allocation.
class Profile final : public Observer {
 public:
  explicit Profile(const KernelProgram& program) : traffic_(program.code.size()) {}

  [[nodiscard]] std::vector<Topic> topics() const override {
    return {Topic::kGlobalAccess, Topic::kSharedAccess, Topic::kConstantAccess, Topic::kScale};
  }
  void global_access(const Access& access) override;
  void shared_access(const Access& access) override;
  void constant_access(const Access& access) override;
  void scale(double weight) override;

  /// Adds the pcs of the loads and atomics that used an incomplete allocation.
  void find_incomplete_reads(const RunningGrid& grid, std::set<std::uint32_t>& pcs) const;

  /// Fills in the counters, lines and footprints from the profiles and the grid's own executions.
  static void sum_up(const RunningGrid& grid, std::span<const Profile* const> profiles,
                     LaunchResult& result);

 private:
  struct OffsetSpan {
    std::uint64_t bytes = 0;
    std::uint64_t settled_bytes = 0;
    std::uint32_t begin = UINT32_MAX;
    std::uint32_t end = 0;
  };
  struct SpanKey {
    std::uint64_t allocation;
    Address address;
    std::uint32_t pc;

    auto operator<=>(const SpanKey&) const = default;
  };
  struct Traffic {
    EventCounts counters;
    RankedRequest worst;
    std::uint64_t allocation = 0;  // the latest, and its entry in extents_
    OffsetSpan* extent = nullptr;
  };

  static void keep_if_worst(const Access& access, unsigned waste, RankedRequest& worst);
  void change_allocation(const Access& access, Traffic& traffic);
  void note_extent(const Access& access, Traffic& traffic);
  static std::vector<Footprint> footprints(const RunningGrid& grid,
                                           std::span<const Profile* const> profiles);

  std::vector<Traffic> traffic_;
  std::map<std::uint32_t, EventCounts> settled_;  // by pc, as the last scale() left them
  std::map<SpanKey, OffsetSpan> extents_;
};

}  // namespace gpulab::sim
