#include <numeric>

#include "cases/session.hpp"
#include "harness/pictures.hpp"

namespace gpulab::cases {
namespace {

Case thresholding_noise(ImageShape shape) {
  return thresholding(noise(shape), static_cast<int>(64 + random_for("level")() % 128));
}

TEST(Threshold, Packed) {
  for (const ImageShape shape :
       {ImageShape{1, 1, 1}, {32, 32, 32}, {7, 5, 7}, {1, 70, 1}, {300, 1, 300}, {65, 33, 65}}) {
    ASSERT_TRUE(solves(thresholding_noise(shape)));
  }
}

TEST(Threshold, Pitched) {
  for (const ImageShape shape : {ImageShape{1, 1, 4},
                                 {5, 4, 8},
                                 {33, 17, 64},
                                 {31, 65, 37},
                                 any_ragged_shape(),
                                 {1100, 9, 1152}}) {
    ASSERT_TRUE(solves(thresholding_noise(shape)));
  }
  ASSERT_TRUE(solves_repeatedly(thresholding_noise({5, 4, 8}), [] {
    return thresholding_noise({33, 17, 64});
  }));
  ASSERT_TRUE(solves_in_parallel(thresholding_noise(frame(1920, 1080))));
  for (const ImageShape shape : kLargeShapes)
    ASSERT_TRUE(solves_large([=] { return thresholding_noise(shape); }));
  ASSERT_TRUE(copes_with([] { return thresholding_noise(kLargestShape); }));
}

// Every grey value is there, so a pixel equal to the level is too.
TEST(Threshold, EveryLevel) {
  PitchedImage ramp{{256, 1, 256}, std::vector<std::uint8_t>(256)};
  std::iota(ramp.bytes.begin(), ramp.bytes.end(), 0);
  for (const int level : {127, 128, 0, 254, 255}) ASSERT_TRUE(solves(thresholding(ramp, level)));
  ASSERT_TRUE(
      solves_special_values([] { return thresholding(small_picture(), 2); }, kSpecialIntegers));
}

TEST(Picture, Threshold) {
  const PitchedImage picture = users_picture();
  const auto level = static_cast<int>(setting("level"));
  ASSERT_TRUE(solves_large(saving_its_picture(thresholding(picture, level), picture.shape)));
}

TEST(Size, Threshold) {
  ASSERT_TRUE(solves_at_size({"width", "height"}, 65535, [](const auto& size) {
    return thresholding_noise(frame(size[0], size[1]));
  }));
}

TEST(Benchmark, Threshold) { measure_frames(thresholding_noise); }

TEST(Tuned, Threshold) {
  for (const ImageShape shape : kTunedShapes) ASSERT_TRUE(solves(thresholding_noise(shape)));
  // Large enough for a CPU to write past its caches, with rows that start at every alignment.
  if (!subject().is_simulated()) {
    ASSERT_TRUE(solves_large(thresholding_noise({4113, 4100, 4119})));
  }
}

TEST(Ratio, Threshold) {
  const ImageShape shape = ratio_frame();
  measure_in_rounds(shape.width, label_of(shape), thresholding_noise(shape));
}

}  // namespace
}  // namespace gpulab::cases
