// Lab 11, inside a block. The contract is in harness/scan.hpp, and the handout is README.md.
#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/scan.hpp"

__global__ void scan_each_section(unsigned* data, int n) {
  // 1. Load this thread's element, or 0 if it has none.
  // 2. For a reach of 1, 2, 4, …, add the sum of the thread that is so many places to the left.
  // 3. Store the sum in the element's place.
}

void scan_sections(const unsigned* in, unsigned* out, int n) {
  const gpulab::DeviceBuffer<unsigned> data(in, n);

  gpulab::todo("Write the kernel, and launch it here with a block for each section.");
  CUDA_CHECK(cudaGetLastError());

  data.copy_to(out);
}
