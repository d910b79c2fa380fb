// Four streams take turns, and each reuses one small buffer: the data need not fit on the card.
#include <algorithm>

#include "gpulab/device_buffer.hpp"
#include "harness/scramble.hpp"

unsigned* allocate_host(int n) {
  void* words = nullptr;
  CUDA_CHECK(cudaHostAlloc(&words, n * sizeof(unsigned), cudaHostAllocDefault));
  return static_cast<unsigned*>(words);
}

void free_host(unsigned* words) { cudaFreeHost(words); }

__global__ void scramble_piece(unsigned* words, unsigned count, int rounds) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) words[i] = scramble(words[i], rounds);
}

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
  const int length = std::max(1 << 16, n / 8);
  const gpulab::DeviceBuffer<unsigned> buffers(4 * length);
  cudaStream_t streams[4];
  for (auto& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  for (int done = 0, turn = 0; done < n; done += length, turn = (turn + 1) % 4) {
    const std::size_t count = std::min(length, n - done);
    unsigned* buffer = &buffers.data()[turn * length];
    cudaMemcpyAsync(buffer, in + done, 4 * count, cudaMemcpyDefault, streams[turn]);
    scramble_piece<<<(count + 127) / 128, 128, 0, streams[turn]>>>(buffer, count, rounds);
    cudaMemcpyAsync(out + done, buffer, 4 * count, cudaMemcpyDefault, streams[turn]);
  }
  for (auto& stream : streams) {
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
  }
}
