// Scans each section of n numbers, beside serial C++.
#include "harness/scan.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 1 << 24, 1 << 26);
  const auto in = random_numbers<unsigned>(n, 9);
  std::vector<unsigned> expected(n), out(n);

  const auto serial = [&] {
    for (int i = 0; i < n; ++i) expected[i] = in[i] + (i % kSection == 0 ? 0 : expected[i - 1]);
  };
  const auto parallel = [&] { scan_sections(in.data(), out.data(), n); };
  return compare(serial, parallel, [&] { return out == expected; });
}
