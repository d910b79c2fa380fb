#pragma once

#include "simulator/exec/observer.hpp"

// What one request costs the memory system.
namespace gpulab::sim {

inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kLineBytes = 128;
inline constexpr unsigned kBanks = 32;
inline constexpr unsigned kBankBytes = 4;

/// Calls `visit(offset, lanes)` for each different address of a request.
template <typename Visit>
void for_each_address(const Access& access, const Visit& visit) {
  for (Mask rest = access.mask; rest != 0;) {
    const std::uint32_t offset = access.offsets[first_lane(rest)];
    const Mask same =
        access.is_contiguous ? rest & -rest : rest & lanes_equal(access.offsets, offset);
    visit(offset, same);
    rest &= ~same;
  }
}

struct Sectors {
  unsigned touched = 0;
  unsigned ideal = 0;  ///< If the same bytes lay side by side.
};

constexpr unsigned sectors_for(unsigned bytes) { return (bytes + kSectorBytes - 1) / kSectorBytes; }

Sectors count_scattered_sectors(const Access& access);

inline Sectors count_sectors(const Access& access) {
  if (access.low == access.high) return {1, 1};
  const unsigned size = access.instruction->access_bytes;
  if (!access.is_contiguous || access.high - access.low != (access.lanes - 1) * size)
    return count_scattered_sectors(access);
  const std::uint32_t skew = access.allocation->address % kSectorBytes;
  return {(access.high + skew) / kSectorBytes - (access.low + skew) / kSectorBytes + 1,
          sectors_for(access.lanes * size)};
}

/// The distinct cache lines, in whatever order the lanes use them.
unsigned count_lines(const Access& access);

/// Passes over shared memory's banks. An 8- or 16-byte access is served by half or quarter warp.
/// A load takes two of those at once if its lanes share addresses in pairs.
struct Wavefronts {
  unsigned total = 0;
  unsigned ideal = 0;  ///< With no bank conflict.
};

Wavefronts count_wavefronts(const Access& access);

inline unsigned count_bank_conflicts(const Access& access) {
  const Wavefronts wavefronts = count_wavefronts(access);
  return wavefronts.total - wavefronts.ideal;
}

}  // namespace gpulab::sim
