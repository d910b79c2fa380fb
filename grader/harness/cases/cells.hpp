/// @file
/// Compares an array or a matrix with what it should be, and names the pattern of any difference.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cases/cases.hpp"
#include "driver/protocol.hpp"

namespace gpulab::cases {

/// A result's name and extent. An array is one row.
struct Grid {
  std::string name;
  std::size_t rows = 1;
  std::size_t cols = 0;
};

struct Cell {
  double actual = 0;
  double expected = 0;
  double tolerance = 0;

  /// Written this way round so that a NaN is wrong.
  bool is_right() const { return std::abs(actual - expected) <= tolerance; }
};

using CellAt = std::function<Cell(std::size_t row, std::size_t col)>;

/// For a grid with at least one wrong cell. `poison` is what a cell holds if nothing wrote it.
Mistake describe_wrong_cells(const Grid& grid, const CellAt& cell_at, double poison);

/// One sentence on one wrong cell.
std::string describe_cell(const Grid& grid, std::size_t row, std::size_t col, const Cell& cell,
                          double poison);

/// Whether a sample that got as far as item `reached` of `count` can belong to a whole answer. It
/// has the last block, but in a grid-stride loop that need not have the last item.
inline bool reaches_the_end(std::size_t reached, std::size_t count) {
  return reached >= count / 8 * 7;
}

/// Whether an element of an output is still as the driver prepared it.
template <class T>
bool is_poison(T element) {
  const auto bytes = std::as_bytes(std::span(&element, 1));
  return std::ranges::count(bytes, std::byte{driver::kPoison}) == std::ssize(bytes);
}

/// Inside solves_sample(), compare_cells() passes over the cells that no block wrote.
bool judges_a_sample();
Judgement compare_sampled_cells(const Grid& grid, const CellAt& cell_at, double poison);

/// `cell_at(row, col)` gives each Cell of a result whose elements are of type T.
template <class T, class CellFunction>
Judgement compare_cells(const Grid& grid, const CellFunction& cell_at) {
  T poison;
  std::memset(&poison, driver::kPoison, sizeof poison);
  if (judges_a_sample()) return compare_sampled_cells(grid, cell_at, static_cast<double>(poison));
  for (std::size_t row = 0; row < grid.rows; ++row) {
    for (std::size_t col = 0; col < grid.cols; ++col) {
      if (cell_at(row, col).is_right()) continue;
      return describe_wrong_cells(grid, cell_at, static_cast<double>(poison));
    }
  }
  return std::nullopt;
}

/// Whether there are more than kPeriod elements, and they repeat the first kPeriod.
template <class T>
bool is_periodic(std::span<const T> elements) {
  return elements.size() > kPeriod && std::memcmp(elements.data(), &elements[kPeriod],
                                                  elements.subspan(kPeriod).size_bytes()) == 0;
}

/// A judge that wants the output `name` to equal `expected` exactly.
template <class T>
std::function<Judgement(const Reply&)> equals(const std::string& name, std::vector<T> expected) {
  const std::size_t count = expected.size();
  if (is_periodic<T>(expected)) expected = std::vector<T>(&expected[0], &expected[kPeriod]);
  return [name, count, expected = std::move(expected)](const Reply& reply) {
    const auto actual = reply.array<T>(name);
    return compare_cells<T>({name, 1, count}, [&](std::size_t /*row*/, std::size_t i) {
      return Cell{static_cast<double>(actual[i]),
                  static_cast<double>(expected[i < expected.size() ? i : i % kPeriod])};
    });
  };
}

/// Whole numbers from 1 to 8, of either sign. Up to 2¹⁸ of their products add up exactly in a
/// float, so a long sum needs no tolerance, inside which a wrong term could hide.
std::vector<float> random_small_integers(std::mt19937_64& random, std::size_t count);

/// A sum of products, in double precision, with the sum of their magnitudes.
struct DotProduct {
  double value = 0;
  double magnitude = 0;

  void add(double x, double y) {
    value += x * y;
    magnitude += std::abs(x * y);
  }
};

/// A judge for a grid of floats, each the sum of `terms` products. Whatever the order of the sum,
/// with or without fused multiply-adds, float arithmetic errs by at most γ·Σ|x·y|, where
/// γ = n·u / (1 − n·u), n is the number of terms and u is 2⁻²⁴. That is the tolerance.
std::function<Judgement(const Reply&)> within_rounding(const Grid& grid,
                                                       std::vector<DotProduct> exact,
                                                       std::size_t terms);

}  // namespace gpulab::cases
