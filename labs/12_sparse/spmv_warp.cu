// Lab 12, with a warp a row. The contract is in harness/sparse.hpp, and the handout is README.md.
#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/sparse.hpp"

__global__ void multiply_rows(Csr<float> a, const float* x, float* y) {
  // 1. Find this warp's row, and let each lane sum every 32nd entry of it.
  // 2. Add up the lanes' sums, and let one lane store the total.
}

void spmv(const Csr<float>& a, const float* x, float* y) {
  gpulab::todo("Bring the copies from spmv_cuda.cu, and launch a warp for each row.");
}
