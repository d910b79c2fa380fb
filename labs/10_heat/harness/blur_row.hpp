/// @file
/// The blur on the host. The baselines and the cases share it.
#pragma once

#include "harness/blur.hpp"

/// Calls `add(col, weight, pixel)` for each term of each pixel in one row of the result.
template <class Add>
void for_each_term(const float* in, int rows, int cols, const float* weights, int radius, int row,
                   const Add& add) {
  for (int dy = -radius; dy <= radius; ++dy) {
    const float* line = in + nearest_inside(row + dy, rows) * cols;
    for (int dx = -radius; dx <= radius; ++dx) {
      const float weight = *weights++;
      for (int col = 0; col < cols; ++col) add(col, weight, line[nearest_inside(col + dx, cols)]);
    }
  }
}

/// Computes one row of `out`.
inline void blur_row(const float* in, float* out, int rows, int cols, const float* weights,
                     int radius, int row) {
  float* sums = out + row * cols;
  for (int col = 0; col < cols; ++col) sums[col] = 0;
  for_each_term(in, rows, cols, weights, radius, row,
                [=](int col, float weight, float pixel) { sums[col] += weight * pixel; });
}
