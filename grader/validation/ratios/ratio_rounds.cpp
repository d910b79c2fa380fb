#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/parallel.hpp"
#include "pipeline/execute/libraries.hpp"
#include "validation/ratios/ratios.hpp"

namespace gpulab {
namespace {

// A driver's inputs and outputs pass through files in memory, and its limits allow this much.
constexpr double kMostHostBytes = 1536.0 * kMiB;
// Where the simulator stands in for the GPU, this size rehearses a ratio.
constexpr int kRehearsedSize = 128;

// The ratios that are timed together.
struct RatioGroup {
  const Lab* lab;
  std::string benchmark;
  bool is_on_gpu;
  int size;
  std::vector<Ratio> ratios;
};

std::vector<RatioGroup> groups_in(const Course& course) {
  std::vector<RatioGroup> groups;
  for (const Lab& lab : course) {
    for (const RatioSpec& spec : lab.ratios) {
      for (const int size : spec.sizes) {
        auto group = std::find_if(groups.begin(), groups.end(), [&](const RatioGroup& known) {
          return known.lab == &lab && known.benchmark == spec.benchmark &&
                 known.is_on_gpu == spec.is_on_gpu && known.size == size;
        });
        if (group == groups.end())
          group = groups.insert(group, {&lab, spec.benchmark, spec.is_on_gpu, size});
        group->ratios.push_back(
            {.lab = lab.name,
             .benchmark = spec.benchmark,
             .work = spec.work,
             .peer = spec.peer,
             .device = spec.is_on_gpu ? Device::kGpu : Device::kCpu,
             .threads = spec.is_on_gpu ? 0 : core_count(),
             .size = std::to_string(size),
             .target = spec.target > 0 ? std::optional(spec.target) : std::nullopt});
      }
    }
  }
  return groups;
}

std::optional<Backend> backend_for(const RatioGroup& group, const std::vector<Backend>& backends) {
  for (const Backend& backend : backends) {
    if (group.is_on_gpu ? backend.subject.device == Device::kGpu : backend.subject.is_on_host())
      return backend;
  }
  return std::nullopt;
}

// Builds one side of a ratio. If it cannot be had, the ratio's note says why.
std::optional<Subject> side_of(const Grading& grading, const RatioGroup& group,
                               const std::string& name, Ratio& ratio) {
  const Implementation copy{.name = RatioSpec::kCopy, .model = Model::kCuda};
  const Implementation* found = group.lab->find(group.benchmark, name);
  const Implementation& side = found != nullptr ? *found : copy;
  const std::optional<Backend> backend = backend_for(group, backends_of(grading, side));
  if (!backend) {
    const std::vector<std::string>& gaps = grading.backends.gaps.at(side.model);
    ratio.note =
        side.library.empty() && !gaps.empty() ? gaps.back() : why_unavailable(grading, side);
    return std::nullopt;
  }
  if (found == nullptr) {
    Subject subject = subject_for(grading.kit, *backend, copy,
                                  {.program = device_copy_program(grading.kit).program});
    subject.model = Model::kCopy;
    return subject;
  }
  const Built built = build_driver(grading.kit, backend->target, side);
  if (!built.failure) return subject_for(grading.kit, *backend, side, built);
  ratio.failed = true;
  ratio.note = fmt::format("{} does not build: {}", name, built.failure->message);
  return std::nullopt;
}

Job job_for(const Grading& grading, RatioGroup& group, double seconds) {
  Job job{.seed = grading.seed,
          .probe = probe_program(grading.kit).program,
          .rounds = {group.size, kMostHostBytes, seconds}};
  std::set<std::string> entered;
  for (Ratio& ratio : group.ratios) {
    if (group.is_on_gpu && grading.backends.gpus.empty()) {
      ratio.note = "No GPU is in use, so its rows are not measured.";
      continue;
    }
    const auto peer = side_of(grading, group, ratio.peer, ratio);
    const auto work = peer ? side_of(grading, group, ratio.work, ratio) : std::nullopt;
    if (!work) continue;
    for (const Subject& side : {*peer, *work}) {
      if (entered.insert(side.name).second) job.subjects.push_back(side);
    }
    if (work->is_simulated()) job.rounds.size = std::min(group.size, kRehearsedSize);
  }
  // The other half is left to the driver, the libraries and the desktop.
  if (group.is_on_gpu)
    job.rounds.most_bytes = std::min(kMostHostBytes, grading.backends.gpu_bytes / 2);
  return job;
}

void time_group(const Grading& grading, const Job& job, RatioGroup& group) {
  const std::string test = "Ratio." + group.benchmark;
  const JobReport report = run_job(lab_cases(grading.kit, group.lab->name).program, job, test);
  require_ran(report, test, group.lab->name);
  for (Ratio& ratio : group.ratios) {
    if (ratio.note.empty()) summarise_rounds(report, group.size, ratio);
  }
}

}  // namespace

Course select_ratios(Course course, const std::vector<std::string>& targets) {
  std::set<std::string> works;
  std::set<std::pair<std::string, std::string>> benchmarks;
  for (const std::string& target : targets) {
    const std::string stem = fs::path(target).stem();
    const auto has_it = [&](const Lab& lab) {
      return std::any_of(lab.ratios.begin(), lab.ratios.end(),
                         [&](const RatioSpec& spec) { return spec.work == stem; });
    };
    if (std::any_of(course.begin(), course.end(), has_it)) {
      works.insert(stem);
      continue;
    }
    for (const Lab& lab : select_targets(course, {target})) {
      for (const Exercise& exercise : lab.exercises)
        benchmarks.emplace(lab.name, exercise.work.benchmark);
    }
  }
  for (Lab& lab : course) {
    std::erase_if(lab.ratios, [&](const RatioSpec& spec) {
      return !targets.empty() && !works.contains(spec.work) &&
             !benchmarks.contains({lab.name, spec.benchmark});
    });
  }
  std::erase_if(course, [](const Lab& lab) { return lab.ratios.empty(); });
  return course;
}

std::vector<Ratio> measure_ratios(const Grading& grading, const Course& course, double seconds) {
  std::vector<RatioGroup> groups = groups_in(course);
  // All compiling comes first, so that none of it runs beside a timer.
  std::vector<Job> jobs(groups.size());
  show_progress("building the versions and their peers");
  for_each_in_parallel(groups.size(),
                       [&](std::size_t i) { jobs[i] = job_for(grading, groups[i], seconds); });

  std::vector<Ratio> ratios;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    RatioGroup& group = groups[i];
    show_progress(
        fmt::format("[{}/{}] timing {} at {}", i, groups.size(), group.benchmark, group.size));
    if (!jobs[i].subjects.empty()) time_group(grading, jobs[i], group);
    ratios.insert(ratios.end(), group.ratios.begin(), group.ratios.end());
  }
  show_progress("");
  return ratios;
}

}  // namespace gpulab
