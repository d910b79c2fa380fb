// Lab 09, in CUDA. The contract is in harness/transpose.hpp, and the handout is README.md.
#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/transpose.hpp"

__global__ void move_elements(const float* in, float* out, int rows, int cols) {
  // Find this thread's element of `in`. If there is such an element, store it in `out`.
}

void transpose(const float* in, float* out, int rows, int cols) {
  const gpulab::DeviceBuffer<float> device_in(in, rows * cols);
  const gpulab::DeviceBuffer<float> device_out(device_in.size());

  gpulab::todo("Write the kernel, and launch it here with a thread for each element.");
  CUDA_CHECK(cudaGetLastError());

  device_out.copy_to(out);
}
