#include "harness/scan.hpp"

void scan(const unsigned* in, unsigned* out, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; ++i) out[i] = sum += in[i];
}
