/// @file
/// Halves on the host. The baselines and the cases share them.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/matmul_half.hpp"

/// The nearest half. It keeps 11 significant bits, of which none is worth less than 2⁻²⁴.
inline float round_to_half(float value) {
  if (value == 0) return value;
  const int last_bit = std::max(std::ilogb(value) - 10, -24);
  return std::ldexp(std::nearbyint(std::ldexp(value, -last_bit)), last_bit);
}

inline std::vector<float> rounded_to_halves(const float* values, int count) {
  std::vector<float> halves(count);
  std::transform(values, values + count, halves.begin(), round_to_half);
  return halves;
}

/// Computes one row of `c`.
inline void multiply_row(const float* a, const float* b, float* c, int inner, int cols, int row) {
  float* sums = c + row * cols;
  std::fill_n(sums, cols, 0.0F);
  for (int k = 0; k < inner; ++k) {
    const float factor = a[row * inner + k];
    for (int col = 0; col < cols; ++col) sums[col] += factor * b[k * cols + col];
  }
}

inline void multiply_in_order(const float* a, const float* b, float* c, int rows, int inner,
                              int cols) {
  const auto half_a = rounded_to_halves(a, rows * inner),
             half_b = rounded_to_halves(b, inner * cols);
  for (int row = 0; row < rows; ++row)
    multiply_row(half_a.data(), half_b.data(), c, inner, cols, row);
}
