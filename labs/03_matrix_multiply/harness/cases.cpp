#include "harness/exact_product.hpp"

namespace gpulab::cases {
namespace {

TEST(Matmul, Square) {
  for (const int n : {1, 2, 16, 32, 64}) ASSERT_TRUE(solves(product({n, n, n})));
}

TEST(Matmul, Rectangular) {
  for (const Dimensions size :
       {Dimensions{2, 3, 4}, {1, 64, 1}, {32, 1, 64}, {64, 32, 16}, {16, 128, 96}}) {
    ASSERT_TRUE(solves(product(size)));
  }
}

// Each element is worked out only if a block wrote it, so the matrices can be large.
Case sampled_product(Dimensions size) {
  const std::size_t rows = size.rows, inner = size.inner, cols = size.cols;
  auto random = random_for(name_of(size));
  const std::vector<float> a = random_small_integers(random, rows * inner);
  const std::vector<float> b = random_small_integers(random, inner * cols);
  Case test = multiplying(size, a, b);
  test.judge = [=](const Reply& reply) {
    const auto c = reply.array<float>("c");
    return compare_cells<float>({"c", rows, cols}, [&](std::size_t row, std::size_t col) {
      Cell cell{c[row * cols + col]};
      if (is_poison(c[row * cols + col])) return cell;
      for (std::size_t k = 0; k < inner; ++k)
        cell.expected += a[row * inner + k] * b[k * cols + col];
      return cell;
    });
  };
  return test;
}

// No dimension is a multiple of a block's side.
TEST(Matmul, Ragged) {
  auto random = random_for("shape");
  const auto any_odd = [&] { return static_cast<int>(35 + random() % 60) | 1; };
  for (const Dimensions size : {Dimensions{17, 15, 17},
                                {33, 17, 65},
                                {131, 5, 3},
                                {3, 5, 131},
                                {any_odd(), any_odd(), any_odd()}}) {
    ASSERT_TRUE(solves(product(size)));
  }
  ASSERT_TRUE(solves_special_values([] { return product({17, 35, 19}); }));
  ASSERT_TRUE(solves_repeatedly(product({2, 3, 4}), [] { return product({17, 35, 19}); }));
  // Enough cells for thousands of threads, even if each has a large patch of them.
  ASSERT_TRUE(solves_in_parallel(product({1031, 33, 1029})));
  for (const Dimensions size :
       {Dimensions{65535, 1, 2}, {2, 1, 65535}, {3, 1031, 3}, {1, 65535, 1}}) {
    ASSERT_TRUE(solves_large(product(size)));
  }
  // Each matrix has more elements than 16 bits can number; then, in turn, more than a float can.
  ASSERT_TRUE(solves_large(exact_product({263, 257, 259})));
  for (const Dimensions size :
       {Dimensions{kLongestSide, 3, 260}, {kLongestSide, 260, 3}, {3, 260, kLongestSide}}) {
    ASSERT_TRUE(solves_sample([=] { return sampled_product(size); }));
  }
}

// Whole tiles for any tile up to 128 × 128, so that no sound solution pays for overhang.
constexpr Dimensions kCounted{128, 64, 128};

double a_thousand_multiply_adds(std::uint64_t count) {
  return 1000.0 * static_cast<double>(count) / (kCounted.rows * kCounted.inner * kCounted.cols);
}

// A thread for each element takes 125 or more. Tiles of 8, 16 and 32 take 31, 16 and 8.
Band global_traffic() {
  return {.what = "global load sectors for 1,000 multiply-adds",
          .measure =
              [](const Counters& counters) {
                return a_thousand_multiply_adds(count_of(counters, "global_load_sectors"));
              },
          .most = 40,
          .advice =
              "Copy a tile of a and a tile of b into shared memory (in Kokkos, scratch), and "
              "multiply from there. As they copy, neighbouring threads should read "
              "neighbouring columns."};
}

// Tiles of 8 take 0.11. A patch in registers saves sectors too, but it is another lesson.
Band shared_tiles() {
  return {.what = "loads from global memory for each request to shared memory",
          .measure = counter("global_load_requests", "shared_requests"),
          .most = 1,
          .advice =
              "The tiles must lie in shared memory (in Kokkos, scratch), and the products must be "
              "taken from there."};
}

Band bank_conflicts() {
  return {.what = "bank conflicts for each pass over shared memory that was needed",
          // A request needs one pass, unless its lanes take more than a word each.
          .measure =
              [](const Counters& counters) {
                const double conflicts = counter("shared_bank_conflicts")(counters);
                return conflicts /
                       std::max(counter("shared_wavefronts")(counters) - conflicts, 1.0);
              },
          .most = 1,
          .advice =
              "Neighbouring threads are walking down a column of a tile, whose words share "
              "banks. Let them differ in the tile's last index, or make its rows one "
              "element longer."};
}

// The many loads of the inner loop would hide a bad store in the average.
Band worst_bank_conflicts(double most) {
  Band band = bank_conflicts();
  band.most = most;
  band.holds_each_line = true;
  return band;
}

// An element for each thread takes 62 or more. Patches of 2 × 2, 4 × 2 and 4 × 4 take about 35, 27
// and 18.
Band memory_requests() {
  return {.what = "requests to memory for 1,000 multiply-adds",
          .measure =
              [](const Counters& counters) {
                return a_thousand_multiply_adds(count_of(counters, "global_load_requests") +
                                                count_of(counters, "shared_requests"));
              },
          .most = 32,
          .advice =
              "Each number that a thread loads should serve several of its sums. Give a "
              "thread a patch of c, such as 4 × 4, and keep the patch in registers."};
}

TEST(Efficiency, Tiles) {
  ASSERT_TRUE(solves_within(product(kCounted), {global_traffic(), shared_tiles(), bank_conflicts(),
                                                worst_bank_conflicts(3)}));
}

TEST(Efficiency, Registers) {
  ASSERT_TRUE(solves_within(product(kCounted), {global_traffic(), memory_requests(), shared_tiles(),
                                                bank_conflicts(), worst_bank_conflicts(7)}));
}

TEST(Size, Matmul) {
  ASSERT_TRUE(solves_at_size({"rows", "inner", "cols"}, 65535, [](const auto& size) {
    return product({size[0], size[1], size[2]});
  }));
}

// The large sides are odd multiples of 16. Rows then start on whole cache lines, and a column is
// spread over all of a cache's sets. At a power of two, the serial loop would mostly time
// conflicts.
TEST(Benchmark, Matmul) {
  for (const int n : {32, 64, 128, 400, 720, 2160, 4080}) {
    if (n > 2160 && !measures_a_gpu()) break;
    const bool is_small = n <= 128;
    measure({fmt::format("{0}×{0}", n), 1.0 * n * n, 2e-9 * n * n * n, "GFLOP/s", is_small},
            is_small ? product({n, n, n}) : exact_product({n, n, n}));
  }
}

}  // namespace
}  // namespace gpulab::cases
