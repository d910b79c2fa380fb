#include "harness/batches.hpp"

unsigned* allocate_host(int n) { return new unsigned[n]; }
void free_host(unsigned* words) { delete[] words; }

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
#pragma omp parallel for
  for (int first = 0; first < n; first += kWordsABatch) scramble_batch(in, out, n, rounds, first);
}
