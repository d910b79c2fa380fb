#include <algorithm>

#include "gpulab/device_buffer.hpp"
#include "harness/scramble.hpp"

constexpr int kPieces = 8, kThreads = 256;

// The card can reach pinned memory by itself, while the host goes on.
unsigned* allocate_host(int n) {
  unsigned* words;
  CUDA_CHECK(cudaMallocHost(&words, n * sizeof(unsigned)));
  return words;
}

void free_host(unsigned* words) { CUDA_CHECK(cudaFreeHost(words)); }

__global__ void scramble_words(unsigned* words, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) words[i] = scramble(words[i], rounds);
}

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
  const gpulab::DeviceBuffer<unsigned> words(n);
  cudaStream_t streams[kPieces];
  for (cudaStream_t& stream : streams) CUDA_CHECK(cudaStreamCreate(&stream));

  const int length = gpulab::ceil_div(n, kPieces);
  for (int first = 0; first < n; first += length) {
    const int count = std::min(length, n - first);
    const std::size_t bytes = count * sizeof(unsigned);
    unsigned* piece = words.data() + first;
    cudaStream_t stream = streams[first / length];
    CUDA_CHECK(cudaMemcpyAsync(piece, in + first, bytes, cudaMemcpyHostToDevice, stream));
    scramble_words<<<gpulab::ceil_div(count, kThreads), kThreads, 0, stream>>>(piece, count,
                                                                               rounds);
    CUDA_CHECK(cudaMemcpyAsync(out + first, piece, bytes, cudaMemcpyDeviceToHost, stream));
  }
  CUDA_CHECK(cudaGetLastError());

  CUDA_CHECK(cudaDeviceSynchronize());  // Only now is `out` complete.
  for (cudaStream_t stream : streams) CUDA_CHECK(cudaStreamDestroy(stream));
}
