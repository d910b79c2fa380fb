#include "simulator/runtime/runtime.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "simulator/runtime/host_blocks.hpp"
#include "simulator/runtime/host_clock.hpp"
#include "simulator/runtime/host_pages.hpp"
#include "simulator/runtime/kernel_work.hpp"
#include "simulator/runtime/library_work.hpp"
#include "simulator/runtime/migration.hpp"
#include "simulator/runtime/own_time.hpp"
#include "simulator/runtime/recording/recorder.hpp"
#include "simulator/runtime/stream_memory.hpp"
#include "simulator/runtime/transfer.hpp"

namespace gpulab::sim::runtime {
namespace {

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void show_progress(std::uint64_t blocks_done, std::uint64_t blocks) {
  const std::string text = the_runtime().progress.update(blocks_done, blocks, seconds_now());
  if (!text.empty()) std::fputs(text.c_str(), stderr);
}

OperationResult run(Runtime&, const EventRecord&, const Operation&) { return {}; }

void finish(int status, void* process) {
  if (reinterpret_cast<std::intptr_t>(process) != getpid()) return;  // A forked child.
  query("exit", [status](Runtime& runtime) {
    runtime.exiting = true;
    runtime.scheduler.wait_for_all();
    runtime.result_flow.note_migration();
    if (status == 0) {
      runtime.reporter.excuse_handled_failures();
      runtime.unset_results.excuse_if_unused(runtime.reporter);
    }
    runtime.idle_kernels.report(runtime.reporter);
    // After an error a program seldom reaches its clean-up. A sample makes it see one.
    const bool ended_early =
        runtime.reporter.has_error() || (status != 0 && runtime.reporter.report.incomplete_on_host);
    for (Finding& leak : runtime.heap.leaks()) {
      if (ended_early) {
        runtime.reporter.add_excused(std::move(leak), Excuse::kEndedEarly);
      } else {
        runtime.reporter.record(std::move(leak), runtime.scheduler.timeline.now());
      }
    }
    runtime.reporter.close();
  });
}

template <class Make>
auto made_or_exit(const Make& make) {
  try {
    return make();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpulab simulator: %s\n", error.what());
    _exit(2);
  }
}

const Settings& settings_at_start() {
  static const Settings settings = made_or_exit(read_settings);
  return settings;
}

/// Runs before the program's own constructors. So they cannot change the settings, and finish()
/// runs after its destructors.
[[gnu::constructor]] void start() {
  settings_at_start();
  on_exit(finish, reinterpret_cast<void*>(std::intptr_t{getpid()}));
}

Runtime* make_runtime() {
  Settings settings = settings_at_start();
  if (settings.recording_file != 0) recording::start(settings.recording_file);
  if (settings.progress) settings.options.on_progress = show_progress;
  return new Runtime(std::move(settings));
}

}  // namespace

ThreadState& this_thread() {
  thread_local ThreadState state;
  return state;
}

Runtime::Runtime(Settings chosen)
    : settings(std::move(chosen)),
      cards(cards_of(settings.machine)),
      reporter(settings, [this](std::string_view file) { return library->owns_file(file); }),
      library(make_library_observer(*this)),
      registry(heap.memory, *library,
               [this](std::string_view file) { return reporter.is_student_file(file); }),
      scheduler(cards, settings, reporter, heap,
                [this](const Operation& work) {
                  if (settings.progress) progress.begin(work.title, seconds_now());
                  return std::visit([&](const auto& action) { return run(*this, action, work); },
                                    work.action);
                }),
      progress(isatty(STDERR_FILENO) != 0),
      tracing(settings, reporter, heap) {
  if (settings.predict && !cards.empty()) reporter.report.card = cards[0].peaks();
  if (settings.follows_results) reporter.report.data_flow.emplace();
  if (settings.predict) host_pages::keep_new_blocks_fresh();
  // The checks know left-out output by the fresh pattern, so they need it everywhere.
  if (settings.options.sample_steps != 0 && !settings.options.checks)
    heap.memory.leave_unfilled_from(std::size_t{512} << 20);
  reporter.save();
}

const Card& Runtime::card(int device) const {
  if (cards.empty()) {
    throw ApiError{cudaErrorNoDevice, "needs a device, and this machine has none",
                   "Ask cudaGetDeviceCount first, and look at its result."};
  }
  if (device < 0 || device >= std::ssize(cards)) {
    throw ApiError{cudaErrorInvalidDevice,
                   fmt::format("was given device {}, on a machine with {}", device, cards.size()),
                   "Devices are numbered from 0 to one less than their count."};
  }
  return cards[device];
}

StreamId Runtime::stream(cudaStream_t handle) const {
  if (handle == nullptr || handle == cudaStreamLegacy || handle == cudaStreamPerThread) {
    return this_thread().device;
  }
  const auto id = reinterpret_cast<StreamId>(handle);
  if (scheduler.timeline.find(id) == nullptr) {
    throw misuse(cudaErrorInvalidResourceHandle, "was given a stream that does not exist",
                 "The stream was never created, or is destroyed already.");
  }
  return id;
}

const TextureArray& Runtime::array(cudaArray_const_t handle) const {
  const auto found = arrays.find(handle);
  if (found == arrays.end()) {
    throw misuse(cudaErrorInvalidResourceHandle, "was given an array that does not exist",
                 "The array was never made with cudaMallocArray, or is freed already.");
  }
  return found->second;
}

void Runtime::check_health() const {
  if (scheduler.sticky_error != cudaSuccess) throw ApiError{scheduler.sticky_error};
}

void Runtime::wait_for(const VectorClock& point) {
  scheduler.wait_for(point);
  check_health();
}

void Runtime::synchronize(const VectorClock& point) {
  wait_for(point);
  allocation_timer.on_synchronize();
}

Runtime& the_runtime() {
  static Runtime* const runtime = made_or_exit(make_runtime);
  return *runtime;
}

cudaError_t run_call(const char* name, Needs needs, void (*body)(Runtime&, const void*),
                     const void* closure) {
  const OwnTimeScope own_time;
  const SimulatorScope inside;
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  note_call(name);
  try {
    if (needs == Needs::kHealthyDevice) {
      std::ignore = runtime.card();
      runtime.check_health();
    }
    body(runtime, closure);
    return cudaSuccess;
  } catch (const ApiError& failure) {
    if (!failure.message.empty()) {
      runtime.reporter.record(name, failure, runtime.scheduler.timeline.now());
    }
    return this_thread().last_error = failure.code;
  } catch (const std::bad_alloc&) {
    runtime.reporter.refuse(fmt::format("the host ran out of memory in {}", name));
  } catch (const std::exception& error) {
    runtime.reporter.refuse(error.what());
  }
}

void refuse_here(const std::string& what) {
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  const Site line = runtime.reporter.line_of(capture_stack());
  runtime.reporter.refuse(
      line.file.empty() ? what : fmt::format("{} (called from {}:{})", what, line.file, line.line));
}

void refuse_call(const char* name) {
  refuse_here(fmt::format("the runtime call {} is not simulated", name));
}

}  // namespace gpulab::sim::runtime

/// The linker sends the destructors of this library's static objects here, to be dropped:
/// finish() still runs kernels after they would have been called.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) {  // NOLINT(*reserved-identifier)
  return 0;
}
