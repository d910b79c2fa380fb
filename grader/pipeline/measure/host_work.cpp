#include "pipeline/measure/host_work.hpp"

#include <algorithm>

#include "pipeline/execute/libraries.hpp"

namespace gpulab {
namespace {

// Less than this is well within the error of the predicted part.
constexpr double kLargeHostShare = 0.1;

std::optional<Subject> optimised_subject(const Grading& grading,
                                         const Implementation& implementation) {
  for (const Backend& usual : backends_of(grading, implementation)) {
    if (usual.subject.device != Device::kSim) continue;
    Backend backend = for_timing(grading.kit, grading.backends, usual);
    backend.target.name = "sim-optimised";
    const Built built = build_driver(grading.kit, backend.target, implementation);
    if (!built.failure) return subject_for(grading.kit, backend, implementation, built);
  }
  return std::nullopt;
}

}  // namespace

void retime_host_work(const Grading& grading, const Implementation& implementation, Job job,
                      std::vector<Measurement>& rows) {
  const auto is_its_own = [&](const Measurement& row) {
    return row.implementation == implementation.name && row.predicted;
  };
  const bool matters = std::ranges::any_of(rows, [&](const Measurement& row) {
    return is_its_own(row) && row.host_seconds > kLargeHostShare * row.call_seconds().value_or(0);
  });
  if (!matters || !grading.kit.can_compile()) return;
  const std::optional<Subject> subject = optimised_subject(grading, implementation);
  if (!subject) return;
  job.subjects = {*subject};
  const JobReport report = run_job(lab_cases(grading.kit, implementation.lab).program, job,
                                   "Benchmark." + implementation.benchmark);
  for (Measurement& row : rows) {
    const auto again = std::ranges::find(report.measurements, row.size, &Measurement::size);
    if (!is_its_own(row) || again == report.measurements.end()) continue;
    const double before = row.call_seconds().value_or(0);
    row.host_seconds = again->host_seconds;
    if (std::optional<double>& speedup = row.predicted->total_speedup)
      *speedup *= before / row.call_seconds().value_or(before);
  }
}

}  // namespace gpulab
