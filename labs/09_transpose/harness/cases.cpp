#include <fmt/core.h>

#include "cases/cells.hpp"

namespace gpulab::cases {
namespace {

Case transposing(std::size_t rows, std::size_t cols) {
  const std::string input = fmt::format("a {}×{} matrix", rows, cols);
  auto random = random_for(input);
  std::vector<float> in = random_floats(random, rows * cols);
  const auto bytes = static_cast<double>(in.size() * sizeof(float));

  Case test{.input = input, .work = {.bytes_read = bytes, .bytes_written = bytes}};
  test.call.input("in", in).output<float>("out", in.size());
  test.call.value("rows", static_cast<int>(rows)).value("cols", static_cast<int>(cols));
  test.judge = [=, in = std::move(in)](const Reply& reply) {
    const auto out = reply.array<float>("out");
    return compare_cells<float>({"out", cols, rows}, [&](std::size_t y, std::size_t x) {
      return Cell{out[y * rows + x], in[x * cols + y]};
    });
  };
  return test;
}

TEST(Transpose, Square) {
  for (const int n : {1, 4, 32, 64}) ASSERT_TRUE(solves(transposing(n, n)));
}

TEST(Transpose, Ragged) {
  auto random = random_for("shape");
  const auto any_odd = [&] { return static_cast<int>(65 + random() % 100) | 1; };
  for (const auto& [rows, cols] :
       {std::pair{2, 3}, {1, 70}, {70, 1}, {33, 95}, {any_odd(), any_odd()}}) {
    ASSERT_TRUE(solves(transposing(rows, cols)));
  }
  ASSERT_TRUE(solves_special_values([] { return transposing(33, 37); }));
  ASSERT_TRUE(solves_repeatedly(transposing(2, 3), [] { return transposing(33, 37); }));
  ASSERT_TRUE(solves_in_parallel(transposing(701, 517)));
  ASSERT_TRUE(solves_large(transposing(100000, 2)));
  ASSERT_TRUE(solves_large(transposing(2, 100000)));
  ASSERT_TRUE(solves_large([] { return transposing(kMostElements / 100000, 100000); }));
}

TEST(TransposeTiled, Coalesced) {
  const std::string advice =
      "Neighbouring lanes touch addresses a whole row apart. Let threadIdx.x run along a row of "
      "`in` when you load, and along a row of `out` when you store.";
  ASSERT_TRUE(solves_within(
      transposing(128, 256),
      {{"times the sectors that could have held what it loaded",
        counter("global_load_sectors", "global_load_ideal_sectors"), 1.25, advice},
       {"times the sectors that could have held what it stored",
        counter("global_store_sectors", "global_store_ideal_sectors"), 1.25, advice},
       {"sectors stored for each element",
        [](const Counters& counters) { return counter("global_store_sectors")(counters) / 32768; },
        0.2, advice}}));
}

TEST(TransposeTiled, NoConflicts) {
  Case test = transposing(128, 256);
  test.judge_launches = [](const std::vector<Launch>& launches) -> Judgement {
    for (const Launch& launch : launches) {
      if (count_of(launch.counters, "shared_requests") > 0) return std::nullopt;
    }
    return Mistake{"The answer is right, but it uses no tile in shared memory.", "inefficient"};
  };
  ASSERT_TRUE(solves_within(
      test, {{"bank conflicts for each request to shared memory",
              counter("shared_bank_conflicts", "shared_requests"), 0.25,
              "The 32 elements of a column of the tile lie in one bank. Make each row of the tile "
              "one element longer."}}));
}

TEST(Size, Transpose) {
  ASSERT_TRUE(solves_at_size({"rows", "cols"}, 100000,
                             [](const auto& size) { return transposing(size[0], size[1]); }));
}

// A side that is a multiple of a large power of two would make a column fall in a few sets of a
// CPU's cache, and so flatter the GPU. The larger sides are odd multiples of 32.
TEST(Benchmark, Transpose) {
  for (const int n : {96, 320, 800, 1632, 3232, 4128}) {
    if (n > 3232 && !measures_a_gpu()) break;
    const Case test = transposing(n, n);
    measure(bandwidth_size(fmt::format("{0}×{0}", n), n * n, test.work, n <= 320), test);
  }
}

}  // namespace
}  // namespace gpulab::cases
