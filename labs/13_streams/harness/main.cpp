// Scrambles n words, beside serial C++. Overlap shows in the time of the whole call.
#include "harness/batches.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 1 << 24, 1 << 26), rounds = 300;
  const auto words = random_numbers<unsigned>(n, 999999);
  std::vector<unsigned> expected(n);
  unsigned *in = allocate_host(n), *out = allocate_host(n);
  std::copy(words.begin(), words.end(), in);

  const auto serial = [&] { scramble_in_order(in, expected.data(), n, rounds); };
  const auto parallel = [&] { scramble_all(in, out, n, rounds); };
  const int status =
      compare(serial, parallel, [&] { return std::equal(out, out + n, expected.begin()); });
  free_host(in);
  free_host(out);
  return status;
}
