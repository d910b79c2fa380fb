// The round trip of lab 02: pageable memory, and one thing after another.
#include "gpulab/device_buffer.hpp"
#include "harness/scramble.hpp"

__global__ void scramble_in_place(unsigned* words, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) words[i] = scramble(words[i], rounds);
}

unsigned* allocate_host(int n) { return new unsigned[n]; }
void free_host(unsigned* words) { delete[] words; }

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
  const gpulab::DeviceBuffer<unsigned> words(in, n);
  scramble_in_place<<<gpulab::ceil_div(n, 256), 256>>>(words.data(), n, rounds);
  CUDA_CHECK(cudaGetLastError());
  words.copy_to(out);
}
