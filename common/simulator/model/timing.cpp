#include "simulator/model/timing.hpp"

#include <cmath>
#include <numeric>

#include "simulator/model/critical_path.hpp"

namespace gpulab::sim::model {
namespace {

/// Parts of a card overlap, but not perfectly. Their times combine as a norm of this order, so two
/// equal ones take 26% longer than either alone.
constexpr double kNormOrder = 3;
constexpr double kDispatchCycles = 1.2;  ///< From one block's start to the next, on the whole card.
/// How far the model may be out at a known clock. It leaves more out than it overstates.
constexpr double kErrorBelow = 1.2;
constexpr double kErrorAbove = 1.35;

/// What can overlap with the others. Within one, the busiest unit decides.
enum Bound : std::uint8_t { kWaiting, kArithmetic, kBanks, kMemorySystem, kDispatch, kBounds };
using BoundCycles = std::array<double, kBounds>;

template <typename Cycles>
unsigned busiest(const Cycles& cycles, unsigned first, unsigned last) {
  return std::max_element(cycles.begin() + first, cycles.begin() + last + 1) - cycles.begin();
}

BoundCycles bounds_of(const UnitCycles& units, double waiting) {
  return {waiting, units[busiest(units, kIssueUnit, kBarrierUnit)],
          units[busiest(units, kLoadStoreUnit, kL1DataUnit)], units[kL2PortUnit], 0};
}

double sum_of(const BoundCycles& cycles) {
  return std::accumulate(cycles.begin(), cycles.end(), 0.0);
}
double raised(double cycles) { return std::pow(cycles, kNormOrder); }

/// Adds the norm of which `powers` are the terms, split among the bounds as the terms are.
void add_norm(BoundCycles& total, const BoundCycles& powers, double times) {
  const double sum = sum_of(powers);
  if (sum <= 0) return;
  for (unsigned bound = 0; bound < kBounds; ++bound)
    total[bound] += times * std::pow(sum, 1 / kNormOrder) * powers[bound] / sum;
}

class Timer {
 public:
  Timer(const KernelProgram& program, const Card& card, const Residency& residency,
        const Workload& workload, const Demand& demand)
      : program_(program),
        card_(card),
        residency_(residency),
        workload_(workload),
        demand_(demand),
        waiting_(program.code.size()) {
    for (const auto& of_pc : demand.card) {
      for (unsigned i = 0; i < kCardResources; ++i) card_cycles_[i] += of_pc[i] / residency.blocks;
    }
    const std::map<std::uint32_t, double> paths =
        critical_paths(program, demand.costs, demand.runs);
    alone_[kWaiting] = card.latency.block;
    for (const auto& [barrier, phase] : workload.phases) add_phase(phase, paths);
  }

  LaunchTiming run(double warps_per_block) const {
    const double full_waves = std::floor(residency_.blocks / residency_.at_once);
    const double rest = residency_.blocks - full_waves * residency_.at_once;
    BoundCycles cycles{};
    add_norm(cycles, wave(residency_.at_once), full_waves);
    const double full_cycles = sum_of(cycles);
    if (rest > 0) add_norm(cycles, wave(rest), 1);
    const double block_cycles =
        full_cycles * residency_.at_once + (sum_of(cycles) - full_cycles) * rest;
    // However short the others, the launch lasts as long as its longest block.
    const double unevenness =
        workload_.longest_block_life * residency_.blocks / std::max(workload_.block_lives, 1.0);
    const double longest = (sum_of(alone_) - card_.latency.block) * unevenness;
    cycles[kWaiting] += std::max(longest - sum_of(cycles), 0.0);

    const double hertz = card_.multiprocessor.hertz;
    LaunchTiming timing{.time = with_range(cycles), .seconds = seconds_by_pc(cycles)};
    timing.time.limit = limit_of(cycles);
    const double live_warps =
        workload_.block_lives > 0 ? workload_.warp_lives / workload_.block_lives : warps_per_block;
    const double slots = 1.0 * card_.multiprocessors * card_.threads_per_multiprocessor / kWarpSize;
    timing.achieved_occupancy = block_cycles * live_warps / (slots * timing.time.seconds * hertz);
    return timing;
  }

