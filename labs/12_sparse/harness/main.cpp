// Multiplies the matrix of an n × n plate by a vector, beside serial C++.
#include "harness/sparse_matrix.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const auto matrix = plate_matrix<float>(size_from(argc, argv, 1024, 2048), [] { return 1.0F; });
  const Csr<float> a = matrix.csr();
  const auto x = random_numbers<float>(a.cols, 9);
  std::vector<float> expected(a.rows), y(a.rows);

  const auto serial = [&] {
    for (int row = 0; row < a.rows; ++row) expected[row] = row_times(a, row, x.data());
  };
  const auto parallel = [&] { spmv(a, x.data(), y.data()); };
  return compare(serial, parallel, [&] { return y == expected; });
}
