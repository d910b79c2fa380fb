/// @file
/// A black and white picture has too few different words for DataFlow's choice, so all are noted.
#pragma once

#include <cstdint>

namespace gpulab {

/// Whether a word is four pixels that are each 0 or 255, and not all alike. There are 14.
constexpr bool is_black_and_white(std::uint32_t word) {
  return (word & 0x0101'0101U) * 255 == word && word != 0 && word != UINT32_MAX;
}

}  // namespace gpulab
