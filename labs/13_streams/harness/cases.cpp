#include <fmt/core.h>

#include "cases/cells.hpp"
#include "cases/exhibits.hpp"
#include "harness/batches.hpp"

namespace gpulab::cases {
namespace {

// On the card that earns points, the kernel then takes nearly as long as each copy.
constexpr int kWords = 1 << 20, kRounds = 300;

Case scrambling(int n, int rounds) {
  auto random = random_for(fmt::format("words {}", n));
  const std::vector<unsigned> in = random_integers(random, n);
  std::vector<unsigned> out(n);
  scramble_in_order(in.data(), out.data(), n, rounds);
  Case test{
      .input = fmt::format("n = {}, rounds = {}", n, rounds),
      .judge = equals("out", std::move(out)),
      .work = {.bytes_read = 4.0 * n, .bytes_written = 4.0 * n, .instructions = 2.0 * n * rounds}};
  test.call.input("in", in).value("rounds", rounds).output<unsigned>("out", n);
  return test;
}

Case timing(int n, int rounds) {
  Case test = scrambling(n, rounds);
  test.call.output<float>("milliseconds");
  test.work.allows_host_step = true;  // The launch that warms up may be copied back too.
  test.judge = [judge = std::move(test.judge)](const Reply& reply) -> Judgement {
    if (Judgement mistake = judge(reply)) return mistake;
    const auto time = reply.value<float>("milliseconds");
    if (time > 0 && std::isfinite(time)) return std::nullopt;
    return Mistake{fmt::format("`out` is right, but no kernel takes {} ms.", time), "mistimed"};
  };
  return test;
}

Judgement judge_timer(const Forecast& forecast) {
  double launch = 0;
  for (const Launch& each : forecast.launches)
    launch = std::max(launch, 1e3 * each.predicted.value_or(Prediction{}).seconds);
  const double returned = forecast.reply.value<float>("milliseconds");
  // A wait before the second event is not needed, and adds its own time, but it is no mistake.
  const double wait = 1e3 * forecast.card.wait_seconds;
  if (returned >= 0.9 * launch && returned <= 1.1 * launch + wait) return std::nullopt;
  return Mistake{
      fmt::format("It returned {:.3g} ms, but one launch is predicted to take {:.3g} ms. The "
                  "copies take {:.3g} ms more.\nTime the launch alone, with events.",
                  returned, launch, 1e3 * forecast.copy_seconds),
      "mistimed"};
}

TEST(Events, Answer) {
  for (const int n : {1, 257, 4099}) ASSERT_TRUE(solves(timing(n, 3)));
  ASSERT_TRUE(solves_special_values([] { return timing(257, 3); }, kSpecialIntegers));
  ASSERT_TRUE(solves_repeatedly(timing(7, 1), [] { return timing(4099, 3); }));
  ASSERT_TRUE(solves_in_parallel(timing(300007, 5)));
  ASSERT_TRUE(solves_large([] { return timing(kMostElements, 1); }));
}

TEST(Events, TheKernelAlone) {
  for (const int rounds : {100, 250})
    ASSERT_TRUE(solves_in_time(timing(1 << 17, rounds), judge_timer));
}

TEST(Events, WarmsUp) {
  ASSERT_TRUE(solves_in_time(timing(1 << 17, 100), [](const Forecast& forecast) -> Judgement {
    if (forecast.launches.size() > 1) return judge_timer(forecast);
    return Mistake{
        "It times the kernel's first launch, which on a card also loads the kernel.\n"
        "Launch it once before you start the clock.",
        "mistimed"};
  }));
}

TEST(Size, Events) {
  ASSERT_TRUE(
      solves_at_size({"n"}, kMostElements, [](const auto& size) { return timing(size[0], 3); }));
}

TEST(Scramble, AnyLength) {
  for (const int n : {1, 7, 64, 1000, 4099}) ASSERT_TRUE(solves(scrambling(n, 3)));
  ASSERT_TRUE(solves_special_values([] { return scrambling(1000, 3); }, kSpecialIntegers));
  ASSERT_TRUE(solves_repeatedly(scrambling(7, 1), [] { return scrambling(4099, 3); }));
  ASSERT_TRUE(solves_in_parallel(scrambling(kWords + 13, 2)));
  ASSERT_TRUE(solves_large([] { return scrambling(kMostElements, 1); }));
}

// The timeline from the first copy of words on. Kokkos makes tiny copies while it sets up.
struct Pipeline {
  std::vector<BusySpan> spans;
  double start = INFINITY, end = 0;

  explicit Pipeline(const Forecast& forecast) {
    for (const BusySpan& span : forecast.timeline) {
      if (span.unit != CardUnit::kMultiprocessors && span.end - span.start < 1e-6) continue;
      if (spans.empty() && span.unit == CardUnit::kMultiprocessors) continue;
      spans.push_back(span);
      start = std::min(start, span.start);
      end = std::max(end, span.end);
    }
  }

