#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/sparse.hpp"

__global__ void multiply_rows(Csr<float> a, const float* x, float* y) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= a.rows) return;  // The whole warp leaves, so no shuffle waits for it.
  const int end = a.starts[row + 1];
  float sum = 0;
  for (int k = a.starts[row] + threadIdx.x; k < end; k += warpSize)
    sum += a.values[k] * x[a.columns[k]];

  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0) y[row] = sum;
}

void spmv(const Csr<float>& a, const float* x, float* y) {
  const gpulab::DeviceBuffer<int> starts(a.starts, a.rows + 1), columns(a.columns, a.entries);
  const gpulab::DeviceBuffer<float> values(a.values, a.entries), device_x(x, a.cols);
  const gpulab::DeviceBuffer<float> device_y(a.rows);

  const Csr<float> device_a{a.rows,        a.cols,         a.entries,
                            starts.data(), columns.data(), values.data()};
  const dim3 block(32, 4);
  const int blocks = gpulab::ceil_div(a.rows, block.y);
  multiply_rows<<<blocks, block>>>(device_a, device_x.data(), device_y.data());
  CUDA_CHECK(cudaGetLastError());

  device_y.copy_to(y);
}
