// Sorts n keys of 16 bits, beside std::sort.
#include "harness/scan.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 1 << 22, 1 << 26);
  const auto in = random_numbers<unsigned>(n, 65535);
  std::vector<unsigned> expected, out(n);

  const auto serial = [&] {
    expected = in;
    std::sort(expected.begin(), expected.end());
  };
  const auto parallel = [&] { radix_sort(in.data(), out.data(), n, 16); };
  return compare(serial, parallel, [&] { return out == expected; });
}
