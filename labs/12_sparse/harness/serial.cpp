#include "harness/sparse_matrix.hpp"

void spmv(const Csr<float>& a, const float* x, float* y) {
  for (int row = 0; row < a.rows; ++row) y[row] = row_times(a, row, x);
}
