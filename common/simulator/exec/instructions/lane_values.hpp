#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "simulator/exec/warp.hpp"

// Rows as typed values, laid out so that a loop over the lanes becomes vector code.
namespace gpulab::sim {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S16 = std::int16_t;
using S32 = std::int32_t;
using S64 = std::int64_t;

/// A 64-bit integer as its two rows hold it. Common instructions are quickest in this form.
struct Halves {
  U32 low;
  U32 high;
};

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 8, U64, U32>;

template <typename T>
constexpr T from_bits(U64 bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
  } else {
    return static_cast<T>(bits);
  }
}

template <typename T>
constexpr BitsOf<T> to_bits(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<BitsOf<T>>(value);
  } else {
    return static_cast<BitsOf<T>>(value);
  }
}

/// The rows of an operand, read as T.
template <typename T>
struct Source {
  const Row* rows;

  T operator[](unsigned lane) const {
    if constexpr (std::is_same_v<T, Halves>) {
      return {rows[0][lane], rows[1][lane]};
    } else if constexpr (sizeof(T) == 8) {
      return from_bits<T>(rows[0][lane] | U64{rows[1][lane]} << 32);
    } else {
      return from_bits<T>(rows[0][lane]);
    }
  }
};

/// What an instruction has computed, until it goes to the active lanes of its destination.
template <typename T>
struct Results {
  static constexpr unsigned kRows = sizeof(T) == 8 ? 2 : 1;
  Row rows[kRows];

  void set(unsigned lane, T value) {
    if constexpr (std::is_same_v<T, Halves>) {
      rows[0][lane] = value.low;
      rows[1][lane] = value.high;
    } else {
      rows[0][lane] = static_cast<U32>(to_bits(value));
      if constexpr (kRows == 2) rows[1][lane] = to_bits(value) >> 32;
    }
  }
};

/// Values in the order 0 1 4 5 2 3 6 7 within each eight lanes. In that order, AVX2 joins two rows
/// into 64-bit values, or parts them again, with one instruction for four values.
template <typename T>
struct Reordered {
  alignas(32) BitsOf<T> bits[kWarpSize];

  Reordered() = default;
  explicit Reordered(const Row* rows) {
    auto* to = reinterpret_cast<Octet*>(bits);
#pragma GCC unroll 4
    for (unsigned i = 0; i < kOctets; ++i) {
      const Octet& low = octets(rows[0])[i];
      if constexpr (sizeof(T) == 8) {
        pick<0, 8, 1, 9, 4, 12, 5, 13>(to[2 * i], low, octets(rows[1])[i]);
        pick<2, 10, 3, 11, 6, 14, 7, 15>(to[2 * i + 1], low, octets(rows[1])[i]);
      } else {
        pick<0, 1, 4, 5, 2, 3, 6, 7>(to[i], low, low);
      }
    }
  }

  T operator[](unsigned place) const { return from_bits<T>(bits[place]); }
  void set(unsigned place, T value) { bits[place] = to_bits(value); }

  void put_in_order(Row* rows) const {
    const auto* from = reinterpret_cast<const Octet*>(bits);
#pragma GCC unroll 4
    for (unsigned i = 0; i < kOctets; ++i) {
      if constexpr (sizeof(T) == 8) {
        pick<0, 2, 8, 10, 4, 6, 12, 14>(octets(rows[0])[i], from[2 * i], from[2 * i + 1]);
        pick<1, 3, 9, 11, 5, 7, 13, 15>(octets(rows[1])[i], from[2 * i], from[2 * i + 1]);
      } else {
        pick<0, 1, 4, 5, 2, 3, 6, 7>(octets(rows[0])[i], from[i], from[i]);
      }
    }
  }
};

}  // namespace gpulab::sim
