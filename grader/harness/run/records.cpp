// The small JSON files that pass between the kit's processes.
#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "course/results/json.hpp"
#include "run/job.hpp"
#include "run/probe.hpp"
#include "run/simulator_report.hpp"

namespace gpulab {

GPULAB_JSON(Sandbox, kind, readable, hidden)
GPULAB_JSON(Subject, sandbox, name, model, device, program, source, threads, simulator, machine,
            environment, watcher, watches_large_cases, ptxas, replayer)
GPULAB_JSON(Rounds, size, most_bytes, seconds)
GPULAB_JSON(Settings, numbers, files)
GPULAB_JSON(Job, seed, rounds, subjects, probe, picture_in, picture_out, settings, report, size,
            replays, skips_small_sizes, observation_seed)
GPULAB_JSON(Observation, input, launch, trace)
GPULAB_JSON(Replay, suspect, traces)
GPULAB_JSON(JobReport, groups, measurements, unmeasured, exhibits, unpredicted, card, printed,
            replay, too_slow, observation, host_seconds)
GPULAB_JSON(ProbedDevice, name, limits)
GPULAB_JSON(Probe, error, driver_version, runtime_version, devices)

JobReport run_job(const fs::path& program, Job job, const std::string& filter,
                  bool stops_at_first_failure) {
  const ScratchFolder scratch;
  const fs::path job_file = scratch.path() / "job.json";
  job.report = scratch.path() / "report.json";
  write_scratch_file(job_file, to_text(job));
  const Finished finished =
      run_process({.arguments = {program, "--gtest_filter=" + filter, job_file},
                   .environment = {{"GLIBC_TUNABLES", kHugePages},
                                   {"GTEST_FAIL_FAST", stops_at_first_failure ? "1" : "0"}}});
  if (!fs::exists(job.report)) {
    throw KitError(
        fmt::format("the lab's cases failed to run: {}", last_lines(finished.output, 4)));
  }
  return parse_json(read_file(job.report));
}

Job read_job(const fs::path& file) { return parse_json(read_file(file)); }

void write_job_report(const Job& job, const JobReport& report) {
  write_scratch_file(job.report, to_text(report));
}

SimulatorReport read_simulator_report(const fs::path& file) {
  try {
    if (fs::is_symlink(file)) return {};  // It could lead out of a sandbox.
    Json json = parse_json(read_file(file));
    // A finding with no place in the student's files has nulls there.
    for (Json& finding : json.at("findings")) finding.merge_patch(Json(finding));
    return json.get<SimulatorReport>();
  } catch (const std::exception&) {
    return {};
  }
}

SimulatorReport parse_simulator_report(const std::string& text) { return parse_json(text); }

std::string run_record(const std::string& report, const RunFacts& facts) {
  Json json = parse_json(report.empty() ? R"({"findings": [], "launches": []})" : report);
  if (facts.compile_error) json["compile_error"] = *facts.compile_error;
  json["schema"] = 1;
  json["exit_code"] = facts.compile_error ? Json() : Json(facts.exit_code);
  json["device"] = facts.device;
  json["tested_extents"] = facts.tested_extents;
  json["refusal"] = facts.refusal;
  json["tools"] = facts.tools;
  return to_text(json);
}

std::string ProbedDevice::arch() const {
  return fmt::format("sm_{}{}", limits.at("major"), limits.at("minor"));
}

Probe probe_devices(const fs::path& program,
                    const std::map<std::string, std::string>& environment) {
  if (!fs::exists(program)) return {.error = "there is no CUDA Toolkit"};
  const Finished finished = run_process(
      {.arguments = {program}, .environment = environment, .limits = {.wall_seconds = 60}});
  for (const std::string& line : split_lines(finished.output)) {
    if (line.starts_with('{') && line.ends_with("]}")) return parse_json(line);
  }
  return {.error = "asking CUDA failed: " + last_lines(finished.output, 1)};
}

}  // namespace gpulab
