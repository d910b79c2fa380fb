#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/transpose.hpp"

constexpr int kTile = 32;
constexpr int kBlockRows = 8;  // Each thread moves four elements, so four loads are in flight.

__global__ void move_tiles(const float* in, float* out, int rows, int cols) {
  // The spare column puts the elements of each column in 32 different banks.
  __shared__ float tile[kTile][kTile + 1];
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int x = threadIdx.x;

  for (int step = 0; step < kTile; step += kBlockRows) {
    const int y = threadIdx.y + step;
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  }
  __syncthreads();  // A thread stores elements that other warps loaded.
  for (int step = 0; step < kTile; step += kBlockRows) {
    const int y = threadIdx.y + step;
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

void transpose(const float* in, float* out, int rows, int cols) {
  const gpulab::DeviceBuffer<float> device_in(in, rows * cols);
  const gpulab::DeviceBuffer<float> device_out(device_in.size());

  const dim3 block(kTile, kBlockRows);
  const dim3 grid(gpulab::ceil_div(cols, kTile), gpulab::ceil_div(rows, kTile));
  move_tiles<<<grid, block>>>(device_in.data(), device_out.data(), rows, cols);
  CUDA_CHECK(cudaGetLastError());

  device_out.copy_to(out);
}
