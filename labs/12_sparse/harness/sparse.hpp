/// @file
/// The contracts of lab 12. All arrays are host memory.
#pragma once

/// A matrix in compressed sparse rows. It has from 1 to 2²² rows and columns, and from 1 to 2²⁴
/// entries. A row has from 0 to 70,000 entries.
template <class Real>
struct Csr {
  int rows, cols, entries;
  const int* starts;   ///< Row r has the entries from `starts[r]` up to `starts[r + 1]`.
  const int* columns;  ///< For each entry. They ascend within a row.
  const Real* values;  ///< For each entry.
};

/// Sets `y` to `a` times `x`. `x` has `a.cols` elements, and `y` has `a.rows`.
void spmv(const Csr<float>& a, const float* x, float* y);

/// Takes `steps` steps of conjugate gradients towards the solution of `a x = b`, from x = 0. Writes
/// the last `x`, and returns the largest magnitude in its residual, `b - a x`.
///
/// `a` is symmetric and positive definite, with at most 2²⁰ rows and five entries in a row. `steps`
/// is from 1 to 1,000. No step begins with a residual of zero.
double solve(const Csr<double>& a, const double* b, double* x, int steps);
