// Spreads heat over an n × n plate for 100 steps, beside serial C++.
#include "harness/plate.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 2048, 8192), steps = 100;
  const auto start = random_numbers<float>(static_cast<std::size_t>(n) * n, 100);
  std::vector<float> expected, end(start.size());

  const auto serial = [&] { expected = spread_heat<float>(start.data(), n, n, steps); };
  const auto parallel = [&] { heat(start.data(), end.data(), n, n, steps); };
  return compare(serial, parallel, [&] { return are_close(end, expected, 0.01); });
}
