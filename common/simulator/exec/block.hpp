#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/exec/grid.hpp"
#include "simulator/exec/warp.hpp"

namespace gpulab::sim {

inline constexpr unsigned kBarriers = 16;

struct Barrier {
  Mask warps = 0;
  std::uint32_t arrivals = 0;  ///< In warps.
  std::uint32_t expected = 0;  ///< 0 for every live warp.
};

/// The loop to blame once the step budget is spent: the widest one that is still going round.
struct HangSuspect {
  std::uint32_t span = 0;
  std::uint32_t pc = 0;
  std::uint32_t thread = 0;
};

/// The state of one running block. It is used again for block after block.
struct Block {
  Block(RunningGrid& owner, Worker& host, std::uint32_t slot_number);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void start(std::uint64_t block_index);
  /// Runs until every thread has exited (true), or the block seems to wait for another (false).
  bool run();
  /// Waits for every earlier block to finish. It comes before anything whose order other blocks
  /// could notice, so results are those of running the blocks one by one.
  void take_turn() {
    if (!has_turn) grid.wait_for_turn(*this);
  }

  [[nodiscard]] ThreadSite site(std::uint32_t pc, std::uint32_t thread) const {
    return grid.site(pc, index, thread);
  }
  /// Logs a finding about the threads `lanes` of a warp; `describe` adds to its first occurrence.
  template <typename Describe>
  void report(Problem problem, std::uint32_t pc, const Warp& warp, Mask lanes,
              const Describe& describe) const {
    worker.findings.add({problem, pc, 0, 0}, index, std::popcount(lanes),
                        [&](DeviceFinding& finding) {
                          finding.site = site(pc, warp.thread(first_lane(lanes)));
                          describe(finding);
                        });
  }
  /// Logs a finding and ends the launch.
  [[noreturn]] void stop(Problem problem, std::uint32_t pc, std::uint32_t thread) const;

  RunningGrid& grid;
  Worker& worker;
  const KernelProgram& program;
  const std::uint32_t slot;  ///< Tells apart the blocks that one worker holds at once.

  std::uint64_t index = 0;
  Dim3 position;
  std::vector<Warp> warps;
  std::vector<std::byte> shared;
  Mask live_warps = 0;
  std::array<Barrier, kBarriers> barriers;
  Mask barriers_in_use = 0;
  std::uint64_t barriers_passed = 0;
  std::uint64_t atomic_changes = 0;  ///< Atomics that changed memory, as taking a lock does.

  std::uint64_t steps = 0;
  std::uint64_t step_limit = 0;
  HangSuspect hang_suspect;
  bool has_turn = false;
  std::uint64_t steps_before_turn = 0;

 private:
  std::vector<Row> rows_;
  std::vector<Row> stacks_;
};

}  // namespace gpulab::sim
