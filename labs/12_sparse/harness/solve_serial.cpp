#include "harness/sparse_matrix.hpp"

double solve(const Csr<double>& a, const double* b, double* x, int steps) {
  return solve_in_order(a, b, x, steps);
}
