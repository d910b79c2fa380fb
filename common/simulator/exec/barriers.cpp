#include "simulator/exec/barriers.hpp"

#include "simulator/exec/scheduler.hpp"

namespace gpulab::sim {
namespace {

constexpr std::uint64_t kBarrierSteps = 8;

const Instruction& instruction_at(const Warp& warp, const LaneGroup& group) {
  return warp.block->program.code[group.pc];
}

std::uint32_t barrier_operand(const Instruction& in, const Warp& warp, Mask lanes, unsigned index) {
  const std::uint32_t row = in.source[index].row;
  return row == kZeroRow ? 0 : warp.rows[row][first_lane(lanes)];
}

void release_warp(Warp& warp) {
  warp.counted_at_barrier = false;
  for (LaneGroup& group : warp.groups) group = {instruction_at(warp, group).next, group.lanes};
}

/// Counts the warp if all its lanes wait at one barrier. Returns true if it need not stay.
bool count_arrival(Block& block, Warp& warp) {
  if (warp.counted_at_barrier || warp.groups.empty()) return false;
  const LaneGroup& first = warp.groups.front();
  for (const LaneGroup& group : warp.groups) {
    if (group.state != LaneGroup::kAtBarrier) return false;
    if (group.barrier != first.barrier) return false;
  }
  const Instruction& instruction = instruction_at(warp, first);
  block.steps += kBarrierSteps;
  Barrier& barrier = block.barriers[first.barrier];
  barrier.warps |= lane_bit(warp.index);
  ++barrier.arrivals;
  block.barriers_in_use |= lane_bit(first.barrier);
  barrier.expected =
      (barrier_operand(instruction, warp, first.lanes, 1) + kWarpSize - 1) / kWarpSize;
  warp.counted_at_barrier = instruction.variant != kBarrierArrive;
  if (!warp.counted_at_barrier) release_warp(warp);
  return !warp.counted_at_barrier;
}

/// `bar.red`: gives every waiting thread the count, conjunction or disjunction of a predicate.
void reduce_over(Block& block, Mask warps) {
  unsigned threads = 0;
  unsigned votes = 0;
  for (const unsigned i : Lanes{warps}) {
    for (const LaneGroup& group : block.warps[i].groups) {
      const Operand& vote = instruction_at(block.warps[i], group).source[2];
      threads += std::popcount(group.lanes);
      votes += std::popcount(block.warps[i].predicate(vote) & group.lanes);
    }
  }
  const std::array<unsigned, 3> results{votes, votes == threads ? 1U : 0U, votes > 0 ? 1U : 0U};
  for (const unsigned i : Lanes{warps}) {
    for (const LaneGroup& group : block.warps[i].groups) {
      const Instruction& instruction = instruction_at(block.warps[i], group);
      if (instruction.variant >= kBarrierWait) continue;
      for (const unsigned lane : Lanes{group.lanes}) {
        block.warps[i].set_value(instruction.destination[0], lane, results[instruction.variant]);
      }
    }
  }
}

void open_barrier(Block& block, unsigned number) {
  Barrier& barrier = block.barriers[number];
  for (Observer* observer : block.worker.observers.of(Topic::kBlockBarrier))
    observer->block_barrier(block, barrier.warps);
  Mask waiting = 0;
  bool reduces = false;
  for (const unsigned i : Lanes{barrier.warps}) {
    const Warp& warp = block.warps[i];
    if (!warp.counted_at_barrier || warp.groups.front().barrier != number) continue;
    waiting |= lane_bit(i);
    reduces |= instruction_at(warp, warp.groups.front()).variant < kBarrierWait;
  }
  if (reduces) reduce_over(block, waiting);
  for (const unsigned i : Lanes{waiting}) release_warp(block.warps[i]);
  barrier = {};
  block.barriers_in_use &= ~lane_bit(number);
  ++block.barriers_passed;
}

}  // namespace

void arrive_at_barrier(const Instruction& instruction, Warp& warp, Mask lanes) {
  const auto number =
      static_cast<std::uint8_t>(barrier_operand(instruction, warp, lanes, 0) % kBarriers);
  warp.groups.emplace_back() = {instruction.pc, lanes, LaneGroup::kAtBarrier, number};
}

bool settle_barriers(Block& block, Warp& warp) {
  bool released = count_arrival(block, warp);
  for (const unsigned number : Lanes{block.barriers_in_use}) {
    const Barrier& barrier = block.barriers[number];
    // As on hardware, threads that have exited are not waited for.
    const bool everybody = (block.live_warps & ~barrier.warps) == 0;
    if (everybody || (barrier.expected != 0 && barrier.arrivals >= barrier.expected)) {
      open_barrier(block, number);
      released = true;
    }
  }
  return released;
}

}  // namespace gpulab::sim
