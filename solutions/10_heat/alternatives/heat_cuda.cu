// The kernel carries the edge along, so only one plate is sent. Steps take turns by their parity.
#include "gpulab/device_buffer.hpp"
#include "harness/heat.hpp"

__global__ void step_a_row(const float* from, float* to, int cols) {
  const int row = blockIdx.x, last_row = gridDim.x - 1;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) {
    const float* cell = &from[row * cols + col];
    const bool is_inside = row > 0 && row < last_row && col > 0 && col < cols - 1;
    to[row * cols + col] = is_inside ? (1 - 4 * kRate) * *cell +
                                           kRate * (cell[-1] + cell[1] + cell[-cols] + cell[cols])
                                     : *cell;
  }
}

void heat(const float* start, float* end, int rows, int cols, int steps) {
  const gpulab::DeviceBuffer<float> even(start, rows * cols), odd(even.size());
  float* const plates[]{even.data(), odd.data()};
  for (int step = 0; step < steps; ++step)
    step_a_row<<<rows, 128>>>(plates[step % 2], plates[1 - step % 2], cols);
  (steps % 2 == 0 ? even : odd).copy_to(end);
}
