#include <fmt/core.h>

#include <algorithm>

#include "cases/cells.hpp"
#include "cases/exhibits.hpp"
#include "harness/plate.hpp"

namespace gpulab::cases {
namespace {

// For temperatures within ±1. A step rounds a few times, and averaging never makes an error grow.
constexpr double kErrorOfAStep = 8.0 / (1 << 24);

Case heating(const std::vector<float>& start, int rows, int cols, int steps) {
  const double updates = 1.0 * std::max(rows - 2, 0) * std::max(cols - 2, 0) * steps;
  Case test{.input = fmt::format("a {}×{} plate, steps = {}", rows, cols, steps),
            // Copies between the steps cost only the points of Heat.StaysOnTheDevice.
            .work = {.flops = 4 * updates, .allows_host_step = true}};
  test.call.input("start", start).output<float>("end", start.size());
  test.call.value("rows", rows).value("cols", cols).value("steps", steps);
  const Grid grid{"end", static_cast<std::size_t>(rows), static_cast<std::size_t>(cols)};
  test.judge = [=, scale = float_scale(),
                exact = spread_heat<double>(start.data(), rows, cols, steps)](const Reply& reply) {
    const auto end = reply.array<float>("end");
    return compare_cells<float>(grid, [&](std::size_t row, std::size_t col) {
      return Cell{end[row * cols + col], exact[row * cols + col], kErrorOfAStep * steps * scale};
    });
  };
  return test;
}

Case heating_noise(int rows, int cols, int steps) {
  auto random = random_for(fmt::format("plate {} {}", rows, cols));
  return heating(random_floats(random, std::size_t{1} * rows * cols), rows, cols, steps);
}

// A wrong number of steps spoils every inner cell, and that pattern would not show the cause.
Case counting_steps(int rows, int cols, int steps) {
  Case test = heating_noise(rows, cols, steps);
  test.judge = [=, judge = std::move(test.judge)](const Reply& reply) {
    Judgement mistake = judge(reply);
    for (int taken = 0; mistake && taken <= 2 * steps + 1; ++taken) {
      if (heating_noise(rows, cols, taken).judge(reply)) continue;
      return Judgement(
          Mistake{fmt::format("This is the plate after {} step{}, and not after {}.\nCount "
                              "the steps, and see which of the two plates you copy back.",
                              taken, taken == 1 ? "" : "s", steps)});
    }
    return mistake;
  };
  return test;
}

TEST(Heat, OneStep) {
  for (const auto& [rows, cols] : {std::pair{3, 3}, {4, 6}, {1, 1}, {2, 40}, {40, 1}, {35, 67}})
    ASSERT_TRUE(solves(counting_steps(rows, cols, 1)));
}

TEST(Heat, ManySteps) {
  for (const int steps : {2, 3, 0, 25}) ASSERT_TRUE(solves(counting_steps(19, 37, steps)));
  ASSERT_TRUE(solves_special_values([] { return heating_noise(19, 37, 3); }));
  ASSERT_TRUE(solves_repeatedly(heating_noise(4, 6, 1), [] { return heating_noise(19, 37, 3); }));
  ASSERT_TRUE(solves_in_parallel(heating_noise(643, 521, 2)));
  ASSERT_TRUE(solves_large(heating_noise(8192, 3, 2)));
  ASSERT_TRUE(solves_large(heating_noise(3, 8192, 2)));
  ASSERT_TRUE(solves_sample([] { return heating_noise(2048, 8192, 1); }));
}

TEST(Heat, StaysOnTheDevice) {
  constexpr int kSide = 64;
  const auto plates_copied = [](const Counters& counters) {
    return (counter("bytes_to_device")(counters) + counter("bytes_to_host")(counters)) /
           (kSide * kSide * sizeof(float));
  };
  ASSERT_TRUE(solves_within(
      heating_noise(kSide, kSide, 20),
      {{"copies of the plate between host and device", plates_copied, 4,
        "Copy before the first step and after the last. Between steps, swap the two plates."}}));
  ASSERT_TRUE(stays_on_the_device(heating_noise(2 * kSide, 2 * kSide, 20)));
}

TEST(Size, Heat) {
  ASSERT_TRUE(solves_at_size({"rows", "cols", "steps"}, 8192, [](const auto& size) {
    return heating_noise(size[0], size[1], size[2]);
  }));
}

TEST(Benchmark, Heat) {
  constexpr int kSteps = 20;
  for (const int n : {32, 128, 512, 1024, 2048, 4096}) {
    if (n > 2048 && !measures_a_gpu()) break;
    const double cells = 1.0 * n * n;
    const Case test = heating_noise(n, n, kSteps);
    measure({fmt::format("{0}×{0}", n), cells, cells * kSteps / 1e9, "Gcell/s", n <= 128}, test);
  }
}

TEST(Exhibit, Heat) {
  constexpr int kRows = 72, kCols = 96;
  std::vector<float> start(std::size_t{kRows} * kCols);
  for (int i = 0; i < kRows * kCols; ++i) {
    const int row = i / kCols, col = i % kCols;
    const bool is_in_ring = std::abs(std::hypot(row - 36, col - 60) - 17) < 4;
    start[i] = col == 0 || is_in_ring ? 1 : 0;
  }
  Exhibit exhibit{.name = "plate",
                  .title = "Heat spreading",
                  .caption =
                      "White is hot. The ring cools, and the left edge is held hot. Four "
                      "times the steps carry the heat twice as far."};
  for (const int steps : {0, 40, 160}) {
    const auto reply = right_answer(heating(start, kRows, kCols, steps));
    if (!reply) return;
    image::Grey picture{kCols, kRows};
    for (const float cell : reply->array<float>("end"))
      picture.pixels.push_back(static_cast<std::uint8_t>(255 * std::clamp(cell, 0.0F, 1.0F)));
    exhibit.pictures.push_back(thumbnail(fmt::format("after {} steps", steps), picture));
  }
  show(exhibit);
}

}  // namespace
}  // namespace gpulab::cases
