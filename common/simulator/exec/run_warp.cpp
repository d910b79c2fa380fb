#include <algorithm>
#include <utility>

#include "simulator/exec/scheduler.hpp"

namespace gpulab::sim {
namespace {

/// A loop yields once it has read the same values this often, or has polled this often at all.
constexpr std::uint32_t kSpinRepeats = 4;
constexpr std::uint32_t kSpinPasses = 1U << 14;
/// How long a block runs on past its budget, to see which of its loops is the endless one.
constexpr std::uint64_t kStepsPastBudget = 1'000'000;
constexpr std::uint32_t kNowhere = UINT32_MAX;

bool is_spinning(SpinWatch& spin) {
  spin.polled = false;
  spin.repeats = spin.seen == spin.seen_before ? spin.repeats + 1 : 0;
  spin.seen_before = std::exchange(spin.seen, 0);
  return spin.repeats >= kSpinRepeats || ++spin.passes > kSpinPasses;
}

[[gnu::noinline]] void run_past_budget(const Instruction& jump, const Warp& warp, Mask lanes) {
  Block& block = *warp.block;
  if (block.grid.is_abandoned()) throw Stopped();
  block.grid.require_one_thread();
  // The student's loop, if there is one, rather than a library's or a call.
  const std::uint32_t span = (jump.control == Control::kBranch ? jump.pc - jump.target + 2 : 1) +
                             (block.program.reached_from_student(jump.pc) ? 1U << 30 : 0);
  HangSuspect& blamed = block.hang_suspect;
  if (span > blamed.span) blamed = {span, jump.pc, warp.thread(first_lane(lanes))};
  if (block.steps - block.step_limit > std::min(kStepsPastBudget, block.grid.options.step_budget)) {
    block.stop(Problem::kStepBudget, blamed.pc, blamed.thread);
  }
}

/// Every endless path comes through here: at a backward branch or a call.
void check_budget(const Instruction& jump, const Warp& warp, Mask lanes) {
  const Block& block = *warp.block;
  if (block.steps > block.step_limit || block.grid.is_abandoned())
    run_past_budget(jump, warp, lanes);
}

void branch_by_index(const Instruction& branch, Warp& warp, Mask lanes) {
  Block& block = *warp.block;
  const std::vector<std::uint32_t>& table = block.program.branch_tables[branch.target];
  const Row& indices = warp.rows[branch.source[0].row];
  check_budget(branch, warp, lanes);
  bool parted = false;
  for (const unsigned lane : Lanes{lanes}) {
    if (indices[lane] >= table.size()) block.stop(Problem::kBadCall, branch.pc, warp.thread(lane));
    make_ready(warp, table[indices[lane]], lane_bit(lane));
    parted |= table[indices[lane]] != table[indices[first_lane(lanes)]];
  }
  block.worker.executions[branch.pc].splits += parted ? 1 : 0;
}

/// Control instructions other than a plain branch. Leaves every live lane in some group.
void transfer(const Instruction& instruction, Warp& warp, Mask lanes) {
  switch (instruction.control) {
    case Control::kBranchIndexed:
      return branch_by_index(instruction, warp, lanes);
    case Control::kCall:
      check_budget(instruction, warp, lanes);
      return call_function(instruction, warp, lanes);
    case Control::kReturn:
      return return_from_function(warp, lanes);
    case Control::kBarrier:
      return arrive_at_barrier(instruction, warp, lanes);
    case Control::kCollective:
      if (arrive_at_collective(instruction, warp, lanes)) make_ready(warp, instruction.next, lanes);
      return;
    default:
      if ((lanes & warp.in_call) != 0) abandon_calls(warp, lanes);
      warp.live &= ~lanes;
  }
}

/// Runs up to the end of a basic block, and returns the control instruction there.
const Instruction& run_straight(const Instruction* instruction, Warp& warp, Mask lanes) {
  for (;; ++instruction) {
    // One test, for all that makes an instruction unusual.
    while ((static_cast<unsigned>(instruction->control) | instruction->guard.rows |
            static_cast<unsigned>(warp.watched)) == 0) {
      instruction->run(*instruction, warp, lanes);
      ++instruction;
    }
    if (warp.watched) [[unlikely]] {
      for (Observer* observer : warp.block->worker.observers.of(Topic::kInstruction))
        observer->instruction(*instruction, warp, lanes);
    }
    if (instruction->control != Control::kNone) return *instruction;
    const Mask mask = warp.guarded(*instruction, lanes);
    if (mask != 0) instruction->run(*instruction, warp, mask);
  }
}

/// Runs lanes together until they part, wait, or reach `horizon`, where other lanes are ready.
void run_group(Warp& warp, std::uint32_t pc, Mask lanes, std::uint32_t horizon) {
  Block& block = *warp.block;
  const Instruction* code = block.program.code.data();
  ExecutionCounts* executions = block.worker.executions.data();
  const unsigned threads = lanes == kAllLanes ? kWarpSize : std::popcount(lanes);
  const std::vector<Observer*>& tracers = block.worker.observers.of(Topic::kBasicBlock);
  while (pc < horizon) {
    for (Observer* observer : tracers) observer->basic_block(warp, pc);
    ++executions[pc].warps;
    executions[pc].threads += threads;
    const Instruction& last = run_straight(code + pc, warp, lanes);
    block.steps += last.pc - pc + 1;
    const Mask taken = warp.guarded(last, lanes);
    if (taken == 0) {
      pc = last.next;
      continue;
    }
    if (taken != lanes) make_ready(warp, last.next, lanes & ~taken);
    if (last.control != Control::kBranch) return transfer(last, warp, taken);
    if (taken != lanes) ++executions[last.pc].splits;
    pc = last.target;
    if (pc <= last.pc) {
      check_budget(last, warp, taken);
      if (warp.spin.polled && is_spinning(warp.spin)) {
        return warp.groups.push_back({pc, taken, LaneGroup::kYielded});
      }
    }
    if (taken != lanes) return make_ready(warp, pc, taken);
  }
  make_ready(warp, pc, lanes);
}

/// What a warp's groups are doing.
struct Outlook {
  Mask states = 0;                  ///< A bit for each state that some group is in.
  std::uint32_t lowest = kNowhere;  ///< The pcs of the first two ready groups.
  std::uint32_t horizon = kNowhere;

