#include <fmt/format.h>

#include <numeric>

#include "harness/otsu.hpp"
#include "harness/pictures.hpp"

namespace gpulab::cases {
namespace {

std::vector<unsigned> histogram_of(const PitchedImage& picture) {
  std::vector<unsigned> histogram(kGreys);
  for (int y = 0; y < picture.shape.height; ++y) {
    for (int x = 0; x < picture.shape.width; ++x)
      ++histogram[picture.bytes[y * picture.shape.pitch + x]];
  }
  return histogram;
}

// In the order of the student's steps, so that the first to go wrong is the one reported.
Judgement judge_otsu(const PitchedImage& picture, const std::vector<unsigned>& histogram, int level,
                     const Reply& reply) {
  if (Judgement mistake = equals("histogram", histogram)(reply)) {
    const auto counts = reply.array<unsigned>("histogram");
    // A pattern among the bins, such as a wrong tail, would say nothing of the cause.
    const std::string first_wrong = mistake->message.substr(0, mistake->message.find('\n'));
    return Mistake{
        fmt::format("{}\nThe counts add up to {}, and the number of pixels is {:.0f}.", first_wrong,
                    std::accumulate(counts.begin(), counts.end(), 0UL), picture.pixels()),
        "histogram"};
  }
  if (const int returned = reply.value<std::uint8_t>("level"); returned != level) {
    return Mistake{
        fmt::format("The histogram is right, but it returned the level {}, and Otsu's is {}.",
                    returned, level),
        "level"};
  }
  return judge_pixels(picture, level, reply);
}

// A level that is known beforehand also tests otsu_level().
Case choosing_a_level(PitchedImage picture, std::optional<int> known_level = {}) {
  // Each pixel is read to be counted, and again to be thresholded.
  Case test{.input = picture.name(),
            .work = {.bytes_read = 2 * picture.pixels(), .bytes_written = picture.pixels()}};
  test.call.input("in", picture.bytes).output<std::uint8_t>("out", picture.bytes.size());
  test.call.value("shape", picture.shape);
  test.call.output<unsigned>("histogram", kGreys).output<std::uint8_t>("level");
  const std::vector<unsigned> histogram = histogram_of(picture);
  const int level = known_level.value_or(otsu_level(histogram.data()));
  test.judge = std::bind_front(judge_otsu, std::move(picture), histogram, level);
  return test;
}

// A quarter is ink and the rest is paper, with 16 grey values each.
Case scanned_page(ImageShape shape) {
  auto random = random_for("exposure");
  const auto ink = random() % 80;
  const auto paper = 140 + random() % 100;
  PitchedImage page = noise(shape);
  for (std::uint8_t& byte : page.bytes) byte = (byte < 64 ? ink : paper) + byte % 16;
  return choosing_a_level(std::move(page));
}

Case stripes(ImageShape shape, const std::vector<std::uint8_t>& greys, int level) {
  PitchedImage picture{shape, std::vector<std::uint8_t>(shape.bytes())};
  for (std::size_t i = 0; i < shape.bytes(); ++i) picture.bytes[i] = greys[i % greys.size()];
  Case test = choosing_a_level(std::move(picture), level);
  test.input += fmt::format(", all of grey {}", fmt::join(greys, " or "));
  return test;
}

TEST(Otsu, Packed) {
  for (const ImageShape shape : {ImageShape{7, 5, 7}, {1, 70, 1}, {300, 1, 300}, {128, 65, 128}}) {
    ASSERT_TRUE(solves(choosing_a_level(noise(shape))));
  }
}

TEST(Otsu, Pitched) {
  for (const ImageShape shape : {ImageShape{5, 4, 8}, {31, 65, 37}, any_ragged_shape()}) {
    ASSERT_TRUE(solves(choosing_a_level(noise(shape))));
  }
  ASSERT_TRUE(solves(scanned_page({1100, 9, 1152})));
  ASSERT_TRUE(solves_repeatedly(scanned_page({5, 4, 8}), [] {
    return scanned_page({33, 17, 64});
  }));
  ASSERT_TRUE(solves_in_parallel(scanned_page(frame(1920, 1080))));
  ASSERT_TRUE(solves_large(scanned_page(kLargeShapes[0])));
  ASSERT_TRUE(solves_large(scanned_page(kLargeShapes[1])));
  ASSERT_TRUE(copes_with([] { return choosing_a_level(noise(kLargestShape)); }));
}

TEST(Otsu, TiesAndFlats) {
  ASSERT_TRUE(solves(stripes({1, 1, 1}, {0}, 0)));
  // Every level from 40 to 199 makes the same two groups.
  ASSERT_TRUE(solves(stripes({4, 3, 4}, {40, 200}, 40)));
  // Two different splits have the same score.
  ASSERT_TRUE(solves(stripes({9, 7, 9}, {253, 254, 255}, 253)));
  // The scores are 8⅓ at level 10, and 9 at level 11.
  ASSERT_TRUE(solves(stripes({4, 1, 4}, {10, 11, 12, 12}, 11)));
  ASSERT_TRUE(
      solves_special_values([] { return choosing_a_level(small_picture()); }, kSpecialIntegers));
  // More pixels than a 16-bit count can hold.
  ASSERT_TRUE(solves(stripes({320, 206, 320}, {255}, 0)));
  // And more than a float can count.
  ASSERT_TRUE(solves_large([] { return stripes(kLargeShapes[2], {7}, 0); }));
}

TEST(Histogram, IsPrivatised) {
  constexpr ImageShape kShape{1920, 135, 1984};
  const auto atomics_a_pixel = [&](const Counters& counters) {
    return counter("global_atomics")(counters) / (kShape.width * kShape.height);
  };
  ASSERT_TRUE(solves_within(
      scanned_page(kShape),
      {{"global atomics a pixel", atomics_a_pixel, 0.25,
        "Count many pixels in each block's shared memory (a team's scratch), and merge only the "
        "counts that are not 0."},
       {"times the fewest global load sectors",
        counter("global_load_sectors", "global_load_ideal_sectors"), 4,
        "Neighbouring threads should read neighbouring pixels of a row."}}));
}

TEST(Picture, Otsu) {
  const PitchedImage picture = users_picture();
  ASSERT_TRUE(solves_large(saving_its_picture(choosing_a_level(picture), picture.shape)));
}

TEST(Size, Otsu) {
  ASSERT_TRUE(solves_at_size({"width", "height"}, 65535, [](const auto& size) {
    return scanned_page(frame(size[0], size[1]));
  }));
}

TEST(Benchmark, Otsu) { measure_frames(scanned_page); }

TEST(Tuned, Otsu) {
  for (const ImageShape shape : kTunedShapes) ASSERT_TRUE(solves(choosing_a_level(noise(shape))));
}

// On a GPU both sides end with the same kernel, which would only draw their ratio towards 1.
TEST(Ratio, Otsu) {
  const ImageShape shape = ratio_frame();
  Case test = scanned_page(shape);
  if (subject().device == "gpu") test.call.operation = "time the histogram";
  measure_in_rounds(shape.width, label_of(shape), test);
}

}  // namespace
}  // namespace gpulab::cases
