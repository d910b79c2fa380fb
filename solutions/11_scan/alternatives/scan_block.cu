// Up a tree and down again: twice the rounds, but only two additions for each element.
#include "gpulab/device_buffer.hpp"
#include "harness/scan.hpp"

__global__ void sweep(unsigned* data, int n) {
  __shared__ unsigned tree[kSection];
  const int first = blockIdx.x * kSection, me = threadIdx.x;
  for (int i = me; i < kSection; i += blockDim.x) tree[i] = first + i < n ? data[first + i] : 0;
  for (int stride = 1; stride < kSection; stride *= 2) {
    __syncthreads();  // Each level reads the level below.
    const int right = 2 * stride * (me + 1) - 1;
    if (right < kSection) tree[right] += tree[right - stride];
  }
  for (int stride = kSection / 4; stride > 0; stride /= 2) {
    __syncthreads();  // Each level reads the level above.
    const int left = 2 * stride * (me + 1) - 1;
    if (left + stride < kSection) tree[left + stride] += tree[left];
  }
  __syncthreads();  // The last level is done before anyone stores it.
  for (int i = me; i < kSection && first + i < n; i += blockDim.x) data[first + i] = tree[i];
}

void scan_sections(const unsigned* in, unsigned* out, int n) {
  const gpulab::DeviceBuffer<unsigned> data(in, n);
  sweep<<<(n - 1) / kSection + 1, kSection / 2>>>(data.data(), n);
  data.copy_to(out);
}
