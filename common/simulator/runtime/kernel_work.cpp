#include "simulator/runtime/kernel_work.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>

#include "simulator/checks/race_patterns.hpp"
#include "simulator/checks/simulate.hpp"
#include "simulator/report/names.hpp"
#include "simulator/runtime/migration.hpp"
#include "simulator/runtime/unfinished.hpp"

namespace gpulab::sim::runtime {
namespace {

constexpr std::size_t kStackSpan = 8 << 20;
// Memory this small may be a structure of pointers, and is searched for them.
constexpr std::size_t kLargestStructure = 1024;

std::atomic<bool> simulating = false;

cudaError_t sticky_error_of(Problem problem) {
  switch (problem) {
    case Problem::kOutOfBounds:
    case Problem::kNullPointer:
    case Problem::kReadOnly:
    case Problem::kStackOverflow:
    case Problem::kBadCall:
    case Problem::kUseAfterFree:
    case Problem::kBadFree:
    case Problem::kHostPointer:
    case Problem::kBadTexture:
      return cudaErrorIllegalAddress;
    case Problem::kMisaligned:
      return cudaErrorMisalignedAddress;
    case Problem::kStepBudget:
    case Problem::kDeadlock:
      return cudaErrorLaunchTimeout;
    case Problem::kAssertion:
      return cudaErrorAssert;
    case Problem::kTrap:
      return cudaErrorLaunchFailure;
    default:
      return cudaSuccess;
  }
}

report::MemoryNotes notes_for(Runtime& runtime, const KernelLaunch& launch,
                              const DeviceFinding& found) {
  if (!found.place) return {};
  const Place& place = *found.place;
  if (found.problem != Problem::kHostPointer) return runtime.heap.notes_on(place.allocation);
  return {.on_host_stack = place.address - launch.host_stack < kStackSpan,
          .is_host_shadow = runtime.registry.shadowed_at(place.address) != nullptr};
}

/// The arguments that point into an allocation.
std::vector<Address> arrays_of(Runtime& runtime, const KernelLaunch& launch) {
  std::vector<Address> arrays;
  add_pointers(launch.config.parameters.data(), launch.config.parameters.size(), arrays);
  std::erase_if(arrays, [](Address word) { return word <= UINT32_MAX; });  // Likely a count.
  std::erase_if(arrays, [&](Address word) { return runtime.heap.memory.find(word) == nullptr; });
  return arrays;
}

void note_arguments(Runtime& runtime, const KernelLaunch& launch, report::LaunchNotes& notes) {
  for (const Parameter& parameter : launch.kernel->parameters) {
    if (parameter.size != 4 && parameter.size != 8) continue;
    std::int64_t value = 0;
    std::memcpy(&value, &launch.config.parameters[parameter.offset], parameter.size);
    if (value > 0 && value <= INT32_MAX) notes.integers.push_back(value);
  }
  notes.arrays = arrays_of(runtime, launch);
  notes.takes_reference = report::takes_reference(launch.kernel->name);
}

Finding describe_in(Runtime& runtime, const KernelLaunch& launch, const Operation& operation,
                    const LaunchResult& result, const DeviceFinding& found) {
  report::LaunchNotes notes{.kernel = launch.name,
                            .title = launch.title,
                            .grid = launch.config.grid,
                            .block = launch.config.block,
                            .launched = runtime.reporter.line_of(operation.issued),
                            .heap_was_full = runtime.heap.memory.heap_was_full};
  note_arguments(runtime, launch, notes);
  notes.aliases_shared =
      std::ranges::count(result.findings, Problem::kAliasedShared, &DeviceFinding::problem) != 0;
  const report::MemoryNotes memory = notes_for(runtime, launch, found);
  return launch.observer ? launch.observer->describe(found, notes, memory)
                         : report::describe(found, notes, memory);
}

void report_findings(Runtime& runtime, const KernelLaunch& launch, const Operation& operation,
                     const LaunchResult& result, OperationResult& done) {
  const auto describe = [&](const DeviceFinding& found) {
    return describe_in(runtime, launch, operation, result, found);
  };
  for (const DeviceFinding& found : result.findings) {
    FindingId id = 0;
    if (runtime.unset_results.explains(found)) {
      runtime.reporter.add_excused(describe(found), Excuse::kConsequence);
    } else {
      id = runtime.reporter.record(describe(found), operation.sequence);
    }
    if (found.problem == Problem::kUninitialized) {
      runtime.unset_results.note_finding(found, id);
      if (found.place) done.unset_reads.push_back({found.place->allocation, id});
    }
    cudaError_t& sticky = runtime.scheduler.sticky_error;
    if (sticky == cudaSuccess) sticky = sticky_error_of(found.problem);
  }
  for (const DeviceFinding& found : result.excused)
    runtime.reporter.add_excused(describe(found), *found.excuse);
  runtime.non_finite_results.note_launch(*launch.kernel, result, operation.sequence, describe);
  if (!runtime.settings.options.checks) return;
  runtime.idle_kernels.note_launch(launch, operation, result, !arrays_of(runtime, launch).empty());
}

/// A kernel's footprint is only its first and last byte. Between them it counts as used if the
/// accesses were enough to cover it all.
void add_uses(const Allocation& allocation, const AccessedRange& extent, AccessKind access,
              std::vector<MemoryUse>& uses) {
  if (extent.bytes == 0 || allocation.library_scratch) return;
  const AddressRange range{allocation.address + extent.begin, allocation.address + extent.end};
  const Site line = report::line_of(extent.site, {});
  if (extent.bytes >= extent.end - extent.begin) {
    uses.push_back({range, access, line});
  } else {
    uses.push_back({{range.begin, range.begin + 1}, access, line});
    uses.push_back({{range.end - 1, range.end}, access, line});
  }
}

/// A kernel that reads one volatile word of the host's expects it to change meanwhile.
bool polls_a_flag(const Allocation& allocation, const AccessedRange& read) {
  return allocation.host_visible() && !read.has_weak &&
         read.end - read.begin <= sizeof(std::uint64_t);
}

void check_device(Runtime& runtime, const KernelLaunch& launch, const Operation& operation,
                  const Allocation& allocation) {
  const AllocationRecord* record = runtime.heap.record_of(allocation.id);
  if (record == nullptr || allocation.host_visible() || record->device == operation.device) return;
  runtime.reporter.record(
      {.kind = FindingKind::kApi,
       .message = fmt::format("On device {}, {} uses {}, which is on device {}.", operation.device,
                              launch.title, runtime.heap.describe(allocation), record->device),
       .cause = "Call cudaSetDevice before both the allocation and the launch, or copy the data "
                "with cudaMemcpyPeer.",
       .kernel = launch.name,
       .sites = {runtime.reporter.line_of(operation.issued).noted("launched here"),
                 runtime.reporter.line_of(record->allocated).noted("allocated here")}},
      operation.sequence);
  runtime.scheduler.sticky_error = cudaErrorIllegalAddress;
}

void print_output(Runtime& runtime, const KernelLaunch& launch, const Operation& operation,
                  const std::string& output) {
  if (output.empty()) return;
  if (!runtime.exiting) {
    std::fwrite(output.data(), 1, output.size(), stdout);
    return;
  }
  runtime.reporter.record(
      {.kind = FindingKind::kMissingSync,
       .severity = Severity::kWarning,
       .message = fmt::format(
           "The program ends without waiting for {}, so what that prints is lost.", launch.title),
       .cause = "A launch returns at once: call cudaDeviceSynchronize before the program ends.",
       .kernel = launch.name,
       .sites = {runtime.reporter.line_of(operation.issued).noted("launched here")}},
      operation.sequence);
}

/// Threads that miss a barrier race before they are seen waiting at the wrong one.
void put_barriers_before_races(std::vector<DeviceFinding>& findings) {
  const auto first_race = std::find_if(findings.begin(), findings.end(), [](const auto& found) {
    return found.problem == Problem::kRace;
  });
  std::stable_partition(first_race, findings.end(), [](const DeviceFinding& found) {
    return found.problem == Problem::kDifferentBarriers;
  });
}

Launch record_of(const KernelLaunch& launch, int device, const LaunchResult& result) {
  const LaunchConfig& config = launch.config;
  Launch record{.kernel = launch.name,
                .label = launch.label,
                .device = device,
                .grid = {config.grid.x, config.grid.y, config.grid.z},
                .block = {config.block.x, config.block.y, config.block.z},
                .shared_bytes = launch.kernel->static_shared_bytes + config.dynamic_shared_bytes,
                .counters = to_counters(result.counters),
                .registers = launch.registers,
                .occupancy = launch.occupancy,
                .sampled = result.sampled};
  for (const LineProfile& line : result.lines) {
    record.lines.push_back({.file = line.file,
                            .line = static_cast<int>(line.line),
                            .counters = to_counters(line.counters),
                            .requests = {line.requests.begin(), line.requests.end()}});
  }
  return record;
}

/// Only with `predict` does the answer have more than its `result`.
model::PredictedLaunch simulate_launch(Runtime& runtime, const KernelLaunch& launch, int device,
                                       const LaunchOptions& options) {
  const Settings& settings = runtime.settings;
  DeviceMemory& memory = runtime.heap.memory;
  if (runtime.tracing.is_on()) return {runtime.tracing.run(launch, options)};
  if (!settings.predict) return {simulate(*launch.kernel, launch.config, memory, options)};
  if (!runtime.time_models.contains(device)) {
    const Card& card = runtime.card(device);
    runtime.time_models.emplace(
        device, settings.clock_mhz != 0 ? card.at_clock(settings.clock_mhz * 1e6) : card);
  }
  const model::RegisterUse registers = !launch.registers ? model::RegisterUse::kNotCounted
                                       : launch.spills   ? model::RegisterUse::kSpills
                                                         : model::RegisterUse::kFits;
  return runtime.time_models.at(device).run(*launch.kernel, launch.config, memory, options,
                                            registers);
}

void add_prediction(const model::PredictedLaunch& predicted, Launch& record) {
  record.predicted = predicted.time;
  record.achieved_occupancy = predicted.achieved_occupancy;
  record.busy = predicted.busy;
  record.savings = predicted.savings;
  add_counters(record.counters, predicted.counters);
  for (std::size_t i = 0; i < predicted.line_seconds.size(); ++i) {
    record.lines[i].predicted_seconds = predicted.line_seconds[i];
    add_counters(record.lines[i].counters, predicted.line_counters[i]);
  }
}

/// A grid with fewer blocks than the card has multiprocessors leaves the rest to other streams.
std::optional<PredictedCost> cost_of(const Launch& record, const LaunchConfig& config) {
  if (!record.predicted) return std::nullopt;
  return PredictedCost{.time = *record.predicted,
                       .share = std::min(1.0, 1.0 * config.grid.count() / config.multiprocessors)};
}

}  // namespace

void add_pointers(const std::byte* bytes, std::size_t count, std::vector<Address>& pointers) {
  // A program with fixed addresses, as gpulab links them, starts here, and its heap follows.
  constexpr Address kLowestAddress = 0x40'0000;
  for (std::size_t at = 0; at + sizeof(Address) <= count; at += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, bytes + at, sizeof word);
    if (word >= kLowestAddress) pointers.push_back(word);
  }
}

