// Lab 13, in CUDA. The contract is in harness/scramble.hpp, and the handout is README.md.
#include <algorithm>

#include "gpulab/device_buffer.hpp"
#include "gpulab/todo.hpp"
#include "harness/scramble.hpp"

// These two give pageable memory. Change them once the rest works.
unsigned* allocate_host(int n) { return new unsigned[n]; }
void free_host(unsigned* words) { delete[] words; }

__global__ void scramble_words(unsigned* words, int n, int rounds) {
  // Scramble this thread's word in place, if it has one.
}

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
  const gpulab::DeviceBuffer<unsigned> words(n);

  gpulab::todo("Write the kernel and the three parts, then delete this line.");
  // 1. Create the streams.
  // 2. For each piece, queue in its stream: the copy in, the kernel, and the copy out.
  // 3. Wait for the streams, and destroy them.
}
