#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cases/session.hpp"
#include "course/results/launches.hpp"
#include "driver/protocol.hpp"
#include "simulator/exec/fresh_pattern.hpp"

namespace gpulab::cases {
namespace {

constexpr double kSectorBytes = 32;

struct Effort {
  const char* what;
  double done;
  double needed;
};

std::array<Effort, 4> efforts_of(const Work& least, const Execution& execution) {
  const auto count = [&](Counter name) {
    return static_cast<double>(count_of(execution.counters, name));
  };
  const double atomic_bytes = count(Counter::kGlobalAtomics) * sizeof(std::uint64_t);
  return {{
      {"bytes read", count(Counter::kGlobalLoadSectors) * kSectorBytes, least.bytes_read},
      {"bytes written", count(Counter::kGlobalStoreSectors) * kSectorBytes + atomic_bytes,
       least.bytes_written},
      {"floating-point operations",  // An atomic may be the addition of a sum.
       count(Counter::kFlops) + count(Counter::kGlobalAtomics) + count(Counter::kSharedAtomics),
       least.flops},
      {"instructions", count(Counter::kThreadInstructions), least.instructions},
  }};
}

// Catches an answer that the host computed, with or without a token launch.
Judgement judge_work(const Work& least, const Execution& execution) {
  for (const auto& [what, done, needed] : efforts_of(least, execution)) {
    if (done >= needed) continue;
    return Mistake{
        execution.launches.empty()
            ? "The answer is right, but the device ran no code of yours. Write the kernel "
              "yourself: neither the host nor a library's own algorithm may do the work."
            : fmt::format("The answer is right, but your kernels cannot have computed it: "
                          "{:.0f} {}, where it takes at least {:.0f}.",
                          done, what, needed),
        Symptom(Symptom::kHostComputed).text()};
  }
  return std::nullopt;
}

void keep_first_output(const Case& test, const Execution& execution) {
  constexpr std::size_t kMostLines = 200;
  std::string& kept = session().report.printed;
  if (!kept.empty() || execution.printed.empty()) return;
  const std::vector<std::string> lines = split_lines(execution.printed);
  kept = fmt::format("For {} it printed:\n", test.input);
  for (std::size_t i = 0; i < std::min(lines.size(), kMostLines); ++i)
    kept += "  " + lines[i] + '\n';
  if (lines.size() > kMostLines)
    kept += fmt::format("and {} more lines.\n", lines.size() - kMostLines);
}

double bytes_of(const Call& call) {
  std::size_t bytes = 0;
  for (const auto& [name, input] : call.inputs) bytes += call.input_bytes(name);
  for (const auto& [name, size] : call.output_bytes) bytes += size;
  return static_cast<double>(bytes);
}

// No sample reaches a large total. So the simulator ends each long launch early, and leaves large
// numbers in the device's memory. Whatever adds them up and returns them must be wide enough.
Judgement judge_total(const Case& test) {
  Subject where = subject();
  where.environment["GPULAB_SIM_STEP_BUDGET"] = "200000";
  where.environment["GPULAB_SIM_FILL_UNFINISHED"] = "1";
  const Execution execution = execute(where, test.call, Purpose::kSample);
  if (execution.verdict.status == Status::kKitError) throw KitError(execution.verdict.message);
  if (!execution.verdict.passed() || !execution.is_incomplete) return std::nullopt;
  // Managed memory comes back with no copy.
  const double copied_back = count_of(execution.counters, Counter::kBytesToHost);
  if (copied_back > 0 && copied_back < test.work.answer_bytes) {
    return Mistake{
        fmt::format("It copies {:.0f} bytes back, and this answer does not fit in them. Keep the "
                    "total in a wider type.",
                    copied_back)};
  }
  for (const auto& [name, bytes] : execution.reply.outputs) {
    if (bytes.size() != sizeof(std::int64_t)) continue;
    const auto total = static_cast<double>(execution.reply.value<std::int64_t>(name));
    const double bits = 8 * (test.work.answer_bytes - 1);
    if (total == 0 || std::abs(total) >= std::exp2(bits)) continue;
    return Mistake{
        fmt::format("This answer needs more than {0:.0f} bits, and `{1}` passes through a type of "
                    "{0:.0f} bits or fewer.\nKeep each sum of partial results in a wider type, on "
                    "the device and on the host.",
                    bits, name)};
  }
  return std::nullopt;
}

const Verdict* earlier_timeout() {
  for (const auto& [name, verdict] : session().report.groups) {
    if (verdict.status == Status::kTimeout) return &verdict;
  }
  return nullptr;
}

}  // namespace

Reply with_fresh_memory_poisoned(Reply reply) {
  constexpr auto kSimulatorsFill = static_cast<std::uint32_t>(sim::kFreshPattern);
  constexpr std::size_t kWord = sizeof kSimulatorsFill;
  for (auto& [name, bytes] : reply.outputs) {
    const auto poison_if_fresh = [&bytes = bytes, kSimulatorsFill](std::size_t at,
                                                                   std::size_t count) {
      if (std::memcmp(&bytes[at], &kSimulatorsFill, count) == 0)
        std::memset(&bytes[at], driver::kPoison, count);
    };
    const std::size_t in_words = bytes.size() / kWord * kWord;
    for (std::size_t at = 0; at < in_words; at += kWord) poison_if_fresh(at, kWord);
    if (in_words < bytes.size()) poison_if_fresh(in_words, bytes.size() - in_words);
  }
  return reply;
}

Execution judged(const Case& test, const Subject& where, Purpose purpose) {
  return with_verdict(test, where, purpose, execute(where, test.call, purpose));
}

Execution with_verdict(const Case& test, const Subject& where, Purpose purpose,
                       Execution execution) {
  execution.verdict.input = test.input;
  keep_first_output(test, execution);
  JobReport& report = session().report;
  if (where.is_simulated())
    report.host_seconds = std::max(report.host_seconds, execution.host_seconds);
  const bool replays =
      job().replays && !report.replay && where.is_simulated() && purpose != Purpose::kSample;
  if (replays && execution.verdict.status == Status::kFailed)
    report.replay = replayed(test, where, purpose, execution, std::nullopt);
  if (!execution.verdict.passed() || execution.is_incomplete) return execution;
  Judgement mistake = test.judge ? test.judge(execution.reply) : std::nullopt;
  if (mistake && where.is_simulated()) {
    mistake = test.judge(with_fresh_memory_poisoned(execution.reply)).value_or(*mistake);
    if (replays) report.replay = replayed(test, where, purpose, execution, mistake->first_wrong);
  }
  if (!mistake && where.is_simulated()) mistake = judge_work(test.work, execution);
  if (!mistake && where.is_simulated() && test.judge_launches) {
    mistake = test.judge_launches(execution.launches);
  }
  if (mistake) {
    fail(execution.verdict, *mistake);
  } else if (test.judge) {
    // The answer is right, so bytes that came back unwritten are no part of it: a row's padding,
    // say. And a kernel that did no work had none to do.
    std::erase_if(execution.verdict.findings, [](const Finding& finding) {
      return finding.kind == FindingKind::kUninitialized || finding.kind == FindingKind::kLaunch;
    });
  }
  return execution;
}

void fail(Verdict& verdict, const Mistake& mistake) {
  verdict.status = Status::kFailed;
  verdict.message = mistake.message;
  verdict.symptom = Symptom(mistake.symptom);
  verdict.wrong_cells = mistake.wrong_cells;
  verdict.sites = mistake.sites;
}

testing::AssertionResult record(const Verdict& verdict) {
  Verdict& group = session().group;
  if (!verdict.passed()) {
    if (group.passed()) group = verdict;
    return testing::AssertionFailure()
           << verdict.input << ": " << verdict.symptom << ": " << verdict.message;
  }
  if (group.passed()) add_distinct(group.findings, verdict.findings);
  return testing::AssertionSuccess();
}

Execution judged_unless_hung(const Case& test, const Subject& where, Purpose purpose) {
  if (const Verdict* timeout = earlier_timeout()) return {.verdict = *timeout};
  if (has_observed_enough()) return {.verdict = {.status = Status::kSkipped}};
  Execution execution = judged(test, where, purpose);
  if (job().observation_seed && purpose == Purpose::kCheck && execution.verdict.passed())
    observe(test, where, execution);
  return execution;
}

testing::AssertionResult solves(const Case& test, const Subject& where) {
  return record(judged_unless_hung(test, where, Purpose::kCheck).verdict);
}

testing::AssertionResult solves_large(Case test) {
  Subject where = subject();
  if (!where.watches_large_cases) where.watcher.clear();
  // The simulator's threads need records of over twice the size of all that a launch writes.
  if (bytes_of(test.call) > 2.0 * kMostElements * sizeof(float) + kMiB)
    where.environment["GPULAB_SIM_THREADS"] = "1";
  if (job().replays || earlier_timeout() != nullptr)
    return record(judged_unless_hung(test, where, Purpose::kCompute).verdict);
  Execution execution = execute_once(where, test.call, Purpose::kCompute);
  return record(with_verdict(test, where, Purpose::kCompute, std::move(execution)).verdict);
}

testing::AssertionResult solves_at_size(
    const std::vector<std::string>& names, int longest,
    const std::function<Case(const std::vector<int>&)>& case_of) {
  constexpr double kMostChecked = 1 << 22;
  constexpr double kMost = 1 << 24;
  std::vector<int> size = job().size;
  if (size.size() == 1) size.assign(names.size(), size[0]);
  double product = 1;
  for (const int side : size) product *= side;
  if (size.size() != names.size() || std::ranges::max(size) > longest || product > kMost) {
    return record({.status = Status::kSkipped,
                   .message = fmt::format(
                       "--size takes {}, from 1 to {}{}", fmt::join(names, "x"),
                       std::min<double>(longest, kMost),
                       names.size() == 1 ? "" : fmt::format(" each and {} multiplied", kMost))});
  }
  return product <= kMostChecked ? solves(case_of(size)) : solves_large(case_of(size));
}

Execution judged_on_a_sample(const Case& test) {
  // A block that stops too soon shows within this many steps. One that goes on is left in peace.
  Subject where = subject();
  where.environment["GPULAB_SIM_STEP_BUDGET"] = std::to_string(kStepsOfASampledBlock);
  Execution execution = judged_unless_hung(test, where, Purpose::kSample);
  Verdict& verdict = execution.verdict;
  const bool has_error = std::ranges::any_of(verdict.findings, &Finding::is_error);
  // Sound code may stumble over output that was never computed, which says nothing of it.
  const bool has_stumbled = execution.is_incomplete && !has_error && !verdict.passed() &&
                            verdict.status != Status::kKitError;
  if (verdict.symptom == FindingKind::kHang || has_stumbled) {
    verdict = {.input = test.input, .device = verdict.device};
    execution.is_incomplete = true;
    return execution;
  }
  if (!execution.is_incomplete || !verdict.passed()) return execution;

  constexpr double kLeastShare = 0.75;  // Leaves room for the error of scaling a sample.
  for (const auto& [what, done, needed] : efforts_of(test.work, execution)) {
    if (done >= kLeastShare * needed) continue;
    fail(verdict,
         {fmt::format(
              "Its kernels leave part of this input undone: about {:.3g} {}, where it takes at "
              "least {:.3g}.\nLook for a grid that is capped, and for an index or a size "
              "that is too narrow.",
              done, what, needed),
          Symptom(Symptom::kUnfinished).text(),
          {},
          costliest_line(execution.launches)});
    return execution;
  }
  if (test.judge_sample && execution.ends_on_its_sample) {
    if (const Judgement mistake = test.judge_sample(execution.reply, execution.launches.back()))
      fail(verdict, *mistake);
  }
  return execution;
}

testing::AssertionResult copes_with(const Case& test) {
  if (subject().device != Device::kSim) return testing::AssertionSuccess();
  Verdict verdict = judged_on_a_sample(test).verdict;
  if (verdict.passed() && subject().model == Model::kCuda && test.work.answer_bytes > 0) {
    if (const Judgement mistake = judge_total(test)) fail(verdict, *mistake);
  }
  return record(verdict);
}

}  // namespace gpulab::cases
