#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "harness/scan.hpp"

// A radix sort as a CPU does it best: eight bits in a pass.
void radix_sort(const unsigned* in, unsigned* out, int n, int bits) {
  std::vector<unsigned> keys(in, in + n), sorted(n);
  for (int shift = 0; shift < bits; shift += 8) {
    const unsigned mask = (1U << std::min(8, bits - shift)) - 1;
    std::array<int, 256> places{};
    for (const unsigned key : keys) ++places[key >> shift & mask];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
    for (const unsigned key : keys) sorted[places[key >> shift & mask]++] = key;
    keys.swap(sorted);
  }
  std::copy(keys.begin(), keys.end(), out);
}
