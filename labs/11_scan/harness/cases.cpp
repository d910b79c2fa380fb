#include <fmt/core.h>

#include <algorithm>

#include "cases/cells.hpp"
#include "harness/scan.hpp"

namespace gpulab::cases {
namespace {

// A short input has one digit in each element, so that a student can add them up by eye.
std::vector<unsigned> random_words(int n, bool are_digits) {
  auto random = random_for(fmt::format("words {}", n));
  std::vector<unsigned> words = random_integers(random, n);
  if (are_digits) {
    for (unsigned& word : words) word = 1 + word % 9;
  }
  return words;
}

Case turning_into(const std::vector<unsigned>& in, std::vector<unsigned> expected) {
  const auto n = static_cast<int>(in.size());
  const double bytes = n > 1 ? 1.0 * n * sizeof(unsigned) : 0;  // One element is its own answer.
  Case test{.input = fmt::format("n = {}", n),
            .judge = equals("out", std::move(expected)),
            .work = {.bytes_read = bytes, .bytes_written = bytes}};
  test.call.input("in", in).output<unsigned>("out", n).value("n", n);
  return test;
}

std::vector<unsigned> sums_of(std::vector<unsigned> words, std::size_t section) {
  for (std::size_t start = 0; start < words.size(); start += section) {
    for (std::size_t i = start + 1; i < std::min(start + section, words.size()); ++i)
      words[i] += words[i - 1];
  }
  return words;
}

Case scanning(int n, int section = INT32_MAX) {
  const std::vector<unsigned> in = random_words(n, n <= 1000);
  return turning_into(in, sums_of(in, section));
}

// An exclusive scan stores every value of the answer but the last, so that one shows whether the
// host made it inclusive. The length is a power of two, which leaves no padding to hold it.
Case scanning_to_a_traced_total(int section = INT32_MAX) {
  std::vector<unsigned> in = random_words(1 << 13, false);
  for (unsigned total = sums_of(in, section).back(); !is_traced(total); ++total) ++in.back();
  Case test = turning_into(in, sums_of(in, section));
  test.work.traces_last_word = true;
  return test;
}

Case sorting(int n, int bits) {
  const std::vector<unsigned> in = random_words(n, n <= 8);
  std::vector<unsigned> sorted = in;
  for (int bit = 0; bit < bits; ++bit)
    std::ranges::stable_partition(sorted, [=](unsigned key) { return (key >> bit & 1) == 0; });
  Case test = turning_into(in, std::move(sorted));
  test.input += fmt::format(", bits = {}", bits);
  test.call.value("bits", bits);
  return test;
}

constexpr int kCounted = 1 << 14;

std::function<double(const Counters&)> for_each_element(const std::vector<Counter>& names) {
  return [=](const Counters& counters) {
    double sum = 0;
    for (const Counter name : names) sum += counter(name)(counters);
    return sum / kCounted;
  };
}

TEST(Sections, One) {
  for (const int n : {1, 2, 8, 33, kSection - 1, kSection})
    ASSERT_TRUE(solves(scanning(n, kSection)));
}

TEST(Sections, Many) {
  for (const int n : {kSection + 1, 1000, 4099}) ASSERT_TRUE(solves(scanning(n, kSection)));
  ASSERT_TRUE(solves_special_values([] { return scanning(1031, kSection); }, kSpecialIntegers));
  ASSERT_TRUE(solves_repeatedly(scanning(8, kSection), [] { return scanning(1031, kSection); }));
  ASSERT_TRUE(solves_in_parallel(scanning(300007, kSection)));
  ASSERT_TRUE(stays_on_the_device(scanning_to_a_traced_total(kSection)));
  ASSERT_TRUE(solves_sample([] { return scanning(kMostElements, kSection); }));
}

TEST(Sections, FewRounds) {
  ASSERT_TRUE(solves_within(
      scanning(kCounted, kSection),
      {{"warp instructions for each element", for_each_element({"warp_instructions"}), 6,
        "A thread that adds up all the elements before its own takes 128 steps on average. Double "
        "the reach in each round, and 8 rounds are enough."},
       {"global load sectors for each element", for_each_element({"global_load_sectors"}), 0.5,
        "Let neighbouring threads load neighbouring elements, once, and do the rounds in shared "
        "memory."}}));
}

TEST(Size, Sections) {
  ASSERT_TRUE(solves_at_size({"n"}, kMostElements,
                             [](const auto& size) { return scanning(size[0], kSection); }));
}

TEST(Scan, Short) {
  for (const int n : {1, 2, 8, kSection, kSection + 1, 1000, 4099})
    ASSERT_TRUE(solves(scanning(n)));
  ASSERT_TRUE(solves_special_values([] { return scanning(1031); }, kSpecialIntegers));
  ASSERT_TRUE(solves_repeatedly(scanning(8), [] { return scanning(1031); }));
}

// More sections than one block can scan the totals of, even with 1,024 threads.
TEST(Scan, Long) {
  ASSERT_TRUE(solves_large(scanning(kSection * kSection + 1)));
  ASSERT_TRUE(solves_in_parallel(scanning((1 << 20) + 1031)));
  ASSERT_TRUE(stays_on_the_device(scanning_to_a_traced_total()));
  ASSERT_TRUE(solves_large([] { return scanning(kMostElements); }));
}

TEST(Scan, LinearWork) {
  ASSERT_TRUE(solves_within(
      scanning(kCounted),
      {{"global sectors loaded or stored for each element",
        for_each_element({"global_load_sectors", "global_store_sectors"}), 1.25,
        "A pass over the array takes 0.25. Do not make a pass for each doubling: scan the "
        "sections, scan their totals, and add those."}}));
}

TEST(Size, Scan) {
  ASSERT_TRUE(
      solves_at_size({"n"}, kMostElements, [](const auto& size) { return scanning(size[0]); }));
}

TEST(Benchmark, Scan) {
  for (const int power : {10, 14, 17, 20, 23, 24}) {
    if (power > 23 && !measures_a_gpu()) break;
    const Case test = scanning(1 << power);
    measure(bandwidth_size(std::to_string(1 << power), 1 << power, test.work, power <= 17), test);
  }
}

TEST(Sort, OneBit) {
  for (const int n : {1, 2, 8, 33, 257, 4099}) ASSERT_TRUE(solves(sorting(n, 1)));
}

TEST(Sort, ManyBits) {
  for (const auto& [n, bits] : {std::pair{8, 4}, {100, 3}, {300, 32}})
    ASSERT_TRUE(solves(sorting(n, bits)));
  ASSERT_TRUE(solves_special_values([] { return sorting(300, 5); }, kSpecialIntegers));
  ASSERT_TRUE(solves_repeatedly(sorting(8, 1), [] { return sorting(300, 5); }));
  ASSERT_TRUE(solves_in_parallel(sorting(300007, 2)));
  ASSERT_TRUE(solves_large([] { return sorting(kMostElements, 1); }));
}

TEST(Size, Sort) {
  ASSERT_TRUE(
      solves_at_size({"n"}, kMostElements, [](const auto& size) { return sorting(size[0], 4); }));
}

// Where a key goes depends on every key before it, so a sample of blocks would say little.
TEST(Benchmark, Sort) {
  for (const int power : {8, 10, 12, 14, 17, 20, 24}) {
    if (power > 17 && !measures_a_gpu()) break;
    const int n = 1 << power;
    measure({std::to_string(n), 1.0 * n, n / 1e6, "Mkey/s", power <= 17}, sorting(n, 8));
  }
}

}  // namespace
}  // namespace gpulab::cases
