// Blurs an n × n picture with a square of 7 × 7, beside serial C++.
#include "harness/blur_row.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 2048, 8192), radius = 3;
  const auto in = random_numbers<float>(static_cast<std::size_t>(n) * n, 255);
  const auto weights = random_numbers<float>(49, 9);
  std::vector<float> expected(in.size()), out(in.size());

  const auto serial = [&] {
    for (int row = 0; row < n; ++row)
      blur_row(in.data(), expected.data(), n, n, weights.data(), radius, row);
  };
  const auto parallel = [&] { blur(in.data(), out.data(), n, n, weights.data(), radius); };
  return compare(serial, parallel, [&] { return out == expected; });
}
