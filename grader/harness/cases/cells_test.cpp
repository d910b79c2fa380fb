#include "cases/cells.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace gpulab::cases {
namespace {

using testing::HasSubstr;

// The right result is 1, 2, 3, … along the rows.
Mistake mistake_in(std::size_t rows, const std::vector<double>& actual) {
  const std::size_t cols = actual.size() / rows;
  return compare_cells<int>(
             {"c", rows, cols},
             [&](std::size_t row, std::size_t col) {
               return Cell{actual[row * cols + col], static_cast<double>(row * cols + col + 1)};
             })
      .value_or(Mistake{"right", "right"});
}

TEST(Cells, NameThePatternOfAMistake) {
  EXPECT_EQ(mistake_in(1, {1, 2, 3, 4}).symptom, "right");
  EXPECT_EQ(
      mistake_in(1, {1, 2, 3, 0, 0}).message,
      "c[3] is 0, and should be 4.\nOnly the last 2 elements are wrong. Each wrong value is zero.");
  EXPECT_THAT(mistake_in(1, {9, 2, 3}).message, HasSubstr("Only the first element is wrong"));
  EXPECT_THAT(mistake_in(3, {1, 2, 3, 4, 9, 9}).message, HasSubstr("Only the last row is wrong"));
  EXPECT_THAT(mistake_in(2, {1, 2, 9, 4, 5, 9}).message,
              HasSubstr("Only the last column is wrong"));
  EXPECT_EQ(mistake_in(2, {1, 4, 2, 5, 3, 6}).symptom, "transposed");
  EXPECT_EQ(mistake_in(2, {1, 3, 2, 4}).symptom, "transposed");
  EXPECT_EQ(mistake_in(1, {2, 3, 4, 5}).symptom, "shifted");
  EXPECT_EQ(mistake_in(1, {1, NAN, 3}).symptom, "not-finite");
  EXPECT_EQ(mistake_in(1, {static_cast<int>(0xCDCDCDCD)}).symptom, "untouched");
  EXPECT_THAT(mistake_in(2, {1, 9, 3, 4}).wrong_cells, testing::ElementsAre(".#", ".."));
}

TEST(Cells, AMisplacedStepIsNotCalledAShift) {
  const auto step = [](std::size_t, std::size_t col) {
    return Cell{col > 2 ? 255.0 : 0.0, col > 3 ? 255.0 : 0.0};
  };
  EXPECT_EQ(compare_cells<int>({"c", 1, 8}, step).value().symptom, "wrong");
}

TEST(Cells, EqualsSeesEveryElementPastThePeriodThatItKeeps) {
  std::vector<int> periodic(2 * kPeriod + 5);
  for (std::size_t i = 0; i < periodic.size(); ++i) periodic[i] = static_cast<int>(i % kPeriod);
  std::vector<int> other_end = periodic;
  ++other_end.back();
  const auto accepts = [](const std::vector<int>& expected, const std::vector<int>& actual) {
    return !equals("c", expected)({Call().input("c", actual).inputs});
  };
  EXPECT_TRUE(accepts(periodic, periodic));
  EXPECT_FALSE(accepts(periodic, other_end));
  EXPECT_TRUE(accepts(other_end, other_end));
  EXPECT_FALSE(accepts(other_end, periodic));
}

TEST(Cells, TheRoundingBoundAdmitsAnyOrderAndNoHalfPrecision) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 50; ++round) {
    const std::size_t terms = 1 + random() % 300;
    const std::vector<float> x = random_floats(random, terms);
    const std::vector<float> y = random_floats(random, terms);
    DotProduct exact;
    for (std::size_t i = 0; i < terms; ++i) exact.add(x[i], y[i]);
    const auto is_right = [&](float sum) {
      return !within_rounding({"c", 1, 1}, {exact}, terms)({Call().value("c", sum).inputs});
    };
    EXPECT_TRUE(is_right(std::inner_product(x.begin(), x.end(), y.begin(), 0.0F)));
    EXPECT_TRUE(is_right(std::inner_product(x.rbegin(), x.rend(), y.rbegin(), 0.0F)));
    EXPECT_FALSE(is_right(static_cast<float>(exact.value + exact.magnitude * 0x1p-11)));
    EXPECT_FALSE(is_right(NAN));
  }
}

}  // namespace
}  // namespace gpulab::cases
