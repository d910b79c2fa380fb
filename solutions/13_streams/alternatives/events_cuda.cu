// The mean of three launches, after a warm-up on one word.
#include "gpulab/device_buffer.hpp"
#include "harness/scramble.hpp"

__global__ void scramble_strided(const unsigned* in, unsigned* out, int n, int rounds) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = scramble(in[i], rounds);
}

float timed_scramble(const unsigned* in, unsigned* out, int n, int rounds) {
  const gpulab::DeviceBuffer<unsigned> from(in, n), to(n);
  scramble_strided<<<1, 1>>>(from.data(), to.data(), 1, 1);
  cudaDeviceSynchronize();
  cudaEvent_t marks[2];
  for (cudaEvent_t& mark : marks) cudaEventCreate(&mark);
  cudaEventRecord(marks[0]);
  for (int i = 0; i < 3; ++i) scramble_strided<<<320, 128>>>(from.data(), to.data(), n, rounds);
  cudaEventRecord(marks[1]);
  to.copy_to(out);
  float total = 0;
  cudaEventElapsedTime(&total, marks[0], marks[1]);
  for (cudaEvent_t mark : marks) cudaEventDestroy(mark);
  return total / 3;
}
