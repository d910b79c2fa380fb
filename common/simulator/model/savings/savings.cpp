#include "simulator/model/savings/savings.hpp"

#include "simulator/model/critical_path.hpp"
#include "simulator/model/savings/what_if.hpp"

namespace gpulab::sim::model {
namespace {

constexpr double kLeastSaving = 0.01;
constexpr double kLeastAdvisedSaving = 0.05;

/// Gives the saving the student's line that has the most blame.
void place(const WhatIf& changed, Saving& saving) {
  const KernelProgram& program = changed.program;
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> by_line;
  double most = 0;
  for (const auto& [pc, blame] : changed.blame) {
    const Location& blamed = program.locations[program.locations[program.code[pc].location].blamed];
    const double sum = by_line[{blamed.file, blamed.line}] += blame;
    if (blamed.line == 0 || sum <= most) continue;
    most = sum;
    saving.file = program.files[blamed.file].path;
    saving.line = static_cast<int>(blamed.line);
  }
}

}  // namespace

WhatIf::WhatIf(const ModelledLaunch& launch, const Dim3& shape, const Card& usual)
    : real(launch),
      card(usual),
      runs(launch.program.code.size()),
      program(launch.program),
      block(shape),
      residency(launch.residency),
      workload(launch.workload),
      levels(launch.levels),
      added(runs.size()) {
  for (const auto& [start, count] : launch.demand.runs) {
    for (const Instruction& in : basic_block_at(program, start)) runs[in.pc] = count;
  }
}

double WhatIf::seconds() const {
  std::vector<InstructionCost> costs = instruction_costs(program, card);
  for (const Instruction& in : program.code) {
    add_cycles(costs[in.pc].cycles, added[in.pc], 1);
    if (in.flops == 0) continue;
    for (double& cycles : costs[in.pc].cycles) cycles *= arithmetic;
  }
  return time_under_load(program, block, card, residency, workload, find_fusions(program), levels,
                         costs)
      .timing.seconds;
}

void WhatIf::repeat(const std::function<double(std::uint32_t)>& times) {
  std::vector<double> by_pc(program.code.size(), 1);
  for (const auto& [start, count] : real.demand.runs) {
    const double each = times(start);
    for (const Instruction& in : basic_block_at(program, start)) {
      by_pc[in.pc] = each;
      for (const auto field : kBankCounts) workload.banks[in.pc].*field *= each;
    }
  }
  for (auto& [barrier, phase] : workload.phases) {
    for (auto& [start, count] : phase.all_warps) count *= by_pc[start];
  }
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i].waits *= by_pc[workload.streams[i].pc];
}

std::vector<Saving> savings_of(const ModelledLaunch& launch, const Dim3& block, const Card& card) {
  const double seconds = launch.timing.seconds;
  // No change to a kernel makes its launch cheaper, and libraries' kernels are not ours to change.
  if (seconds < 2 * card.launch_seconds || launch.result.lines.empty()) return {};
  std::vector<Saving> savings;
  for (const auto remove :
       {coalesce, remove_bank_conflicts, use_constant_memory, tile_global_loads, reuse_shared_loads,
        share_out_work, combine_atomics, use_single_precision, use_fast_math,
        remove_integer_divisions, fill_warps, add_threads, raise_occupancy}) {
    WhatIf changed(launch, block, card);
    const Removed cause = remove(changed);
    if (!cause) continue;
    Saving saving{
        .cause = *cause, .seconds = seconds - changed.seconds(), .factor = changed.factor};
    place(changed, saving);
    // A library's own instructions, such as the divisions of an MDRangePolicy, are no advice.
    const bool is_the_librarys = !changed.blame.empty() && saving.line == 0;
    if (saving.seconds >= kLeastSaving * seconds && !is_the_librarys) savings.push_back(saving);
  }
  // A new design comes after a plain fault in the same memory, since it would inherit that fault.
  for (const auto& [fault, design] :
       {std::pair(Cause::kRepeatedWork, Cause::kRepeatedGlobalLoads),
        std::pair(Cause::kUncoalescedAccess, Cause::kRepeatedGlobalLoads),
        std::pair(Cause::kBankConflicts, Cause::kRepeatedSharedLoads)}) {
    const auto found = std::ranges::find(savings, Cause(fault), &Saving::cause);
    if (found == savings.end() || found->seconds < kLeastAdvisedSaving * seconds) continue;
    std::erase_if(savings, [cause = design](const Saving& each) { return each.cause == cause; });
  }
  return savings;
}

}  // namespace gpulab::sim::model
