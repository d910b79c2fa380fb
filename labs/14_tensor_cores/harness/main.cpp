// Multiplies two n × n matrices in mixed precision, beside serial C++.
#include "harness/halves.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 1024, 8192);
  const auto a = random_numbers<float>(static_cast<std::size_t>(n) * n, 9);
  const auto b = random_numbers<float>(a.size(), 9);
  std::vector<float> expected(a.size()), c(a.size());

  const auto serial = [&] { multiply_in_order(a.data(), b.data(), expected.data(), n, n, n); };
  const auto parallel = [&] { matmul_half(a.data(), b.data(), c.data(), n, n, n); };
  return compare(serial, parallel, [&] { return c == expected; });
}
