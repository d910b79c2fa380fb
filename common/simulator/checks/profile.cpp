#include "simulator/checks/profile.hpp"

#include <algorithm>

#include "simulator/checks/access_shape.hpp"
#include "simulator/exec/block.hpp"
#include "simulator/exec/sampler.hpp"

namespace gpulab::sim {
namespace {

void add_sample(std::vector<RankedRequest>& samples, const RankedRequest& next) {
  if (next.lanes == 0) return;
  const auto kind = [](const RankedRequest& sample) {
    return std::pair(sample.shared, sample.store);
  };
  const auto at = std::find_if(samples.begin(), samples.end(),
                               [&](const RankedRequest& each) { return kind(each) >= kind(next); });
  if (at == samples.end() || kind(*at) != kind(next)) {
    samples.insert(at, next);
  } else if (next.rank > at->rank) {
    *at = next;
  }
}

}  // namespace

void Profile::shared_access(const Access& access) {
  Traffic& traffic = traffic_[access.instruction->pc];
  EventCounts& counters = traffic.counters;
  if (access.instruction->access == AccessKind::kAtomic) {
    counters.shared_atomics += access.lanes;
    return;
  }
  counters.shared_requests += access.continues ? 0 : 1;
  const Wavefronts wavefronts = count_wavefronts(access);
  const unsigned conflicts = wavefronts.total - wavefronts.ideal;
  counters.shared_wavefronts += wavefronts.total;
  counters.shared_bank_conflicts += conflicts;
  keep_if_worst(access, conflicts, traffic.worst);
}

void Profile::constant_access(const Access& access) {
  note_extent(access, traffic_[access.instruction->pc]);
}

void Profile::global_access(const Access& access) {
  const Instruction& instruction = *access.instruction;
  Traffic& traffic = traffic_[instruction.pc];
  EventCounts& counters = traffic.counters;
  note_extent(access, traffic);
  if (instruction.access == AccessKind::kAtomic) {
    counters.global_atomics += access.lanes;
    return;
  }
  const unsigned requests = access.continues ? 0 : 1;
  const Sectors sectors = count_sectors(access);
  const bool loads = instruction.access == AccessKind::kRead;
  (loads ? counters.global_load_requests : counters.global_store_requests) += requests;
  (loads ? counters.global_load_sectors : counters.global_store_sectors) += sectors.touched;
  (loads ? counters.global_load_ideal_sectors : counters.global_store_ideal_sectors) +=
      sectors.ideal;
  keep_if_worst(access, sectors.touched - sectors.ideal, traffic.worst);
}

void Profile::scale(double weight) {
  for (std::uint32_t pc = 0; pc < traffic_.size(); ++pc) {
    EventCounts& counters = traffic_[pc].counters;
    if (counters == EventCounts{}) continue;
    EventCounts& settled = settled_[pc];
    for (const auto& [counter, field] : kCounterFields)
      scale_count(counters.*field, settled.*field, weight);
  }
  for (auto& [key, extent] : extents_) scale_count(extent.bytes, extent.settled_bytes, weight);
}

void Profile::find_incomplete_reads(const RunningGrid& grid, std::set<std::uint32_t>& pcs) const {
  for (const auto& [key, extent] : extents_) {
    const Allocation* allocation = grid.memory.find(key.address);
    const bool reads = grid.program.code[key.pc].access != AccessKind::kWrite;
    if (reads && allocation != nullptr && allocation->incomplete) pcs.insert(key.pc);
  }
}

// One worker runs the whole of a block, so the choice is the same on any number of them.
void Profile::keep_if_worst(const Access& access, unsigned waste, RankedRequest& worst) {
  constexpr unsigned kBlockBits = 48;
  if (waste < worst.waste) return;
  const std::uint64_t rank = std::uint64_t{waste << 8 | access.lanes} << kBlockBits |
                             ~access.warp->block->index % (std::uint64_t{1} << kBlockBits);
  if (rank <= worst.rank) return;
  const bool shared = access.space == Space::kShared;
  worst = {{shared, access.instruction->access != AccessKind::kRead,
            access.instruction->access_bytes, waste, access.mask, access.offsets},
           rank};
  for (std::uint32_t& offset : worst.offsets)
    offset += shared ? 0 : access.allocation->address % kSectorBytes;
}

[[gnu::noinline]] void Profile::change_allocation(const Access& access, Traffic& traffic) {
  traffic.allocation = access.allocation->id;
  traffic.extent =
      &extents_[{traffic.allocation, access.allocation->address, access.instruction->pc}];
}

inline void Profile::note_extent(const Access& access, Traffic& traffic) {
  const Instruction& instruction = *access.instruction;
  if (traffic.allocation != access.allocation->id) change_allocation(access, traffic);
  OffsetSpan& extent = *traffic.extent;
  extent.bytes += access.lanes * instruction.access_bytes;
  extent.begin = std::min(extent.begin, access.low);
  extent.end = std::max(extent.end, access.high + instruction.access_bytes);
}

std::vector<Footprint> Profile::footprints(const RunningGrid& grid,
                                           std::span<const Profile* const> profiles) {
  std::multimap<SpanKey, OffsetSpan> extents;
  for (const Profile* profile : profiles)
    extents.insert(profile->extents_.begin(), profile->extents_.end());
  std::vector<Footprint> footprints;
  for (const auto& [key, extent] : extents) {
    if (footprints.empty() || footprints.back().allocation != key.allocation) {
      footprints.push_back({key.allocation, key.address});
    }
    const AccessKind kind = grid.program.code[key.pc].access;
    AccessedRange& touched =
        kind == AccessKind::kRead ? footprints.back().read : footprints.back().written;
    if (touched.bytes == 0) touched = {.begin = extent.begin, .site = grid.site(key.pc, 0, 0)};
    touched.bytes += extent.bytes;
    touched.begin = std::min<std::size_t>(touched.begin, extent.begin);
    touched.end = std::max<std::size_t>(touched.end, extent.end);
    touched.only_atomics &= kind == AccessKind::kAtomic;
    touched.has_weak |= grid.program.code[key.pc].semantics == Semantics::kWeak;
  }
  return footprints;
}

void Profile::sum_up(const RunningGrid& grid, std::span<const Profile* const> profiles,
                     LaunchResult& result) {
  const KernelProgram& program = grid.program;
  std::map<std::pair<std::string_view, std::uint32_t>, LineProfile> lines;
  ExecutionCounts runs;  // of the basic block that the instruction is in
  for (const Instruction& instruction : program.code) {
    EventCounts counters;
    for (const Worker& worker : grid.workers) {
      runs.warps += worker.executions[instruction.pc].warps;
      runs.threads += worker.executions[instruction.pc].threads;
      counters.divergent_branches += worker.executions[instruction.pc].splits;
    }
    result.active_lanes.push_back(runs.warps != 0 ? 1.0 * runs.threads / runs.warps : 0);
    if (runs.warps != 0 && !instruction.is_synthetic) {
      counters.warp_instructions = runs.warps;
      counters.thread_instructions = runs.threads;
      counters.lone_lane_instructions = runs.threads < 2 * runs.warps ? runs.warps : 0;
      counters.flops = runs.threads * instruction.flops;
      if (instruction.access != AccessKind::kNone) {
        for (const Profile* profile : profiles)
          counters += profile->traffic_[instruction.pc].counters;
      }
      result.counters += counters;
      const Location& blamed = program.locations[program.locations[instruction.location].blamed];
      if (blamed.line != 0) {
        LineProfile& line = lines[{program.files[blamed.file].path, blamed.line}];
        line.counters += counters;
        for (const Profile* profile : profiles)
          add_sample(line.requests, profile->traffic_[instruction.pc].worst);
      }
    }
    if (instruction.control != Control::kNone) runs = {};
  }
  for (auto& [place, line] : lines)
    result.lines.push_back(
        {std::string(place.first), place.second, line.counters, std::move(line.requests)});
  result.footprints = footprints(grid, profiles);
}

}  // namespace gpulab::sim
