#include <cub/device/device_radix_sort.cuh>

#include "gpulab/device_buffer.hpp"
#include "harness/scan.hpp"

void radix_sort(const unsigned* in, unsigned* out, int n, int bits) {
  const gpulab::DeviceBuffer<unsigned> keys(in, n), sorted(n);
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    CUDA_CHECK(
        cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted.data(), n, 0, bits));
  };
  sort(nullptr);
  sort(gpulab::DeviceBuffer<char>(bytes).data());
  sorted.copy_to(out);
}
