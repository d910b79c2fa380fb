// Lab 14, on tensor cores. The contract is in harness/matmul_half.hpp, and the handout is
// README.md.
#include <cuda_fp16.h>
#include <mma.h>

#include "gpulab/padded_matrix.hpp"
#include "gpulab/todo.hpp"
#include "harness/matmul_half.hpp"

namespace wmma = nvcuda::wmma;
constexpr int kTile = 16;

// Bring round_to_halves from half_cuda.cu here.

// The three sizes are the padded ones.
__global__ void multiply(const __half* a, const __half* b, float* c, int rows, int inner,
                         int cols) {
  // 1. Find this warp's tile of `c`, and fill an accumulator with zeros.
  // 2. For each step of kTile along `inner`, load a tile of `a` and one of `b`, and multiply.
  // 3. Store the accumulator.
}

void matmul_half(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const gpulab::PaddedMatrix<float> float_a({rows, inner}, {kTile, kTile}, a, inner);
  const gpulab::PaddedMatrix<float> float_b({inner, cols}, {kTile, kTile}, b, cols);
  const gpulab::DeviceBuffer<__half> half_a(float_a.size()), half_b(float_b.size());
  const gpulab::PaddedMatrix<float> device_c({rows, cols}, {kTile, kTile});

  gpulab::todo("Convert both padded matrices, and launch a warp for each tile of c.");
  CUDA_CHECK(cudaGetLastError());

  device_c.copy_to(c, cols);
}
