#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/transpose.hpp"

__global__ void move_elements(const float* in, float* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  // A warp loads along a row of `in`, and so stores down a column of `out`.
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose(const float* in, float* out, int rows, int cols) {
  const gpulab::DeviceBuffer<float> device_in(in, rows * cols);
  const gpulab::DeviceBuffer<float> device_out(device_in.size());

  const dim3 block(32, 8);
  const dim3 grid(gpulab::ceil_div(cols, block.x), gpulab::ceil_div(rows, block.y));
  move_elements<<<grid, block>>>(device_in.data(), device_out.data(), rows, cols);
  CUDA_CHECK(cudaGetLastError());

  device_out.copy_to(out);
}
