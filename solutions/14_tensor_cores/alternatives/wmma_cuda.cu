// No padded copies: a warp rounds and pads each tile as it brings it into shared memory.
#include <cuda_fp16.h>
#include <mma.h>

#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/matmul_half.hpp"

__device__ void stage(__half* tile, const float* matrix, int rows, int cols, int top, int left) {
  for (int i = threadIdx.x; i < 256; i += 32) {
    const int row = top + i / 16, col = left + i % 16;
    tile[i] = __float2half(row < rows && col < cols ? matrix[row * cols + col] : 0);
  }
}

__global__ void multiply_staged(const float* a, const float* b, float* c, int m, int k, int n) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) __half staged[2][256];
  __shared__ __align__(32) float result[256];
  const int top = 16 * blockIdx.x, left = 16 * blockIdx.y;
  fragment<accumulator, 16, 16, 16, float> total;
  fill_fragment(total, 0);
  for (int base = 0; base < k; base += 16) {
    stage(staged[0], a, m, k, top, base);
    stage(staged[1], b, k, n, base, left);
    __syncwarp();  // A fragment holds elements that other lanes staged.
    fragment<matrix_a, 16, 16, 16, __half, row_major> from_a;
    fragment<matrix_b, 16, 16, 16, __half, row_major> from_b;
    load_matrix_sync(from_a, staged[0], 16);
    load_matrix_sync(from_b, staged[1], 16);
    mma_sync(total, from_a, from_b, total);
    __syncwarp();  // All have loaded before the next tiles come.
  }
  store_matrix_sync(result, total, 16, mem_row_major);
  __syncwarp();
  for (int i = threadIdx.x; i < 256; i += 32) {
    if (top + i / 16 < m && left + i % 16 < n) c[(top + i / 16) * n + left + i % 16] = result[i];
  }
}

void matmul_half(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const gpulab::DeviceBuffer<float> x(a, rows * inner), y(b, inner * cols), z(rows * cols);
  const dim3 tiles(gpulab::ceil_div(rows, 16), gpulab::ceil_div(cols, 16));
  multiply_staged<<<tiles, 32>>>(x.data(), y.data(), z.data(), rows, inner, cols);
  z.copy_to(c);
}
