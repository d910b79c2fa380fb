#include "harness/halves.hpp"

void matmul_half(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const auto half_a = rounded_to_halves(a, rows * inner),
             half_b = rounded_to_halves(b, inner * cols);
#pragma omp parallel for
  for (int row = 0; row < rows; ++row)
    multiply_row(half_a.data(), half_b.data(), c, inner, cols, row);
}
