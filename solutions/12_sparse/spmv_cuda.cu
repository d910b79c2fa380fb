#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/sparse.hpp"

constexpr int kThreads = 128;

__global__ void multiply_rows(Csr<float> a, const float* x, float* y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  float sum = 0;
  // The warp goes round as often as its longest row needs.
  for (int k = a.starts[row]; k < a.starts[row + 1]; ++k) sum += a.values[k] * x[a.columns[k]];
  y[row] = sum;
}

void spmv(const Csr<float>& a, const float* x, float* y) {
  const gpulab::DeviceBuffer<int> starts(a.starts, a.rows + 1), columns(a.columns, a.entries);
  const gpulab::DeviceBuffer<float> values(a.values, a.entries), device_x(x, a.cols);
  const gpulab::DeviceBuffer<float> device_y(a.rows);

  // A launch copies the struct, but not the arrays that it points to.
  const Csr<float> device_a{a.rows,        a.cols,         a.entries,
                            starts.data(), columns.data(), values.data()};
  const int blocks = gpulab::ceil_div(a.rows, kThreads);
  multiply_rows<<<blocks, kThreads>>>(device_a, device_x.data(), device_y.data());
  CUDA_CHECK(cudaGetLastError());

  device_y.copy_to(y);
}
