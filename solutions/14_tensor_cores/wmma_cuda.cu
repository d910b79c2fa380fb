#include <cuda_fp16.h>
#include <mma.h>

#include "gpulab/padded_matrix.hpp"
#include "harness/matmul_half.hpp"

namespace wmma = nvcuda::wmma;
constexpr int kTile = 16;

__global__ void round_to_halves(const float* floats, __half* halves) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  halves[i] = __float2half(floats[i]);
}

// A padded matrix is whole tiles, so there are no spare threads.
void convert(const gpulab::PaddedMatrix<float>& floats, __half* halves) {
  round_to_halves<<<floats.size() / (kTile * kTile), kTile * kTile>>>(floats.data(), halves);
}

// The three sizes are the padded ones.
__global__ void multiply(const __half* a, const __half* b, float* c, int rows, int inner,
                         int cols) {
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * kTile, left = blockIdx.x * kTile;
  if (top >= rows) return;  // The whole warp leaves: every lane must make each call below.

  wmma::fragment<wmma::matrix_a, kTile, kTile, kTile, __half, wmma::row_major> tile_a;
  wmma::fragment<wmma::matrix_b, kTile, kTile, kTile, __half, wmma::row_major> tile_b;
  wmma::fragment<wmma::accumulator, kTile, kTile, kTile, float> sums;
  wmma::fill_fragment(sums, 0);
  for (int k = 0; k < inner; k += kTile) {
    wmma::load_matrix_sync(tile_a, &a[top * inner + k], inner);
    wmma::load_matrix_sync(tile_b, &b[k * cols + left], cols);
    wmma::mma_sync(sums, tile_a, tile_b, sums);
  }
  wmma::store_matrix_sync(&c[top * cols + left], sums, cols, wmma::mem_row_major);
}

void matmul_half(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const gpulab::PaddedMatrix<float> float_a({rows, inner}, {kTile, kTile}, a, inner);
  const gpulab::PaddedMatrix<float> float_b({inner, cols}, {kTile, kTile}, b, cols);
  const gpulab::DeviceBuffer<__half> half_a(float_a.size()), half_b(float_b.size());
  const gpulab::PaddedMatrix<float> device_c({rows, cols}, {kTile, kTile});
  convert(float_a, half_a.data());
  convert(float_b, half_b.data());

  const dim3 block(32, 4);  // Four warps, whose tiles lie one above another.
  const dim3 grid(device_c.cols() / kTile, gpulab::ceil_div(rows, block.y * kTile));
  multiply<<<grid, block>>>(half_a.data(), half_b.data(), device_c.data(), device_c.rows(),
                            float_a.cols(), device_c.cols());
  CUDA_CHECK(cudaGetLastError());

  device_c.copy_to(c, cols);
}
