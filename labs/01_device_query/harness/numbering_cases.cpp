#include <fmt/core.h>

#include <numeric>

#include "cases/cells.hpp"

namespace gpulab::cases {
namespace {

Case numbering(std::size_t n) {
  std::vector<int> expected(n);
  std::iota(expected.begin(), expected.end(), 0);
  Case test{.input = fmt::format("number_items with n = {}", n),
            .judge = equals("items", std::move(expected)),
            .work = {.bytes_written = static_cast<double>(n * sizeof(int))}};
  test.call.output<int>("items", n);
  return test;
}

TEST(Numbering, AnySize) {
  for (const std::size_t n : {1UL, 33UL, 1025UL, 5000 + random_for("n")() % 5000}) {
    ASSERT_TRUE(solves(numbering(n)));
  }
  ASSERT_TRUE(solves_repeatedly(numbering(33), [] { return numbering(1025); }));
  ASSERT_TRUE(solves_in_parallel(numbering(1000003)));
  ASSERT_TRUE(solves_large([] { return numbering(kMostElements); }));
}

TEST(Size, Numbering) {
  ASSERT_TRUE(
      solves_at_size({"n"}, kMostElements, [](const auto& size) { return numbering(size[0]); }));
}

TEST(Benchmark, Numbering) {
  for (std::size_t n = 256; n <= 1U << 24; n *= 16) {
    const Case test = numbering(n);
    measure(bandwidth_size(std::to_string(n), n, test.work, n <= 1U << 16), test);
  }
}

}  // namespace
}  // namespace gpulab::cases
