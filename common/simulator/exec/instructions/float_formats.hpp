#pragma once

#include <algorithm>
#include <cmath>

#include "simulator/exec/instructions/lanewise.hpp"

// Floating-point numbers of any of PTX's formats, as bits. A packed type means one element.
namespace gpulab::sim {

/// Exact, since a double holds every value of every format.
double to_double(U64 bits, Type type);
/// Rounds `significand` × 2^`exponent`.
U64 round_to_format(bool negative, U64 significand, int exponent, Type type, Rounding rounding);
/// A NaN becomes the format's canonical one.
U64 from_double(double value, Type type, Rounding rounding = Rounding::kNearest);
/// Replaces a subnormal by a zero of the same sign.
U64 flush_subnormal(U64 bits, Type type);

/// One source element of an instruction, after its `.ftz`.
inline double float_source(const Instruction& instruction, U64 bits, Type type) {
  return to_double(instruction.flush_subnormals ? flush_subnormal(bits, type) : bits, type);
}
/// One result element of an instruction, after its `.sat`, rounding and `.ftz`.
U64 float_result(const Instruction& instruction, double value);

/// Applies `function(shift)` to each element of a packed type, and packs the results.
template <typename Function>
U64 for_each_element(Type type, const Function& function) {
  return type.packed == 1 ? function(0) : low_bits(function(0), 16) | function(16) << 16;
}

/// Single-precision instructions give one NaN; double-precision ones keep a payload.
template <typename T>
T canonical(T value) {
  if constexpr (sizeof(T) == 4) return std::isnan(value) ? from_bits<float>(0x7FFF'FFFF) : value;
  return value;
}

/// The effect of `.ftz`.
inline float flushed(float value) {
  return from_bits<float>(to_bits(value) & (std::abs(value) < 0x1p-126F ? 0x8000'0000 : ~0U));
}

/// The effect of `.sat`.
inline float saturated(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

/// A NaN loses to a number, and -0 is less than +0.
template <typename T>
T float_minimum(T a, T b) {
  if (a == b) return from_bits<T>(to_bits(a) | to_bits(b));
  return a < b || std::isnan(b) ? a : b;
}
template <typename T>
T float_maximum(T a, T b) {
  if (a == b) return from_bits<T>(to_bits(a) & to_bits(b));
  return a > b || std::isnan(b) ? a : b;
}

}  // namespace gpulab::sim
