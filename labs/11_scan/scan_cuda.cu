// Lab 11, in CUDA. The contract is in harness/scan.hpp, and the handout is README.md.
#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/scan.hpp"

// Bring your kernel from scan_block.cu here, and let it also store each section's total.

// Scans `n` elements of device memory, in place.
void scan_on_device(unsigned* data, int n) {
  gpulab::todo("Write the three steps, then delete this line.");
  // 1. Scan each section, and keep the totals.
  // 2. If there are several sections, scan the totals.
  // 3. Add to each section the total of all the sections before it.
}

void scan(const unsigned* in, unsigned* out, int n) {
  const gpulab::DeviceBuffer<unsigned> data(in, n);
  scan_on_device(data.data(), n);
  CUDA_CHECK(cudaGetLastError());
  data.copy_to(out);
}
