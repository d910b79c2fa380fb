#include <fmt/format.h>

#include <algorithm>

#include "cases/cells.hpp"

namespace gpulab::cases {
namespace {

Case addition(std::size_t n) {
  const std::string input = fmt::format("n = {}", n);
  auto random = random_for(input);
  const std::vector<float> a = random_floats(random, n);
  const std::vector<float> b = random_floats(random, n);
  // One IEEE addition has one right result, so there is no tolerance.
  std::vector<float> sum(n);
  for (std::size_t i = 0; i < n; ++i) sum[i] = a[i] + b[i];

  const auto count = static_cast<double>(n);
  Case test{.input = input,
            .judge = equals("sum", std::move(sum)),
            .work = {.bytes_read = 8 * count, .bytes_written = 4 * count, .flops = count}};
  test.call.input("a", a).input("b", b).output<float>("sum", n);
  return test;
}

TEST(VectorAdd, SmallSizes) {
  for (const std::size_t n : {1, 2, 7, 31, 0}) ASSERT_TRUE(solves(addition(n)));
}

// One less and one more than each usual block size.
TEST(VectorAdd, BlockEdges) {
  for (const std::size_t n : {33, 127, 129, 255, 256, 257, 511, 513, 1023, 1025}) {
    ASSERT_TRUE(solves(addition(n)));
  }
  ASSERT_TRUE(solves_special_values([] { return addition(257); }));
  ASSERT_TRUE(solves_repeatedly(addition(7), [] { return addition(1025); }));
}

TEST(VectorAdd, ManyBlocks) {
  const std::size_t any_odd = (20000 + random_for("n")() % 20000) | 1;
  for (const std::size_t n : {4099UL, any_odd, 100003UL}) ASSERT_TRUE(solves(addition(n)));
  ASSERT_TRUE(solves_in_parallel(addition(1000003)));
  ASSERT_TRUE(solves_large([] { return addition(kMostElements); }));
}

Judgement judge_dictated(unsigned blocks, unsigned threads, const std::vector<Launch>& launches) {
  if (launches.size() > 1) {
    return Mistake{fmt::format("The answer is right, but it took {} launches. One must do it all.",
                               launches.size()),
                   "shape"};
  }
  using Extent = std::array<unsigned, 3>;
  const auto shown = [](const Extent& extent) {
    return extent == Extent{extent[0], 1, 1} ? std::to_string(extent[0])
                                             : fmt::format("dim3({})", fmt::join(extent, ", "));
  };
  for (const Launch& launch : launches) {
    if (launch.grid == Extent{blocks, 1, 1} && launch.block == Extent{threads, 1, 1}) continue;
    return Mistake{fmt::format("The answer is right, but the launch was <<<{}, {}>>>, and the "
                               "caller asked for <<<{}, {}>>>.",
                               shown(launch.grid), shown(launch.block), blocks, threads),
                   "shape"};
  }
  return std::nullopt;
}

Case strided(std::size_t n, int blocks, int threads) {
  Case test = addition(n);
  test.input += fmt::format(", blocks = {}, threads = {}", blocks, threads);
  test.call.value("blocks", blocks).value("threads", threads);
  test.judge_launches = std::bind_front(judge_dictated, blocks, threads);
  return test;
}

// A thread for each element is enough here, if the launch is the dictated one.
TEST(StridedAdd, SpareThreads) {
  ASSERT_TRUE(solves(strided(1, 1, 1)));
  ASSERT_TRUE(solves(strided(7, 1, 32)));
  ASSERT_TRUE(solves(strided(100, 5, 64)));
  ASSERT_TRUE(solves(strided(0, 2, 32)));
  ASSERT_TRUE(solves_large(strided(100, 70001, 1)));
}

TEST(StridedAdd, FewThreads) {
  ASSERT_TRUE(solves(strided(12, 1, 4)));
  ASSERT_TRUE(solves(strided(50, 1, 1)));
  ASSERT_TRUE(solves(strided(65, 2, 32)));
  ASSERT_TRUE(solves(strided(1000, 7, 3)));
  ASSERT_TRUE(solves(strided(5003, 2, 1024)));
  auto random = random_for("shape");
  const std::size_t n = 20000 + random() % 20000;
  const int blocks = static_cast<int>(3 + random() % 10);
  ASSERT_TRUE(solves(strided(n, blocks, static_cast<int>(33 + random() % 200))));
  ASSERT_TRUE(solves_special_values([] { return strided(257, 2, 32); }));
  ASSERT_TRUE(solves_repeatedly(strided(7, 1, 4), [] { return strided(1025, 2, 32); }));
  ASSERT_TRUE(solves_in_parallel(strided(1000003, 160, 256)));
  ASSERT_TRUE(solves_large([] { return strided(kMostElements, 4, 256); }));
}

TEST(StridedAdd, Coalesced) {
  constexpr std::size_t kElements = 32768;
  const Band sectors{
      .what = "global load sectors an element",
      .measure =
          [](const Counters& counters) {
            return counter("global_load_sectors")(counters) / kElements;
          },
      .most = 0.5,
      .advice =
          "Load each element once, and let the threads of a warp load neighbours: in each "
          "round, thread t + 1 takes the element after thread t's."};
  ASSERT_TRUE(solves_within(strided(kElements, 8, 128), {sectors}));
}

TEST(Size, VectorAdd) {
  ASSERT_TRUE(solves_at_size({"n"}, kMostElements, [](const auto& size) {
    Case test = addition(size[0]);
    // Only strided_add is told these.
    test.call.value("blocks", 2).value("threads", 32);
    return test;
  }));
}

TEST(Benchmark, VectorAdd) {
  for (const std::size_t side : {64, 256, 512, 1024, 2048, 4096}) {
    const std::size_t n = side * side;
    Case test = addition(n);
    // Only strided_add is told these: four elements a thread, until the grid would fill any card.
    const auto blocks = static_cast<int>(std::min<std::size_t>(n / 1024, 2048));
    test.call.value("blocks", blocks).value("threads", 256);
    measure(bandwidth_size(std::to_string(n), n, test.work, side <= 512), test);
  }
}

// The size is the number of elements.
TEST(Ratio, VectorAdd) {
  const int n = ratio_size([](double elements) { return 12 * elements; });
  measure_in_rounds(n, std::to_string(n), addition(n));
}

}  // namespace
}  // namespace gpulab::cases
