#include "simulator/runtime/settings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <limits>
#include <sstream>
#include <stdexcept>

namespace gpulab::sim::runtime {
namespace {

namespace fs = std::filesystem;

std::string text_setting(const char* name, const std::string& fallback = {}) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

std::uint64_t number_setting(const char* name, std::uint64_t fallback, std::uint64_t least,
                             std::uint64_t most) {
  const std::string text = text_setting(name, std::to_string(fallback));
  const char* const last = text.data() + text.size();
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last || value < least || value > most) {
    throw std::invalid_argument(
        fmt::format("{} is '{}': give a whole number from {} to {}", name, text, least, most));
  }
  return value;
}

/// Groups of whole numbers, with commas between the groups and colons within them.
std::vector<Coordinates> lists_setting(const char* name, std::size_t least, std::size_t most,
                                       const char* form) {
  const std::string text = text_setting(name);
  if (text.empty()) return {};
  std::vector<Coordinates> lists(1);
  const char* const last = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    const auto [end, error] = std::from_chars(at, last, lists.back().emplace_back());
    if (error != std::errc{} || lists.back().size() > 3) break;
    if (end == last && lists.size() >= least && lists.size() <= most) return lists;
    if (end == last || (*end != ',' && *end != ':')) break;
    if (*end == ',') lists.emplace_back();
    at = end;
  }
  throw std::invalid_argument(fmt::format("{} is '{}': give {}", name, text, form));
}

void read_trace_settings(Settings& settings) {
  if (const auto lists = lists_setting("GPULAB_SIM_TRACE", 2, 3, "BLOCK,THREAD"); !lists.empty()) {
    settings.trace = {lists[0], lists[1]};
    if (lists.size() == 3) settings.trace->launch = lists[2][0];
  }
  if (const auto lists = lists_setting("GPULAB_SIM_WRONG", 4, 4, "BYTES,OFFSET,SIZE,BITS");
      !lists.empty())
    settings.wrong = {lists[0][0], lists[1][0], std::min<std::size_t>(lists[2][0], 8), lists[3][0]};
}

/// Absolute, free of links, and with no slash at its end.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path result = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) result = path.lexically_normal();
  return result.has_filename() ? result : result.parent_path();
}

}  // namespace

Settings read_settings() {
  Settings settings;
  settings.machine = text_setting("GPULAB_SIM_MACHINE", settings.machine);
  settings.ptxas = text_setting("GPULAB_SIM_PTXAS");
  // Absolute, as the program may change its directory.
  if (const auto path = text_setting("GPULAB_SIM_REPORT"); !path.empty()) {
    settings.report = fs::absolute(path);
    // The names sort in the order in which the programs started.
    if (std::error_code absent; fs::is_directory(settings.report, absent)) {
      timespec now{};
      timespec_get(&now, TIME_UTC);
      settings.report /= fmt::format("{}{:09}-{}.json", now.tv_sec, now.tv_nsec, getpid());
    }
  }
  std::istringstream sources(text_setting("GPULAB_SIM_SOURCES"));
  for (std::string path; std::getline(sources, path);) {
    if (!path.empty()) settings.sources.push_back(resolved(path));
  }
  settings.predict = number_setting("GPULAB_SIM_PREDICT", 0, 0, 1) == 1;
  settings.progress = number_setting("GPULAB_SIM_PROGRESS", 0, 0, 1) == 1;
  settings.quiet = number_setting("GPULAB_SIM_QUIET", 0, 0, 1) == 1;
  settings.follows_results = number_setting("GPULAB_SIM_DATA_FLOW", 0, 0, 1) == 1;
  settings.recording_file = static_cast<int>(number_setting("GPULAB_SIM_RECORDING", 0, 0, 1024));
  settings.fills_unfinished = number_setting("GPULAB_SIM_FILL_UNFINISHED", 0, 0, 1) == 1;
  settings.clock_mhz = number_setting("GPULAB_SIM_CLOCK_MHZ", 0, 0, 10'000);
  const std::uint64_t host_mib = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
  settings.memory_bytes = number_setting("GPULAB_SIM_MEMORY_MIB", host_mib / 2, 1, 1 << 30) << 20;
  LaunchOptions& options = settings.options;
  options.checks = number_setting("GPULAB_SIM_CHECKS", 1, 0, 1) == 1;
  options.threads = number_setting("GPULAB_SIM_THREADS", options.threads, 0, 1024);
  options.step_budget = number_setting("GPULAB_SIM_STEP_BUDGET", options.step_budget, 1,
                                       std::numeric_limits<std::int64_t>::max());
  if (number_setting("GPULAB_SIM_SAMPLE", 0, 0, 1) == 1) {
    options.sample_steps = number_setting("GPULAB_SIM_SAMPLE_STEPS", kDefaultSampleSteps, 1,
                                          std::numeric_limits<std::int64_t>::max());
  }
  read_trace_settings(settings);
  return settings;
}

bool is_student_file(const std::vector<fs::path>& sources, std::string_view file) {
  if (file.empty()) return false;
  if (sources.empty()) {
    const auto has = [file](std::string_view part) { return file.find(part) != file.npos; };
    return !file.starts_with("/usr/") && !has("/bin/../") && !has("-linux/include/") &&
           !has("tmpxft_");
  }
  const fs::path path = resolved(file);
  return std::any_of(sources.begin(), sources.end(), [&](const fs::path& source) {
    return std::mismatch(source.begin(), source.end(), path.begin(), path.end()).first ==
           source.end();
  });
}

}  // namespace gpulab::sim::runtime
