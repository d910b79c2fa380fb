// No padding: each row of the tile is shuffled by its own number, which spreads a column as well.
#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/transpose.hpp"

__global__ void move_swizzled(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[32][32];
  const int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.x * 32 + y, col = blockIdx.y * 32 + x;
  if (row < rows && col < cols) tile[y][x ^ y] = in[row * cols + col];
  __syncthreads();  // A thread stores an element that another warp loaded.
  row += x - y;
  col += y - x;
  if (row < rows && col < cols) out[col * rows + row] = tile[x][x ^ y];
}

void transpose(const float* in, float* out, int rows, int cols) {
  const gpulab::DeviceBuffer<float> from(in, rows * cols), to(from.size());
  const dim3 grid(gpulab::ceil_div(rows, 32), gpulab::ceil_div(cols, 32));
  move_swizzled<<<grid, dim3(32, 32)>>>(from.data(), to.data(), rows, cols);
  to.copy_to(out);
}
