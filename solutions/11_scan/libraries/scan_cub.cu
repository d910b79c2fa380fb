#include <cub/device/device_scan.cuh>

#include "gpulab/device_buffer.hpp"
#include "harness/scan.hpp"

void scan(const unsigned* in, unsigned* out, int n) {
  const gpulab::DeviceBuffer<unsigned> data(in, n);
  // Given no scratch memory, CUB says how much it needs.
  std::size_t bytes = 0;
  CUDA_CHECK(cub::DeviceScan::InclusiveSum(nullptr, bytes, data.data(), data.data(), n));
  const gpulab::DeviceBuffer<char> scratch(bytes);
  CUDA_CHECK(cub::DeviceScan::InclusiveSum(scratch.data(), bytes, data.data(), data.data(), n));
  data.copy_to(out);
}