 private:
  /// One phase follows another. Within one the warps overlap, but as they start together, they all
  /// sit out the first long wait.
  void add_phase(const Phase& phase, const std::map<std::uint32_t, double>& paths) {
    UnitCycles units{};
    double waiting = 0;
    double first_wait = 0;
    for (const auto& [start, runs] : phase.all_warps) {
      const std::span<const Instruction> code = basic_block_at(program_, start);
      const double slowest_runs = phase.slowest_warp.at(start);
      const double path = paths.at(start) * slowest_runs / residency_.blocks;
      double latencies = 0;
      for (const Instruction& in : code) {
        const InstructionCost& cost = demand_.costs[in.pc];
        add_cycles(units, cost.cycles, runs / residency_.blocks);
        latencies += cost.latency;
        if (in.result_unused) continue;
        first_wait = std::max(
            first_wait, cost.latency * std::min(slowest_runs, phase.count) / residency_.blocks);
      }
      for (const Instruction& in : code)
        waiting_[in.pc] += path * demand_.costs[in.pc].latency / (latencies + 1);
      waiting += path;
    }
    add_cycles(units_, units, 1);
    first_wait = std::min(first_wait, waiting);
    alone_[kWaiting] += first_wait;
    BoundCycles powers = bounds_of(units, waiting - first_wait);
    for (double& term : powers) term = raised(term);
    add_norm(alone_, powers, 1);
  }

  /// The terms of the norm for blocks that run at once: a block's time alone, and what it waits for
  /// the others on its multiprocessor and on the card.
  [[nodiscard]] BoundCycles wave(double blocks) const {
    const double together = std::ceil(blocks / card_.multiprocessors);
    const BoundCycles own = bounds_of(units_, 0);
    BoundCycles all{};
    for (unsigned bound = 0; bound < kBounds; ++bound) all[bound] = own[bound] * together;
    all[kMemorySystem] = std::max(all[kMemorySystem], std::ranges::max(card_cycles_) * blocks);
    all[kDispatch] = kDispatchCycles * blocks;
    BoundCycles powers{};
    const double alone = sum_of(alone_);
    for (unsigned bound = 0; bound < kBounds; ++bound)
      powers[bound] =
          raised(alone) * alone_[bound] / alone + raised(all[bound]) - raised(own[bound]);
    return powers;
  }

  [[nodiscard]] CardResource busiest_resource() const {
    return static_cast<CardResource>(busiest(card_cycles_, kDram, kLink));
  }

  [[nodiscard]] bool is_port_bound() const {
    return units_[kL2PortUnit] * residency_.per_multiprocessor >
           card_cycles_[busiest_resource()] * residency_.at_once;
  }

  [[nodiscard]] Limit limit_of(const BoundCycles& cycles) const {
    const unsigned bound = busiest(cycles, kWaiting, kDispatch);
    const double total = sum_of(cycles);
    if (bound == kDispatch || card_.launch_seconds * card_.multiprocessor.hertz > total)
      return Limit::kLaunch;
    if (bound == kMemorySystem && !is_port_bound()) {
      return std::array{Limit::kMemory, Limit::kL2, Limit::kAtomics,
                        Limit::kCopies}[busiest_resource()];
    }
    // Multiprocessors that have no block, or fewer than the others, are the greater loss.
    const double rounds = residency_.blocks / card_.multiprocessors;
    if (bound == kWaiting || rounds < 0.5) return Limit::kLatency;
    if (rounds < 0.7 * std::ceil(rounds)) return Limit::kLastWave;
    if (bound == kMemorySystem) return Limit::kL2;
    if (bound == kBanks) return bank_limit();
    return std::array{Limit::kInstructionIssue, Limit::kSinglePrecision,  Limit::kIntegerArithmetic,
                      Limit::kDoublePrecision,  Limit::kSpecialFunctions, Limit::kTensorCores,
                      Limit::kLatency}[named_arithmetic_unit()];
  }

