#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "course/results/benchmark_rows.hpp"
#include "pipeline/check/scoring.hpp"
#include "pipeline/execute/grading.hpp"
#include "pipeline/execute/libraries.hpp"
#include "run/job.hpp"

namespace gpulab {
namespace {

// The implementations that one benchmark compares.
struct BenchmarkPlan {
  std::string lab;
  std::string benchmark;
  std::vector<Implementation> implementations;
};

ExerciseResult* result_named(Results& results, const std::string& name) {
  const auto found =
      std::find_if(results.exercises.begin(), results.exercises.end(),
                   [&](const ExerciseResult& result) { return result.name == name; });
  return found == results.exercises.end() ? nullptr : &*found;
}

std::vector<BenchmarkPlan> plans_in(const Lab& lab, Results& results) {
  std::vector<BenchmarkPlan> plans;
  for (const Exercise& exercise : lab.exercises) {
    const std::string& benchmark = exercise.work.benchmark;
    if (benchmark.empty() || !result_named(results, exercise.work.name)->is_right()) continue;
    auto plan = std::find_if(plans.begin(), plans.end(), [&](const BenchmarkPlan& known) {
      return known.benchmark == benchmark;
    });
    if (plan == plans.end()) {
      plan = plans.insert(plans.end(), {lab.name, benchmark});
      // A copy of the course without solutions lacks any baseline that is also an answer.
      std::copy_if(lab.baselines.begin(), lab.baselines.end(),
                   std::back_inserter(plan->implementations), [&](const Implementation& baseline) {
                     return baseline.benchmark == benchmark && fs::exists(baseline.source);
                   });
    }
    constexpr double kLongHostSeconds = 2e-3;
    plan->implementations.emplace_back(exercise.work).has_host_work =
        result_named(results, exercise.work.name)->host_seconds > kLongHostSeconds;
  }
  // A table reads from the plainest code to the most tuned.
  for (BenchmarkPlan& plan : plans) {
    std::stable_partition(plan.implementations.begin(), plan.implementations.end(),
                          [](const Implementation& each) { return !each.is_tuned; });
  }
  return plans;
}

std::vector<Subject> subjects_of(const Grading& grading, const Implementation& implementation) {
  std::vector<Subject> subjects;
  for (const Backend& usual : backends_of(grading, implementation)) {
    const Backend backend = for_timing(grading.kit, grading.backends, usual);
    const Built built = build_driver(grading.kit, backend.target, implementation);
    if (built.failure) {
      throw KitError(fmt::format("cannot build {} for its benchmark: {}\n{}",
                                 implementation.source.string(), built.failure->message,
                                 built.compiler_output));
    }
    const Subject subject = subject_for(grading.kit, backend, implementation, built);
    for (int threads = 1; implementation.scales && threads < subject.threads; threads *= 2) {
      subjects.emplace_back(subject).threads = threads;
    }
    subjects.push_back(subject);
  }
  return subjects;
}

// A baseline is not checked, and an exercise's checks may be too small to show its host work.
// Returns whether the benchmark showed any, in which case `job` now has a build that optimises it.
bool optimise_host_work(const Grading& grading, const BenchmarkPlan& plan, const JobReport& report,
                        Job& job) {
  constexpr double kLargeShare = 0.1;  // Less is well within the error of the predicted part.
  std::vector<Implementation> implementations = plan.implementations;
  bool has_changed = false;
  for (Implementation& implementation : implementations) {
    for (const Measurement& row : report.measurements) {
      if (row.implementation == implementation.name && !implementation.has_host_work &&
          row.host_seconds > kLargeShare * row.call_seconds().value_or(0))
        has_changed = implementation.has_host_work = true;
    }
  }
  if (!has_changed) return false;
  job.subjects.clear();
  for (const Implementation& implementation : implementations)
    std::ranges::move(subjects_of(grading, implementation), std::back_inserter(job.subjects));
  return true;
}

void add_row(Results& results, const BenchmarkPlan& plan, Measurement row) {
  row.lab = plan.lab;
  // A report draws the requests of an exercise's lines. Those of other rows would bury them.
  if (result_named(results, row.implementation) == nullptr) {
    for (Launch& launch : row.launches) launch.lines.clear();
  }
  results.measurements.push_back(std::move(row));
}

bool is_wrong(const Verdict& verdict) {
  // Being slow, or too large for this machine, is not being wrong.
  return verdict.status == Status::kFailed ||
         (verdict.status == Status::kCrashed && verdict.symptom != Symptom::kMemory);
}

void note_unmeasured(const Grading& grading, Results& results, const BenchmarkPlan& plan,
                     const std::string& name, const Verdict& verdict) {
  ExerciseResult* result = result_named(results, name);
  const std::string reason =
      fmt::format("Not measured from {} on, on {}: {}", verdict.input, verdict.device,
                  verdict.message.empty() ? verdict.symptom.text() : verdict.message);
  if (result == nullptr) {
    if (name == "serial") throw KitError("the serial baseline failed. " + reason);
    for (const Implementation& implementation : plan.implementations) {
      if (implementation.name == name && implementation.is_tuned && is_wrong(verdict))
        throw KitError(fmt::format("{} is wrong. {}", implementation.source.string(), reason));
    }
    results.unmeasured.push_back(fmt::format("{}: {}", name, reason));
    return;
  }
  // Points must not depend on the card that was chosen for the predictions.
  const bool is_on_another_card =
      verdict.device == Device::kSim && !grading.backends.machine.empty();
  if (!is_wrong(verdict) || is_on_another_card) {
    result->notes.push_back(reason);
    return;
  }
  fail_at_scale(*result, verdict);
  std::erase_if(results.measurements,
                [&](const Measurement& row) { return row.implementation == name; });
}

void note_absent_libraries(const Grading& grading, const Lab& lab, const std::string& benchmark,
                           std::vector<std::string>& notes) {
  for (const Implementation& baseline : lab.baselines) {
    if (baseline.library.empty() || baseline.benchmark != benchmark) continue;
    const bool has_source = fs::exists(baseline.source);
    if (has_source && !backends_of(grading, baseline).empty()) continue;
    const std::string note =
        has_source ? why_unavailable(grading, baseline)
                   : "No rows for libraries: their code is in solutions/, which this copy lacks.";
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

void note_too_slow(const BenchmarkPlan& plan, const JobReport& report,
                   std::vector<std::string>& notes) {
  std::vector<std::string> left_out;
  left_out.reserve(report.too_slow.size());
  for (const auto& [name, size] : report.too_slow)
    left_out.push_back(fmt::format("{} at {}", name, size));
  if (left_out.empty()) return;
  notes.push_back(fmt::format("{} leaves out calls on the CPU that would take over {} s, from: {}.",
                              plan.benchmark, kLongestCpuCallSeconds, fmt::join(left_out, ", ")));
}

}  // namespace

void require_ran(const JobReport& report, const std::string& test, const std::string& lab) {
  const auto found = report.groups.find(test);
  if (found != report.groups.end() && found->second.passed()) return;
  throw KitError(fmt::format(
      "{} of {} did not run. {}", test, lab,
      found != report.groups.end() ? found->second.message : "Add it to the lab's cases."));
}

void measure_exercises(const Grading& grading, const Course& course, Results& results) {
  std::vector<BenchmarkPlan> plans;
  std::vector<Job> jobs;
  for (const Lab& lab : course) {
    for (const BenchmarkPlan& plan : plans_in(lab, results)) {
      plans.push_back(plan);
      jobs.push_back({.seed = grading.seed,
                      .probe = probe_program(grading.kit).program,
                      .settings = settings_for(lab, grading.options)});
      note_absent_libraries(grading, lab, plan.benchmark, results.unmeasured);
    }
  }

  // All compiling comes first, so that none of it runs beside a timer.
  show_progress("building the baselines");
  std::vector<const Implementation*> all;
  for (const BenchmarkPlan& plan : plans) {
    for (const Implementation& implementation : plan.implementations)
      all.push_back(&implementation);
  }
  std::vector<std::vector<Subject>> subjects(all.size());
  for_each_in_parallel(all.size(),
                       [&](std::size_t i) { subjects[i] = subjects_of(grading, *all[i]); });
  auto next = subjects.begin();
  for (std::size_t i = 0; i < plans.size(); ++i) {
    for (std::size_t left = plans[i].implementations.size(); left > 0; --left)
      std::ranges::move(*next++, std::back_inserter(jobs[i].subjects));
  }

  std::optional<CardPeaks> card;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const BenchmarkPlan& plan = plans[i];
    const std::string test = "Benchmark." + plan.benchmark;
    show_progress(fmt::format("[{}/{}] measuring {}", i, plans.size(), plan.lab));
    const auto run = [&] {
      return run_job(lab_cases(grading.kit, plan.lab).program, jobs[i],
                     test + ":Exhibit." + plan.benchmark);
    };
    JobReport report = run();
    if (grading.kit.can_compile() && optimise_host_work(grading, plan, report, jobs[i]))
      report = run();
    require_ran(report, test, plan.lab);
    note_too_slow(plan, report, results.unmeasured);
    for (const Measurement& row : report.measurements) add_row(results, plan, row);
    for (const Exhibit& exhibit : report.exhibits)
      results.exhibits.emplace_back(exhibit).lab = plan.lab;
    for (const auto& [name, verdict] : report.unmeasured)
      note_unmeasured(grading, results, plan, name, verdict);
    if (!report.unpredicted.empty()) {
      results.unmeasured.push_back(
          fmt::format("No prediction for {}: its host code needs output that a sample leaves out.",
                      fmt::join(report.unpredicted, ", ")));
    }
    if (report.card) card = report.card;
  }
  const Backends& backends = grading.backends;
  if (card && !backends.gpus.empty() && backends.gpus_machine.empty() && backends.machine.empty()) {
    results.unmeasured.push_back(fmt::format(
        "No card's file describes the {}, so the predictions are for the {}. To predict for "
        "another card, give --machine NAME or --machine FILE.toml.",
        backends.gpus[0], card->name));
  }
  if (card)
    results.roofs.push_back(
        {Device::kSim, card->bytes_per_second, card->flops_per_second, card->name});
  for (const BenchmarkRows& benchmark : by_benchmark(results.measurements))
    results.comparisons.push_back(compared_rows(results, benchmark));
  show_progress("");
}

}  // namespace gpulab
