#include "simulator/exec/block.hpp"

#include <algorithm>

#include "simulator/exec/scheduler.hpp"

namespace gpulab::sim {
namespace {

/// After this many rounds in which a warp spun, other blocks get a chance.
constexpr unsigned kSpinRounds = 64;

/// Nothing can run. Mends a wrong mask if there is one, and otherwise ends the launch.
void break_deadlock(Block& block) {
  for (Warp& warp : block.warps) {
    if (force_collective(warp)) return;
  }
  const Warp& warp = block.warps[first_lane(block.live_warps)];
  const LaneGroup& group = warp.groups.front();
  block.stop(Problem::kDeadlock, group.pc, warp.thread(first_lane(group.lanes)));
}

}  // namespace

Block::Block(RunningGrid& owner, Worker& host, std::uint32_t slot_number)
    : grid(owner),
      worker(host),
      program(owner.program),
      slot(slot_number),
      warps(grid.thread_ids.size()),
      shared(program.shared_arrays[0].offset + grid.launch.dynamic_shared_bytes),
      rows_(warps.size() * program.row_count),
      stacks_(warps.size() * program.stack_bytes / 4) {
  for (std::uint32_t i = 0; i < warps.size(); ++i) {
    Warp& warp = warps[i];
    const std::uint64_t threads = grid.launch.block.count() - i * kWarpSize;
    warp.rows = &rows_[std::size_t{i} * program.row_count];
    warp.block = this;
    warp.stacks = stacks_.data() + std::size_t{i} * program.stack_bytes / 4;
    warp.index = i;
    warp.launched = threads >= kWarpSize ? kAllLanes : lane_bit(threads) - 1;
    for (const auto& [row, value] : program.constant_rows) assign(warp.rows[row], value);
    for (const SpecialRow& special : program.special_rows)
      special.fill(warp, warp.rows[special.row]);
  }
}

void Block::start(std::uint64_t block_index) {
  index = block_index;
  position = coordinates(index, grid.launch.grid);
  live_warps = kAllLanes >> (kWarpSize - warps.size());

  barriers_passed = 0;
  steps = 0;
  step_limit = grid.options.step_budget;
  hang_suspect = {};
  has_turn = false;
  // Nothing of the block before may show, or results would depend on which worker ran it.
  fill_fresh(shared.data(), shared.size());
  std::fill_n(shared.begin() + program.reserved_shared.offset, program.reserved_shared.size,
              std::byte{0});
  const Function& kernel = program.functions.at(program.kernel);
  for (Warp& warp : warps) {
    warp.live = warp.launched;
    warp.groups.assign(1, {kernel.entry, warp.live});
    warp.watched = warp.traced = false;
    warp.copies.clear();
    warp.spin = {};
    warp.rows[kCarryRow][0] = 0;
    for (const std::uint32_t row : kernel.rows_to_clear) assign(warp.rows[row], 0);
    for (const SpecialRow& special : program.special_rows) {
      if (special.depends_on_block) special.fill(warp, warp.rows[special.row]);
    }
    if (kernel.frame_bytes != 0) clear_frame(warp, kAllLanes, kernel, 0);
  }
  for (Observer* observer : worker.observers.of(Topic::kBeginBlock)) observer->begin_block(*this);
}

bool Block::run() {
  for (unsigned spins = 0; live_warps != 0;) {
    bool yielded = false;
    bool released = false;
    for (const unsigned i : Lanes{live_warps}) {
      yielded |= run_warp(warps[i]);
      if (warps[i].live == 0) live_warps &= ~lane_bit(i);
      released |= settle_barriers(*this, warps[i]);
    }
    if (yielded && ++spins == kSpinRounds) return false;
    if (!yielded && !released && live_warps != 0) break_deadlock(*this);
  }
  for (Observer* observer : worker.observers.of(Topic::kEndBlock)) observer->end_block(*this);
  return true;
}

void Block::stop(Problem problem, std::uint32_t pc, std::uint32_t thread) const {
  report(problem, pc, warps[thread / kWarpSize], lane_bit(thread % kWarpSize),
         [](DeviceFinding&) {});
  throw Stopped();
}

}  // namespace gpulab::sim
