#include "validation/device/device_checks.hpp"

#include <unistd.h>

#include <sstream>

#include "base/text.hpp"
#include "pipeline/execute/libraries.hpp"

namespace gpulab {
namespace {

Grading watched_by(Grading grading, const fs::path& sanitizer, const std::string& tool) {
  for (auto& [model, backends] : grading.backends.by_model) {
    // Kokkos's own reductions are not ours to clear of races.
    const bool is_watched = model == Model::kCuda || tool == "memcheck";
    std::erase_if(backends, [&](const Backend& backend) {
      return !is_watched || backend.subject.device != Device::kGpu;
    });
    for (Backend& backend : backends) {
      // Libraries learn what a card can do from calls that fail.
      backend.subject.watcher = {sanitizer, "--tool",           tool, "--report-api-errors",
                                 "no",      "--error-exitcode", "1"};
      // racecheck records every access to shared memory, which is slow. The simulator too looks
      // for races only in the small cases.
      backend.subject.watches_large_cases = tool != "racecheck";
    }
  }
  return grading;
}

}  // namespace

Course tuned_versions_of(Course course) {
  for (Lab& lab : course)
    std::erase_if(lab.baselines, [](const Implementation& each) { return !each.is_tuned; });
  use_baselines(course);
  return course;
}

Course gpu_ratios_of(Course course) {
  for (Lab& lab : course)
    std::erase_if(lab.ratios, [](const RatioSpec& spec) { return !spec.is_on_gpu; });
  return course;
}

fs::path find_sanitizer(const Kit& kit) {
  std::vector<fs::path> folders;
  if (!kit.cuda.home.empty()) folders.push_back(kit.cuda.home / "bin");
  const char* path = std::getenv("PATH");
  std::istringstream listed(path != nullptr ? path : "");
  for (std::string folder; std::getline(listed, folder, ':');) folders.emplace_back(folder);
  for (const fs::path& folder : folders) {
    const fs::path program = folder / "compute-sanitizer";
    if (access(program.c_str(), X_OK) == 0) return fs::absolute(program);
  }
  return {};
}

Sanitized sanitize(const Grading& grading, const Course& course, const fs::path& sanitizer) {
  Sanitized outcome;
  for (const std::string tool : {"memcheck", "racecheck"}) {
    const Grading watched = watched_by(grading, sanitizer, tool);
    Course runnable = course;
    for (Lab& lab : runnable) {
      std::erase_if(lab.exercises, [&](const Exercise& each) {
        return each.work.benchmark.empty() || backends_of(watched, each.work).empty();
      });
      for (Exercise& exercise : lab.exercises)
        std::erase_if(exercise.groups, std::mem_fn(&Group::is_efficiency));
    }
    for (ExerciseResult& result : check_exercises(watched, runnable)) {
      if (result.failure && contains(result.failure->output, "WDDM debugger interface")) {
        return {.why_not_run =
                    "Windows has not allowed it. As an administrator, run the CUDA Toolkit's "
                    "EnableDebuggerInterface.bat"};
      }
      ++outcome.runs;
      result.name += " under " + tool;
      if (result.status != Status::kPassed) outcome.failures.push_back(result);
    }
  }
  return outcome;
}

}  // namespace gpulab
