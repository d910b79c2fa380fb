#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/exec/program.hpp"

namespace gpulab::sim {

struct Block;

/// Lanes that are at the same instruction.
struct LaneGroup {
  enum State : std::uint8_t { kReady, kYielded, kAtCollective, kAtBarrier };

  std::uint32_t pc = 0;
  Mask lanes = 0;
  State state = kReady;
  std::uint8_t barrier = 0;  ///< The number of the one that it is at.
};

/// One call, by lanes whose outer calls are the same too.
struct CallFrame {
  const Function* function = nullptr;
  std::uint32_t call_pc = 0;
  std::uint32_t base = 0;  ///< Where the frame starts in each lane's stack.
  std::uint32_t callers_base = 0;
  std::uint32_t depth = 0;
  Mask callers = 0;
  Mask lanes = 0;  ///< Those that have not returned.
  /// If the function was already running, the registers of each of the callers in turn.
  std::vector<std::uint32_t> saved;
};

/// The lanes' stacks are interleaved word by word, as on a card. So a variable is a row.
constexpr std::uint32_t interleaved(std::uint32_t offset, unsigned lane) {
  return offset / 4 * sizeof(Row) + 4 * lane + offset % 4;
}

/// Recognises a loop that waits for another thread: it reads the same values again and again.
struct SpinWatch {
  bool polled = false;
  std::uint64_t seen = 0;  ///< A hash of what this pass of the loop read.
  std::uint64_t seen_before = 0;
  std::uint32_t repeats = 0;
  std::uint32_t passes = 0;

  void note(std::uint64_t value) {
    polled = true;
    seen = (seen + value + 1) * 0x9E37'79B9'7F4A'7C15;
  }
};

/// One lane's `cp.async`, between its start and the wait that covers it.
struct AsyncCopy {
  std::uint32_t offset = 0;  ///< In the block's shared memory.
  std::uint32_t bytes = 0;
  std::uint32_t lane = 0;
  std::uint32_t commits = 0;  ///< How many groups the lane has committed since, its own among them.
  std::array<std::byte, 16> data;
};

struct Warp {
  Row* rows = nullptr;
  Block* block = nullptr;
  Row* stacks = nullptr;  ///< KernelProgram::stack_bytes for each lane.
  std::uint32_t index = 0;
  Mask launched = 0;
  Mask live = 0;
  bool watched = false;  ///< Set by an observer that wants to see every instruction.
  bool traced = false;   ///< It stays watched to its end.
  bool counted_at_barrier = false;
  std::vector<LaneGroup> groups;  ///< Every live lane but those that are running.
  SpinWatch spin;
  std::vector<AsyncCopy> copies;

  // What each lane brought to a collective instruction.
  Row members;
  std::array<Row, 2> offered;
  Mask meeting = 0;  ///< The lanes whose collective is being completed.

  Mask in_call = 0;              ///< Lanes with a frame above the kernel's.
  std::vector<CallFrame> calls;  ///< From the oldest.
  Row frame_bases{};             ///< Of the function that each lane is in.

  [[nodiscard]] Mask predicate(const Operand& operand) const {
    return rows[operand.row][0] ^ (operand.negated ? kAllLanes : 0);
  }
  void set_predicate(const Operand& operand, Mask value, Mask mask) const {
    Mask& bits = rows[operand.row][0];
    bits = (bits & ~mask) | (value & mask);
  }
  /// The lanes of `mask` that the instruction's guard lets through.
  [[nodiscard]] Mask guarded(const Instruction& instruction, Mask mask) const {
    return instruction.guard.rows == 0 ? mask : mask & predicate(instruction.guard);
  }

  [[nodiscard]] std::uint64_t value(const Operand& operand, unsigned lane) const {
    if (operand.is_predicate) return has_lane(predicate(operand), lane) ? 1 : 0;
    const std::uint64_t low = rows[operand.row][lane];
    return operand.rows == 2 ? low | std::uint64_t{rows[operand.row + 1][lane]} << 32 : low;
  }
  void set_value(const Operand& operand, unsigned lane, std::uint64_t value) const {
    if (operand.is_predicate) {
      set_predicate(operand, value != 0 ? kAllLanes : 0, lane_bit(lane));
      return;
    }
    rows[operand.row][lane] = static_cast<std::uint32_t>(value);
    if (operand.rows == 2) rows[operand.row + 1][lane] = value >> 32;
  }

  [[nodiscard]] std::byte* stack_bytes() const { return reinterpret_cast<std::byte*>(stacks); }
  /// The lane's place in its block.
  [[nodiscard]] std::uint32_t thread(unsigned lane) const { return index * kWarpSize + lane; }
};

}  // namespace gpulab::sim
