#include "harness/blur_row.hpp"

void blur(const float* in, float* out, int rows, int cols, const float* weights, int radius) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) blur_row(in, out, rows, cols, weights, radius, row);
}
