#include <cuda_fp16.h>

#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/matmul_half.hpp"

__global__ void round_to_halves(const float* floats, __half* halves, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) halves[i] = __float2half(floats[i]);
}

void convert(const float* floats, __half* halves, int count) {
  round_to_halves<<<gpulab::ceil_div(count, 256), 256>>>(floats, halves, count);
}

__global__ void multiply(const __half* a, const __half* b, float* c, int rows, int inner,
                         int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  // The product of two halves has 22 significant bits, so a float holds it exactly.
  for (int k = 0; k < inner; ++k)
    sum += __half2float(a[row * inner + k]) * __half2float(b[k * cols + col]);
  c[row * cols + col] = sum;
}

void matmul_half(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const gpulab::DeviceBuffer<float> float_a(a, rows * inner), float_b(b, inner * cols);
  const gpulab::DeviceBuffer<__half> half_a(float_a.size()), half_b(float_b.size());
  const gpulab::DeviceBuffer<float> device_c(rows * cols);
  convert(float_a.data(), half_a.data(), half_a.size());
  convert(float_b.data(), half_b.data(), half_b.size());

  const dim3 block(32, 8);
  const dim3 grid(gpulab::ceil_div(cols, block.x), gpulab::ceil_div(rows, block.y));
  multiply<<<grid, block>>>(half_a.data(), half_b.data(), device_c.data(), rows, inner, cols);
  CUDA_CHECK(cudaGetLastError());

  device_c.copy_to(c);
}
