#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/scan.hpp"

__global__ void scan_each_section(unsigned* data, int n) {
  __shared__ unsigned sums[kSection];
  const int me = threadIdx.x, i = blockIdx.x * kSection + me;
  unsigned sum = i < n ? data[i] : 0;

  for (int reach = 1; reach < kSection; reach *= 2) {
    sums[me] = sum;
    __syncthreads();  // Every sum of this round is there before anyone reads one.
    if (me >= reach) sum += sums[me - reach];
    __syncthreads();  // Everyone has read before the next round overwrites.
  }
  if (i < n) data[i] = sum;
}

void scan_sections(const unsigned* in, unsigned* out, int n) {
  const gpulab::DeviceBuffer<unsigned> data(in, n);
  const int sections = gpulab::ceil_div(n, kSection);
  scan_each_section<<<sections, kSection>>>(data.data(), n);
  CUDA_CHECK(cudaGetLastError());
  data.copy_to(out);
}
