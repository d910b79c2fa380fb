#include "harness/batches.hpp"

unsigned* allocate_host(int n) { return new unsigned[n]; }
void free_host(unsigned* words) { delete[] words; }

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
  scramble_in_order(in, out, n, rounds);
}
