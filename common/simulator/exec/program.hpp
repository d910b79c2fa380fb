#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "simulator/exec/instruction.hpp"

namespace gpulab::sim {

// Generic addresses that are not global memory lie in windows of 4 GiB. A local or a parameter
// address is its own generic address; a shared address is an offset into its window.
inline constexpr Address kWindowBytes = Address{1} << 32;
inline constexpr Address kSharedWindow = 0x1F00'0000'0000;
inline constexpr Address kLocalWindow = 0x1E00'0000'0000;
inline constexpr Address kParameterWindow = 0x1D00'0000'0000;
inline constexpr Address kFunctionWindow = 0x1C00'0000'0000;
/// Stacks and parameters start in the middle of their windows, so negative indices stay inside.
inline constexpr Address kStackBase = kLocalWindow + kWindowBytes / 2;
inline constexpr Address kParameterBase = kParameterWindow + kWindowBytes / 2;

/// Each shared array has a slot of address space to itself, so an overrun hits no neighbour.
inline constexpr std::uint32_t kSharedSlotBytes = 1U << 22;
inline constexpr std::uint32_t kMaxSharedBytes = kSharedSlotBytes / 4;  ///< Static, and dynamic.
inline constexpr std::uint32_t kMaxBlockThreads = kWarpSize * kWarpSize;
/// The address in slot `index` at which the block's shared memory would start.
constexpr std::uint32_t shared_slot_base(std::size_t index) {
  return (index + 1) * kSharedSlotBytes + kSharedSlotBytes / 2;
}

// The first rows of every warp.
inline constexpr std::uint32_t kZeroRow = 0;
inline constexpr std::uint32_t kSinkRow = 2;     ///< The destination `_`.
inline constexpr std::uint32_t kCarryRow = 4;    ///< The condition code's carry, as a predicate.
inline constexpr std::uint32_t kScratchRow = 5;  ///< Three rows for a handler's own use.
inline constexpr std::uint32_t kReservedRows = 8;

struct SharedArray {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// One place where the code takes the address of an `extern __shared__` array.
struct DynamicSharedUse {
  std::string name;
  std::uint32_t row = 0;  ///< Of the constant that holds the address, which nothing else reads.
};

struct Location {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t caller = 0;  ///< An earlier location, or 0.
  std::uint32_t blamed = 0;  ///< The innermost location in a student's file, or 0.
};

struct SourceFile {
  std::string path;
  bool student = false;
};

struct FrameSlot {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// A frame holds the arguments of the calls that the function makes, then its own parameters and
/// results, then its local arrays.
struct Function {
  std::uint32_t entry = 0;
  std::uint32_t addressable_from = 0;
  std::uint32_t frame_bytes = 0;
  std::vector<FrameSlot> parameters;
  std::vector<FrameSlot> results;
  std::uint32_t first_row = 0;
  std::uint32_t row_count = 0;
  std::uint32_t predicate_rows = 0;          ///< They come first.
  std::vector<std::uint32_t> rows_to_clear;  ///< Those that may be read before they are written.

  [[nodiscard]] std::uint32_t frame_stride() const { return (frame_bytes + 15) / 16 * 16; }
  [[nodiscard]] bool holds_predicate(std::uint32_t index) const { return index < predicate_rows; }
};

struct CallSite {
  Address callee = 0;  ///< 0 for a call through the instruction's first source.
  std::vector<FrameSlot> arguments;
  std::vector<FrameSlot> results;
};

/// A row that is set when a warp starts, such as `%tid.x`.
struct SpecialRow {
  std::uint32_t row = 0;
  void (*fill)(const Warp&, Row&) = nullptr;
  bool depends_on_block = false;
};

/// A kernel and the functions that it calls, decoded.
///
/// The code is laid out so that running the lanes with the lowest pc first brings a warp together
/// again: callees come before callers, and a block before those that it leads to.
struct KernelProgram {
  std::vector<Instruction> code;
  std::map<Address, Function> functions;
  Address kernel = 0;
  std::vector<CallSite> calls;
  std::vector<std::vector<std::uint32_t>> branch_tables;
  std::vector<std::string> refusals;
  bool has_async_copies = false;

  std::uint32_t fixed_rows = kReservedRows;
  std::uint32_t row_count = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> constant_rows;  ///< Row and value.
  std::vector<SpecialRow> special_rows;

  /// By slot. The first is the dynamic array, which follows the others in memory.
  std::vector<SharedArray> shared_arrays{1};
  SharedArray reserved_shared;  ///< The one among them, if any, that starts as zeros.
  std::vector<DynamicSharedUse> dynamic_shared_uses;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t stack_bytes = 0;

  std::vector<SourceFile> files{1};
  std::vector<Location> locations{1};

  /// Whether the instruction itself is in a library's file. Without `-lineinfo`, none is.
  [[nodiscard]] bool is_library_code(std::uint32_t pc) const {
    return code[pc].location != 0 && !files[locations[code[pc].location].file].student;
  }
  [[nodiscard]] bool reached_from_student(std::uint32_t pc) const {
    return locations[code[pc].location].blamed != 0;
  }
};

}  // namespace gpulab::sim