std::vector<AddressRange> reachable_host_memory(Runtime& runtime, const Binary& binary,
                                                std::vector<Address> pointers) {
  std::vector<AddressRange> ranges;
  for (const Binary::Managed& variable : binary.managed) {
    pointers.push_back(address_of(*variable.host_pointer));
  }
  const std::size_t direct = pointers.size();
  for (std::size_t i = 0; i < pointers.size(); ++i) {
    const Allocation* allocation = runtime.heap.memory.find(pointers[i]);
    if (allocation == nullptr) continue;
    const auto range = host_watch::watchable(
        *allocation, {allocation->address, allocation->address + allocation->size});
    if (!range) continue;
    ranges.push_back(*range);
    if (i < direct && allocation->size <= kLargestStructure && !host_watch::is_watched(*range)) {
      runtime.scheduler.follow_host_touches();
      add_pointers(allocation->bytes, allocation->size, pointers);
      runtime.heap.managed.unmap_all();
    }
  }
  return ranges;
}

OperationResult run(Runtime& runtime, const KernelLaunch& launch, const Operation& operation) {
  const auto start = std::chrono::steady_clock::now();
  if (launch.observer) launch.observer->before_run();
  LaunchOptions options = runtime.settings.options;
  options.traces_non_finite = runtime.non_finite_results.may_trace(*launch.kernel);
  simulating = true;
  model::PredictedLaunch simulated = simulate_launch(runtime, launch, operation.device, options);
  LaunchResult& result = simulated.result;
  if (runtime.settings.fills_unfinished) fill_if_unfinished(runtime.heap.memory, result);
  simulating = false;
  std::fputs(runtime.progress.end().c_str(), stderr);
  if (launch.observer) launch.observer->after_run(result);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  print_output(runtime, launch, operation, result.output);
  put_barriers_before_races(result.findings);
  join_repeated_races(result.findings);
  runtime.tracing.note_findings(result.findings);
  OperationResult done;
  report_findings(runtime, launch, operation, result, done);
  if (!result.unsupported.empty()) {
    const Site line =
        report::line_of(result.unsupported_site, runtime.reporter.line_of(operation.issued));
    throw Unsupported(
        fmt::format("in {}{}: {}", launch.title,
                    line.file.empty() ? "" : fmt::format(", at {}:{}", line.file, line.line),
                    result.unsupported));
  }
  for (const Footprint& footprint : result.footprints) {
    const Allocation* allocation = runtime.heap.memory.find(footprint.address);
    if (allocation == nullptr) continue;
    check_device(runtime, launch, operation, *allocation);
    if (AllocationRecord* filled = runtime.heap.record_of(allocation->id))
      filled->filled_by_atomics |=
          footprint.written.bytes != 0 && result.counters.global_atomics != 0;
    add_uses(*allocation, footprint.written,
             footprint.written.only_atomics ? AccessKind::kAtomic : AccessKind::kWrite, done.uses);
    if (!polls_a_flag(*allocation, footprint.read))
      add_uses(*allocation, footprint.read, AccessKind::kRead, done.uses);
  }
  Launch record = record_of(launch, operation.device, result);
  record.seconds = took.count();
  record.allocated_bytes = runtime.heap.allocated_bytes();
  if (runtime.settings.predict) add_prediction(simulated, record);
  done.cost = cost_of(record, launch.config);
  if (done.cost)
    done.cost->stall = migrate_for_kernel(runtime, result.footprints, operation.device);
  runtime.reporter.record(std::move(record));
  runtime.result_flow.note_launch(result);
  return done;
}

bool is_simulating() { return simulating; }

}  // namespace gpulab::sim::runtime
