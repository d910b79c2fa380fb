#include "pipeline/check/cases_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "pipeline/compile/diagnostics.hpp"
#include "pipeline/compile/trial.hpp"
#include "run/memory_turn.hpp"

namespace gpulab {
namespace {

// Enough for a race to show, and few enough that checks can run side by side.
constexpr int kCheckThreads = 3;

// A race spoils an answer only now and then, so ThreadSanitizer looks first. Returns its first
// race, or else whatever kept it from looking.
std::optional<Verdict> look_for_races(const Grading& grading, const Exercise& exercise,
                                      Backend backend, const std::vector<std::string>& groups) {
  if (!grading.kit.toolchains.contains(kRaceToolchain))
    return Verdict{.status = Status::kKitError, .message = "Install libomp-dev."};
  backend.target = host_target(kRaceToolchain);
  backend.subject.environment["TSAN_OPTIONS"] = "halt_on_error=1:ignore_noninstrumented_modules=1";
  backend.subject.environment["ARCHER_OPTIONS"] = "verbose=1";
  for (const std::string& library : grading.kit.toolchains.at(kRaceToolchain).libraries) {
    if (library.ends_with("libarcher.so"))
      backend.subject.environment["OMP_TOOL_LIBRARIES"] = library;
  }
  const BackendResult outcome = run_groups(grading, exercise, backend, {}, groups);
  if (outcome.failure) return outcome.failure;
  std::optional<Verdict> obstacle;
  for (const std::string& group : groups) {
    const Verdict& verdict = outcome.groups.at(group);
    if (verdict.symptom == FindingKind::kRace) return verdict;
    // It slows a program many times over, so a large case may run out of time.
    if (!obstacle && !verdict.passed() &&
        (verdict.status != Status::kTimeout || group == groups[0]))
      obstacle = verdict;
  }
  return obstacle;
}

Verdict races_unknown(const Verdict& obstacle) {
  return {.status = Status::kKitError,
          .message =
              "Its answers are right, but ThreadSanitizer could not look for races, so it "
              "has no grade.\n" +
              obstacle.message,
          .output = obstacle.output};
}

// An error that names no line of the student's may come from headers that clash with each other.
Verdict blamed_rightly(const Kit& kit, const Target& target, const fs::path& source,
                       const Verdict& failure) {
  if (failure.sites.empty() || (failure.sites[0].file == source && failure.sites[0].line > 0))
    return failure;
  const std::string fault = toolchain_fault(kit, target.toolchain);
  return fault.empty() ? failure : Verdict{.status = Status::kKitError, .message = fault};
}

// A card in EXCLUSIVE_PROCESS mode refuses a second program. Compiles still run side by side.
std::unique_lock<std::mutex> turn_on(const Backend& backend) {
  static std::mutex gpu;
  if (backend.subject.device != Device::kGpu) return {};
  return std::unique_lock(gpu);
}

// nvcc takes over 400 MiB for a Kokkos file, and another back end may be running its cases by then.
Built build_in_turn(const Kit& kit, const Target& target, const Implementation& work) {
  std::optional<MemoryTurn> turn;
  if (work.model == Model::kKokkos) turn.emplace(work.source, MemoryTurn::kCompile);
  return build_driver(kit, target, work);
}

/// Groups that one process runs.
struct Batch {
  const Backend* backend;
  std::vector<std::string> groups;
  bool is_efficiency = false;
};

bool all_passed(const BackendResult& outcome) {
  return !outcome.failure && std::ranges::all_of(outcome.groups, [](const auto& group) {
    return group.second.passed();
  });
}

std::optional<Verdict> timeout_in(const BackendResult& outcome) {
  for (const auto& [name, verdict] : outcome.groups) {
    if (verdict.status == Status::kTimeout) return verdict;
  }
  return std::nullopt;
}

// The first batch runs alone: it compiles the file, and finds most mistakes. Efficiency counts only
// if the answers are right, and a group after one that hung would only wait as long again.
BackendResult run_batches(const Grading& grading, const Exercise& exercise,
                          const std::vector<Batch>& batches) {
  std::vector<BackendResult> outcomes(batches.size());
  std::atomic<bool> is_wrong = false;
  std::atomic<bool> has_hung = false;
  const auto run = [&](std::size_t i) {
    const Batch& batch = batches[i];
    if (has_hung || (batch.is_efficiency && is_wrong)) return;
    outcomes[i] = run_groups(grading, exercise, *batch.backend, {}, batch.groups);
    if (!batch.is_efficiency && !all_passed(outcomes[i])) is_wrong = true;
    if (timeout_in(outcomes[i])) has_hung = true;
  };
  run(0);
  BackendResult& all = outcomes[0];
  if (all.failure) return all;
  for_each_in_parallel(batches.size() - 1, [&](std::size_t i) { run(i + 1); });
  for (std::size_t i = 1; i < batches.size() && !(batches[i].is_efficiency && is_wrong); ++i) {
    if (const std::optional<Verdict> timeout = timeout_in(all)) {
      for (const std::string& group : batches[i].groups) all.groups[group] = *timeout;
      continue;
    }
    if (!all.failure) all.failure = outcomes[i].failure;
    if (all.printed.empty()) all.printed = outcomes[i].printed;
    all.host_seconds = std::max(all.host_seconds, outcomes[i].host_seconds);
    all.groups.merge(outcomes[i].groups);
  }
  return all;
}

}  // namespace

BackendResult run_groups(const Grading& grading, const Exercise& exercise, const Backend& backend,
                         Job job, const std::vector<std::string>& groups) {
  BackendResult outcome{.device = backend.subject.shown_device()};
  try {
    const Built built = build_in_turn(grading.kit, backend.target, exercise.work);
    if (built.failure) {
      outcome.failure =
          blamed_rightly(grading.kit, backend.target, exercise.work.source, *built.failure);
      return outcome;
    }
    outcome.compiler_warnings = warnings_in(built.compiler_output, exercise.work.source);
    outcome.own_headers = own_headers(grading.kit, exercise.work, built);
    job.seed = grading.seed;
    job.probe = probe_program(grading.kit).program;
    job.subjects = {subject_for(grading.kit, backend, exercise.work, built)};
    job.subjects[0].sandbox = grading.kit.sandbox;
    job.subjects[0].sandbox.readable.push_back(built.program);
    if (grading.verifies_reports && backend.subject.is_simulated()) {
      job.subjects[0].replayer = replay_program(grading.kit).program;
      job.subjects[0].sandbox.readable.push_back(job.subjects[0].replayer);
    }
    if (outcome.device == Device::kOpenMP) job.subjects[0].threads = kCheckThreads;
    const auto turn = turn_on(backend);
    const JobReport report =
        run_job(lab_cases(grading.kit, exercise.work.lab).program, job,
                fmt::format("{}", fmt::join(groups, ":")), grading.stops_at_first_failure);
    outcome.groups = report.groups;
    outcome.printed = report.printed;
    outcome.replay = report.replay;
    outcome.host_seconds = report.host_seconds;
    for (const std::string& group : groups) {
      if (outcome.groups.contains(group) || !job.size.empty()) continue;
      throw KitError(fmt::format("labs/{}/lab.toml names the cases {}, which its harness lacks.",
                                 exercise.work.lab, group));
    }
  } catch (const std::exception& error) {
    outcome.failure = {.status = Status::kKitError, .message = error.what()};
  }
  return outcome;
}

// An index past one extent of a View can stay inside its memory, so answers are checked on a build
// that tests each index. That changes the counters, so efficiency is judged on the plain build.
BackendResult try_exercise(const Grading& grading, const Exercise& exercise, const Backend& backend,
                           bool has_spare_cores) {
  std::vector<std::string> answers;
  std::vector<std::string> efficiency;
  for (const Group& group : exercise.groups)
    (group.is_efficiency ? efficiency : answers).push_back(group.cases);

  // A baseline has no solution, and is not a student's to get wrong.
  const bool can_race = exercise.work.model == Model::kOpenMP && !exercise.solution.empty() &&
                        grading.kit.can_compile();
  const auto sanitized =
      can_race ? look_for_races(grading, exercise, backend, answers) : std::nullopt;
  // Every group fails, so that the points are the same each time.
  if (sanitized && sanitized->symptom == FindingKind::kRace)
    return {.device = backend.subject.shown_device(), .failure = sanitized};
  const Backend checking{.target = backend.checking_target.value_or(backend.target),
                         .subject = backend.subject};
  std::vector<Batch> batches;
  const auto add_batches = [&](const Backend& on, const std::vector<std::string>& groups,
                               bool is_efficiency) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (i == 0 || has_spare_cores) batches.push_back({&on, {}, is_efficiency});
      batches.back().groups.push_back(groups[i]);
    }
  };
  add_batches(checking, answers, false);
  if (backend.subject.device == Device::kSim) add_batches(backend, efficiency, true);
  if (batches.empty()) return {.device = backend.subject.shown_device()};
  BackendResult outcome = run_batches(grading, exercise, batches);
  if (sanitized && all_passed(outcome)) outcome.failure = races_unknown(*sanitized);
  return outcome;
}

}  // namespace gpulab
