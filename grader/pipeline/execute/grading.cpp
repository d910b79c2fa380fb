#include "pipeline/execute/grading.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <thread>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"

namespace gpulab {
namespace {

// What a user has set for other work must not change a grade. The kit sets all that it needs.
void drop_inherited_settings() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    for (const char* prefix : {"GPULAB_SIM_", "OMP_", "GOMP_", "KMP_", "KOKKOS_", "TSAN_",
                               "ARCHER_", "GTEST_", "MALLOC_", "CUDA_LAUNCH_BLOCKING="}) {
      if (setting.starts_with(prefix)) names.emplace_back(setting.substr(0, setting.find('=')));
    }
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

void build_without_kokkos(const std::stop_token& stop, const Kit& kit, const Course& course) {
  // Kokkos's build is one long chain, so it goes first. On Linux, nice() acts on one thread.
  std::ignore = nice(5);
  std::vector<std::function<void()>> jobs;
  for (const Lab& lab : course) {
    jobs.emplace_back([&] { lab_cases(kit, lab.name); });
    for (const Exercise& exercise : lab.exercises) {
      const Target target = targets_for(exercise.work.model, "").at(0);
      if (exercise.work.model != Model::kKokkos && kit.toolchains.contains(target.toolchain))
        jobs.emplace_back([&, target] { build_driver(kit, target, exercise.work); });
    }
  }
  try {
    for_each_in_parallel(jobs.size(), [&](std::size_t i) {
      if (!stop.stop_requested()) jobs[i]();
    });
  } catch (const std::exception&) {
    return;  // It fails again in its check, which reports it.
  }
}

}  // namespace

Grading prepare_grading(Kit kit, const Course& course, BackendChoice choice, std::uint32_t seed,
                        bool also_kokkos) {
  drop_inherited_settings();
  choice.needs_kokkos = also_kokkos;
  for (const Lab& lab : course) {
    for (const Exercise& exercise : lab.exercises)
      choice.needs_kokkos |= exercise.work.model == Model::kKokkos;
  }
  // Fetching and building Kokkos leaves cores idle, so what does not need it is built meanwhile.
  std::jthread meanwhile;
  if (choice.needs_kokkos && !kit.toolchains.contains("kokkos-openmp") &&
      memory_limit() >= 2048 * kMiB)
    meanwhile = std::jthread(build_without_kokkos, kit, course);
  Backends backends = find_backends(kit, choice);
  return {std::move(kit), std::move(backends), seed};
}

Results begin_results(const Grading& grading, const std::string& work) {
  utsname system{};
  uname(&system);
  Results results{
      .started = time_text("%FT%TZ", Zone::kUtc),
      .work = work,
      .seed = grading.seed,
      .machine = {.system = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
                  .cpu = processor_fact("model name"),
                  .cores = core_count(),
                  .gpus = grading.backends.gpus},
      .tools = {{"gpulab", GPULAB_VERSION}}};
  for (const auto& [name, toolchain] : grading.kit.toolchains)
    results.tools[name] = toolchain.version;
  return results;
}

}  // namespace gpulab