  /// Every instruction is issued, so a pipe that is nearly as busy says more.
  [[nodiscard]] unsigned named_arithmetic_unit() const {
    const unsigned pipe = busiest(units_, kFp32Unit, kBarrierUnit);
    return units_[pipe] > 0.75 * units_[kIssueUnit] ? pipe : unsigned{kIssueUnit};
  }

  [[nodiscard]] Limit bank_limit() const {
    const unsigned unit = busiest(units_, kLoadStoreUnit, kL1DataUnit);
    std::array<double, 3> cycles{};
    for (const auto& [start, runs] : demand_.runs) {
      for (const Instruction& in : basic_block_at(program_, start)) {
        const bool in_l1 = workload_.banks[in.pc].global_requests != 0 || in.space == Space::kLocal;
        cycles[in.access == AccessKind::kAtomic ? 2
               : in_l1                          ? 0
                                                : 1] += runs * demand_.costs[in.pc].cycles[unit];
      }
    }
    return std::array{Limit::kL1, Limit::kSharedMemory, Limit::kAtomics}[busiest(cycles, 0, 2)];
  }

  /// The model's own error and the clock's are independent. DRAM does not follow that clock.
  [[nodiscard]] Prediction with_range(const BoundCycles& cycles) const {
    const MultiprocessorSpeeds& speeds = card_.multiprocessor;
    const double seconds = card_.launch_seconds + sum_of(cycles) / speeds.hertz;
    const double in_dram = busiest_resource() == kDram ? cycles[kMemorySystem] : 0;
    const double clocked = (sum_of(cycles) - in_dram) / speeds.hertz / seconds;
    const auto factor = [&](double error, double clock_ratio) {
      return std::exp(std::hypot(std::log(error), clocked * std::log(clock_ratio)));
    };
    return {.seconds = seconds,
            .low = seconds / factor(kErrorBelow, speeds.fastest_hertz / speeds.hertz),
            // A launch on its own costs about twice what it does among many.
            .high = seconds * factor(kErrorAbove, speeds.hertz / speeds.slowest_hertz) +
                    card_.launch_seconds};
  }

  /// Splits each bound's time among the instructions, as they load its busiest unit.
  [[nodiscard]] std::vector<double> seconds_by_pc(const BoundCycles& cycles) const {
    std::vector<BoundCycles> loads(program_.code.size());
    BoundCycles totals{};
    const unsigned arithmetic = busiest(units_, kIssueUnit, kBarrierUnit);
    const unsigned banks = busiest(units_, kLoadStoreUnit, kL1DataUnit);
    for (const auto& [start, runs] : demand_.runs) {
      for (const Instruction& in : basic_block_at(program_, start)) {
        const UnitCycles& units = demand_.costs[in.pc].cycles;
        const double memory =
            is_port_bound() ? runs * units[kL2PortUnit] : demand_.card[in.pc][busiest_resource()];
        loads[in.pc] = {waiting_[in.pc], runs * units[arithmetic], runs * units[banks], memory, 0};
        for (unsigned bound = 0; bound < kBounds; ++bound) totals[bound] += loads[in.pc][bound];
      }
    }
    std::vector<double> seconds(loads.size());
    for (unsigned bound = 0; bound < kBounds; ++bound) {
      if (totals[bound] == 0) continue;
      for (std::size_t pc = 0; pc < loads.size(); ++pc)
        seconds[pc] +=
            cycles[bound] / card_.multiprocessor.hertz * loads[pc][bound] / totals[bound];
    }
    return seconds;
  }

  const KernelProgram& program_;
  const Card& card_;
  const Residency& residency_;
  const Workload& workload_;
  const Demand& demand_;
  // All of these are for the average block.
  UnitCycles units_{};
  std::array<double, kCardResources> card_cycles_{};
  BoundCycles alone_{};          // its time with a multiprocessor to itself
  std::vector<double> waiting_;  // by pc
};

}  // namespace

LaunchTiming time_launch(const KernelProgram& program, const LaunchConfig& launch, const Card& card,
                         const Residency& residency, const Workload& workload,
                         const Demand& demand) {
  const double warps = std::ceil(static_cast<double>(launch.block.count()) / kWarpSize);
  return Timer(program, card, residency, workload, demand).run(warps);
}

}  // namespace gpulab::sim::model
