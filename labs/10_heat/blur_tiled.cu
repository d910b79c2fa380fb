// Lab 10's blur, in CUDA. The contract is in harness/blur.hpp, and the handout is README.md.
#include "gpulab/device_buffer.hpp"
#include "gpulab/todo.hpp"
#include "harness/blur.hpp"

constexpr int kTile = 16;

// Declare the weights here, in constant memory.

__global__ void blur_tiles(const float* in, float* out, int rows, int cols, int radius) {
  // 1. Load this block's tile and its halo into dynamic shared memory.
  // 2. Wait until it is full.
  // 3. If this thread has a pixel, sum its square from the tile.
}

void blur(const float* in, float* out, int rows, int cols, const float* weights, int radius) {
  const gpulab::DeviceBuffer<float> device_in(in, rows * cols), device_out(device_in.size());

  gpulab::todo("Copy the weights to constant memory, and launch a block for each tile.");
  CUDA_CHECK(cudaGetLastError());

  device_out.copy_to(out);
}
