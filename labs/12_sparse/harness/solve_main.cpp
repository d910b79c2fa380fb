// Takes 50 steps towards the temperatures of an n × n plate, beside serial C++.
#include "harness/sparse_matrix.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int side = size_from(argc, argv, 1024, 2048), steps = std::min(side, 50);
  const auto matrix = plate_matrix<double>(side, [] { return 0.01; });
  const Csr<double> a = matrix.csr();
  const auto b = random_numbers<double>(a.rows, 9);
  std::vector<double> expected(a.rows), x(a.rows);

  const auto serial = [&] { solve_in_order(a, b.data(), expected.data(), steps); };
  const auto parallel = [&] { solve(a, b.data(), x.data(), steps); };
  return compare(serial, parallel, [&] { return are_close(x, expected, 1e-6); });
}
