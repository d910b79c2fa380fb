#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "course/own_headers.hpp"
#include "pipeline/check/cases_run.hpp"
#include "pipeline/check/scoring.hpp"
#include "pipeline/execute/grading.hpp"
#include "pipeline/execute/libraries.hpp"
#include "run/job.hpp"

namespace gpulab {
namespace {

std::string fingerprint_of(const fs::path& source) {
  try {
    return fingerprint(read_file(source));
  } catch (const UsageError&) {
    return {};  // Building it will say what is wrong.
  }
}

struct PendingCheck {
  const Exercise* exercise;
  std::string fingerprint;
  std::vector<Backend> backends;
  std::vector<BackendResult> outcomes;  ///< One for each backend.
};

PendingCheck begin_check(const Grading& grading, const Exercise& exercise) {
  PendingCheck check{&exercise, fingerprint_of(exercise.work.source),
                     backends_of(grading, exercise.work)};
  check.outcomes.resize(check.backends.size());
  return check;
}

ExerciseResult result_of(const Grading& grading, const PendingCheck& check) {
  ExerciseResult result = score(*check.exercise, check.outcomes);
  result.fingerprint = check.fingerprint;
  for (const BackendResult& outcome : check.outcomes)
    result.host_seconds = std::max(result.host_seconds, outcome.host_seconds);
  if (check.exercise->is_broken && is_untouched(*check.exercise)) mark_not_begun(result);
  const std::vector<std::string>& gaps = grading.backends.gaps.at(check.exercise->work.model);
  if (!gaps.empty())
    result.notes.push_back(fmt::format("Not tried everywhere. {}", fmt::join(gaps, " ")));
  for (const fs::path& header :
       check.outcomes.empty() ? std::vector<fs::path>{} : check.outcomes[0].own_headers) {
    if (check.exercise->solution.empty()) continue;
    if (can_be_handed_in(header.lexically_relative(check.exercise->work.source.parent_path()))) {
      result.own_headers.push_back(header);
      continue;
    }
    result.notes.push_back(
        fmt::format("{} cannot be handed in. Put it beside your file, under a plain name that ends "
                    "in .h, .hpp or .cuh.",
                    header.string()));
  }
  return result;
}

bool judges_efficiency(const Lab& lab, const std::string& cases) {
  for (const Exercise& exercise : lab.exercises) {
    for (const Group& group : exercise.groups) {
      if (group.cases == cases) return group.is_efficiency;
    }
  }
  return false;
}

}  // namespace

std::vector<ExerciseResult> check_exercises(const Grading& grading, const Course& course) {
  std::vector<PendingCheck> checks;
  std::vector<std::pair<std::size_t, std::size_t>> tasks;  // A check, and one of its backends.
  for (const Lab& lab : course) {
    for (const Exercise& exercise : lab.exercises) {
      checks.push_back(begin_check(grading, exercise));
      for (std::size_t i = 0; i < checks.back().backends.size(); ++i)
        tasks.emplace_back(checks.size() - 1, i);
    }
  }

  // Side by side, the back ends of one exercise would wait for each other's memory.
  std::ranges::stable_sort(tasks, {}, &std::pair<std::size_t, std::size_t>::second);

  std::atomic<std::size_t> done = 0;
  const bool has_spare_cores = std::ssize(tasks) <= core_count();
  // The labs' cases are built beside the first compiles.
  for_each_in_parallel(course.size() + tasks.size(), [&](std::size_t job) {
    if (job < course.size()) {
      lab_cases(grading.kit, course[job].name);
      return;
    }
    const std::size_t task = job - course.size();
    PendingCheck& check = checks[tasks[task].first];
    const Implementation& work = check.exercise->work;
    const Backend& backend = check.backends[tasks[task].second];
    show_progress(fmt::format("[{}/{}] checking {} on {}", done.load(), tasks.size(), work.name,
                              backend.subject.shown_device()));
    const BackendResult& outcome = check.outcomes[tasks[task].second] =
        try_exercise(grading, *check.exercise, backend, has_spare_cores);
    // Kokkos's OpenMP build is judged seconds before its Cuda build.
    const std::optional<Verdict> failure = score(*check.exercise, {outcome}).failure;
    if (++done < tasks.size() && checks.size() == 1 && failure && failure->status > Status::kTodo) {
      show_progress(fmt::format("{}: {} on {}{}; still checking elsewhere", work.name,
                                to_string(failure->status), outcome.device,
                                failure->input.empty() ? "" : ", for " + failure->input));
    }
  });
  show_progress("");

  std::vector<ExerciseResult> results;
  results.reserve(checks.size());
  for (const PendingCheck& check : checks) results.push_back(result_of(grading, check));
  return results;
}

ExerciseResult check_exercise(const Grading& grading, const Exercise& exercise) {
  PendingCheck check = begin_check(grading, exercise);
  for (std::size_t i = 0; i < check.backends.size(); ++i) {
    check.outcomes[i] = try_exercise(grading, exercise, check.backends[i]);
    if (grading.stops_at_first_failure &&
        score(exercise, {check.outcomes[i]}).status > Status::kSkipped)
      check.backends.resize(i + 1);
  }
  check.outcomes.resize(check.backends.size());
  return result_of(grading, check);
}

Verdict process_picture(const Grading& grading, const Exercise& exercise, const fs::path& in,
                        const fs::path& out, const Settings& settings) {
  const std::string group = "Picture." + exercise.picture;
  // The last back end is the fastest: anything comes before the simulator.
  const BackendResult outcome = run_groups(
      grading, exercise, grading.backends.by_model.at(exercise.work.model).back(),
      {.picture_in = fs::absolute(in), .picture_out = fs::absolute(out), .settings = settings},
      {group});
  return outcome.failure ? *outcome.failure : outcome.groups.at(group);
}

void use_baselines(Course& course) {
  for (Lab& lab : course) {
    std::vector<Exercise> stand_ins;
    for (const Implementation& baseline : lab.baselines) {
      if (!baseline.library.empty()) continue;  // Optional, so only its benchmark verifies it.
      Exercise& stand_in = stand_ins.emplace_back(Exercise{.work = baseline});
      stand_in.work.name = fmt::format("{}/{}", baseline.benchmark, baseline.name);
      const auto twin = std::find_if(
          lab.exercises.begin(), lab.exercises.end(),
          [&](const Exercise& each) { return each.work.benchmark == baseline.benchmark; });
      for (const Group& group : twin == lab.exercises.end() ? std::vector<Group>{} : twin->groups) {
        if (group.cases.starts_with(baseline.benchmark + ".") && !group.is_efficiency) {
          stand_in.groups.push_back({group.cases, 1});
        }
      }
      if (stand_in.groups.empty()) {
        stand_ins.pop_back();
        continue;
      }
      for (const std::string& cases : baseline.more_cases)
        stand_in.groups.push_back({cases, 1, judges_efficiency(lab, cases)});
    }
    lab.exercises = stand_ins;
  }
}

}  // namespace gpulab
