// Totals first, and the scan last, so that the array is written only once. A warp takes a run.
#include "gpulab/device_buffer.hpp"
#include "harness/scan.hpp"

constexpr int kRun = 512;

// With `totals`, it stores the run's sum. Without, it scans the run, starting from `before`.
__global__ void walk_runs(unsigned* data, int n, unsigned* totals, const unsigned* before) {
  unsigned carry = before != nullptr && blockIdx.x > 0 ? before[blockIdx.x - 1] : 0;
  for (int step = 0; step < kRun; step += 32) {
    const int i = blockIdx.x * kRun + step + threadIdx.x;
    unsigned sum = i < n ? data[i] : 0;
    for (unsigned gap = 1; gap < 32; gap *= 2) {
      const unsigned other = __shfl_up_sync(~0U, sum, gap);
      if (threadIdx.x >= gap) sum += other;
    }
    if (totals == nullptr && i < n) data[i] = carry + sum;
    carry += __shfl_sync(~0U, sum, 31);
  }
  if (totals != nullptr && threadIdx.x == 0) totals[blockIdx.x] = carry;
}

void scan_runs(unsigned* data, int n) {
  const int runs = (n + kRun - 1) / kRun;
  const gpulab::DeviceBuffer<unsigned> totals(runs);
  if (runs > 1) {
    walk_runs<<<runs, 32>>>(data, n, totals.data(), nullptr);
    scan_runs(totals.data(), runs);
  }
  walk_runs<<<runs, 32>>>(data, n, nullptr, totals.data());
}

void scan(const unsigned* in, unsigned* out, int n) {
  const gpulab::DeviceBuffer<unsigned> data(in, n);
  scan_runs(data.data(), n);
  data.copy_to(out);
}
