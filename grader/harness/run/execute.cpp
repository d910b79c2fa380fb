#include "run/execute.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "driver/protocol.hpp"
#include "driver/transfer.hpp"
#include "run/driver_exit.hpp"
#include "run/simulator_report.hpp"
#include "run/verification.hpp"

namespace gpulab {
namespace {

constexpr double kTimingSeconds = 0.05;
// A fraction of what `run --sample` spends on a launch, since a grade has hundreds of them.
constexpr const char* kSampleSteps = "3000000";

Descriptor memory_file() { return {memfd_create("gpulab", MFD_CLOEXEC), "make a file in memory"}; }

driver::Name fixed_name(const std::string& name) {
  driver::Name fixed{};
  if (name.size() >= fixed.size()) throw KitError("an argument's name is too long: " + name);
  name.copy(fixed.data(), name.size());
  return fixed;
}

void write_call(int file, const Call& call, bool is_timed, bool is_last) {
  const driver::Request request{
      fixed_name(call.operation),
      static_cast<std::uint32_t>(call.inputs.size() + call.output_bytes.size()),
      is_timed ? kTimingSeconds : 0, is_last};
  std::vector<driver::ArgumentHeader> headers;
  headers.reserve(call.inputs.size() + call.output_bytes.size());
  for (const auto& [name, bytes] : call.inputs)
    headers.push_back({fixed_name(name), call.input_bytes(name), false, bytes.size()});
  for (const auto& [name, size] : call.output_bytes)
    headers.push_back({fixed_name(name), size, true, 0});
  driver::write_exactly(file, &request, sizeof request);
  driver::write_exactly(file, headers.data(), headers.size() * sizeof(driver::ArgumentHeader));
  for (const auto& [name, bytes] : call.inputs)
    driver::write_exactly(file, bytes.data(), bytes.size());
}

bool is_timed(const Subject& subject, Purpose purpose) {
  return purpose == Purpose::kBenchmark && !subject.is_simulated();
}

void write_request(int file, const Subject& subject, const Call& call, Purpose purpose) {
  for (const Call& earlier : call.earlier) write_call(file, earlier, false, false);
  write_call(file, call, is_timed(subject, purpose), true);
  lseek(file, 0, SEEK_SET);
}

// Returns false unless the reply has just the size that was asked for.
bool read_reply(int file, const Call& call, bool is_timed, Execution& execution) {
  std::size_t expected = sizeof(driver::Timings);
  for (const auto& [name, size] : call.output_bytes) expected += size;
  if (lseek(file, 0, SEEK_END) != static_cast<off_t>(expected)) return false;
  lseek(file, 0, SEEK_SET);

  driver::Timings timings{};
  driver::read_exactly(file, &timings, sizeof timings);
  const std::uint32_t count =
      is_timed ? std::min<std::uint32_t>(timings.count, driver::kMaxRepetitions) : 0;
  execution.waiting_share = timings.waiting_share;
  execution.host_seconds = timings.host_seconds;
  execution.kernel_seconds.assign(timings.kernel_seconds.begin(),
                                  timings.kernel_seconds.begin() + count);
  execution.total_seconds.assign(timings.total_seconds.begin(),
                                 timings.total_seconds.begin() + count);
  for (const auto& [name, size] : call.output_bytes) {
    driver::read_exactly(file, (execution.reply.outputs[name] = Bytes(size)).data(), size);
  }
  return true;
}

std::optional<driver::CrashRecord> read_crash_record(int file) {
  driver::CrashRecord crash{};
  if (pread(file, &crash, sizeof crash, 0) != sizeof crash) return std::nullopt;
  crash.text.back() = '\0';
  crash.frame_count = std::min<std::uint32_t>(crash.frame_count, crash.frames.size());
  return crash;
}

std::map<std::string, std::string> driver_environment(const Subject& subject, Purpose purpose,
                                                      const fs::path& report) {
  auto environment = simulator_environment(subject.simulator, subject.machine);
  environment.insert(subject.environment.begin(), subject.environment.end());
  if (subject.is_simulated()) {
    environment["GPULAB_SIM_REPORT"] = report;
    environment.emplace("GPULAB_SIM_SOURCES", subject.source);
    // An allocation past this fails at its line, before the watchdog ends the whole program.
    environment["GPULAB_SIM_MEMORY_MIB"] =
        std::to_string(limits_for(subject, purpose).resident_bytes / kMiB * 3 / 4);
    environment["GPULAB_SIM_PTXAS"] = subject.ptxas;
    environment["GPULAB_SIM_CHECKS"] = purpose == Purpose::kCheck ? "1" : "0";
    environment["GPULAB_SIM_PREDICT"] = purpose >= Purpose::kBenchmark ? "1" : "0";
    environment["GPULAB_SIM_DATA_FLOW"] =
        purpose == Purpose::kCheck || purpose == Purpose::kFollow ? "1" : "0";
    environment["GPULAB_SIM_SAMPLE"] = purpose == Purpose::kSample ? "1" : "0";
    environment["GPULAB_SIM_SAMPLE_STEPS"] = kSampleSteps;
  }
  // A timed program gets its memory as it would anywhere else.
  environment["GLIBC_TUNABLES"] =
      purpose == Purpose::kCheck || is_timed(subject, purpose) ? "" : kHugePages;
  // The cases use more threads than cores on purpose, and Kokkos would warn the student of it.
  environment["KOKKOS_DISABLE_WARNINGS"] = "1";
  environment["OMP_NUM_THREADS"] = std::to_string(std::max(subject.threads, 1));
  if (purpose == Purpose::kBenchmark && subject.device == Device::kOpenMP) {
    environment["OMP_PROC_BIND"] = "spread";
    environment["OMP_PLACES"] = "threads";
  } else {
    // Checks run side by side, where spinning would use up their time limit. And binding would
    // confine a library with threads of its own to one core.
    environment["OMP_PROC_BIND"] = "false";
    environment["OMP_WAIT_POLICY"] = "passive";
  }
  return environment;
}

void add_up(const Subject& subject, const SimulatorReport& report, Execution& execution) {
  execution.counters = {{Counter::kBytesToDevice, report.bytes_to_device},
                        {Counter::kBytesToHost, report.bytes_to_host}};
  execution.is_incomplete = report.incomplete;
  execution.ends_on_its_sample = std::ranges::count(report.launches, true, &Launch::sampled) == 1 &&
                                 report.launches.back().sampled &&
                                 report.launches.back().repeats == 1 &&
                                 !report.launches.back().lines.empty();
  execution.data_flow = report.data_flow.value_or(DataFlow{});
  execution.predicted = report.predicted;
  execution.predicted_call = report.predicted_call.value_or(WholeCall{});
  execution.predicted_copy_seconds = report.predicted_copy_seconds.value_or(0);
  execution.timeline = report.timeline;
  execution.card = report.card;
  execution.replay = {report.suspect, report.traces};
  for (const Launch& launch : report.launches) {
    if (launch.lines.empty() && subject.model != Model::kLibrary) continue;
    execution.launches.push_back(launch);
    add_counters(execution.counters, launch.counters);
  }
}

// The recording is the student's to write, so its replay is confined too.
void verify_by_replay(const Subject& subject, Purpose purpose, const Descriptor& recording,
                      SimulatorReport& report, Verdict& verdict) {
  const ScratchFolder scratch;
  const fs::path report_file = scratch.path() / "simulator.json";
  Command command{.arguments = {subject.replayer},
                  .environment = driver_environment(subject, purpose, report_file),
                  .limits = limits_for(subject, purpose),
                  .files = {recording.number()},
                  .scratch = {scratch.path()}};
  if (subject.model == Model::kKokkos) command.arguments.emplace_back("kokkos");
  const bool has_ended =
      run_confined(subject.sandbox, SandboxProfile::kProgram, command).succeeded();
  if (auto trusted = verified(report, read_simulator_report(report_file)); has_ended && trusted) {
    report = std::move(*trusted);
    return;
  }
  verdict = {.status = Status::kKitError,
             .symptom = Symptom::kForged,
             .message =
                 "A replay of its launches and copies does not give the report that its "
                 "process wrote. The program may have changed the simulator's data. Read "
                 "the file, and give its points in marks.csv."};
}

Execution run_driver(const Subject& subject, const Descriptor& request, const Call& call,
                     Purpose purpose) {
  const Descriptor reply = memory_file();
  const Descriptor crash_record = memory_file();
  // On a disk, since it holds every copy to the device. It has a limit of its own.
  const ScratchFolder hidden;
  const Descriptor recording{
      open((hidden.path() / "recording").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600),
      "make a file for the recording"};

  const ScratchFolder scratch;
  const fs::path report_file = scratch.path() / "simulator.json";
  std::vector<std::string> command = subject.watcher;
  command.push_back(subject.program);
  auto environment = driver_environment(subject, purpose, report_file);
  const bool is_replayed = !subject.replayer.empty();
  if (is_replayed) environment["GPULAB_SIM_RECORDING"] = std::to_string(driver::kRecordingFile);
  if (!subject.watcher.empty()) {
    environment[driver::kFilesByName] = fmt::format(
        "/proc/{}/fd/ {} {} {}", getpid(), request.number(), reply.number(), crash_record.number());
  }
  DriverExit ended{.limits = limits_for(subject, purpose)};
  // The call's own arrays travel in files, and must not use up what a sandbox lets a program write.
  ended.limits.disk_bytes += fs::file_size(fmt::format("/proc/self/fd/{}", request.number()));
  for (const auto& [name, bytes] : call.output_bytes) ended.limits.disk_bytes += bytes;
  ended.process = run_confined(
      subject.sandbox, SandboxProfile::kProgram,
      {.arguments = command,
       .environment = environment,
       .directory = scratch.path(),
       .limits = ended.limits,
       .files = {request.number(), reply.number(), crash_record.number(), recording.number()},
       .scratch = {scratch.path()}});

  Execution execution{.wall_seconds = ended.process.wall_seconds, .printed = ended.process.output};
  ended.has_replied = read_reply(reply.number(), call, is_timed(subject, purpose), execution);
  ended.crash_record = read_crash_record(crash_record.number());
  if (subject.is_simulated()) ended.report = read_simulator_report(report_file);
  execution.verdict = explain_exit(subject, ended);
  if (is_replayed && execution.verdict.passed())
    verify_by_replay(subject, purpose, recording, ended.report, execution.verdict);
  if (subject.is_simulated()) add_up(subject, ended.report, execution);
  execution.verdict.device = subject.shown_device();
  return execution;
}

}  // namespace

Limits limits_for(const Subject& subject, Purpose purpose) {
  const bool is_small = purpose == Purpose::kCheck && subject.watcher.empty();
  // A real card's context takes much of the host's memory, and more for each further card.
  const bool is_on_a_card = subject.device == Device::kGpu && !subject.is_simulated();
  // The simulator's step budget ends an endless kernel sooner than this, and names its line.
  const double small_seconds = subject.is_on_host() ? 5 : 30;
  return {.cpu_seconds = is_small ? small_seconds : 120.0 * std::max(subject.threads, 1),
          .idle_seconds = subject.device == Device::kGpu ? 60.0 : 5.0,
          .wall_seconds = 900,
          .resident_bytes = (is_small && !is_on_a_card ? 1024 : 6144) * kMiB,
          .output_bytes = 4 * kMiB,
          .file_bytes = 2048 * kMiB};
}

int simulations_that_fit(const Call& call, std::size_t memory_bytes) {
  // An array is in the request or the reply, in the driver, on the device, and perhaps in a mirror.
  constexpr std::size_t kCopies = 4;
  std::size_t bytes = kMiB;
  for (const auto& [name, input] : call.inputs) bytes += input.size();
  for (const auto& [name, size] : call.output_bytes) bytes += size;
  // The other half is for the case itself, with its expected answer, and for the user's programs.
  return static_cast<int>(std::max<std::size_t>(memory_bytes / 2 / (kCopies * bytes), 1));
}

Execution execute(const Subject& subject, const Call& call, Purpose purpose) {
  const Descriptor request = memory_file();
  write_request(request.number(), subject, call, purpose);
  return run_driver(subject, request, call, purpose);
}

Execution execute_once(const Subject& subject, Call& call, Purpose purpose) {
  const Descriptor request = memory_file();
  write_request(request.number(), subject, call, purpose);
  call.inputs.clear();
  return run_driver(subject, request, call, purpose);
}

}  // namespace gpulab