  double seconds_in(CardUnit unit) const {
    double seconds = 0;
    for (const BusySpan& span : spans) seconds += span.unit == unit ? span.end - span.start : 0;
    return seconds;
  }
};

Judgement judge_copies(const Forecast& forecast, std::size_t launches) {
  constexpr std::size_t kMostPieces = 32;
  // In whole GB/s. Pageable memory is far slower, and copying each word twice halves the speed.
  const double least_speed = std::floor(forecast.card.pinned_bytes_per_second / 1e9 * 2 / 3);
  const auto mistake = [](const std::string& fault) {
    return Mistake{"The answer is right, but " + fault, "slow-copies"};
  };
  if (launches > kMostPieces) {
    return mistake(fmt::format("it makes {} launches, and each has a fixed cost. Make at most {}.",
                               launches, kMostPieces));
  }
  const Pipeline pipeline(forecast);
  const double in = pipeline.seconds_in(CardUnit::kFirstCopyEngine);
  const double out = pipeline.seconds_in(CardUnit::kSecondCopyEngine);
  if (in == 0 || out == 0)
    return mistake("this lab is about copies: copy the words to device memory, and back.");
  const double speed = 4.0 * kWords / std::max(in, out) / 1e9;
  if (speed >= least_speed) return std::nullopt;
  return mistake(
      fmt::format("its copies are predicted to move {:.1f} GB/s, and they must reach "
                  "{}.\nUse pinned memory, and copy each word once each way.",
                  speed, least_speed));
}

Judgement judge_overlap(const Forecast& forecast) {
  // Four pieces take under 0.58, and two over 0.69, even if the kernel's prediction is far off.
  constexpr double kMostShare = 0.65;
  const Pipeline pipeline(forecast);
  const auto is_kernel = [](const BusySpan& span) {
    return span.unit == CardUnit::kMultiprocessors;
  };
  if (Judgement mistake = judge_copies(forecast, std::ranges::count_if(pipeline.spans, is_kernel)))
    return mistake;
  const double in_turn = pipeline.seconds_in(CardUnit::kFirstCopyEngine) +
                         pipeline.seconds_in(CardUnit::kMultiprocessors) +
                         pipeline.seconds_in(CardUnit::kSecondCopyEngine);
  if (pipeline.end - pipeline.start <= kMostShare * in_turn) return std::nullopt;
  return Mistake{
      fmt::format("The answer is right, but it is predicted to take {:.0f} µs. Its copies and "
                  "kernels add up to {:.0f} µs, and it may take {} of that.\nCut the words into "
                  "four or more pieces, give each a stream, and wait only at the end.",
                  1e6 * (pipeline.end - pipeline.start), 1e6 * in_turn, kMostShare),
      "no-overlap"};
}

TEST(Overlap, FastCopies) {
  ASSERT_TRUE(solves_in_time(scrambling(kWords, 1), [](const Forecast& forecast) {
    return judge_copies(forecast, forecast.launches.size());
  }));
}

// A tiny call goes first, since Kokkos waits for the whole device at a file's first launch.
TEST(Overlap, SideBySide) {
  Case test = scrambling(kWords, kRounds);
  test.call.earlier = {scrambling(1, 1).call};
  ASSERT_TRUE(solves_in_time(test, judge_overlap));
}

TEST(Size, Scramble) {
  ASSERT_TRUE(solves_at_size({"n"}, kMostElements,
                             [](const auto& size) { return scrambling(size[0], 3); }));
}

TEST(Benchmark, Scramble) {
  for (const int power : {10, 13, 16, 19, 22, 24}) {
    if (power > 22 && !measures_a_gpu()) break;
    const int n = 1 << power;
    measure({std::to_string(n), 1.0 * n, n / 1e6, "Mword/s", power <= 16}, scrambling(n, kRounds));
  }
}

// A band for each part of the card, in the order of a word's journey, and a shade for each stream.
image::Grey drawn(const Pipeline& pipeline) {
  constexpr int kWidth = 320, kBand = 48;
  const double seconds_across = pipeline.end - pipeline.start;
  image::Grey picture{kWidth, 3 * kBand};
  picture.pixels.assign(std::size_t{3} * kBand * kWidth, 255);
  const auto x_of = [&](double time) {
    return std::min(static_cast<int>((time - pipeline.start) / seconds_across * kWidth), kWidth);
  };
  for (const BusySpan& span : pipeline.spans) {
    const int band = span.unit == CardUnit::kFirstCopyEngine   ? 0
                     : span.unit == CardUnit::kMultiprocessors ? 1
                                                               : 2;
    for (int y = band * kBand + 3; y < (band + 1) * kBand - 3; ++y) {
      for (int x = x_of(span.start); x < x_of(span.end); ++x)
        picture.pixels[y * kWidth + x] = 30 + span.stream % 4 * 50;
    }
  }
  return picture;
}

TEST(Exhibit, Scramble) {
  const Case test = scrambling(kWords, kRounds);
  std::map<std::string, Pipeline> pipelines;
  for (const Subject& where : job().subjects) {
    if (pipelines.contains(where.name)) continue;
    if (const auto forecast = forecast_for(test, where)) pipelines.emplace(where.name, *forecast);
  }
  Exhibit exhibit{
      .name = "timeline",
      .title = "Predicted timelines",
      .caption =
          "For 2²⁰ words. Time runs to the right, at another scale in each picture. The bands are "
          "the copies in, the kernels and the copies out. The shade changes with the stream."};
  for (const auto& [name, pipeline] : pipelines) {
    const double microseconds = 1e6 * (pipeline.end - pipeline.start);
    exhibit.pictures.push_back(
        thumbnail(fmt::format("{}: ~{:.0f} µs", name, microseconds), drawn(pipeline)));
  }
  if (!pipelines.empty()) show(exhibit);
}

}  // namespace
}  // namespace gpulab::cases
