#include "simulator/checks/access_shape.hpp"

#include <algorithm>

#include "simulator/exec/dispatch.hpp"

namespace gpulab::sim {
namespace {

constexpr std::uint32_t kNoKey = UINT32_MAX;

/// The lanes whose key no earlier lane has. Unless the keys are in order, it compares each lane
/// with all before it. That is more work than a search, but none of it waits.
Mask first_of_each(const Row& keys) {
  using Unaligned [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = std::uint32_t;
  const Octet* own = octets(keys);
  Row seen;
  Octet falls{};
  Octet before = Octet{} + kNoKey;
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i) {
    pick<7, 8, 9, 10, 11, 12, 13, 14>(before, i == 0 ? before : own[i - 1], own[i]);
    octets(seen)[i] = reinterpret_cast<Octet>(own[i] == before);
    falls |= reinterpret_cast<Octet>(own[i] + 1 < before + 1);
  }
  if (!any_lane(falls)) return lanes_equal(seen, 0);
  std::array<Row, 2> padded;
  assign(padded[0], kNoKey);
  assign(padded[1], keys, kAllLanes);
  const auto* words = reinterpret_cast<const std::uint32_t*>(padded.data()) + kWarpSize;
  for (unsigned back = 1; back <= 8; ++back) {
#pragma GCC unroll 4
    for (unsigned j = 0; j < kOctets; ++j) {
      before = *reinterpret_cast<const Unaligned*>(words + 8 * j - back);
#pragma GCC unroll 4
      for (unsigned i = j; i < kOctets; ++i)
        octets(seen)[i] |= reinterpret_cast<Octet>(own[i] == before);
    }
  }
  return lanes_equal(seen, 0);
}

/// How many different values the low five bits of `units` take.
unsigned count_in_32(const Row& units) {
  Mask seen = 0;
#pragma GCC unroll 4
  for (const std::uint32_t unit : units) seen |= lane_bit(unit % 32);
  return std::popcount(seen);
}

/// How many different values `(offset + skew) >> shift` takes. Inactive lanes add none.
unsigned count_distinct(const Access& access, std::uint32_t skew, unsigned shift) {
  Row units;
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i)
    octets(units)[i] = (octets(access.offsets)[i] + skew) >> shift;
  const bool are_close = ((access.high + skew) >> shift) - ((access.low + skew) >> shift) < 32;
  return are_close ? count_in_32(units) : std::popcount(first_of_each(units));
}

Sectors sectors_of(const Access& access) {
  const unsigned size = access.instruction->access_bytes;
  const std::uint32_t skew = access.allocation->address % kSectorBytes;
  const unsigned sectors = count_distinct(access, skew, std::countr_zero(kSectorBytes));
  const unsigned elements =
      sectors == access.lanes ? sectors : count_distinct(access, skew, std::countr_zero(size));
  return {sectors, sectors_for(elements * size)};
}

unsigned lines_of(const Access& access) {
  return count_distinct(access, 0, std::countr_zero(kLineBytes));
}

/// Whether each active lane has the address of lane `lane ^ Distance`, if that is active too.
template <unsigned Distance>
bool is_paired(const Access& access) {
  Mask differing = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const bool differs = access.offsets[lane] != access.offsets[lane ^ Distance];
    differing |= (access.mask >> (lane ^ Distance) & Mask{differs}) << lane;
  }
  return (differing & access.mask) == 0;
}

Wavefronts wavefronts_of(const Access& access) {
  // A wide access covers neighbouring banks, so it is judged as fewer, wider banks and lanes.
  const unsigned size = std::max<unsigned>(access.instruction->access_bytes, kBankBytes);
  const unsigned shift = std::countr_zero(size);
  const unsigned banks = kBanks * kBankBytes >> shift;
  const bool merges = size > kBankBytes && access.instruction->access == AccessKind::kRead &&
                      (access.low == access.high || is_paired<1>(access) || is_paired<2>(access));
  const unsigned group = merges ? 2 * banks : banks;
  const bool may_conflict = (access.high >> shift) - (access.low >> shift) >= banks;
  Row units;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) units[lane] = access.offsets[lane] >> shift;
  Mask firsts = 0;  // The first lane of its group with its address.
  if (may_conflict) {
    Row keys;
    const unsigned group_shift = std::countr_zero(group);
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      keys[lane] = units[lane] | lane >> group_shift << (32 - shift);
    assign(keys, kNoKey, ~access.mask);
    firsts = first_of_each(keys) & access.mask;
    if (size == kBankBytes && count_in_32(units) == static_cast<unsigned>(std::popcount(firsts)))
      return {1, 1};
  }
  Wavefronts wavefronts;
  for (unsigned first = 0; first < kWarpSize; first += group) {
    const Mask lanes = access.mask & (kAllLanes >> (kWarpSize - group)) << first;
    if (lanes == 0) continue;
    std::array<std::uint8_t, kBanks> depth{};
    std::uint8_t deepest = 1;
    for (const unsigned lane : Lanes{lanes & firsts})
      deepest = std::max(deepest, ++depth[units[lane] & (banks - 1)]);
    wavefronts.total += deepest;
    ++wavefronts.ideal;
  }
  return wavefronts;
}

}  // namespace

Sectors count_scattered_sectors(const Access& access) {
  static const auto count = fastest<&sectors_of>();
  return count(access);
}

unsigned count_lines(const Access& access) {
  static const auto count = fastest<&lines_of>();
  return count(access);
}

Wavefronts count_wavefronts(const Access& access) {
  const unsigned size = access.instruction->access_bytes;
  if (size <= kBankBytes) {
    if (access.high - access.low <= (kBanks - 1) * kBankBytes) return {1, 1};
  } else if (access.is_contiguous && access.mask == kAllLanes) {
    return {size / kBankBytes, size / kBankBytes};
  }
  static const auto count = fastest<&wavefronts_of>();
  return count(access);
}

}  // namespace gpulab::sim
