// Lab 12, in CUDA. The contract is in harness/sparse.hpp, and the handout is README.md.
#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/sparse.hpp"

__global__ void multiply_rows(Csr<float> a, const float* x, float* y) {
  // Find this thread's row. If there is such a row, sum its entries' products.
}

void spmv(const Csr<float>& a, const float* x, float* y) {
  gpulab::todo("Write the kernel and the three parts, then delete this line.");
  // 1. Copy the matrix's three arrays and `x` to the device, and make room for `y`.
  // 2. Make a Csr that points to the device's arrays, and launch a thread for each row.
  // 3. Copy `y` back.
}
