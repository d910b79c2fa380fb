#include "gpulab/device_buffer.hpp"
#include "harness/scramble.hpp"

constexpr int kThreads = 256;

__global__ void scramble_words(const unsigned* in, unsigned* out, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = scramble(in[i], rounds);
}

float timed_scramble(const unsigned* in, unsigned* out, int n, int rounds) {
  const gpulab::DeviceBuffer<unsigned> device_in(in, n), device_out(n);
  const auto launch = [&] {
    const int blocks = gpulab::ceil_div(n, kThreads);
    scramble_words<<<blocks, kThreads>>>(device_in.data(), device_out.data(), n, rounds);
    CUDA_CHECK(cudaGetLastError());
  };
  cudaEvent_t start, stop;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&stop));

  launch();  // The first launch also loads the kernel.
  CUDA_CHECK(cudaEventRecord(start));
  launch();
  CUDA_CHECK(cudaEventRecord(stop));
  CUDA_CHECK(cudaEventSynchronize(stop));  // So far the host has only queued the work.
  float milliseconds;
  CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));

  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
  device_out.copy_to(out);
  return milliseconds;
}
