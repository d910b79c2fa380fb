#include "harness/sparse_matrix.hpp"

void spmv(const Csr<float>& a, const float* x, float* y) {
  // Rows differ in length, so a thread takes a few more whenever it is free.
#pragma omp parallel for schedule(dynamic, 256)
  for (int row = 0; row < a.rows; ++row) y[row] = row_times(a, row, x);
}
