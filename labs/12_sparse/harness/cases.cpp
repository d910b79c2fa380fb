#include <fmt/core.h>

#include "cases/cells.hpp"
#include "cases/exhibits.hpp"
#include "harness/matrix_market.hpp"
#include "harness/sparse_matrix.hpp"

namespace gpulab::cases {
namespace {

using Matrix = SparseMatrix<float>;

// Whole numbers add up exactly, so that even a long row needs no tolerance.
Case multiplying(const Matrix& a, bool is_exact = false) {
  const std::string input =
      fmt::format("a {}×{} matrix with {} entries", a.rows(), a.cols, a.entries());
  auto random = random_for(input);
  const std::vector<float> x = (is_exact ? random_small_integers : random_floats)(random, a.cols);

  std::vector<DotProduct> exact(a.rows());
  int longest = 0;
  double flops = 0;
  for (int row = 0; row < a.rows(); ++row) {
    for (int k = a.starts[row]; k < a.starts[row + 1]; ++k)
      exact[row].add(a.values[k], x[a.columns[k]]);
    const int length = a.starts[row + 1] - a.starts[row];
    longest = std::max(longest, length);
    flops += std::max(2 * length - 1, 0);
  }
  const Grid grid{"y", 1, exact.size()};
  Case test{
      .input = input,
      .judge = within_rounding(grid, std::move(exact), is_exact ? 0 : longest),
      .work = {.bytes_read = 8.0 * a.entries(), .bytes_written = 4.0 * a.rows(), .flops = flops}};
  test.call.input("starts", a.starts).input("columns", a.columns).input("values", a.values);
  test.call.value("cols", a.cols).input("x", x).output<float>("y", a.rows());
  return test;
}

// Each row has `length_of(row)` entries, or as many as fit, with short gaps and near the diagonal.
Matrix banded(int rows, int cols, const std::function<int(int)>& length_of, bool is_exact = false) {
  auto random = random_for(fmt::format("pattern {} {}", rows, cols));
  Matrix a{.cols = cols};
  for (int row = 0; row < rows; ++row) {
    const int length = std::min(length_of(row), cols);
    const int gap = 2 * length <= cols ? 2 : 1;
    const int middle = static_cast<int>((row + 0.5) / rows * cols);
    const int first = std::clamp(middle - gap * length / 2, 0, cols - gap * length);
    for (int k = 0; k < length; ++k)
      a.columns.push_back(first + gap * k + static_cast<int>(random() % gap));
    a.end_row();
  }
  a.values = (is_exact ? random_small_integers : random_floats)(random, a.entries());
  return a;
}

Matrix even(int rows, int cols, int length, bool is_exact = false) {
  return banded(
      rows, cols, [=](int /*row*/) { return length; }, is_exact);
}

// As in a mesh with a few hubs: most rows have about 32 entries, and one in 64 has 512.
Matrix uneven(int n) {
  auto random = random_for("lengths");
  return banded(n, n, [&](int row) { return row % 64 == 37 ? 512 : 16 + random() % 33; });
}

// The most rows, columns and entries. Each row has one entry in each quarter of the columns.
Matrix largest_matrix() {
  constexpr int kSide = 1 << 22, kLength = 4;
  auto random = random_for("largest");
  Matrix a{.cols = kSide};
  const std::vector<unsigned> places =
      random_integers(random, std::size_t{kSide} * kLength, kSide / kLength);
  a.columns.assign(places.begin(), places.end());
  for (int k = 0; k < a.entries(); ++k) a.columns[k] += k % kLength * (kSide / kLength);
  for (int row = 1; row <= kSide; ++row) a.starts.push_back(row * kLength);
  a.values = random_floats(random, a.entries());
  return a;
}

bool has_users_matrix() { return !setting_file("matrix").empty(); }

const Matrix& users_matrix() {
  static const Matrix a = MatrixMarketReader(setting_file("matrix")).read();
  return a;
}

TEST(Option, matrix) { ASSERT_TRUE(accepts_file(users_matrix)); }

TEST(Spmv, EvenRows) {
  for (const auto& [rows, cols, length] :
       {std::array{1, 1, 1}, {4, 4, 2}, {3, 9, 3}, {70, 5, 2}, {300, 300, 5}, {9, 200, 70}})
    ASSERT_TRUE(solves(multiplying(even(rows, cols, length))));
  ASSERT_TRUE(solves_special_values([] { return multiplying(even(37, 90, 40)); }));
  ASSERT_TRUE(
      solves_repeatedly(multiplying(even(4, 4, 2)), [] { return multiplying(even(37, 90, 40)); }));
}

TEST(Spmv, UnevenRows) {
  ASSERT_TRUE(solves(multiplying(banded(5, 8, [](int row) { return row % 2 * 3; }))));
  ASSERT_TRUE(solves(multiplying(banded(131, 150, [](int row) { return row * 7 % 67; }))));
  ASSERT_TRUE(solves(multiplying(banded(300, 9, [](int row) { return row == 150 ? 1 : 0; }))));
  ASSERT_TRUE(solves_large(multiplying(uneven(4099))));
  // No long rows here: they would idle most lanes of a sound kernel with a thread for each row.
  ASSERT_TRUE(solves_in_parallel(
      multiplying(banded(16411, 16411, [](int row) { return 24 + row * 7 % 17; }))));
  // One very long row; and more rows than a grid has blocks along y.
  ASSERT_TRUE(solves_large(multiplying(even(2, 70003, 70003, true), true)));
  ASSERT_TRUE(solves_large(multiplying(even(70001, 3, 1))));
  ASSERT_TRUE(solves_sample([] { return multiplying(largest_matrix()); }));
}

TEST(SpmvLanes, Coalesced) {
  constexpr int kRows = 128, kLength = 256;
  const auto sectors = [](const Counters& counters) {
    return counter("global_load_sectors")(counters) / (kRows * kLength);
  };
  const auto atomics = [](const Counters& counters) {
    return (counter("global_atomics")(counters) + counter("shared_atomics")(counters)) / kRows;
  };
  const std::string advice =
      "Give each row enough lanes, and let neighbouring lanes take neighbouring entries.";
  ASSERT_TRUE(solves_within(
      multiplying(even(kRows, 2048, kLength)),
      {{"global load sectors for each entry", sectors, 1.0, advice},
       {"atomic operations a row", atomics, 16,
        "Atomics on one address take turns. Add the lanes' sums up, and let one lane store."}}));
}

TEST(Size, Spmv) {
  ASSERT_TRUE(solves_at_size({"rows", "cols"}, 1 << 22, [](const auto& size) {
    return multiplying(even(size[0], size[1], 3));
  }));
}

void measure_matrix(const std::string& label, const Matrix& a) {
  const Case test = multiplying(a);
  measure(bandwidth_size(label, a.entries(), test.work, a.entries() + a.rows() < 200000), test);
}

TEST(Benchmark, Spmv) {
  if (has_users_matrix()) return measure_matrix("your matrix", users_matrix());
  for (const int rows : {256, 2048, 16384, 65536, 262144, 393216}) {
    if (rows > 262144 && !measures_a_gpu()) break;
    measure_matrix(fmt::format("{} rows", rows), uneven(rows));
  }
}

TEST(Exhibit, Spmv) {
  constexpr int kSide = 192;
  const Matrix a = has_users_matrix() ? users_matrix() : uneven(2048);
  const double scale = 1.0 * kSide / std::max({a.rows(), a.cols, kSide});
  const auto pixel_of = [=](int index) { return static_cast<int>(index * scale); };
  image::Grey pattern{pixel_of(a.cols - 1) + 1, pixel_of(a.rows() - 1) + 1};
  pattern.pixels.assign(std::size_t{1} * pattern.width * pattern.height, 255);
  for (int row = 0; row < a.rows(); ++row) {
    for (int k = a.starts[row]; k < a.starts[row + 1]; ++k)
      pattern.pixels[pixel_of(row) * pattern.width + pixel_of(a.columns[k])] = 0;
  }
  show({.name = "pattern",
        .title = "Where the entries are",
        .caption = fmt::format("A {}×{} matrix with {} entries. A dark pixel holds at least one.",
                               a.rows(), a.cols, a.entries()),
        .pictures = {thumbnail("the matrix", pattern)}});
}

}  // namespace
}  // namespace gpulab::cases