  explicit Outlook(const Warp& warp) {
    for (const LaneGroup& group : warp.groups) {
      states |= lane_bit(group.state);
      if (group.state != LaneGroup::kReady || group.pc == lowest) continue;
      horizon = std::min(horizon, std::max(lowest, group.pc));
      lowest = std::min(lowest, group.pc);
    }
  }
};

Mask take_ready_lanes(Warp& warp, std::uint32_t pc) {
  Mask lanes = 0;
  auto kept = warp.groups.begin();
  for (const LaneGroup& group : warp.groups) {
    if (group.state == LaneGroup::kReady && group.pc == pc) {
      lanes |= group.lanes;
    } else {
      *kept++ = group;
    }
  }
  warp.groups.erase(kept, warp.groups.end());
  return lanes;
}

}  // namespace

bool run_warp(Warp& warp) {
  while (true) {
    Outlook outlook(warp);
    if (has_lane(outlook.states, LaneGroup::kAtCollective)) {
      complete_collectives(warp);
      outlook = Outlook(warp);
    }
    if (outlook.lowest != kNowhere) {
      run_group(warp, outlook.lowest, take_ready_lanes(warp, outlook.lowest), outlook.horizon);
      continue;
    }
    if (!has_lane(outlook.states, LaneGroup::kYielded)) return false;
    for (LaneGroup& group : warp.groups) {
      if (group.state == LaneGroup::kYielded) group.state = LaneGroup::kReady;
    }
    return true;
  }
}

}  // namespace gpulab::sim
