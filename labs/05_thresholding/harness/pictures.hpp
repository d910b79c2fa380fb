/// @file
/// The images that this lab's cases use, and what thresholding makes of them.
#pragma once

#include <fmt/core.h>

#include "base/files.hpp"
#include "cases/cells.hpp"
#include "harness/image_shape.hpp"
#include "image/image.hpp"

namespace gpulab::cases {

struct PitchedImage {
  ImageShape shape;
  std::vector<std::uint8_t> bytes;

  std::string name() const {
    return fmt::format("{}×{} with pitch {}", shape.width, shape.height, shape.pitch);
  }
  double pixels() const { return 1.0 * shape.width * shape.height; }
};

/// The padding is random too, so that it cannot pass for pixels.
inline PitchedImage noise(ImageShape shape) {
  PitchedImage picture{shape, std::vector<std::uint8_t>(shape.bytes())};
  auto random = random_for(picture.name());
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < picture.bytes.size(); ++i) {
    bits = i % 8 == 0 ? random() : bits >> 8;
    picture.bytes[i] = static_cast<std::uint8_t>(bits);
  }
  return picture;
}

/// Slower than noise(), but its greys can be special values.
inline PitchedImage small_picture() {
  constexpr ImageShape kShape{37, 11, 40};
  auto random = random_for("greys");
  const std::vector<unsigned> greys = random_integers(random, kShape.bytes(), 256);
  return {kShape, {greys.begin(), greys.end()}};
}

/// Depends on the seed. Its sides are odd, and its rows are padded.
inline ImageShape any_ragged_shape() {
  auto random = random_for("shape");
  const int width = static_cast<int>(100 + random() % 200) | 1;
  const int height = static_cast<int>(40 + random() % 60) | 1;
  return {width, height, width + 1 + random() % 40};
}

/// The tallest, the widest, and one with more pixels than a float can count.
constexpr std::array<ImageShape, 3> kLargeShapes{
    {{3, 65535, 5}, {65535, 2, 65540}, {4099, 4097, 4160}}};

/// As many bytes as the contract allows.
constexpr ImageShape kLargestShape{8191, 4096, 8192};

/// For the tuned versions: rows that end inside a vector, with and without aligned starts.
constexpr std::array<ImageShape, 4> kTunedShapes{
    {{1013, 37, 1024}, {4113, 19, 4113}, {48, 301, 80}, {1000, 70, 1003}}};

/// The picture that `--image` names.
inline PitchedImage users_picture() {
  image::Grey grey = image::decode(read_file(job().picture_in, 512 * kMiB));
  return {{grey.width, grey.height, static_cast<std::size_t>(grey.width)}, std::move(grey.pixels)};
}

/// Compares the output "out" with `picture` thresholded at `level`.
inline Judgement judge_pixels(const PitchedImage& picture, int level, const Reply& reply) {
  const auto out = reply.array<std::uint8_t>("out");
  const Grid grid{"out", static_cast<std::size_t>(picture.shape.height),
                  static_cast<std::size_t>(picture.shape.width)};
  Judgement mistake = compare_cells<std::uint8_t>(grid, [&](std::size_t y, std::size_t x) {
    const std::size_t at = y * picture.shape.pitch + x;
    const int expected = 255 * (picture.bytes[at] > level);
    return Cell{1.0 * out[at], 1.0 * expected};
  });
  if (!mistake) return mistake;
  const std::size_t pixel = mistake->first_wrong.value_or(Element{}).index;
  mistake->first_wrong = {"out", pixel / grid.cols * picture.shape.pitch + pixel % grid.cols,
                          out.size()};
  if (picture.shape.pitch > grid.cols && mistake->wrong_cells[0].find('#') == std::string::npos) {
    mistake->message +=
        "\nThe first row is right, and this image is padded. How many bytes apart are its rows?";
  }
  return mistake;
}

inline Case thresholding(PitchedImage picture, int level) {
  Case test{.input = fmt::format("{}, level {}", picture.name(), level),
            .work = {.bytes_read = picture.pixels(), .bytes_written = picture.pixels()}};
  test.call.input("in", picture.bytes).output<std::uint8_t>("out", picture.bytes.size());
  test.call.value("shape", picture.shape).value("level", static_cast<std::uint8_t>(level));
  test.judge = std::bind_front(judge_pixels, std::move(picture), level);
  return test;
}

/// Makes a case on users_picture() also save its output, if that is right.
inline Case saving_its_picture(Case test, ImageShape shape) {
  test.judge = [judge = test.judge, shape](const Reply& reply) {
    Judgement mistake = judge(reply);
    const auto out = reply.array<std::uint8_t>("out");
    if (!mistake) {
      write_atomically(job().picture_out,
                       image::encode_png({shape.width, shape.height, {out.begin(), out.end()}}));
    }
    return mistake;
  };
  return test;
}

/// Its rows are padded, as a camera's often are.
inline ImageShape frame(int width, int height) {
  return {width, height, static_cast<std::size_t>(width) + 64};
}

/// For a `Ratio` case, whose size is the width of a 16:9 frame.
inline ImageShape ratio_frame() {
  const int width = ratio_size([](double across) { return 2 * across * across * 9 / 16; });
  return frame(width, std::max(width * 9 / 16, 1));
}

inline std::string label_of(ImageShape shape) {
  return fmt::format("{}×{}", shape.width, shape.height);
}

/// Measures `make_case` on frames from VGA to 8K.
inline void measure_frames(const std::function<Case(ImageShape)>& make_case) {
  for (const auto& [width, height] :
       {std::pair{640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}, {7680, 4320}}) {
    const double pixels = 1.0 * width * height;
    const ImageShape shape = frame(width, height);
    measure({label_of(shape), pixels, pixels / 1e9, "Gpixel/s", width <= 1280}, make_case(shape));
  }
}

}  // namespace gpulab::cases
