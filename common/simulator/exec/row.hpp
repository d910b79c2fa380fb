#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace gpulab::sim {

inline constexpr unsigned kWarpSize = 32;

/// One bit for each lane of a warp.
using Mask = std::uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

constexpr Mask lane_bit(unsigned lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, unsigned lane) { return (mask >> lane & 1) != 0; }
constexpr unsigned first_lane(Mask mask) { return std::countr_zero(mask); }

/// `for (unsigned lane : Lanes{mask})` visits the set bits, lowest first.
struct Lanes {
  Mask rest;

  [[nodiscard]] Lanes begin() const { return *this; }
  [[nodiscard]] static Lanes end() { return {0}; }
  unsigned operator*() const { return first_lane(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const Lanes&) const = default;
};

/// 32 bits of a register, for every lane. A 64-bit register is a low row followed by a high row;
/// a narrower one leaves the upper bits unspecified; a predicate is a Mask in element 0.
struct alignas(64) Row : std::array<std::uint32_t, kWarpSize> {};

/// lane_bit() as a table, which vectorises without variable shifts.
inline constexpr Row kLaneBits = [] {
  Row bits{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

/// Eight lanes: one AVX2 register, or two of SSE or NEON.
using Octet [[gnu::vector_size(32), gnu::may_alias]] = std::uint32_t;
inline constexpr unsigned kOctets = kWarpSize / 8;

inline Octet* octets(Row& row) { return reinterpret_cast<Octet*>(&row); }
inline const Octet* octets(const Row& row) { return reinterpret_cast<const Octet*>(&row); }

/// Picks eight of the sixteen lanes of `a` and `b`.
template <unsigned... Lane>
void pick(Octet& to, const Octet& a, const Octet& b) {
  using Floats [[gnu::vector_size(32)]] = float;  // They have the quicker shuffles.
  const auto first = reinterpret_cast<Floats>(a);
  const auto second = reinterpret_cast<Floats>(b);
#ifdef __clang__
  to = reinterpret_cast<Octet>(__builtin_shufflevector(first, second, Lane...));
#else
  to = reinterpret_cast<Octet>(__builtin_shuffle(first, second, Octet{Lane...}));
#endif
}

using Quartet [[gnu::vector_size(16)]] = std::uint32_t;

inline Quartet low_half(const Octet& octet) {
  return Quartet{octet[0], octet[1], octet[2], octet[3]};
}
inline Quartet high_half(const Octet& octet) {
  return Quartet{octet[4], octet[5], octet[6], octet[7]};
}

inline bool any_lane(const Octet& octet) {
  using Pair [[gnu::vector_size(16)]] = std::uint64_t;
  const auto folded = reinterpret_cast<Pair>(low_half(octet) | high_half(octet));
  return (folded[0] | folded[1]) != 0;
}

inline std::uint32_t least_lane(const Octet& octet) {
  const auto lesser = [](Quartet a, Quartet b) { return a < b ? a : b; };
  Quartet least = lesser(low_half(octet), high_half(octet));
  least = lesser(least, Quartet{least[2], least[3], least[0], least[1]});
  return lesser(least, Quartet{least[1], least[0], least[3], least[2]})[0];
}

/// Each byte of a mask, with a word of ones in place of each bit.
alignas(32) inline constexpr auto kWidenedMasks = [] {
  std::array<std::uint32_t, 8 * 256> masks{};
  for (unsigned i = 0; i < 8 * 256; ++i) masks[i] = 0 - (i / 8 >> i % 8 & 1);
  return masks;
}();

/// All ones in those of the `index`th eight lanes that are in `mask`.
inline const Octet& widened(Mask mask, unsigned index) {
  return *reinterpret_cast<const Octet*>(
      &kWidenedMasks[std::uint64_t{mask} * 8 >> 8 * index & 0x7F8]);
}

/// Sets those of the `index`th eight lanes that are in `mask`.
inline void blend(Row& to, unsigned index, const Octet& from, Mask mask) {
  octets(to)[index] ^= (octets(to)[index] ^ from) & widened(mask, index);
}

/// Copies the lanes in `mask`, and leaves the others.
inline void assign(Row& to, const Row& from, Mask mask) {
  if (mask == kAllLanes) [[likely]] {
#pragma GCC unroll 4
    for (unsigned i = 0; i < kOctets; ++i) octets(to)[i] = octets(from)[i];
  } else {
#pragma GCC unroll 4
    for (unsigned i = 0; i < kOctets; ++i) blend(to, i, octets(from)[i], mask);
  }
}

inline void assign(Row& to, std::uint32_t value) {
#pragma GCC unroll 8
  for (std::uint32_t& lane : to) lane = value;
}

inline void assign(Row& to, std::uint32_t value, Mask mask) {
  if (mask == kAllLanes) return assign(to, value);
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i) blend(to, i, Octet{} + value, mask);
}

/// The lanes for which `test(lane)` holds.
template <typename Test>
Mask lanes_where(const Test& test) {
  Mask lanes = 0;
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    lanes |= kLaneBits[lane] & (0 - Mask{test(lane)});
  return lanes;
}

/// The lanes that hold `value`.
inline Mask lanes_equal(const Row& row, std::uint32_t value) {
  return lanes_where([&](unsigned lane) { return row[lane] == value; });
}

}  // namespace gpulab::sim
