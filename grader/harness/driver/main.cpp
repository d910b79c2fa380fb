// The untrusted process: it moves data, calls the student's function and reads the clock.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

#include "driver/crash_record.hpp"
#include "driver/platform.hpp"

namespace gpulab::driver {
namespace {

constexpr unsigned kMinRepetitions = 3;

using Clock = std::chrono::steady_clock;

std::optional<double> part_seconds;  // Set by time_only().
double host_seconds = 0;             // As in Timings, for the latest call.

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void open_files_by_name() {
  const char* listed = std::getenv(kFilesByName);
  if (listed == nullptr) return;
  std::istringstream words(listed);
  std::string folder, name;
  words >> folder;
  for (int wanted = kRequestFile; words >> name; ++wanted) {
    const int file = open((folder + name).c_str(), O_RDWR);
    if (file != wanted && dup2(file, wanted) == wanted) close(file);
  }
}

// Returns how long the whole call took.
double call_once(const Arguments& arguments, bool mark_kernels) {
  arguments.poison_outputs();
  const std::function<void()> call = [&] { drive(arguments); };
  const double cpu_start = thread_cpu_seconds();
  const auto start = Clock::now();
  mark_kernels ? model::marking_kernels(call) : call();
  device::synchronize();
  if (part_seconds) return *part_seconds;
  const double seconds = seconds_since(start);
  host_seconds = thread_cpu_seconds() - cpu_start;
  return seconds;
}

// A busy machine can slow every repetition alike, which their spread would not show.
double seconds_waited_for_a_core() {
  double seconds = 0;
  std::error_code no_proc;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", no_proc)) {
    double running_ns = 0;
    double waiting_ns = 0;
    std::ifstream(thread.path() / "schedstat") >> running_ns >> waiting_ns;
    seconds += waiting_ns / 1e9;
  }
  return seconds;
}

struct CallTimes {
  double kernel_seconds;
  double total_seconds;
};

CallTimes timed_call(const Arguments& arguments) {
  const double total = call_once(arguments, true);
  const double in_kernels = device::take_kernel_seconds();
  return {part_seconds ? std::min(in_kernels, total) : in_kernels,
          device::kernel_timing_disturbs() ? call_once(arguments, false) : total};
}

Timings repeat(const Arguments& arguments) {
  Timings timings{};
  const auto add = [&](const CallTimes& times) {
    timings.kernel_seconds[timings.count] = times.kernel_seconds;
    timings.total_seconds[timings.count++] = times.total_seconds;
  };
  const CallTimes warm_up = timed_call(arguments);
  const double waited_before = seconds_waited_for_a_core();
  const auto start = Clock::now();
  while (timings.count < kMinRepetitions ||
         (timings.count < kMaxRepetitions && seconds_since(start) < arguments.timing_seconds())) {
    add(timed_call(arguments));
    // A long call seldom needs its warm-up. If that agrees with the next two, it is the third.
    const auto agrees = [](double first, const auto& later) {
      return first < 1.02 * std::max(later[0], later[1]) &&
             first > 0.98 * std::min(later[0], later[1]);
    };
    if (timings.count == 2 && agrees(warm_up.kernel_seconds, timings.kernel_seconds) &&
        agrees(warm_up.total_seconds, timings.total_seconds))
      add(warm_up);
  }
  timings.waiting_share = (seconds_waited_for_a_core() - waited_before) / seconds_since(start);
  return timings;
}

}  // namespace

void time_only(const std::function<void()>& part) {
  device::begin_timed_part();
  const double cpu_start = thread_cpu_seconds();
  const auto start = Clock::now();
  part();
  part_seconds = seconds_since(start);
  host_seconds = thread_cpu_seconds() - cpu_start;
  device::end_timed_part();
}

}  // namespace gpulab::driver

// The linker is told to want this, so that a student's own `main` clashes with ours and is named.
extern "C" const bool gpulab_driver_has_the_main = true;

int main() {  // NOLINT(bugprone-exception-escape): an uncaught exception is reported with its line.
  using namespace gpulab::driver;
  // What a student prints before a crash must not be lost in a buffer.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  open_files_by_name();
  // They outlive main, as a destructor of the student's may still use them, or crash.
  static auto& arguments = *new std::optional<Arguments>(std::in_place);
  record_crashes(*arguments);
  model::start();
  for (; !arguments->is_last(); arguments.emplace()) call_once(*arguments, false);
  Timings timings{};
  if (arguments->timing_seconds() > 0) {
    timings = repeat(*arguments);
  } else {
    call_once(*arguments, false);
  }
  timings.host_seconds = host_seconds;
  model::stop();
  arguments->write_reply(timings);
}
