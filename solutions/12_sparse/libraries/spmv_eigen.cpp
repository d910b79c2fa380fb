#include <Eigen/SparseCore>

#include "harness/sparse.hpp"

void spmv(const Csr<float>& a, const float* x, float* y) {
  const Eigen::Map<const Eigen::SparseMatrix<float, Eigen::RowMajor>> matrix(
      a.rows, a.cols, a.entries, a.starts, a.columns, a.values);
  Eigen::Map<Eigen::VectorXf>(y, a.rows).noalias() =
      matrix * Eigen::Map<const Eigen::VectorXf>(x, a.cols);
}
