#include "harness/halves.hpp"

void matmul_half(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  multiply_in_order(a, b, c, rows, inner, cols);
}
