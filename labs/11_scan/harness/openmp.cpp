#include <omp.h>

#include <vector>

#include "harness/scan.hpp"

// A static schedule gives a thread the same run of elements in both loops.
void scan(const unsigned* in, unsigned* out, int n) {
  std::vector<unsigned> totals(omp_get_max_threads());
#pragma omp parallel
  {
    unsigned own = 0;
#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; ++i) own += in[i];
    totals[omp_get_thread_num()] = own;
#pragma omp barrier
    unsigned sum = 0;
    for (int earlier = 0; earlier < omp_get_thread_num(); ++earlier) sum += totals[earlier];
#pragma omp for schedule(static)
    for (int i = 0; i < n; ++i) out[i] = sum += in[i];
  }
}
