// Lab 13's timer. The contract is in harness/scramble.hpp, and the handout is README.md.
#include "gpulab/device_buffer.hpp"
#include "gpulab/todo.hpp"
#include "harness/scramble.hpp"

__global__ void scramble_words(const unsigned* in, unsigned* out, int n, int rounds) {
  // Scramble this thread's word, if it has one.
}

float timed_scramble(const unsigned* in, unsigned* out, int n, int rounds) {
  const gpulab::DeviceBuffer<unsigned> device_in(in, n), device_out(n);
  float milliseconds = 0;

  gpulab::todo("Write the kernel and the three parts, then delete this line.");
  // 1. Launch once, to warm up.
  // 2. Launch again, between two events.
  // 3. Wait for the second event, and read the time between them.

  device_out.copy_to(out);
  return milliseconds;
}
