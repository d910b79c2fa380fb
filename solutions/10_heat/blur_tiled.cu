#include "gpulab/device_buffer.hpp"
#include "harness/blur.hpp"

constexpr int kTile = 16;

// All lanes want the same weight at the same moment, which is what constant memory is fast at.
__constant__ float device_weights[kMostWeights];

__global__ void blur_tiles(const float* in, float* out, int rows, int cols, int radius) {
  extern __shared__ float tile[];  // With its halo: side × side pixels.
  const int side = kTile + 2 * radius;
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;

  for (int y = threadIdx.y; y < side; y += kTile) {
    const float* line = &in[nearest_inside(top + y - radius, rows) * cols];
    for (int x = threadIdx.x; x < side; x += kTile)
      tile[y * side + x] = line[nearest_inside(left + x - radius, cols)];
  }
  __syncthreads();  // A pixel's square holds pixels that other threads loaded.

  const int row = top + threadIdx.y, col = left + threadIdx.x;
  if (row >= rows || col >= cols) return;
  const float* corner = &tile[threadIdx.y * side + threadIdx.x];
  const float* weight = device_weights;
  float sum = 0;
  for (int y = 0; y <= 2 * radius; ++y) {
    for (int x = 0; x <= 2 * radius; ++x) sum += *weight++ * corner[y * side + x];
  }
  out[row * cols + col] = sum;
}

void blur(const float* in, float* out, int rows, int cols, const float* weights, int radius) {
  const gpulab::DeviceBuffer<float> device_in(in, rows * cols), device_out(device_in.size());
  const int span = 2 * radius + 1, side = kTile + 2 * radius;
  CUDA_CHECK(cudaMemcpyToSymbol(device_weights, weights, sizeof(float) * span * span));

  const dim3 block(kTile, kTile);
  const dim3 grid(gpulab::ceil_div(cols, kTile), gpulab::ceil_div(rows, kTile));
  const std::size_t tile_bytes = sizeof(float) * side * side;
  blur_tiles<<<grid, block, tile_bytes>>>(device_in.data(), device_out.data(), rows, cols, radius);
  CUDA_CHECK(cudaGetLastError());

  device_out.copy_to(out);
}
