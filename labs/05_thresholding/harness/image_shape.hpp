/// @file
/// How an 8-bit image lies in memory.
#pragma once

#include <cstddef>

/// The pixel in row `y` and column `x` is at `y * pitch + x`. The bytes between one row's last
/// pixel and the next row are padding, and mean nothing.
struct ImageShape {
  int width;          ///< From 1 to 65,535.
  int height;         ///< From 1 to 65,535.
  std::size_t pitch;  ///< Bytes from the start of one row to the next: at least `width`.

  /// The whole image, with the padding of every row: at most 2²⁵ bytes.
  std::size_t bytes() const { return pitch * height; }
};
