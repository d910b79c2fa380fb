// Lab 10, in CUDA. The contract is in harness/heat.hpp, and the handout is README.md.
#include <utility>

#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/heat.hpp"

__global__ void take_step(const float* now, float* next, int rows, int cols) {
  // Find this thread's cell. If it is inside the edge, compute its next temperature.
}

void heat(const float* start, float* end, int rows, int cols, int steps) {
  gpulab::todo("Write the kernel and the three parts, then delete this line.");
  // 1. Put two plates on the device.
  // 2. For each step, launch the kernel and swap the plates.
  // 3. Copy the latest plate to `end`.
}
