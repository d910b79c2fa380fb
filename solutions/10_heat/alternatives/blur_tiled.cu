// Wide tiles of the largest size, and the weights as an argument, which also lies in constant
// memory.
#include <algorithm>

#include "gpulab/device_buffer.hpp"
#include "harness/blur.hpp"

struct Square {
  int radius;
  float weights[kMostWeights];
};

__global__ void blur_strips(const float* in, float* out, int rows, int cols, Square square) {
  __shared__ float pixels[8 + 2 * kMostRadius][32 + 2 * kMostRadius];
  const int reach = 2 * square.radius, width = 32 + reach;
  const int top = blockIdx.y * 8, left = blockIdx.x * 32;
  for (int i = threadIdx.x; i < width * (8 + reach); i += blockDim.x) {
    pixels[i / width][i % width] = in[nearest_inside(top + i / width - square.radius, rows) * cols +
                                      nearest_inside(left + i % width - square.radius, cols)];
  }
  __syncthreads();  // The tile is full before anyone reads it.
  const int y = threadIdx.x / 32, x = threadIdx.x % 32;
  float sum = 0;
  for (int k = 0; k < (reach + 1) * (reach + 1); ++k)
    sum += square.weights[k] * pixels[y + k / (reach + 1)][x + k % (reach + 1)];
  if (top + y < rows && left + x < cols) out[(top + y) * cols + left + x] = sum;
}

void blur(const float* in, float* out, int rows, int cols, const float* weights, int radius) {
  const gpulab::DeviceBuffer<float> from(in, rows * cols), to(from.size());
  Square square{radius, {}};
  std::copy_n(weights, (2 * radius + 1) * (2 * radius + 1), square.weights);
  blur_strips<<<dim3((cols + 31) / 32, (rows + 7) / 8), 256>>>(from.data(), to.data(), rows, cols,
                                                               square);
  to.copy_to(out);
}
