#include <algorithm>

#include "cases/session.hpp"
#include "harness/darts.hpp"

namespace gpulab::cases {
namespace {

// So many darts give more than 2²⁴ hits, past which a float skips whole numbers.
constexpr std::uint64_t kPastAFloat = 21500003;

TEST(Pi, FewDarts) {
  for (const std::uint64_t darts : {1, 2, 33, 257, 1000, 0}) ASSERT_TRUE(solves(throwing(darts)));
  ASSERT_TRUE(solves_repeatedly(throwing(33), [] { return throwing(1000); }));
  for (const std::uint64_t seed : {0UL, ~0UL}) ASSERT_TRUE(solves(throwing(257, 0, seed)));
}

TEST(Pi, ManyDarts) {
  ASSERT_TRUE(solves(throwing(20000 + random_for("darts")() % 20000)));
  const Case test = throwing(300007);
  if (subject().device != "openmp") {
    ASSERT_TRUE(solves(test));
    // More than a second stage of one block can add up, if each thread has one dart.
    ASSERT_TRUE(solves_in_parallel(throwing(1100003)));
    ASSERT_TRUE(solves_large(throwing(kPastAFloat)));
    return;
  }
  Subject where = subject();
  for (where.threads = 1; where.threads <= 8; where.threads *= 2) {
    Case threaded = test;
    threaded.input += fmt::format(" on {} threads", where.threads);
    ASSERT_TRUE(solves(threaded, where));
  }
  ASSERT_TRUE(solves_large(throwing(kPastAFloat)));
}

// Code with a Philox of its own counts the real hits, which lie very near π/4 of so many darts.
Case more_hits_than_32_bits_hold() {
  constexpr std::uint64_t kDarts = 5500000000;
  Case test = throwing_uncounted(kDarts, 0, 1);
  test.call.operation = "all hits";
  test.judge = [](const Reply& reply) -> Judgement {
    const auto hits = reply.value<std::uint64_t>("hits");
    if (hits == kDarts || std::abs(4.0 * hits / kDarts - std::numbers::pi) < 1e-3)
      return std::nullopt;
    return Mistake{
        fmt::format("It counted {} hits, and there are more than 2³². Keep the total "
                    "and each index in 64 bits.",
                    hits)};
  };
  return test;
}

// An unsigned index wraps before it gets there, and its block runs for far longer than its share of
// the darts can take. A block with atomics may be taking the others' darts from a queue.
testing::AssertionResult ends_past_32_bits() {
  constexpr std::uint64_t kDarts = (1UL << 32) + 12345;
  constexpr double kMostStepsFor32Darts = 200;
  Execution sample = judged_on_a_sample(throwing_uncounted(kDarts, 0, 1));
  for (const Launch& launch : sample.launches) {
    const bool first_block_ran_on =
        !launch.sampled && count_of(launch.counters, "warp_instructions") >= kStepsOfASampledBlock;
    const double blocks = 1.0 * launch.grid[0] * launch.grid[1] * launch.grid[2];
    if (!sample.verdict.passed() || !first_block_ran_on ||
        blocks * kStepsOfASampledBlock < kMostStepsFor32Darts * kDarts / 32 ||
        count_of(launch.counters, "global_atomics") > 0)
      continue;
    fail(sample.verdict, {"A block goes on long after its share of the darts. An index of 32 bits "
                          "never reaches this number, so keep it in 64.",
                          "unfinished"});
  }
  return record(sample.verdict);
}

// A 32-bit index would throw the wrong darts.
TEST(Pi, FarIntoTheStream) {
  for (const std::uint64_t first : {12345UL, (1UL << 32) - 5000, random_for("first")() >> 1}) {
    ASSERT_TRUE(solves(throwing(15013, first)));
    ASSERT_TRUE(solves(throwing(9973, first)));
  }
  // Too many to count. A 32-bit index or count shows in how little work is done.
  Case most = throwing_uncounted((1UL << 36) - (1UL << 32) + 12345, 0, 1);
  most.work.answer_bytes = 5;
  ASSERT_TRUE(copes_with(most));
  // A Kokkos reduction has few blocks, which no sample can finish. So its total is tried on the
  // CPU.
  if (subject().model == Model::kKokkos && subject().is_on_host()) {
    ASSERT_TRUE(solves_large(more_hits_than_32_bits_hold()));
  }
  if (subject().model == Model::kCuda && subject().device == Device::kSim) {
    ASSERT_TRUE(ends_past_32_bits());
  }
}

// A share of the darts shows what a clock could not on a busy machine. There are so many that a
// thread which starts late still gets some under a dynamic schedule, and that a race shows.
TEST(Threads, ShareTheDarts) {
  constexpr std::uint64_t kDarts = 20000003;
  Case test = throwing(kDarts);
  test.call.operation = "tally";
  test.call.output<std::uint64_t>("thrown_here");
  test.judge = [judge_count = test.judge](const Reply& reply) -> Judgement {
    if (Judgement mistake = judge_count(reply)) return mistake;
    const auto thrown = reply.value<std::uint64_t>("thrown_here");
    if (thrown > 0 && thrown <= kDarts / 10 * 9) return std::nullopt;
    return Mistake{fmt::format("The count is right, but the first of {} threads called throw_dart "
                               "{} times.\nEach thread must throw a share of the darts.",
                               subject().threads, thrown),
                   "not-shared"};
  };
  ASSERT_TRUE(solves(test));
}

// The launch shape is the student's choice, so a first run finds it out.
double threads_launched(const Case& test) {
  double threads = 0;
  for (const Launch& launch : judged(test, subject(), Purpose::kCheck).launches) {
    threads += 1.0 * launch.grid[0] * launch.grid[1] * launch.grid[2] * launch.block[0] *
               launch.block[1] * launch.block[2];
  }
  return threads;
}

TEST(Reduction, CombinesFirst) {
  // More darts than the handout's 1024 blocks have threads.
  constexpr double kDarts = 300007;
  const Case test = throwing(kDarts);
  // Threads with no dart to throw must not flatter the ratios.
  const double threads = std::clamp(threads_launched(test), 1.0, kDarts);
  const auto a_thread = [threads](const std::string& name) {
    return [threads, total = counter(name)](const Counters& all) { return total(all) / threads; };
  };
  ASSERT_TRUE(solves_within(
      test, {{"global atomics a thread", a_thread("global_atomics"), 1.0 / 16,
              "Add up each warp's or block's counts first, and let one thread make the atomicAdd."},
             {"shared atomics a thread", a_thread("shared_atomics"), 1.0 / 4,
              "Atomics on one shared counter take turns too. Add up each warp with shuffles."},
             {"global store sectors a thread", a_thread("global_store_sectors"), 1.0 / 16,
              "Store no count for each thread: add them up within the warp or block first."}}));
}

TEST(Size, Pi) {
  ASSERT_TRUE(
      solves_at_size({"darts"}, 1 << 30, [](const auto& size) { return throwing(size[0]); }));
}

TEST(Benchmark, Pi) {
  for (std::uint64_t darts = 1000; darts <= (measures_a_gpu() ? 100000000 : 10000000);
       darts *= 10) {
    const auto count = static_cast<double>(darts);
    measure({std::to_string(darts), count, count / 1e6, "Mdart/s", darts <= 100000},
            throwing(darts));
  }
}

// The size is the number of darts, which take no memory.
TEST(Ratio, Pi) {
  const int darts = ratio_size([](double /*darts*/) { return 0.0; });
  measure_in_rounds(darts, std::to_string(darts), throwing(darts));
}

}  // namespace
}  // namespace gpulab::cases
