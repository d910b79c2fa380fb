#include <fmt/core.h>

#include "cases/cells.hpp"
#include "cases/exhibits.hpp"
#include "harness/sparse_matrix.hpp"

namespace gpulab::cases {
namespace {

// These matrices are well conditioned, so sums in another order change the answer by about 10⁻¹⁴.
// One float among the doubles would change it by 10⁻⁸.
constexpr double kTolerance = 1e-10;

constexpr int kLongestSide = 1024;

Case solving(int side, int steps) {
  auto random = random_for(fmt::format("plate {}", side));
  const auto a = plate_matrix<double>(side, [&] { return 0.1 + random() % 1000 / 999.0; });
  const std::vector<float> heat = random_floats(random, a.rows());
  const std::vector<double> b(heat.begin(), heat.end());
  std::vector<double> exact(b.size());
  const double residual = solve_in_order(a.csr(), b.data(), exact.data(), steps);

  Case test{.input = fmt::format("rows = {}, steps = {}", a.rows(), steps),
            .work = {.flops = (2.0 * a.entries() + 4.0 * a.rows()) * steps}};
  test.call.input("starts", a.starts).input("columns", a.columns).input("values", a.values);
  test.call.value("cols", a.cols).input("b", b).value("steps", steps);
  test.call.output<double>("x", b.size()).output<double>("residual");
  test.judge = [=, tolerance = kTolerance * float_scale()](const Reply& reply) -> Judgement {
    const auto x = reply.array<double>("x");
    const auto cell_at = [&](std::size_t /*row*/, std::size_t i) {
      return Cell{x[i], exact[i], tolerance};
    };
    if (Judgement mistake = compare_cells<double>({"x", 1, x.size()}, cell_at)) return mistake;
    const auto returned = reply.value<double>("residual");
    if (Cell{returned, residual, tolerance}.is_right()) return std::nullopt;
    return Mistake{fmt::format("x is right, but it returned {:.12g}. The largest magnitude in the "
                               "residual is {:.12g}.",
                               returned, residual),
                   "residual"};
  };
  return test;
}

TEST(Solve, OneStep) {
  for (const int side : {1, 2, 3, 4, 5, 19}) ASSERT_TRUE(solves(solving(side, 1)));
}

TEST(Solve, ManySteps) {
  for (const int steps : {2, 3, 12}) ASSERT_TRUE(solves(solving(13, steps)));
  // With only zeros, the first step would begin with no residual.
  constexpr std::array kAllowed{Values::kSomeZeros, Values::kEqual, Values::kNegative,
                                Values::kTiny, Values::kHuge};
  ASSERT_TRUE(solves_special_values([] { return solving(13, 3); }, kAllowed, 0x1p80F));
  ASSERT_TRUE(solves_repeatedly(solving(3, 1), [] { return solving(13, 3); }));
  ASSERT_TRUE(solves_in_parallel(solving(331, 2)));
  ASSERT_TRUE(solves_large([] { return solving(kLongestSide, 1); }));
}

TEST(Size, Solve) {
  ASSERT_TRUE(
      solves_at_size({"side"}, kLongestSide, [](const auto& size) { return solving(size[0], 1); }));
}

TEST(Benchmark, Solve) {
  constexpr int kSteps = 8;
  for (const int side : {16, 64, 128, 256, 768, kLongestSide}) {
    if (side > 768 && !measures_a_gpu()) break;
    const Case test = solving(side, kSteps);
    measure({fmt::format("{} rows", side * side), 1.0 * side * side, test.work.flops / 1e9,
             "GFLOP/s", side <= 64},
            test);
  }
}

TEST(Exhibit, Solve) {
  Curve curve{"largest residual", CurveStyle::kLine};
  for (const int steps : {1, 2, 4, 8, 16, 24}) {
    const auto reply = right_answer(solving(32, steps));
    if (!reply) return;
    curve.points.push_back({1.0 * steps, reply->value<double>("residual")});
  }
  show({.name = "convergence",
        .title = "Conjugate gradients converging",
        .caption = "There are 1,024 unknowns, and two dozen steps find them to about five digits.",
        .x_label = "steps",
        .y_label = "largest residual",
        .logarithmic = true,
        .curves = {curve}});
}

}  // namespace
}  // namespace gpulab::cases
