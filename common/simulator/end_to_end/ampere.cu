// Tensor cores and asynchronous copies, as compiled for sm_80. case.hpp explains the comments.
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "cuda_case.hpp"

namespace wmma = nvcuda::wmma;

/// Every matrix lies in memory with this stride, which is more than any of its sides.
constexpr int kStride = 48;

template <typename Factor, typename Sum, int M, int N, int K, typename LayoutA, typename LayoutB,
          typename Stored>
__global__ void multiply(const Stored* a, const Stored* b, Sum* c, wmma::layout_t in,
                         wmma::layout_t out) {
  wmma::fragment<wmma::matrix_a, M, N, K, Factor, LayoutA> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Factor, LayoutB> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sums;
  wmma::load_matrix_sync(left, a, kStride);  // <- tile_past_the_edge
  wmma::load_matrix_sync(right, b, kStride);
  wmma::load_matrix_sync(sums, c, kStride, in);
  wmma::mma_sync(sums, left, right, sums);  // <- half_a_warp
  wmma::store_matrix_sync(c + kStride * kStride, sums, kStride, out);
}

/// Small whole numbers, so that every type holds them and their sums exactly.
template <typename Factor, typename Sum, int M, int N, int K, typename LayoutA, typename LayoutB,
          typename Stored = Factor>
void check_product(wmma::layout_t in, wmma::layout_t out, int threads = 32, int first = 0) {
  const auto place = [](bool by_rows, int row, int col) {
    return by_rows ? row * kStride + col : col * kStride + row;
  };
  const auto numbers = [](auto zero, int count, int step) {
    std::vector<decltype(zero)> values(count);
    for (int i = 0; i < count; ++i) values[i] = static_cast<float>(i * step % 13 - 5);
    return values;
  };
  const auto a = numbers(Stored{}, kStride * kStride, 3),
             b = numbers(Stored{}, kStride * kStride, 5);
  const Buffer<Stored> device_a(a), device_b(b);
  const Buffer<Sum> device_c(numbers(Sum{}, 2 * kStride * kStride, 7));
  multiply<Factor, Sum, M, N, K, LayoutA, LayoutB>
      <<<1, threads>>>(device_a.data + first, device_b.data, device_c.data, in, out);
  const std::vector<Sum> c = device_c.read();
  for (int row = 0; row < M; ++row) {
    for (int col = 0; col < N; ++col) {
      auto sum = static_cast<float>(c[place(in == wmma::mem_row_major, row, col)]);
      for (int k = 0; k < K; ++k) {
        sum += static_cast<float>(a[place(std::is_same_v<LayoutA, wmma::row_major>, row, k)]) *
               static_cast<float>(b[place(std::is_same_v<LayoutB, wmma::row_major>, k, col)]);
      }
      require(static_cast<float>(
                  c[kStride * kStride + place(out == wmma::mem_row_major, row, col)]) == sum);
    }
  }
}

using Rows = wmma::row_major;
using Columns = wmma::col_major;

// with GPULAB_SIM_MACHINE=a100
extern "C" void every_type_and_layout(bool) {
  for (const auto in : {wmma::mem_row_major, wmma::mem_col_major}) {
    for (const auto out : {wmma::mem_row_major, wmma::mem_col_major}) {
      check_product<half, float, 16, 16, 16, Rows, Columns>(in, out);
      check_product<half, half, 8, 32, 16, Columns, Rows>(in, out);
      check_product<half, float, 32, 8, 16, Columns, Columns>(in, out);
      check_product<__nv_bfloat16, float, 16, 16, 16, Rows, Rows>(in, out);
      check_product<signed char, int, 32, 8, 16, Rows, Rows>(in, out);
      check_product<wmma::precision::tf32, float, 16, 16, 8, Rows, Columns, float>(in, out);
      check_product<double, double, 8, 8, 4, Columns, Rows>(in, out);
    }
  }
}

// with GPULAB_SIM_MACHINE=a100
// error barrier: with only 16 of its warp's 32 lanes
extern "C" void half_a_warp(bool faulty) {
  check_product<half, float, 16, 16, 16, Rows, Columns>(wmma::mem_row_major, wmma::mem_row_major,
                                                        faulty ? 16 : 32);
}

// with GPULAB_SIM_MACHINE=a100
// error out-of-bounds: this one reaches past the matrix
extern "C" void tile_past_the_edge(bool faulty) {
  check_product<half, float, 16, 16, 16, Rows, Columns>(wmma::mem_row_major, wmma::mem_row_major,
                                                        32, faulty ? 40 * kStride : 0);
}

enum Order { kWaitFirst, kBarrierFirst, kWaitForOlderOnly };

__global__ void reverse(int* values, Order order) {
  __shared__ int staged[64];
  staged[threadIdx.x] = 0;
  __pipeline_memcpy_async(&staged[threadIdx.x], &values[threadIdx.x], sizeof(int));
  __pipeline_commit();
  if (order == kWaitFirst) __pipeline_wait_prior(0);
  __syncthreads();
  if (order == kBarrierFirst) __pipeline_wait_prior(0);
  if (order == kWaitForOlderOnly) __pipeline_wait_prior(1);
  values[threadIdx.x] = staged[threadIdx.x ^ 1];  // <- copy_not_awaited wait_after_the_barrier
}

void check_reversal(Order order) {
  const Buffer<int> values(counting(64));
  reverse<<<1, 64>>>(values.data, order);
  require(values.read()[6] == 7);
}

// with GPULAB_SIM_MACHINE=a100
// error race: A barrier does not wait for a copy
extern "C" void copy_not_awaited(bool faulty) {
  check_reversal(faulty ? kWaitForOlderOnly : kWaitFirst);
}

// with GPULAB_SIM_MACHINE=a100
// error race: put __syncthreads() after the wait
extern "C" void wait_after_the_barrier(bool faulty) {
  check_reversal(faulty ? kBarrierFirst : kWaitFirst);
}

int main(int argc, char** argv) { return run_case(argc, argv); }
