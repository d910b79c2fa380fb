// Takes the running totals of n numbers, beside serial C++.
#include <numeric>

#include "harness/scan.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 1 << 24, 1 << 26);
  const auto in = random_numbers<unsigned>(n, 9);
  std::vector<unsigned> expected(n), out(n);

  const auto serial = [&] { std::partial_sum(in.begin(), in.end(), expected.begin()); };
  const auto parallel = [&] { scan(in.data(), out.data(), n); };
  return compare(serial, parallel, [&] { return out == expected; });
}
