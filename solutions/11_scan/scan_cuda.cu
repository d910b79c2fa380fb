#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/scan.hpp"

// The kernel of scan_block, which now also gives each section's total.
__global__ void scan_each_section(unsigned* data, unsigned* totals, int n) {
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
  if (me == kSection - 1) totals[blockIdx.x] = sum;
}

__global__ void add_earlier_sections(unsigned* data, const unsigned* totals, int n) {
  const int i = blockIdx.x * kSection + threadIdx.x;
  if (blockIdx.x > 0 && i < n) data[i] += totals[blockIdx.x - 1];
}

void scan_on_device(unsigned* data, int n) {
  const int sections = gpulab::ceil_div(n, kSection);
  const gpulab::DeviceBuffer<unsigned> totals(sections);
  scan_each_section<<<sections, kSection>>>(data, totals.data(), n);
  if (sections == 1) return;
  scan_on_device(totals.data(), sections);  // The same problem, 256 times smaller.
  add_earlier_sections<<<sections, kSection>>>(data, totals.data(), n);
}

void scan(const unsigned* in, unsigned* out, int n) {
  const gpulab::DeviceBuffer<unsigned> data(in, n);
  scan_on_device(data.data(), n);
  CUDA_CHECK(cudaGetLastError());
  data.copy_to(out);
}
