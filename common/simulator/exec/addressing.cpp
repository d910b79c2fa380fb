#include "simulator/exec/addressing.hpp"

#include <algorithm>

#include "simulator/exec/multipliers.hpp"

namespace gpulab::sim {
namespace {

constexpr Address kNullPages = Address{1} << 22;
constexpr std::uint64_t kMaxBadAccesses = 1'000'000;

/// The innermost frame that starts at or below the address; the innermost of all for a wild one.
[[gnu::noinline]] Region locate_frame(const Warp& warp, unsigned lane, Address address) {
  const KernelProgram& program = warp.block->program;
  const Function* function = &program.functions.at(program.kernel);
  std::uint32_t base = 0;
  for (const CallFrame& frame : warp.calls) {
    if (!has_lane(frame.lanes, lane)) continue;
    if (address - kStackBase < frame.base) break;
    function = frame.function;
    base = frame.base;
  }
  return {warp.stack_bytes(), kStackBase, base + function->addressable_from,
          base + function->frame_bytes, Space::kLocal};
}

Region locate_allocation(const Instruction& instruction, const Block& block, Address address) {
  Allocation*& allocation = block.worker.last_allocation[instruction.pc];
  if (allocation == nullptr || !allocation->contains(address)) {
    allocation = block.grid.memory.nearest(address);
    if (allocation == nullptr) return {};
  }
  const bool fenced =
      allocation->first_valid != 0 && block.program.reached_from_student(instruction.pc);
  return {allocation->bytes,
          allocation->address,
          static_cast<std::uint32_t>(fenced ? allocation->first_valid : 0),
          static_cast<std::uint32_t>(allocation->size),
          allocation->kind == MemoryKind::kConstant ? Space::kConstant : Space::kGlobal,
          allocation};
}

Problem diagnose(const Instruction& instruction, const Region& region, Address address) {
  if (region.allocation != nullptr && region.allocation->freed) return Problem::kUseAfterFree;
  if (region.holds(address, 1) && address % instruction.access_bytes != 0)
    return Problem::kMisaligned;
  if (region.holds(address, instruction.access_bytes)) return Problem::kReadOnly;
  if (region.allocation != nullptr || region.space != Space::kGlobal) return Problem::kOutOfBounds;
  if (address < kNullPages) return Problem::kNullPointer;
  const bool simulated = address >= kFunctionWindow && (address < kSharedWindow + kWindowBytes);
  const bool wild = simulated || DeviceMemory::is_device_address(address) || address >> 48 != 0;
  return wild ? Problem::kOutOfBounds : Problem::kHostPointer;
}

}  // namespace

Region locate_elsewhere(const Instruction& instruction, const Warp& warp, unsigned lane,
                        Address address) {
  const bool generic = instruction.space == Space::kGeneric;
  if (instruction.space == Space::kLocal || (generic && in_window(address, kLocalWindow))) {
    return locate_frame(warp, lane, address);
  }
  if (generic && in_window(address, kParameterWindow)) {
    const std::vector<std::byte>& parameters = warp.block->grid.launch.parameters;
    return {const_cast<std::byte*>(parameters.data()), kParameterBase, 0,
            static_cast<std::uint32_t>(parameters.size()), Space::kParameter};
  }
  return locate_allocation(instruction, *warp.block, address);
}

Place describe_place(const Instruction& instruction, const Warp& warp, unsigned lane,
                     Address address) {
  const Region region = locate(instruction, warp, lane, address);
  Place place{.space = region.space, .address = address, .access_bytes = instruction.access_bytes};
  place.is_fragment = instruction.operation() == "wmma";
  if (region.base == 0) return place;
  const std::uint32_t begin = region.allocation != nullptr ? 0 : region.begin;
  place.offset = static_cast<std::int64_t>(address - region.base - begin);
  place.size = region.end - begin;
  if (region.allocation != nullptr) {
    place.allocation = region.allocation->id;
    place.name = region.allocation->name;
  } else if (region.space == Space::kShared) {
    const std::size_t slot = (region.base - kSharedWindow) / kSharedSlotBytes - 1;
    place.name = warp.block->program.shared_arrays[slot].name;
    place.dynamic_shared = slot == 0;
  }
  return place;
}

Address generic_address(const Access& access, std::uint32_t offset) {
  if (access.space != Space::kShared) return access.allocation->address + offset;
  const std::vector<SharedArray>& arrays = access.warp->block->program.shared_arrays;
  const auto array = std::find_if(arrays.begin(), arrays.end(), [&](const SharedArray& candidate) {
    return offset - candidate.offset < candidate.size;
  });
  return kSharedWindow + shared_slot_base(array == arrays.end() ? 0 : array - arrays.begin()) +
         offset;
}

void report_bad_access(const Instruction& instruction, const Warp& warp, unsigned lane,
                       Address address) {
  Block& block = *warp.block;
  block.grid.require_one_thread();
  const Problem problem = diagnose(instruction, locate(instruction, warp, lane, address), address);
  block.report(problem, instruction.pc, warp, lane_bit(lane), [&](DeviceFinding& finding) {
    finding.place = describe_place(instruction, warp, lane, address);
    finding.place->multipliers = multipliers_of(instruction, block.program, block.grid.launch);
  });
  if (++block.grid.bad_accesses == kMaxBadAccesses) throw Stopped();
}

}  // namespace gpulab::sim
