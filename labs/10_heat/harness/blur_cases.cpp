#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "cases/cells.hpp"
#include "cases/exhibits.hpp"
#include "harness/blur_row.hpp"

namespace gpulab::cases {
namespace {

Case blurring(const std::vector<float>& in, int rows, int cols, const std::vector<float>& weights,
              int radius) {
  std::vector<DotProduct> exact(in.size());
  for (int row = 0; row < rows; ++row) {
    for_each_term(
        in.data(), rows, cols, weights.data(), radius, row,
        [&](int col, float weight, float pixel) { exact[row * cols + col].add(weight, pixel); });
  }
  const double pixels = 1.0 * rows * cols;
  const Grid grid{"out", static_cast<std::size_t>(rows), static_cast<std::size_t>(cols)};
  Case test{.input = fmt::format("rows = {}, cols = {}, radius = {}", rows, cols, radius),
            .judge = within_rounding(grid, std::move(exact), weights.size()),
            .work = {.bytes_read = pixels * sizeof(float),
                     .bytes_written = pixels * sizeof(float),
                     .flops = pixels * (2 * static_cast<double>(weights.size()) - 1)}};
  test.call.input("in", in).input("weights", weights).output<float>("out", in.size());
  test.call.value("rows", rows).value("cols", cols).value("radius", radius);
  return test;
}

// A real blur's weights are symmetric, and would hide a square that is mirrored or transposed.
Case blurring_noise(int rows, int cols, int radius) {
  auto random = random_for(fmt::format("picture {} {} {}", rows, cols, radius));
  const std::vector<float> in = random_floats(random, std::size_t{1} * rows * cols);
  const std::size_t side = 2 * radius + 1;
  return blurring(in, rows, cols, random_floats(random, side * side), radius);
}

// With one weight there is one right answer, which takes little memory even for a large picture.
Case scaling(int rows, int cols) {
  constexpr float kWeight = 3;
  auto random = random_for("large picture");
  std::vector<float> pixels = random_floats(random, std::size_t{1} * rows * cols);
  Case test{.input = fmt::format("rows = {}, cols = {}, radius = 0", rows, cols),
            .work = {.bytes_written = static_cast<double>(pixels.size() * sizeof(float))}};
  test.call.input("in", pixels).value("weights", kWeight).output<float>("out", pixels.size());
  test.call.value("rows", rows).value("cols", cols).value("radius", 0);
  for (float& pixel : pixels) pixel *= kWeight;
  test.judge = equals("out", std::move(pixels));
  return test;
}

TEST(Blur, SmallSquares) {
  ASSERT_TRUE(solves(blurring_noise(1, 1, 0)));
  for (const auto& [rows, cols] : {std::pair{3, 3}, {2, 5}, {32, 32}, {37, 70}})
    ASSERT_TRUE(solves(blurring_noise(rows, cols, 1)));
}

TEST(Blur, AnyRadius) {
  ASSERT_TRUE(solves(blurring_noise(2, 3, 4)));
  for (const int radius : {0, 3, kMostRadius}) ASSERT_TRUE(solves(blurring_noise(41, 35, radius)));
  ASSERT_TRUE(solves_special_values([] { return blurring_noise(19, 21, 2); }));
  ASSERT_TRUE(solves_repeatedly(blurring_noise(3, 3, 1), [] { return blurring_noise(19, 21, 2); }));
  ASSERT_TRUE(solves_in_parallel(blurring_noise(301, 403, 1)));
  ASSERT_TRUE(solves_large(blurring_noise(30000, 1, 1)));
  ASSERT_TRUE(solves_large(blurring_noise(2, 30000, 1)));
  ASSERT_TRUE(solves_sample([] { return scaling(559, 30000); }));
}

TEST(Blur, LoadsATileOnce) {
  constexpr int kSide = 64;
  const auto sectors_a_pixel = [](const Counters& counters) {
    return counter("global_load_sectors")(counters) / (kSide * kSide);
  };
  ASSERT_TRUE(solves_within(
      blurring_noise(kSide, kSide, 4),
      {{"global load sectors for each pixel", sectors_a_pixel, 1.5,
        "The loop over the square must load nothing from global memory: neither a pixel nor a "
        "weight."}}));
}

// A Gaussian, which is what a lens out of focus is usually modelled by.
Case softening(const image::Grey& picture) {
  constexpr int kRadius = 4;
  std::vector<float> weights;
  float total = 0;
  for (int dy = -kRadius; dy <= kRadius; ++dy) {
    for (int dx = -kRadius; dx <= kRadius; ++dx)
      total += weights.emplace_back(std::exp(static_cast<float>(dx * dx + dy * dy) / -8));
  }
  for (float& weight : weights) weight /= total;
  return blurring({picture.pixels.begin(), picture.pixels.end()}, picture.height, picture.width,
                  weights, kRadius);
}

image::Grey softened(image::Grey picture, const Reply& reply) {
  std::ranges::transform(reply.array<float>("out"), picture.pixels.begin(),
                         [](float grey) { return static_cast<std::uint8_t>(std::lround(grey)); });
  return picture;
}

TEST(Picture, Blur) {
  const image::Grey picture = image::decode(read_file(job().picture_in, 512 * kMiB));
  Case test = softening(picture);
  test.judge = [&picture, judge = std::move(test.judge)](const Reply& reply) {
    Judgement mistake = judge(reply);
    if (!mistake) write_atomically(job().picture_out, image::encode_png(softened(picture, reply)));
    return mistake;
  };
  ASSERT_TRUE(solves_large(test));
}

TEST(Size, Blur) {
  ASSERT_TRUE(solves_at_size({"rows", "cols"}, 30000,
                             [](const auto& size) { return blurring_noise(size[0], size[1], 1); }));
}

TEST(Benchmark, Blur) {
  for (const auto& [cols, rows] :
       {std::pair{64, 48}, {160, 120}, {640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}}) {
    if (cols > 1920 && !measures_a_gpu()) break;
    const double pixels = 1.0 * rows * cols;
    measure({fmt::format("{}×{}", cols, rows), pixels, pixels / 1e9, "Gpixel/s", cols <= 160},
            blurring_noise(rows, cols, 3));
  }
}

TEST(Exhibit, Blur) {
  image::Grey chart{128, 96};
  for (int i = 0; i < chart.width * chart.height; ++i) {
    const int x = i % chart.width - 64, y = i / chart.width - 48;
    chart.pixels.push_back((x * x + y * y) / 300 % 2 == 0 ? 255 : 0);
  }
  const auto reply = right_answer(softening(chart));
  if (!reply) return;
  show({.name = "blur",
        .title = "Before and after a blur",
        .caption = "Rings that are narrower than the square melt into grey.",
        .pictures = {thumbnail("before", chart), thumbnail("after", softened(chart, *reply))}});
}

}  // namespace
}  // namespace gpulab::cases
