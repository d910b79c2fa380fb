// Scrambles n words, and prints the time that timed_scramble found beside the program's own.
#include "harness/batches.hpp"
#include "speedup.hpp"

int main(int argc, char** argv) {
  const Device device(argc, argv);
  const int n = size_from(argc, argv, 1 << 24, 1 << 26), rounds = 300;
  const auto in = random_numbers<unsigned>(n, 999999);
  std::vector<unsigned> expected(n), out(n);
  float milliseconds = 0;

  const auto serial = [&] { scramble_in_order(in.data(), expected.data(), n, rounds); };
  const auto parallel = [&] { milliseconds = timed_scramble(in.data(), out.data(), n, rounds); };
  const int status = compare(serial, parallel, [&] { return out == expected; });
  std::printf("one launch  %10.3f ms\n", milliseconds);
  return status;
}
