// Blocks, patches and packing in plain Kokkos: no vector type and no intrinsic, so that it runs on
// every back end. The sizes suit a CPU, whose compiler turns the patch's rows into vectors.
#include <Kokkos_Core.hpp>

#include "gpulab/host_device.hpp"
#include "gpulab/host_view.hpp"
#include "gpulab/simd.hpp"
#include "harness/matmul.hpp"

// A patch's sums take three quarters of the vector registers.
constexpr int kHeight = 6, kWidth = gpulab::kVectorRegisters / 8 * gpulab::kLanes;
constexpr int kDepth = 512;                    // Rows of b in a slab.
constexpr int kStripsPerBlock = 128 / kWidth;  // These take 256 KiB, and stay in the L2 cache.

using Input = Kokkos::View<const float**, Kokkos::LayoutRight>;
using Output = Kokkos::View<float**, Kokkos::LayoutRight>;
// A slab of b, cut into strips as wide as a patch. Each strip is contiguous.
using Strips = Kokkos::View<float* [kDepth][kWidth], Kokkos::LayoutRight>;

KOKKOS_INLINE_FUNCTION int smaller(int x, int y) { return x < y ? x : y; }

void pack(const Input& b, int base, int depth, const Strips& strips) {
  const int cols = b.extent_int(1);
  Kokkos::parallel_for(
      "pack", strips.extent(0), KOKKOS_LAMBDA(int strip) {
        const int left = strip * kWidth, width = smaller(kWidth, cols - left);
        for (int k = 0; k < depth; ++k) {
          for (int x = 0; x < width; ++x) strips(strip, k, x) = b(base + k, left + x);
          for (int x = width; x < kWidth; ++x) strips(strip, k, x) = 0;
        }
      });
}

void add_slab(const Input& a, int base, int depth, const Strips& strips, const Output& c) {
  const int rows = c.extent_int(0), cols = c.extent_int(1);
  // A tile is one band of rows by one block of strips. Tiles run down c, so that a block is used
  // for every band before the next block is touched.
  using Patches =
      Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Left, Kokkos::Iterate::Right>>;
  const Patches patches({0, 0}, {gpulab::ceil_div(rows, kHeight), strips.extent_int(0)},
                        {1, kStripsPerBlock});
  Kokkos::parallel_for(
      "multiply", patches, KOKKOS_LAMBDA(int band, int strip) {
        const int top = band * kHeight, left = strip * kWidth;
        // A short patch repeats its last row, so that the loop below needs no test.
        const float* a_rows[kHeight];
        for (int y = 0; y < kHeight; ++y) a_rows[y] = &a(smaller(top + y, rows - 1), base);

        float sums[kHeight][kWidth] = {};
        for (int k = 0; k < depth; ++k) {
          const float* b_row = &strips(strip, k, 0);
          for (int y = 0; y < kHeight; ++y) {
            const float factor = a_rows[y][k];
        // Without OpenMP's hint, g++ vectorises this loop with half of an AVX-512 register.
#pragma omp simd simdlen(gpulab::kLanes)
            for (int x = 0; x < kWidth; ++x) sums[y][x] += factor * b_row[x];
          }
        }

        const int height = smaller(kHeight, rows - top), width = smaller(kWidth, cols - left);
        for (int y = 0; y < height; ++y) {
          float* cells = &c(top + y, left);
          for (int x = 0; x < width; ++x) cells[x] = sums[y][x] + (base > 0 ? cells[x] : 0);
        }
      });
}

void matmul(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const Input device_a = gpulab::copy_to_device(gpulab::HostView<const float**>(a, rows, inner));
  const Input device_b = gpulab::copy_to_device(gpulab::HostView<const float**>(b, inner, cols));
  const gpulab::HostView<float**> host_c(c, rows, cols);
  const Output device_c = gpulab::room_on_device(host_c);
  const Strips strips(Kokkos::view_alloc("strips", Kokkos::WithoutInitializing),
                      gpulab::ceil_div(cols, kWidth));

  for (int base = 0; base < inner; base += kDepth) {
    const int depth = smaller(kDepth, inner - base);
    pack(device_b, base, depth, strips);
    add_slab(device_a, base, depth, strips, device_c);
  }
  Kokkos::deep_copy(host_c, device_c);
}
