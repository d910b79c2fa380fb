#include <fmt/core.h>

#include "cases/cells.hpp"

namespace gpulab::cases {
namespace {

struct MatrixShape {
  int rows, cols;
};

constexpr int kLongestRow = 70003;

Case matrix_times_vector(MatrixShape shape) {
  const std::size_t rows = shape.rows, cols = shape.cols;
  const std::string input = fmt::format("a {}×{} matrix", rows, cols);
  auto random = random_for(input);
  const bool is_exact = cols == kLongestRow;
  const auto numbers = is_exact ? random_small_integers : random_floats;
  const std::vector<float> a = numbers(random, rows * cols);
  const std::vector<float> x = numbers(random, cols);

  std::vector<DotProduct> exact(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t col = 0; col < cols; ++col) exact[row].add(a[row * cols + col], x[col]);
  }
  Case test{.input = input,
            .judge = within_rounding({"y", 1, rows}, std::move(exact), is_exact ? 0 : cols),
            .work = {.bytes_read = static_cast<double>(a.size() + x.size()) * sizeof(float),
                     .bytes_written = static_cast<double>(rows) * sizeof(float),
                     .flops = shape.rows * (2.0 * shape.cols - 1)}};
  test.call.input("a", a).input("x", x).output<float>("y", rows);
  test.call.value("rows", shape.rows).value("cols", shape.cols);
  return test;
}

TEST(Matvec, Square) {
  for (const int n : {1, 4, 32, 64}) ASSERT_TRUE(solves(matrix_times_vector({n, n})));
}

TEST(Matvec, Rectangular) {
  for (const MatrixShape shape : {MatrixShape{2, 3}, {1, 96}, {96, 1}, {8, 512}, {512, 8}}) {
    ASSERT_TRUE(solves(matrix_times_vector(shape)));
  }
}

// Rows that end inside a warp, and more rows or columns than a block has threads.
TEST(Matvec, Ragged) {
  auto random = random_for("shape");
  const auto any_odd = [&] { return static_cast<int>(65 + random() % 200) | 1; };
  for (const MatrixShape shape :
       {MatrixShape{7, 31}, {9, 33}, {3, 1031}, {1031, 3}, {any_odd(), any_odd()}}) {
    ASSERT_TRUE(solves(matrix_times_vector(shape)));
  }
  ASSERT_TRUE(solves_special_values([] { return matrix_times_vector({35, 67}); }));
  ASSERT_TRUE(solves_repeatedly(matrix_times_vector({2, 3}), [] {
    return matrix_times_vector({35, 67});
  }));
  ASSERT_TRUE(solves_in_parallel(matrix_times_vector({8209, 257})));
  // More than shared memory can hold of x, and more rows than a grid has blocks along y.
  for (const MatrixShape shape : {MatrixShape{3, 4099}, {2, kLongestRow}, {70001, 2}}) {
    ASSERT_TRUE(solves_large(matrix_times_vector(shape)));
  }
  // The most rows, and the most elements.
  ASSERT_TRUE(solves_sample([] { return matrix_times_vector({1 << 22, 9}); }));
}

// Every row and column starts on a sector's boundary, so nothing need be fetched in vain.
constexpr MatrixShape kAligned{128, 512};

std::vector<Band> coalescing_bands(const std::string& advice) {
  // Wide loads slip under the first band alone, and a warp with one busy lane under the second.
  return {{"global load sectors for each element of the matrix",
           [](const Counters& counters) {
             return counter("global_load_sectors")(counters) / (kAligned.rows * kAligned.cols);
           },
           0.6, advice},
          {"times the sectors that could have held what it loaded",
           counter("global_load_sectors", "global_load_ideal_sectors"), 1.5, advice}};
}

TEST(MatvecWarp, Coalesced) {
  std::vector<Band> bands = coalescing_bands(
      "The lanes of a warp load addresses that lie far apart. Give the warp one row, and let lane "
      "k read columns k, k + 32, k + 64 and so on.");
  bands.push_back({"atomic operations a row",
                   [](const Counters& counters) {
                     return (counter("global_atomics")(counters) +
                             counter("shared_atomics")(counters)) /
                            kAligned.rows;
                   },
                   16,
                   "Atomics on one address take turns. Add the lanes' sums with "
                   "__shfl_down_sync, and let one lane store the total."});
  ASSERT_TRUE(solves_within(matrix_times_vector(kAligned), bands));
}

TEST(MatvecKokkos, Coalesced) {
  ASSERT_TRUE(solves_within(
      matrix_times_vector(kAligned),
      coalescing_bands("On a GPU, neighbouring iterations run side by side, and yours load "
                       "addresses that lie far apart. With an iteration for each row, keep the "
                       "matrix in a View of the default layout, not LayoutRight.")));
}

TEST(Size, Matvec) {
  ASSERT_TRUE(solves_at_size({"rows", "cols"}, 1 << 22, [](const auto& size) {
    return matrix_times_vector({size[0], size[1]});
  }));
}

TEST(Benchmark, Matvec) {
  for (const int n : {64, 256, 512, 1024, 2048, 4096, 6144}) {
    const Case test = matrix_times_vector({n, n});
    measure(bandwidth_size(fmt::format("{0}×{0}", n), n * n, test.work, n <= 512), test);
  }
}

// For the tuned versions: long rows and many rows, that end inside a vector and that do not.
TEST(Tuned, Matvec) {
  for (const MatrixShape shape : {MatrixShape{5, 4100}, {67, 1028}, {35, 4099}, {2053, 36}}) {
    ASSERT_TRUE(solves(matrix_times_vector(shape)));
  }
}

// The size is the matrix's side.
TEST(Ratio, Matvec) {
  const int n = ratio_size([](double side) { return 4 * side * side; });
  measure_in_rounds(n, fmt::format("{0}×{0}", n), matrix_times_vector({n, n}));
}

}  // namespace
}  // namespace gpulab::cases
