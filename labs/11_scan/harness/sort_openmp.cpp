#include <omp.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "harness/scan.hpp"

// Each thread counts the digits of its own run of keys, and then moves that run.
void radix_sort(const unsigned* in, unsigned* out, int n, int bits) {
  std::vector<unsigned> keys(in, in + n), sorted(n);
  for (int shift = 0; shift < bits; shift += 8) {
    const unsigned mask = (1U << std::min(8, bits - shift)) - 1;
    std::vector<std::array<int, 256>> places(omp_get_max_threads());
#pragma omp parallel
    {
      auto& own = places[omp_get_thread_num()];
#pragma omp for schedule(static)
      for (int i = 0; i < n; ++i) ++own[keys[i] >> shift & mask];
#pragma omp single
      for (int digit = 0, next = 0; digit < 256; ++digit) {
        for (auto& counts : places) next += std::exchange(counts[digit], next);
      }
#pragma omp for schedule(static)
      for (int i = 0; i < n; ++i) sorted[own[keys[i] >> shift & mask]++] = keys[i];
    }
    keys.swap(sorted);
  }
  std::copy(keys.begin(), keys.end(), out);
}
