#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpulab::sim::trace {

/// How a program names the elements of one array.
struct ArrayShape {
  std::string name;
  std::vector<std::size_t> extents;  ///< Empty if they are not known.
  bool first_index_is_fastest = false;
  bool has_parentheses = false;  ///< As in `table(3,0)`.
  bool holds_floats = false;     ///< False if that is not known.

  /// The element that comes `position` elements after the first: "tile[3][5]".
  [[nodiscard]] std::string element(std::size_t position) const;
};

/// PTX gives only an array's size. This finds its extents in `code`, where a `__shared__`,
/// `__device__` or `__constant__` declaration of that name has just so many elements. Empty if
/// there is none, if they disagree, or if an extent is more than sums and products of constants.
std::vector<std::size_t> declared_extents(std::string_view code, std::string_view name,
                                          std::size_t elements);

}  // namespace gpulab::sim::trace
