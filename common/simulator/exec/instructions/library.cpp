#include <algorithm>
#include <cstring>

#include "simulator/exec/addressing.hpp"
#include "simulator/exec/instructions/opcodes.hpp"
#include "simulator/exec/instructions/printf.hpp"

// The functions that the device's runtime provides.
namespace gpulab::sim {
namespace {

/// Hardware drops what overflows its buffer too.
constexpr std::size_t kMaxOutputBytes = std::size_t{16} << 20;
constexpr std::string_view kHeapName = "device heap";

/// One lane's call of a library function.
struct LibraryCall {
  const Instruction& instruction;
  Warp& warp;
  unsigned lane;

  [[nodiscard]] const CallSite& site() const {
    return warp.block->program.calls[instruction.target];
  }

  [[nodiscard]] std::uint64_t read_stack(std::uint32_t offset, unsigned size) const {
    std::uint64_t value = 0;
    for (unsigned i = 0; i < size; ++i)
      value |= std::to_integer<std::uint64_t>(warp.stack_bytes()[interleaved(offset + i, lane)])
               << 8 * i;
    return value;
  }

  [[nodiscard]] std::uint64_t argument(std::size_t index) const {
    const FrameSlot slot = site().arguments[index];
    return read_stack(warp.frame_bases[lane] + slot.offset, std::min(slot.size, 8U));
  }

  void give(std::uint64_t value) const {
    for (const FrameSlot& slot : site().results) {
      Row* words = warp.stacks + (warp.frame_bases[lane] + slot.offset) / 4;
      for (unsigned i = 0; 4 * i < std::min(slot.size, 8U); ++i) words[i][lane] = value >> 32 * i;
    }
  }

  /// Reads up to 8 bytes at a generic address. A bad address is reported and gives zero.
  [[nodiscard]] std::uint64_t read(Address address, unsigned size) const {
    const Region region = locate(instruction, warp, lane, address);
    std::uint64_t value = 0;
    warp.block->steps += 4;
    if (region.holds(address, size)) {
      if (region.space == Space::kLocal) return read_stack(address - region.base, size);
      std::memcpy(&value, region.bytes + (address - region.base), size);
    } else {
      Instruction load = instruction;
      load.access = AccessKind::kRead;
      load.access_bytes = size;
      report_bad_access(load, warp, lane, address);
    }
    return value;
  }

  [[nodiscard]] DeviceReader reader() const {
    return [this](Address address, unsigned size) { return read(address, size); };
  }
};

void call_vprintf(const LibraryCall& call) {
  Block& block = *call.warp.block;
  block.take_turn();
  const Printed printed = format_printf(call.reader(), call.argument(0), call.argument(1));
  std::string& output = block.grid.output;
  if (output.size() < kMaxOutputBytes) {
    output += printed.text;
    if (output.size() >= kMaxOutputBytes)
      output += "\ngpulab simulator: this launch has printed 16 MiB, and the rest is cut off.\n";
  }
  block.steps += 200 + printed.text.size();
  call.give(printed.arguments);
}

void call_assertfail(const LibraryCall& call) {
  const std::string text = read_string(call.reader(), call.argument(0));
  call.warp.block->report(
      Problem::kAssertion, call.instruction.pc, call.warp, lane_bit(call.lane),
      [&](DeviceFinding& finding) {
        finding.text = text;
        finding.details = {call.argument(1), call.argument(2), call.argument(3), call.argument(4)};
      });
  throw Stopped();
}

RunningGrid& grid_for_heap(const LibraryCall& call) {
  RunningGrid& grid = call.warp.block->grid;
  if (grid.restartable) throw Restart(Restart::kIrreversible);
  call.warp.block->steps += 200;
  return grid;
}

void call_malloc(const LibraryCall& call) {
  DeviceMemory& memory = grid_for_heap(call).memory;
  const std::size_t size = call.argument(0);
  Allocation* allocation =
      size <= memory.heap_limit && memory.heap_bytes <= memory.heap_limit - size
          ? memory.allocate(size, MemoryKind::kVariable)
          : nullptr;
  if (allocation != nullptr) {
    allocation->name = kHeapName;
    memory.heap_bytes += size;
  }
  memory.heap_was_full |= allocation == nullptr;
  call.give(allocation != nullptr ? allocation->address : 0);
}

void call_free(const LibraryCall& call) {
  RunningGrid& grid = grid_for_heap(call);
  Block& block = *call.warp.block;
  const Address address = call.argument(0);
  if (address == 0) return;
  Allocation* allocation = grid.memory.find(address);
  if (allocation == nullptr || allocation->freed || allocation->address != address ||
      allocation->name != kHeapName) {
    block.report(Problem::kBadFree, call.instruction.pc, call.warp, lane_bit(call.lane),
                 [&](DeviceFinding& finding) {
                   finding.place = describe_place(call.instruction, call.warp, call.lane, address);
                 });
    return;
  }
  grid.memory.heap_bytes -= allocation->size;
  grid.memory.release(*allocation);
  // That may have pushed an older allocation out of the quarantine.
  std::fill(block.worker.last_allocation.begin(), block.worker.last_allocation.end(), nullptr);
}

void call_set_conditional(const LibraryCall& call) {
  call.warp.block->take_turn();
  call.warp.block->grid.memory.conditions[call.argument(0)] = call.argument(1);
}

template <void (*Function)(const LibraryCall&)>
void call_for_each_lane(const Instruction& instruction, Warp& warp, Mask mask) {
  for (const unsigned lane : Lanes{mask}) Function({instruction, warp, lane});
}

}  // namespace

Handler find_library_function(std::string_view name, const CallSite& call) {
  const std::size_t arguments = call.arguments.size();
  if (name == "vprintf" && arguments == 2) return call_for_each_lane<call_vprintf>;
  if (name == "__assertfail" && arguments == 5) return call_for_each_lane<call_assertfail>;
  if (name == "malloc" && arguments == 1) return call_for_each_lane<call_malloc>;
  if (name == "free" && arguments == 1) return call_for_each_lane<call_free>;
  if (name == "cudaGraphSetConditional" && arguments == 2)
    return call_for_each_lane<call_set_conditional>;
  return nullptr;
}

}  // namespace gpulab::sim
