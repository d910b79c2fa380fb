// Transposes an n × n matrix, beside serial C++.
#include "harness/transpose.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 4000, 8192);
  const auto in = random_numbers<float>(static_cast<std::size_t>(n) * n, 9999);
  std::vector<float> expected(in.size()), out(in.size());

  const auto serial = [&] {
    for (int i = 0; i < n * n; ++i) expected[i % n * n + i / n] = in[i];
  };
  const auto parallel = [&] { transpose(in.data(), out.data(), n, n); };
  return compare(serial, parallel, [&] { return out == expected; });
}
