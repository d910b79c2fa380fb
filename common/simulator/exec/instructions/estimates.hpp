#pragma once

#include <cmath>
#include <numbers>

#include "simulator/exec/instructions/lane_values.hpp"

// Elementary functions of a float, with no branch or call, so that they vectorise. Each gives the
// correctly rounded result, or a NaN if it is not sure of that. It is never sure of a subnormal.
namespace gpulab::sim::estimate {

inline constexpr U32 kUnsure = 0x7FFF'FFFF;
/// Adding this rounds a small float to a whole number, which then lies in the low bits.
inline constexpr float kRounder = 0x1.8p23F;

inline float only_if(bool is_sure, float value) {
  return is_sure ? value : from_bits<float>(kUnsure);
}

/// `value` has an error of less than 2^-41 of itself.
inline float rounded(double value) {
  const auto lesser = static_cast<float>(value * (1 - 0x1p-39));
  return only_if(lesser == static_cast<float>(value * (1 + 0x1p-39)), lesser);
}

/// The first `Terms` terms of a power series. `Ratio(i)` is coefficient i over the one before it.
template <unsigned Terms, double (*Ratio)(unsigned), unsigned I = 0>
double series(double x) {
  constexpr double kCoefficient = [] {
    double product = 1;
    for (unsigned i = 1; i <= I; ++i) product *= Ratio(i);
    return product;
  }();
  if constexpr (I + 1 == Terms) {
    return kCoefficient;
  } else {
    return kCoefficient + x * series<Terms, Ratio, I + 1>(x);
  }
}

constexpr double exp2_ratio(unsigned i) { return std::numbers::ln2 / i; }
constexpr double sine_ratio(unsigned i) { return -1.0 / (2 * i * (2 * i + 1)); }
constexpr double atanh_ratio(unsigned i) { return (2.0 * i - 1) / (2 * i + 1); }

inline float exp2(float x) {
  const float whole = x + kRounder;
  const auto scale = from_bits<float>((to_bits(whole) + 127) << 23);
  return only_if(std::abs(x) < 125,
                 scale * rounded(series<11, exp2_ratio>(x - (whole - kRounder))));
}

inline float log2(float x) {
  constexpr U32 kRootOfHalf = 0x3F35'04F3;
  const S32 exponent = static_cast<S32>(to_bits(x) - kRootOfHalf) >> 23;
  const double near_one = from_bits<float>(to_bits(x) - (static_cast<U32>(exponent) << 23));
  const double s = (near_one - 1) / (near_one + 1);
  const double fraction = 2 * std::numbers::log2e * s * series<8, atanh_ratio>(s * s);
  return only_if(to_bits(x) - 0x0080'0000 < 0x7F00'0000, rounded(exponent + fraction));
}

/// Takes away the nearest zero of the function, a multiple of pi in two parts.
template <bool IsCosine>
float sine(float x) {
  constexpr float kPhase = IsCosine ? 0.5F : 0.0F;
  const float whole = (x * std::numbers::inv_pi_v<float> + kPhase) + kRounder;
  const double zero = (whole - kRounder) - kPhase;
  const double rest = (x - zero * 0x1.921FB544p1) - zero * 0x1.0B4611A626331p-33;
  const float value = rounded(rest * series<9, sine_ratio>(rest * rest));
  const bool is_in_range = to_bits(std::abs(x)) - to_bits(0x1p-60F) < 72U << 23;
  return only_if(is_in_range, from_bits<float>(to_bits(value) ^ to_bits(whole) << 31));
}

/// One step of Newton's method, from the exact error of a first guess.
inline float inverse_root(float x) {
  const float guess = 1 / std::sqrt(x);
  const float root = x * guess;
  const float error = std::fma(std::fma(-x, guess, root), guess, std::fma(-root, guess, 1.0F));
  const float lesser = std::fma(guess, 0.5F * error - 0x1p-40F, guess);
  const float greater = std::fma(guess, 0.5F * error + 0x1p-40F, guess);
  const bool is_in_range = to_bits(x) - to_bits(0x1p-100F) < 200U << 23;
  return only_if(is_in_range, only_if(lesser == greater, lesser));
}

}  // namespace gpulab::sim::estimate
