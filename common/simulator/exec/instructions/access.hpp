#pragma once

#include <algorithm>

#include "simulator/exec/addressing.hpp"
#include "simulator/exec/decode/decoder.hpp"

// From a memory instruction's addresses to checked accesses.
namespace gpulab::sim {

/// Takes the state space, the ordering, the scope and any cache hints into `decoder.out`.
void take_memory_modifiers(Decoder& decoder);

/// What runs a load or a store of elements of `type`, for instructions that are made of them.
Handler load_handler(Type type);
Handler store_handler(Type type);

/// The commonest case: each eight lanes have one address, or consecutive ones, as along the rows of
/// a tile. `leading` is the offset that lane 0's address has in its region.
inline bool find_regular_offsets(const Row& low, const Row& high, std::uint32_t leading,
                                 Access& access) {
  const std::uint32_t size = access.instruction->access_bytes;
  const std::uint32_t first = low[0];
  const std::uint32_t step = low[1] - first;
  if (step != 0 && step != size) return false;
  const Octet along = Octet{0, 1, 2, 3, 4, 5, 6, 7} * step;
  const std::uint32_t first_high = high[0];
  Octet stray{};
  std::uint32_t least = first;
  std::uint32_t most = first;
  std::uint32_t gaps = 0;
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i) {
    const std::uint32_t start = low[8 * i];
    stray |= ((octets(low)[i] - along) ^ start) | (octets(high)[i] ^ first_high);
    least = std::min(least, start);
    most = std::max(most, start);
    gaps |= start - first - 8 * i * size;
  }
  const std::uint64_t reach = std::uint64_t{most - first} + 7 * step;
  if (any_lane(stray) || (gaps & (size - 1)) != 0 || first - least > leading ||
      std::max(first, leading) + reach > UINT32_MAX)
    return false;
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i)
    octets(access.offsets)[i] = octets(low)[i] + (leading - first);
  access.low = leading - (first - least);
  access.high = leading + reach;
  access.is_contiguous = step != 0 && gaps == 0;
  access.step = step;
  return true;
}

/// Any pattern in which each address is aligned, and within 4 GiB after `zero`.
inline bool find_offsets(const Row& low, const Row& high, Address zero, std::uint32_t leading,
                         Access& access) {
  const auto zero_low = static_cast<std::uint32_t>(zero);
  const auto zero_high = static_cast<std::uint32_t>(zero >> 32);
  const std::uint32_t size = access.instruction->access_bytes;
  const Mask mask = access.mask;
  Octet in_sequence = Octet{0, 1, 2, 3, 4, 5, 6, 7} * size + (leading - first_lane(mask) * size);
  Octet least = Octet{} + leading;
  Octet most = least;
  Octet stray{};
  Octet scattered{};
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i, in_sequence += 8 * size) {
    const Octet& active = widened(mask, i);
    const auto borrow = reinterpret_cast<Octet>(octets(low)[i] < zero_low);
    const Octet offsets = ((octets(low)[i] - zero_low) & active) | (leading & ~active);
    stray |= ((octets(high)[i] - zero_high + borrow) | (offsets & (size - 1))) & active;
    scattered |= (offsets ^ in_sequence) & active;
    least = offsets < least ? offsets : least;
    most = offsets > most ? offsets : most;
    octets(access.offsets)[i] = offsets;
  }
  access.low = least_lane(least);
  access.high = ~least_lane(~most);
  access.is_contiguous = !any_lane(scattered);
  return !any_lane(stray);
}

/// The usual case, in vector code: every lane makes an aligned access within one region.
inline bool resolve_together(const Instruction& in, Warp& warp, Mask mask, Access& access) {
  const Row& low = warp.rows[in.source[0].row];
  const Row& high = warp.rows[in.source[0].rows == 2 ? in.source[0].row + 1 : kZeroRow];
  const unsigned leader = first_lane(mask);
  const Address address = (Address{high[leader]} << 32 | low[leader]) + in.offset;
  const Region region = locate(in, warp, leader, address);
  const std::uint32_t size = in.access_bytes;
  if (!region.holds(address, size) || !region.permits(in.access) ||
      ((address | region.base) & (size - 1)) != 0 ||
      (region.space == Space::kLocal && (mask & warp.in_call) != 0))
    return false;
  access.mask = mask;
  access.space = region.space;
  access.bytes = region.bytes;
  access.allocation = region.allocation;
  const auto leading = static_cast<std::uint32_t>(address - region.base);
  return ((mask == kAllLanes && find_regular_offsets(low, high, leading, access)) ||
          find_offsets(low, high, region.base - in.offset, leading, access)) &&
         access.low >= region.begin && access.high <= region.end - size;
}

/// Any other case. Reports the illegal lanes and returns them, and calls `perform` for each memory
/// that the others touch.
Mask access_lane_by_lane(const Instruction& in, Warp& warp, Mask mask,
                         void (*perform)(const Access&));

/// Turns offsets within each lane's stack into offsets within all of them.
inline void interleave(Access& access) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    access.offsets[lane] = interleaved(access.offsets[lane], lane);
  access.is_contiguous = false;
  access.high = access.step = UINT32_MAX;
}

/// Notes what a load that may be part of a spin loop is about to read.
void note_poll(const Access& access);

inline void show_to_observers(const Access& access, const Observers& observers) {
  if (access.space == Space::kShared) {
    for (Observer* observer : observers.of(Topic::kSharedAccess)) observer->shared_access(access);
  } else if (access.space == Space::kConstant) {
    for (Observer* observer : observers.of(Topic::kConstantAccess))
      observer->constant_access(access);
  } else {
    if (access.instruction->access != AccessKind::kRead) {
      for (Observer* observer : observers.of(Topic::kGlobalWrite)) observer->global_write(access);
    }
    for (Observer* observer : observers.of(Topic::kGlobalAccess)) observer->global_access(access);
  }
}

/// Readies a resolved access, and shows it to the observers.
inline void announce(Access& access) {
  const Instruction& in = *access.instruction;
  Block& block = *access.warp->block;
  if (access.space == Space::kLocal) {
    interleave(access);
    for (Observer* observer : block.worker.observers.of(Topic::kLocalAccess))
      observer->local_access(access);
  } else if (access.space != Space::kParameter) {
    if (in.semantics != Semantics::kWeak) {
      if (access.space == Space::kGlobal) block.take_turn();
      if (!in.result_unused) note_poll(access);
    }
    access.lanes = std::popcount(access.mask);
    show_to_observers(access, block.worker.observers);
  }
}

/// Calls `Perform(access)` for each memory that the lanes touch. Returns the lanes that may not.
template <void (*Perform)(const Access&)>
Mask for_each_access(const Instruction& in, Warp& warp, Mask mask) {
  Access access;
  access.instruction = &in;
  access.warp = &warp;
  warp.block->steps += 8 + std::popcount(mask) / 4;
  if (!resolve_together(in, warp, mask, access)) [[unlikely]]
    return access_lane_by_lane(in, warp, mask, Perform);
  announce(access);
  Perform(access);
  return 0;
}

}  // namespace gpulab::sim
