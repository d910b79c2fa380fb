#include "run/driver_exit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <functional>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "run/thread_sanitizer.hpp"
#include "text/kokkos_errors.hpp"

namespace gpulab {
namespace {

using driver::CrashRecord;
using driver::Fault;

// The innermost frame that lies in the student's file, inlined or not.
std::vector<Site> students_line(const Subject& subject, const CrashRecord& crash) {
  Command lookup{.arguments = {"addr2line", "--inlines", "-e", subject.program},
                 .limits = {.cpu_seconds = 20, .wall_seconds = 60, .resident_bytes = 1024 * kMiB}};
  for (std::uint32_t i = 0; i < crash.frame_count; ++i) {
    lookup.arguments.push_back(fmt::format("{:#x}", crash.frames[i]));
  }
  try {
    for (const std::string& place :
         split_lines(run_confined(subject.sandbox, SandboxProfile::kTool, lookup).output)) {
      if (!place.starts_with(subject.source + ":")) continue;
      if (const int line = std::atoi(&place[subject.source.size() + 1]); line > 0) {
        return {{subject.source, line}};
      }
    }
  } catch (const KitError&) {
    // A machine without addr2line still gets the explanation, only with no line.
  }
  return {};
}

Verdict explain_excess(const DriverExit& ended) {
  switch (ended.process.exceeded) {
    case Exceeded::kMemory:
      return {.status = Status::kCrashed,
              .symptom = Symptom::kMemory,
              .message = fmt::format("It took more than {} MiB of memory. Look for an allocation "
                                     "in a loop, or a size that is far too large.",
                                     ended.limits.resident_bytes / kMiB)};
    case Exceeded::kOutput:
      return {.status = Status::kCrashed,
              .symptom = Symptom::kOutput,
              .message = fmt::format("It printed more than {} MiB. Print from one thread, or not "
                                     "at all.",
                                     ended.limits.output_bytes / kMiB)};
    case Exceeded::kDisk:
      return {.status = Status::kCrashed,
              .symptom = Symptom::kOutput,
              .message = "It wrote too much to files. No exercise needs to write any."};
    case Exceeded::kThreads:
      return {.status = Status::kCrashed,
              .symptom = Symptom::kMemory,
              .message = "It started hundreds of host threads. Leave their number to the kit."};
    case Exceeded::kIdle:
      return {.status = Status::kTimeout,
              .symptom = Symptom::kTimeout,
              .message = fmt::format("It waited {} s for something that never came.",
                                     ended.limits.idle_seconds)};
    default:
      return {.status = Status::kTimeout,
              .symptom = Symptom::kTimeout,
              .message = fmt::format("It was still computing after {} s of processor time. Look "
                                     "for a loop that never ends.",
                                     ended.limits.cpu_seconds)};
  }
}

std::string explain_signal(int signal, Fault fault, const char* argument) {
  switch (fault) {
    case Fault::kNull:
      return "Host code followed a null pointer.";
    case Fault::kBefore:
      return fmt::format("Host code reached before the start of `{}`.", argument);
    case Fault::kInside:
      return fmt::format("Host code wrote to `{}`, which is an input.", argument);
    case Fault::kAfter:
      return fmt::format("Host code reached past the end of `{}`.", argument);
    default:
      break;
  }
  switch (signal) {
    case SIGSEGV:
      return "Host code used memory that is not its own (a segmentation fault). Look for a bad "
             "index, a device pointer or endless recursion.";
    case SIGFPE:
      return "Host code divided an integer by zero.";
    case SIGABRT:
      return "It aborted: an assertion or a library's own check failed.";
    case SIGILL:
    case SIGTRAP:
      return "It reached code that the compiler knew to be wrong, such as a null pointer's use or "
             "a function with no return.";
    default:
      return fmt::format("It was ended by a signal: {}.", strsignal(signal));
  }
}

Verdict explain_crash_record(const CrashRecord& crash) {
  const char* text = crash.text.data();
  switch (crash.kind) {
    case driver::CrashKind::kTodo:
      return {.status = Status::kTodo, .symptom = Symptom::kTodo, .message = text};
    case driver::CrashKind::kLabSlip:
      return {.status = Status::kKitError,
              .message = fmt::format("The lab's driver is at fault, and not your file: {}.", text)};
    case driver::CrashKind::kOutOfMemory:
      return {.status = Status::kCrashed,
              .symptom = Symptom::kMemory,
              .message =
                  "It asked for more memory than there is. Check the size: a negative "
                  "number becomes a huge one."};
    case driver::CrashKind::kException:
      return {.status = Status::kCrashed,
              .symptom = Symptom::kException,
              .message = last_lines(text, 6)};
    default:
      return {.status = Status::kCrashed,
              .symptom = Symptom::kCrash,
              .message = explain_signal(crash.signal, crash.fault, text)};
  }
}

Verdict explain_failure(const DriverExit& ended) {
  if (ended.process.exceeded != Exceeded::kNothing) return explain_excess(ended);
  if (ended.crash_record) return explain_crash_record(*ended.crash_record);
  if (ended.process.signal != 0) {
    return {.status = Status::kCrashed,
            .symptom = Symptom::kCrash,
            .message = explain_signal(ended.process.signal, Fault::kElsewhere, "")};
  }
  if (ended.process.exit_code == 127 && contains(ended.process.output, "error while loading")) {
    return {.status = Status::kKitError, .message = "A library is missing. Run ./gpulab doctor."};
  }
  return {.status = Status::kCrashed,
          .symptom = Symptom::kExit,
          .message = fmt::format("The program exited with status {} instead of returning from "
                                 "your function.",
                                 ended.process.exit_code)};
}

// Kokkos says so in an exception or before an abort, in words that differ with the back end.
void diagnose_team_size(Verdict& verdict) {
  const std::string said = to_lower(verdict.message + verdict.output);
  if (!contains(said, "kokkos") || !contains(said, "team size") || !contains(said, "too large"))
    return;
  verdict.diagnosis = Symptom::kTeamSize;
  verdict.message =
      "Kokkos refuses the policy's team size. On the CPU a team can have no more threads than "
      "OpenMP has. Give Kokkos::AUTO as the size, and share the work with TeamThreadRange.";
}

}  // namespace

Verdict explain_exit(const Subject& subject, const DriverExit& ended) {
  std::vector<Finding> findings = ended.report.findings;
  if (const auto race = race_reported(ended.process.output, subject.source))
    findings.push_back(*race);
  const auto error =
      std::find_if(findings.begin(), findings.end(), std::mem_fn(&Finding::is_error));
  Verdict verdict;
  if (error != findings.end()) {
    // Whatever else went wrong came of this.
    verdict = {.status = error->kind == FindingKind::kHang ? Status::kTimeout : Status::kFailed,
               .symptom = error->kind,
               .diagnosis = error->diagnosis};
  } else if (ended.report.refusal) {
    verdict = {.status = Status::kKitError,
               .symptom = Symptom::kRefusal,
               .message = *ended.report.refusal};
  } else if (!ended.process.succeeded() || !ended.has_replied) {
    verdict = explain_failure(ended);
    if (const auto cause = explain_kokkos_error(verdict.message + ended.process.output);
        !cause.empty())
      verdict.message.append("\n").append(cause);
    if (ended.crash_record && verdict.status != Status::kKitError)
      verdict.sites = students_line(subject, *ended.crash_record);
    const auto huge_grid = std::find_if(findings.begin(), findings.end(), [](const Finding& each) {
      return each.kind == FindingKind::kLaunch;
    });
    if (verdict.status == Status::kTimeout && huge_grid != findings.end()) {
      verdict.symptom = FindingKind::kLaunch;
      verdict.message = "It ran out of time, on a grid that is far larger than its data.";
      verdict.sites.clear();
    }
  }
  verdict.output = last_lines(ended.process.output, 8);
  if (!verdict.passed()) diagnose_team_size(verdict);
  // A program that dies has had no chance to free anything.
  std::copy_if(findings.begin(), findings.end(), std::back_inserter(verdict.findings),
               [&](const Finding& finding) {
                 return ended.has_replied || finding.kind != FindingKind::kLeak;
               });
  return verdict;
}

}  // namespace gpulab
