/// @file
/// What a lab's GoogleTest cases are written with. They run in a trusted process: they make the
/// inputs, keep the expected values and decide.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <random>

#include "course/results/results.hpp"
#include "run/call.hpp"
#include "run/job.hpp"
#include "run/probe.hpp"

namespace gpulab::cases {

/// A size for a contract to promise, and for its cases to reach. It is past what a float can count,
/// what 65,535 blocks of 256 threads cover and what three levels of such blocks can scan, and a few
/// such arrays still fit a small machine.
constexpr int kMostElements = 17'100'000;

/// In a case that is given as a function, random numbers repeat after so many. The prime factor
/// keeps an index that wraps at a power of two from finding the right value.
constexpr std::size_t kPeriod = std::size_t{13} << 16;

/// One element of an output that has `count` of them.
struct Element {
  std::string output;
  std::size_t index = 0;
  std::size_t count = 1;
};

/// What is wrong with an answer.
struct Mistake {
  std::string message;
  std::string symptom = "wrong";  ///< One of the kit's, or of the `symptoms` in `lab.toml`.
  std::vector<std::string> wrong_cells;
  std::vector<Site> sites;             ///< The lines to blame, if they are known.
  std::optional<Element> first_wrong;  ///< What `gpulab explain` follows.
};

/// Empty if the answer is right.
using Judgement = std::optional<Mistake>;

/// The least that any honest solution does. On the simulator, its kernels must have done as much.
struct Work {
  double bytes_read = 0;
  double bytes_written = 0;
  double flops = 0;
  double instructions = 0;  ///< Summed over the threads.
  double answer_bytes = 0;  ///< For copes_with(): the answer is a total that needs so many bytes.
  /// The handout lets the host do a part, so stays_on_the_device() is not asked of this case.
  bool allows_host_step = false;
  /// For stays_on_the_device(): a kernel must have stored the answer's last four bytes too. Choose
  /// the input so that is_traced() holds for them.
  bool traces_last_word = false;
};

/// One call, and how to judge its answer.
struct Case {
  std::string input;  ///< For the student: "n = 257".
  Call call;
  std::function<Judgement(const Reply&)> judge;
  Work work;
  /// Optional: judges how a right answer was launched. Only the simulator sees launches, and it
  /// gives those that ran the student's code.
  std::function<Judgement(const std::vector<Launch>&)> judge_launches;
  /// Optional, for copes_with(): judges what the sampled blocks of the last launch wrote.
  std::function<Judgement(const Reply&, const Launch&)> judge_sample;
};

/// The job that this process was given.
const Job& job();

/// The number that `grade` was given for an option of `lab.toml`; else its default there; else
/// `otherwise`. Only `Picture`, `Benchmark` and `Exhibit` cases see options, so points never
/// depend on them.
double setting(const std::string& name, std::optional<double> otherwise = {});

/// The file that `grade` was given for an option of `lab.toml`; or an empty path.
fs::path setting_file(const std::string& name);

/// For `TEST(Option, name)`, which `grade` runs first: `read` reads that option's file. If it
/// throws UsageError, `grade` shows the text and ends with exit status 2.
testing::AssertionResult accepts_file(const std::function<void()>& read);

/// The implementation under test. Copy it and change `threads` or `machine` to try it elsewhere.
const Subject& subject();

/// The CUDA devices that `where` sees, learnt without its help.
std::vector<ProbedDevice> devices_of(const Subject& where);

/// Random numbers that depend on the run's seed and on `name`, and so not on the order of cases.
std::mt19937_64 random_for(const std::string& name);

/// Uniform from -1 to 1, with every bit of the mantissa in use.
std::vector<float> random_floats(std::mt19937_64& random, std::size_t count);

/// From 0 to `limit` - 1.
std::vector<unsigned> random_integers(std::mt19937_64& random, std::size_t count,
                                      std::uint64_t limit = std::uint64_t{1} << 32);

/// What random_floats() and random_integers() draw inside solves_special_values().
enum class Values : std::uint8_t {
  kOrdinary,
  kZeros,
  kSomeZeros,
  kEqual,
  kNegative,  ///< Floats only.
  kEven,      ///< Integers only.
  kOdd,       ///< Integers only.
  kTiny,      ///< Floats are divided by the scale; integers are below 4.
  kHuge,      ///< Floats are multiplied by the scale; integers are the four largest.
};

inline constexpr std::array kSpecialFloats{Values::kSomeZeros, Values::kZeros, Values::kEqual,
                                           Values::kNegative,  Values::kTiny,  Values::kHuge};
inline constexpr std::array kSpecialIntegers{Values::kSomeZeros, Values::kZeros, Values::kEqual,
                                             Values::kEven,      Values::kOdd,   Values::kTiny,
                                             Values::kHuge};

/// The largest magnitude that random_floats() now draws, for a tolerance that must grow with it.
double float_scale();

/// As solves(), for the case that `make` gives with each kind of values in turn. Leave out the
/// kinds that the contract does not allow.
testing::AssertionResult solves_special_values(const std::function<Case()>& make,
                                               std::span<const Values> kinds = kSpecialFloats,
                                               float scale = 0x1p40F);

/// As solves(), for the case that `make` gives, after two other calls in the same process:
/// `smaller`, and the same case with other random data. Then `smaller` runs after that case.
/// It shows state that a call leaves behind.
testing::AssertionResult solves_repeatedly(const Case& smaller, const std::function<Case()>& make);

/// Runs a case and judges it. The first failure in a test is the one that the student reads, so
/// go from small inputs to large.
testing::AssertionResult solves(const Case& test, const Subject& where = subject());

/// As solves(), for an input too large for the simulator's checks and the usual limits.
testing::AssertionResult solves_large(Case test);

/// As solves_large(), and on the simulator the work must be spread over the card: more threads must
/// be busy, on average, than one block holds, and no warp may leave its work to one lane. Give it
/// an input with 100,000 or more independent pieces. It must also stay on the device, as below.
testing::AssertionResult solves_in_parallel(const Case& test);

/// As solves_large(), and on the simulator the answer's values must be those that kernels stored,
/// and no large results may visit the host between launches.
testing::AssertionResult stays_on_the_device(const Case& test);

/// Whether the simulator notes it when a kernel stores this word. It does for one in 256.
bool is_traced(std::uint32_t word);

/// For an input too large to compute. The simulator runs a few blocks of each launch: the launches
/// must be legal, stay in bounds, and come to the case's work. Elsewhere it does nothing.
testing::AssertionResult copes_with(const Case& test);

/// As copes_with(), and what the sampled blocks wrote must be right, and reach the output's end.
/// The case's judge must go by compare_cells(). If a sample cannot be judged, all blocks run.
testing::AssertionResult solves_sample(Case test);

/// The same three, for a case that takes much memory. It waits until no other such case of the
/// exercise runs, and no compiler. Its random inputs repeat, so that one period of each is enough.
testing::AssertionResult solves_large(const std::function<Case()>& make);
testing::AssertionResult copes_with(const std::function<Case()>& make);
testing::AssertionResult solves_sample(const std::function<Case()>& make);

/// For `TEST(Size, X)`: as solves(), at the size that `--size` gave. That has a number from 1 to
/// `longest` for each of `names`, or one for them all.
testing::AssertionResult solves_at_size(
    const std::vector<std::string>& names, int longest,
    const std::function<Case(const std::vector<int>&)>& case_of);

/// A ceiling on what the simulator counts.
struct Band {
  std::string what;  ///< For the student: "global load sectors a request".
  std::function<double(const Counters&)> measure;
  double most = 0;
  std::string advice;
  bool holds_each_line =
      false;  ///< Whether every line must stay within it, and not just their sum.
};

/// A Band's measure: one counter as it is, or divided by another.
std::function<double(const Counters&)> counter(Counter name, Counter per = Counter::kNone);

/// As solves(), and the student's kernels must also stay within every band.
testing::AssertionResult solves_within(const Case& test, const std::vector<Band>& bands);

/// A right answer, and the times that the simulator predicts for it.
struct Forecast {
  Reply reply;
  std::vector<Launch> launches;    ///< Those that ran the student's code.
  double kernel_seconds = 0;       ///< Their sum.
  double copy_seconds = 0;         ///< As if no copies overlapped.
  std::vector<BusySpan> timeline;  ///< Of the first 256 copies and launches.
  CardPeaks card;                  ///< The card that the times are for.
};

/// As solves_large(), and `judge` must accept the forecast. It is for an efficiency group.
testing::AssertionResult solves_in_time(const Case& test,
                                        const std::function<Judgement(const Forecast&)>& judge);

/// Empty unless `where` is simulated, and its answer is right.
std::optional<Forecast> forecast_for(const Case& test, const Subject& where);

/// One point on a benchmark's axis.
struct Size {
  std::string label;
  double items = 0;
  double amount = 0;          ///< What the throughput counts, in `unit` times seconds.
  std::string unit;           ///< "GB/s"
  bool is_simulated = false;  ///< Whether it is small enough to simulate whole; else it is sampled.
};

/// The Size of a problem whose throughput is the bytes that it must move.
Size bandwidth_size(const std::string& label, std::size_t items, const Work& work,
                    bool is_simulated);

/// Runs the case on every subject of the job, verifies each answer, and logs a row for each.
void measure(const Size& size, const Case& test);

/// For `TEST(Ratio, X)`: the size that `tuned.toml` asks for, halved until the problem's
/// `bytes_at(size)` fit the device.
int ratio_size(const std::function<double(double)>& bytes_at);

/// Times the subjects in turns, round after round, so that a disturbance falls on all alike. It
/// verifies every answer, and logs a row for each subject in each round. `n` is ratio_size().
void measure_in_rounds(int n, const std::string& label, const Case& test);

/// Whether a GPU or its stand-in is among the subjects, which makes larger sizes worth the wait.
bool measures_a_gpu();

}  // namespace gpulab::cases
