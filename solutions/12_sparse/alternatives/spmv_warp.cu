// Eight lanes for a row, which waste less on short rows, and a butterfly of shuffles.
#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/sparse.hpp"

__global__ void multiply_by_eights(const int* starts, const int* columns, const float* values,
                                   const float* x, float* y, int rows) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / 8, lane = thread % 8;
  float sum = 0;
  if (row < rows) {
    for (int k = starts[row] + lane; k < starts[row + 1]; k += 8) sum += values[k] * x[columns[k]];
  }
  for (int mask = 1; mask < 8; mask *= 2) sum += __shfl_xor_sync(0xffffffff, sum, mask);
  if (row < rows && lane == 0) y[row] = sum;
}

void spmv(const Csr<float>& a, const float* x, float* y) {
  const gpulab::DeviceBuffer<int> starts(a.starts, a.rows + 1), columns(a.columns, a.entries);
  const gpulab::DeviceBuffer<float> values(a.values, a.entries), in(x, a.cols), out(a.rows);
  multiply_by_eights<<<gpulab::ceil_div(a.rows, 32), 256>>>(
      starts.data(), columns.data(), values.data(), in.data(), out.data(), a.rows);
  out.copy_to(y);
}
