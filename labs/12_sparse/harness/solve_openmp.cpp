#include "harness/sparse_matrix.hpp"

double solve(const Csr<double>& a, const double* b, double* x, int steps) {
  return conjugate_gradients(a, b, x, steps, [](int n, const auto& term) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; ++i) sum += term(i);
    return sum;
  });
}
