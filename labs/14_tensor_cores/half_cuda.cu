// Lab 14, in halves. The contract is in harness/matmul_half.hpp, and the handout is README.md.
#include <cuda_fp16.h>

#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/matmul_half.hpp"

__global__ void round_to_halves(const float* floats, __half* halves, int count) {
  // Convert this thread's element, if it has one.
}

__global__ void multiply(const __half* a, const __half* b, float* c, int rows, int inner,
                         int cols) {
  // The kernel of matmul_cuda, from halves into a float.
}

void matmul_half(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const gpulab::DeviceBuffer<float> float_a(a, rows * inner), float_b(b, inner * cols);
  const gpulab::DeviceBuffer<__half> half_a(float_a.size()), half_b(float_b.size());
  const gpulab::DeviceBuffer<float> device_c(rows * cols);

  gpulab::todo("Write the kernels. Here, convert both matrices and multiply them.");
  CUDA_CHECK(cudaGetLastError());

  device_c.copy_to(c);
}
