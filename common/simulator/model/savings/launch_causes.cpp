// These spread the same work over the card in another way.
#include <cmath>

#include "simulator/model/critical_path.hpp"
#include "simulator/model/savings/what_if.hpp"

namespace gpulab::sim::model {
namespace {

/// A ragged edge idles some lanes of any kernel.
constexpr double kFewestActiveLanes = 24;
/// A loop is split no further than to this many rounds, so that joining its parts costs little.
constexpr double kFewestRounds = 4;
constexpr double kUsualBlockWarps = 8;

/// Shares the rounds of every loop among `parts` times as many blocks.
void split_loops(WhatIf& launch, double parts) {
  const double blocks = launch.residency.blocks;
  const double warps = blocks * launch.warps_in_block();
  // What ran once for each of `owners` is now done by all the new ones too.
  const auto growth = [&](double count, double owners) {
    return std::clamp(owners * parts / count, 1.0, parts);
  };
  const auto times = [&](std::uint32_t start) { return growth(launch.runs[start], warps); };
  launch.repeat(times);
  for (auto& [barrier, phase] : launch.workload.phases) {
    phase.count *= growth(phase.count, blocks);
    for (auto& [start, count] : phase.slowest_warp) count *= times(start);
  }
  launch.workload.longest_block_life /= parts;
  launch.residency.lay_out(blocks * parts, launch.residency.fit, launch.card.multiprocessors);
  launch.factor = parts;
}

/// Makes one block of each `count`.
void merge_blocks(WhatIf& launch, double count) {
  for (auto& [barrier, phase] : launch.workload.phases) {
    phase.count /= count;
    for (auto& [start, runs] : phase.slowest_warp) runs /= count;
  }
  launch.workload.block_lives /= count;
  launch.block = {static_cast<std::uint32_t>(count * launch.warps_in_block()) * kWarpSize};
  launch.residency.blocks = std::ceil(launch.residency.blocks / count);
}

}  // namespace

// The threads that take one path are packed into whole warps.
Removed fill_warps(WhatIf& launch) {
  const std::vector<double>& lanes = launch.real.result.active_lanes;
  const auto share = [&](std::uint32_t start) {
    return lanes[start] > 0 && lanes[start] < kFewestActiveLanes ? lanes[start] / kWarpSize : 1;
  };
  for (const auto& [start, runs] : launch.real.demand.runs) {
    if (share(start) == 1) continue;
    for (const Instruction& in : basic_block_at(launch.program, start))
      launch.blame[in.pc] = (1 - share(start)) * launch.real.timing.cycles_by_pc[in.pc];
  }
  const std::vector<BankTraffic> before = launch.workload.banks;
  launch.repeat(share);
  // The same threads make the same atomics.
  for (const Instruction& in : launch.program.code) {
    if (in.access == AccessKind::kAtomic) launch.workload.banks[in.pc] = before[in.pc];
  }
  for (auto& [barrier, phase] : launch.workload.phases) {
    for (auto& [start, runs] : phase.slowest_warp) runs = std::min(runs, phase.all_warps[start]);
  }
  return if_blamed(launch, Cause::kDivergence);
}

Removed add_threads(WhatIf& launch) {
  const double blocks = launch.residency.blocks;
  const double wave = launch.residency.fit * launch.card.multiprocessors;
  if (blocks >= 3 * wave) return {};
  const Instruction* loop = nullptr;
  for (const Instruction& in : launch.program.code) {
    const bool leads_back = in.control == Control::kBranch && in.target <= in.pc;
    if (leads_back && (loop == nullptr || launch.runs[in.target] > launch.runs[loop->target]))
      loop = &in;
  }
  if (loop == nullptr) return {};
  const double rounds = launch.runs[loop->target] / (blocks * launch.warps_in_block());
  // The fewest parts that come within a tenth of the best.
  std::map<int, double> seconds;
  double best = launch.real.timing.seconds;
  for (int parts = 2; parts * kFewestRounds <= rounds && blocks * parts <= 8 * wave; parts *= 2) {
    WhatIf trial = launch;
    split_loops(trial, parts);
    best = std::min(best, seconds[parts] = trial.seconds());
  }
  const auto chosen =
      std::ranges::find_if(seconds, [&](const auto& each) { return each.second <= 1.1 * best; });
  if (chosen == seconds.end()) return {};
  split_loops(launch, chosen->first);
  if (launch.program.reached_from_student(loop->pc)) launch.blame[loop->pc] = 1;
  return blocks < wave ? Cause::kSmallGrid : Cause::kTailEffect;
}

Removed raise_occupancy(WhatIf& launch) {
  const Card& card = launch.card;
  Residency& residency = launch.residency;
  if (residency.blocks <= residency.at_once) return {};
  const auto fit_by_threads = [&] {
    return std::floor(card.threads_per_multiprocessor / (launch.warps_in_block() * kWarpSize));
  };
  const double most = std::min<double>(fit_by_threads(), card.blocks_per_multiprocessor);
  // From Ampere on, the system takes 1 KiB of each block's.
  const double shared = residency.shared_bytes + (card.major >= 8 ? 1024 : 0);
  Cause cause = Cause::kRegisters;
  if (residency.fit >= most) {
    if (most == fit_by_threads()) return {};
    cause = Cause::kSmallBlocks;
    merge_blocks(launch, std::ceil(kUsualBlockWarps / launch.warps_in_block()));
  } else if ((residency.fit + 1) * shared > 1024.0 * card.shared_kib_per_multiprocessor) {
    cause = Cause::kSharedMemorySize;
  } else if (launch.real.registers == RegisterUse::kNotCounted) {
    return {};
  }
  residency.lay_out(residency.blocks,
                    std::min<double>(fit_by_threads(), card.blocks_per_multiprocessor),
                    card.multiprocessors);
  return cause;
}

}  // namespace gpulab::sim::model
