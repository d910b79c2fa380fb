// Lab 09, with tiles. The contract is in harness/transpose.hpp, and the handout is README.md.
#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "gpulab/todo.hpp"
#include "harness/transpose.hpp"

constexpr int kTile = 32;

__global__ void move_tiles(const float* in, float* out, int rows, int cols) {
  // 1. Load this block's tile into shared memory, with threadIdx.x running along a row of `in`.
  // 2. Wait until the tile is full.
  // 3. Store it in its mirrored place, with threadIdx.x running along a row of `out`.
}

void transpose(const float* in, float* out, int rows, int cols) {
  const gpulab::DeviceBuffer<float> device_in(in, rows * cols);
  const gpulab::DeviceBuffer<float> device_out(device_in.size());

  gpulab::todo("Write the kernel, and launch it here with a block for each tile.");
  CUDA_CHECK(cudaGetLastError());

  device_out.copy_to(out);
}
