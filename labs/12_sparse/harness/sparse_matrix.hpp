/// @file
/// Sparse matrices on the host. The baselines and the cases share them.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/sparse.hpp"

/// Owns the arrays that a Csr points to.
template <class Real>
struct SparseMatrix {
  int cols = 0;
  std::vector<int> starts{0}, columns;
  std::vector<Real> values;

  int rows() const { return static_cast<int>(starts.size()) - 1; }
  int entries() const { return static_cast<int>(columns.size()); }
  void end_row() { starts.push_back(entries()); }
  void add(int column, Real value) {
    columns.push_back(column);
    values.push_back(value);
  }
  Csr<Real> csr() const {
    return {rows(), cols, entries(), starts.data(), columns.data(), values.data()};
  }
};

/// The equations of a square plate's steady temperatures: a row for each cell, with -1 for each
/// neighbour. `loss()` gives how much heat the next cell loses to the air.
template <class Real, class Loss>
SparseMatrix<Real> plate_matrix(int side, Loss loss) {
  SparseMatrix<Real> a;
  a.cols = side * side;
  for (int cell = 0; cell < a.cols; ++cell) {
    if (cell >= side) a.add(cell - side, -1);
    if (cell % side > 0) a.add(cell - 1, -1);
    a.add(cell, 4 + loss());
    if (cell % side < side - 1) a.add(cell + 1, -1);
    if (cell + side < a.cols) a.add(cell + side, -1);
    a.end_row();
  }
  return a;
}

template <class Real>
Real row_times(const Csr<Real>& a, int row, const Real* x) {
  Real sum = 0;
  for (int k = a.starts[row]; k < a.starts[row + 1]; ++k) sum += a.values[k] * x[a.columns[k]];
  return sum;
}

/// Conjugate gradients. `sum_of(n, term)` adds up `term(i)` for each i below n, in any order.
template <class SumOf>
double conjugate_gradients(const Csr<double>& a, const double* b, double* x, int steps,
                           SumOf sum_of) {
  const int n = a.rows;
  std::vector<double> r(b, b + n), p = r, q(n);
  std::fill_n(x, n, 0.0);
  double rr = sum_of(n, [&](int i) { return r[i] * r[i]; });
  for (int step = 0; step < steps; ++step) {
    const double pq = sum_of(n, [&](int i) {
      q[i] = row_times(a, i, p.data());
      return p[i] * q[i];
    });
    const double alpha = rr / pq;
    const double next_rr = sum_of(n, [&](int i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      return r[i] * r[i];
    });
    const double beta = next_rr / rr;
    sum_of(n, [&](int i) { return p[i] = r[i] + beta * p[i]; });
    rr = next_rr;
  }
  double largest = 0;
  for (const double each : r) largest = std::max(largest, std::abs(each));
  return largest;
}

inline double solve_in_order(const Csr<double>& a, const double* b, double* x, int steps) {
  return conjugate_gradients(a, b, x, steps, [](int n, const auto& term) {
    double sum = 0;
    for (int i = 0; i < n; ++i) sum += term(i);
    return sum;
  });
}
