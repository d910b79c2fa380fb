#include <fmt/core.h>

#include "cases/cells.hpp"
#include "cases/exhibits.hpp"
#include "harness/halves.hpp"

namespace gpulab::cases {
namespace {

constexpr float kLargestPowerOfHalves = 0x1p15F;

struct Factors {
  int rows, inner, cols;
  std::vector<float> a, b;
};

Factors factors(int rows, int inner, int cols, decltype(&random_floats) numbers = random_floats) {
  auto random = random_for(fmt::format("factors {} {} {}", rows, inner, cols));
  return {rows, inner, cols, numbers(random, std::size_t{1} * rows * inner),
          numbers(random, std::size_t{1} * inner * cols)};
}

// Terms of one sign make a sum grow, until a half is too coarse to take another term.
Factors positive(Factors both) {
  for (float& value : both.a) value = std::abs(value);
  for (float& value : both.b) value = std::abs(value);
  return both;
}

Case unjudged(const Factors& both) {
  const auto& [rows, inner, cols, a, b] = both;
  Case test{.input = fmt::format("{}×{} times {}×{}", rows, inner, inner, cols),
            .work = {.bytes_read = 2.0 * inner * (rows + cols),
                     .bytes_written = 4.0 * rows * cols,
                     .flops = (2.0 * inner - 1) * rows * cols}};
  test.call.input("a", a).input("b", b).output<float>("c", std::size_t{1} * rows * cols);
  test.call.value("rows", rows).value("inner", inner).value("cols", cols);
  return test;
}

Case multiplying(const Factors& both) {
  const std::size_t rows = both.rows, inner = both.inner, cols = both.cols;
  const auto a = rounded_to_halves(both.a.data(), both.rows * both.inner);
  const auto b = rounded_to_halves(both.b.data(), both.inner * both.cols);
  std::vector<DotProduct> exact(rows * cols);
  for (std::size_t i = 0; i < rows * inner; ++i) {
    for (std::size_t col = 0; col < cols; ++col)
      exact[i / inner * cols + col].add(a[i], b[i % inner * cols + col]);
  }
  Case test = unjudged(both);
  // A tensor core cuts its sums short where it might round them, which doubles the bound.
  test.judge = within_rounding({"c", rows, cols}, std::move(exact), 2 * inner);
  return test;
}

// For small whole numbers, whose sums are exact in floats.
Case multiplying_exactly(const Factors& both) {
  std::vector<float> exact(std::size_t{1} * both.rows * both.cols);
  multiply_in_order(both.a.data(), both.b.data(), exact.data(), both.rows, both.inner, both.cols);
  Case test = unjudged(both);
  const Grid grid{"c", static_cast<std::size_t>(both.rows), static_cast<std::size_t>(both.cols)};
  test.judge = [=](const Reply& reply) {
    const auto c = reply.array<float>("c");
    return compare_cells<float>(grid, [&](std::size_t row, std::size_t col) {
      return Cell{c[row * grid.cols + col], exact[row * grid.cols + col]};
    });
  };
  return test;
}

TEST(MatmulHalf, WholeTiles) {
  for (const auto& [rows, inner, cols] : {std::array{16, 16, 16}, {16, 48, 32}, {80, 32, 48}})
    ASSERT_TRUE(solves(multiplying(factors(rows, inner, cols))));
  ASSERT_TRUE(solves(multiplying_exactly(positive(factors(16, 4096, 16, random_small_integers)))));
}

TEST(MatmulHalf, Ragged) {
  for (const auto& [rows, inner, cols] :
       {std::array{1, 1, 1}, {2, 3, 5}, {33, 17, 65}, {150, 7, 9}})
    ASSERT_TRUE(solves(multiplying(factors(rows, inner, cols))));
  ASSERT_TRUE(solves_special_values([] { return multiplying(factors(17, 35, 19)); }, kSpecialFloats,
                                    kLargestPowerOfHalves));
  ASSERT_TRUE(solves_repeatedly(multiplying(factors(2, 3, 5)),
                                [] { return multiplying(factors(17, 35, 19)); }));
  ASSERT_TRUE(solves_in_parallel(multiplying(factors(401, 90, 371))));
  ASSERT_TRUE(solves_large(multiplying(factors(8192, 40, 3))));
  // Each matrix in turn has the most elements.
  ASSERT_TRUE(copes_with([] { return unjudged(factors(8192, 1100, 40)); }));
  ASSERT_TRUE(copes_with([] { return unjudged(factors(3, 8192, 1100)); }));
  ASSERT_TRUE(solves_sample(
      [] { return multiplying_exactly(factors(1100, 3, 8192, random_small_integers)); }));
}

// No ordinary instruction does more than 128 operations for a warp.
TEST(TensorCores, DoTheWork) {
  Case test = multiplying(factors(64, 64, 64));
  test.judge_launches = [least =
                             test.work.flops](const std::vector<Launch>& launches) -> Judgement {
    double flops = 0;
    for (const Launch& launch : launches) {
      for (const LineCounters& line : launch.lines) {
        if (counter("flops", "warp_instructions")(line.counters) > 128)
          flops += counter("flops")(line.counters);
      }
    }
    if (flops >= least) return std::nullopt;
    return Mistake{fmt::format("The answer is right, but tensor cores did {:.0f}% of the "
                               "arithmetic. Do it all with mma_sync.",
                               100 * flops / least),
                   "inefficient"};
  };
  ASSERT_TRUE(solves(test));
}

TEST(Size, MatmulHalf) {
  ASSERT_TRUE(solves_at_size({"rows", "inner", "cols"}, 8192, [](const auto& size) {
    return multiplying(factors(size[0], size[1], size[2]));
  }));
}

// With a large power of two for its side, a column would fall in a few sets of a CPU's cache.
TEST(Benchmark, MatmulHalf) {
  for (const int n : {64, 128, 288, 544, 1056, 2080}) {
    if (n > 1056 && !measures_a_gpu()) break;
    const Case test = multiplying_exactly(factors(n, n, n, random_small_integers));
    measure({fmt::format("{0}×{0}", n), 1.0 * n * n, test.work.flops / 1e9, "GFLOP/s", n <= 128},
            test);
  }
}

TEST(Exhibit, MatmulHalf) {
  constexpr int kSide = 8;
  Curve in_floats{"your answer: summed in floats", CurveStyle::kLine};
  Curve in_halves{"if summed in halves", CurveStyle::kGuide};
  for (const int inner : {2, 8, 32, 128, 512, 2048, 8192}) {
    const Factors both = positive(factors(kSide, inner, kSide));
    const auto reply = right_answer(multiplying(both));
    if (!reply) return;
    double float_error = 0, half_error = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
      double exact = 0;
      float half_sum = 0;
      for (int k = 0; k < inner; ++k) {
        const float x = both.a[i / kSide * inner + k], y = both.b[k * kSide + i % kSide];
        exact += 1.0 * x * y;
        half_sum = round_to_half(half_sum + round_to_half(x) * round_to_half(y));
      }
      float_error += std::abs(reply->array<float>("c")[i] / exact - 1) / (kSide * kSide);
      half_error += std::abs(half_sum / exact - 1) / (kSide * kSide);
    }
    in_floats.points.push_back({1.0 * inner, float_error});
    in_halves.points.push_back({1.0 * inner, half_error});
  }
  show({.name = "error",
        .title = "What halves cost",
        .caption = "For positive numbers, against their exact product. The inputs' rounding errors "
                   "cancel in a long sum, but a sum that is kept in a half stops growing.",
        .x_label = "terms in each sum",
        .y_label = "mean relative error",
        .logarithmic = true,
        .curves = {in_floats, in_halves}});
}

}  // namespace
}  // namespace gpulab::cases
