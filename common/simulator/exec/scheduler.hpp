#pragma once

#include "simulator/exec/block.hpp"

// The parts of the scheduler, as they call each other.
namespace gpulab::sim {

/// Runs a warp until each lane has exited, waits or has yielded. Returns whether any yielded.
bool run_warp(Warp& warp);

/// Brings lanes to a collective. Returns true if it has run, and false if they have to wait.
bool arrive_at_collective(const Instruction& instruction, Warp& warp, Mask lanes);
/// Runs each collective whose members have all arrived, or exited.
void complete_collectives(Warp& warp);
/// For a block that is stuck: reports a collective that can never complete, and runs it anyway.
/// Returns false if the warp has none.
bool force_collective(Warp& warp);

void arrive_at_barrier(const Instruction& instruction, Warp& warp, Mask lanes);
/// Counts a warp whose lanes all wait at a barrier, and opens each barrier that is complete.
/// Returns whether any lane was released.
bool settle_barriers(Block& block, Warp& warp);

/// Fills the frame of a function that starts at `base` with the pattern of fresh memory.
void clear_frame(Warp& warp, Mask lanes, const Function& function, std::uint32_t base);
/// Ends every call that the lanes are in.
void abandon_calls(Warp& warp, Mask lanes);
/// Both leave the lanes as ready groups.
void call_function(const Instruction& call, Warp& warp, Mask lanes);
void return_from_function(Warp& warp, Mask lanes);

/// Adds lanes to the ready group at `pc`, or makes one.
inline void make_ready(Warp& warp, std::uint32_t pc, Mask lanes) {
  if (lanes == 0) return;
  for (LaneGroup& group : warp.groups) {
    if (group.pc == pc && group.state <= LaneGroup::kYielded) {
      group.lanes |= lanes;
      group.state = LaneGroup::kReady;
      return;
    }
  }
  warp.groups.emplace_back() = {pc, lanes};
}

}  // namespace gpulab::sim
