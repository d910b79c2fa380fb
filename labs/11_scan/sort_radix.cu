// Lab 11's sort, in CUDA. The contract is in harness/scan.hpp, and the handout is README.md.
#include <utility>

#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/scan.hpp"

// Bring scan_on_device and its kernels from scan_cuda.cu here.

void radix_sort(const unsigned* in, unsigned* out, int n, int bits) {
  gpulab::DeviceBuffer<unsigned> keys(in, n), moved(n), ones(n);

  gpulab::todo("Write the four steps for each bit, lowest first, then delete this line.");
  // 1. Set ones[i] to that bit of keys[i].
  // 2. Scan `ones`.
  // 3. Store each key in its place in `moved`: the keys with a 0 first.
  // 4. Swap `keys` and `moved`.

  CUDA_CHECK(cudaGetLastError());
  keys.copy_to(out);
}
