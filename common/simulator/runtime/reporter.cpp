#include "simulator/runtime/reporter.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <utility>

#include "simulator/runtime/result_use.hpp"

namespace gpulab::sim::runtime {

Reporter::Reporter(const Settings& settings, std::function<bool(std::string_view)> is_library_file)
    : settings_(settings), is_library_file_(std::move(is_library_file)) {
  report.machine = settings.machine;
}

bool Reporter::is_student_file(std::string_view file) {
  auto known = student_files_.find(file);
  if (known == student_files_.end()) {
    const bool is_library = settings_.sources.empty() && is_library_file_(file);
    known = student_files_
                .emplace(file, !is_library && runtime::is_student_file(settings_.sources, file))
                .first;
  }
  return known->second;
}

Site Reporter::line_of(const CallStack& stack) {
  for (const std::uintptr_t address : stack) {
    for (const HostFrame& frame : frames_at(address)) {
      if (frame.line != 0 && is_student_file(frame.file)) return {frame.file, frame.line};
    }
  }
  return {};
}

FindingId Reporter::record(Finding finding, std::uint64_t sequence) {
  const Added added = add(std::move(finding), sequence);
  if (added.is_new) save();
  return added.id;
}

FindingId Reporter::record_unless_explained(Finding finding, std::uint64_t sequence) {
  if (!has_error()) return record(std::move(finding), sequence);
  add_excused(std::move(finding), Excuse::kConsequence);
  return 0;
}

void Reporter::record(Launch launch) {
  add(std::move(launch));
  // For a process that is killed outright. Ever rarer, so that the cost stays linear.
  if (report.launches.size() >= next_save_) {
    save();
    next_save_ = report.launches.size() + 1 + report.launches.size() / 4;
  }
}

void Reporter::record(const std::string& call, const ApiError& failure, std::uint64_t sequence) {
  const Site line = line_of(failure.stack.empty() ? capture_stack() : failure.stack);
  Finding finding{
      .kind = failure.kind,
      .message = fmt::format("{} {} ({}).", call, failure.message, error_name(failure.code)),
      .cause = failure.cause,
      .sites = {line.noted(failure.kind == FindingKind::kLaunch ? "launched here" : "fails")}};
  finding.sites.insert(finding.sites.end(), failure.other_sites.begin(), failure.other_sites.end());
  const Added added = add(std::move(finding), sequence);
  if (!added.is_new) return;
  if (failure.recoverable)
    recoverable_.push_back({failure.code, added.id, uses_the_result(capture_stack())});
  save();
}

void Reporter::note_seen(cudaError_t code) {
  for (RecoverableError& error : recoverable_) error.seen = error.seen || error.code == code;
}

void Reporter::excuse_handled_failures() {
  for (const RecoverableError& error : recoverable_) {
    if (error.seen) lower_to_warning(error.finding);
  }
}

void Reporter::save() {
  if (settings_.report.empty()) return;
  const std::string draft = fmt::format("{}.{}.part", settings_.report.string(), getpid());
  std::ofstream file(draft);
  file << to_json();
  file.close();
  if (!file || std::rename(draft.c_str(), settings_.report.c_str()) != 0) {
    std::remove(draft.c_str());
    std::fprintf(stderr, "gpulab simulator: cannot write %s\n", settings_.report.c_str());
    std::fflush(nullptr);
    _exit(3);
  }
}

void Reporter::close() {
  const bool was_closed = std::exchange(is_closed_, true);
  save();
  if (!settings_.report.empty() || was_closed) return;
  std::fflush(stdout);
  std::fputs(to_text().c_str(), stderr);
  if (!settings_.quiet && settings_.options.checks && report.findings.empty() &&
      !report.launches.empty() && !report.refusal)
    std::fputs("gpulab simulator: every launch was checked, with no findings.\n", stderr);
}

void Reporter::refuse(const std::string& what) {
  report.refusal = what;
  close();
  std::fflush(nullptr);
  if (settings_.report.empty()) std::fprintf(stderr, "gpulab simulator: %s\n", what.c_str());
  _exit(3);
}

}  // namespace gpulab::sim::runtime
