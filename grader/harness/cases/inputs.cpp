// Random inputs: ordinary ones, special values, and other data for a second call.
#include <algorithm>
#include <cmath>

#include "cases/session.hpp"

namespace gpulab::cases {
namespace {

template <class T, class Generator>
std::vector<T> drawn(std::size_t count, Generator next) {
  std::vector<T> numbers;
  numbers.reserve(count);
  numbers.resize(session().draw.is_periodic ? std::min(count, kPeriod) : count);
  std::ranges::generate(numbers, next);
  for (std::size_t at = numbers.size(); at < count; at += kPeriod) {
    numbers.resize(std::min(at + kPeriod, count));
    std::copy_n(numbers.begin(), numbers.size() - at, &numbers[at]);
  }
  return numbers;
}

// The kinds that mean the same for every type. Zeros come in runs, so that some fill a short row.
template <class T>
void make_zero_or_equal(std::mt19937_64& random, std::vector<T>& numbers) {
  const Values values = session().draw.values;
  if (values == Values::kZeros) std::ranges::fill(numbers, T{});
  if (values == Values::kEqual && !numbers.empty()) std::ranges::fill(numbers, T{numbers[0]});
  if (values != Values::kSomeZeros) return;
  bool is_in_run = true;
  for (T& number : numbers) {
    if (is_in_run) number = 0;
    if (random() % 4 == 0) is_in_run = !is_in_run;
  }
}

const char* words_for(Values values) {
  constexpr std::array kWords{"ordinary values", "only zeros",           "many zeros",
                              "equal values",    "only negative values", "only even values",
                              "only odd values", "very small values",    "very large values"};
  return kWords.at(static_cast<std::size_t>(values));
}

testing::AssertionResult solves_after(std::vector<Case> calls, const Case& last) {
  Case test = last;
  test.input += ", after other calls";
  for (const Case& earlier : calls) test.call.earlier.push_back(earlier.call);
  test.judge_launches = nullptr;
  Verdict verdict = judged_unless_hung(test, subject(), Purpose::kCheck).verdict;
  if (verdict.passed() || verdict.status == Status::kKitError) return record(verdict);
  calls.push_back(last);
  for (const Case& alone : calls) {
    if (testing::AssertionResult result = solves(alone); !result) return result;
  }
  verdict.diagnosis = Symptom::kStaleState;
  verdict.message +=
      std::string(verdict.message.empty() ? "" : "\n") +
      "As a program's first call, it is right. Look for what an earlier call leaves behind: a "
      "static, a global, or a __device__ or __constant__ variable.";
  return record(verdict);
}

}  // namespace

Case made_with(Draw draw, const std::function<Case()>& make) {
  struct Restore {
    ~Restore() { session().draw = {}; }
  } const restore;
  session().draw = draw;
  return make();
}

std::mt19937_64 random_for(const std::string& name) {
  std::vector<std::uint32_t> words(name.begin(), name.end());
  words.push_back(job().seed);
  if (session().draw.is_other_data) words.push_back(1);
  std::seed_seq sequence(words.begin(), words.end());
  return std::mt19937_64(sequence);
}

double float_scale() {
  const Draw& draw = session().draw;
  return draw.values == Values::kTiny   ? 1 / draw.scale
         : draw.values == Values::kHuge ? draw.scale
                                        : 1;
}

// The standard's distributions differ between libraries, and a seed must reproduce a grade.
std::vector<float> random_floats(std::mt19937_64& random, std::size_t count) {
  const auto unit = static_cast<float>(0x1p-31 * float_scale());
  std::vector<float> numbers = drawn<float>(
      count, [&] { return static_cast<float>(static_cast<std::int64_t>(random()) >> 32) * unit; });
  if (session().draw.values == Values::kNegative) {
    for (float& number : numbers) number = -std::abs(number);
  }
  make_zero_or_equal(random, numbers);
  return numbers;
}

std::vector<unsigned> random_integers(std::mt19937_64& random, std::size_t count,
                                      std::uint64_t limit) {
  const Values values = session().draw.values;
  std::vector<unsigned> numbers = drawn<unsigned>(count, [&] {
    unsigned number = random() % limit;
    if (values == Values::kEven) number &= ~1U;
    if (values == Values::kOdd && (number | 1U) < limit) number |= 1U;
    if (values == Values::kTiny) number %= 4;
    if (values == Values::kHuge) number = limit - 1 - number % 4;
    return number;
  });
  make_zero_or_equal(random, numbers);
  return numbers;
}

testing::AssertionResult solves_special_values(const std::function<Case()>& make,
                                               std::span<const Values> kinds, float scale) {
  for (const Values values : kinds) {
    Case test = made_with({values, scale}, make);
    test.input += std::string(", with ") + words_for(values);
    test.work = {};  // Right code may see that there is nothing to do.
    if (testing::AssertionResult result = solves(test); !result) return result;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult solves_repeatedly(const Case& smaller, const std::function<Case()>& make) {
  const Case test = make();
  const Case other_data = made_with({.is_other_data = true}, make);
  if (testing::AssertionResult result = solves_after({smaller, other_data}, test); !result)
    return result;
  return solves_after({test}, smaller);
}

}  // namespace gpulab::cases
