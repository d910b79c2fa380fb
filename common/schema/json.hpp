/// @file
/// The schema as JSON. Absent fields keep their defaults. It is slow to compile: include it in few
/// source files.
#pragma once

#include <nlohmann/json.hpp>

#include "schema/json_fields.hpp"
#include "schema/simulator_report.hpp"

/// @cond
// An empty optional is `null`.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = nullptr;
    if (value) gpulab::json_fields::write_value(out, *value);
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value.reset();
    if (!in.is_null()) gpulab::json_fields::read_value(in, value.emplace());
  }
};

template <class Words>
struct nlohmann::adl_serializer<gpulab::Name<Words>> {
  static void to_json(json& out, gpulab::Name<Words> name) { out = name.text(); }
  static void from_json(const json& in, gpulab::Name<Words>& name) {
    name = gpulab::Name<Words>::parse(in.get<std::string>());
  }
};

template <>
struct nlohmann::adl_serializer<gpulab::Symptom> {
  static void to_json(json& out, const gpulab::Symptom& symptom) { out = symptom.text(); }
  static void from_json(const json& in, gpulab::Symptom& symptom) {
    symptom = gpulab::Symptom(in.get<std::string>());
  }
};

// Counters are fields of an object. Like any other field, one that a later release added is
// ignored.
template <>
struct nlohmann::adl_serializer<gpulab::Counters> {
  static void to_json(json& out, const gpulab::Counters& counters) {
    out = json::object();
    for (const auto& [counter, count] : counters) out[counter.text()] = count;
  }
  static void from_json(const json& in, gpulab::Counters& counters) {
    for (const auto& [name, count] : in.get_ref<const json::object_t&>()) {
      if (const auto counter = gpulab::Counter::find(name)) counters[*counter] = count;
    }
  }
};
/// @endcond

namespace gpulab {

GPULAB_JSON_WITH_DEFAULTS(Site, file, line, note)
GPULAB_JSON_WITH_DEFAULTS(Finding, kind, severity, file, line, message, cause, count, kernel, sites,
                          diagnosis, id)
GPULAB_JSON(ExcusedFinding, rule, reason, finding)
GPULAB_JSON_WITH_DEFAULTS(Prediction, seconds, low, high, limit, caveats)
GPULAB_JSON(BusySpan, unit, stream, start, end)
GPULAB_JSON_WITH_DEFAULTS(CardPeaks, name, multiprocessors, bytes_per_second, flops_per_second,
                          resident_threads, pinned_bytes_per_second, wait_seconds)
GPULAB_JSON_WITH_DEFAULTS(WholeCall, seconds, low, high, allocation, copies, page_faults, migration,
                          launches, kernels)
GPULAB_JSON(WarpRequest, shared, store, bytes, waste, lanes, offsets)
GPULAB_JSON_WITH_DEFAULTS(LineCounters, file, line, counters, requests, code, predicted_seconds)
GPULAB_JSON(Saving, cause, seconds, file, line, factor)
GPULAB_JSON(BusyTime, unit, seconds)
GPULAB_JSON_WITH_DEFAULTS(Launch, kernel, label, device, grid, block, shared_bytes, repeats,
                          counters, lines, registers, occupancy, sampled, predicted,
                          achieved_occupancy, seconds, busy, savings, allocated_bytes)
GPULAB_JSON(TraceStep, site, writer, folded)
GPULAB_JSON(SharedCell, array, element, value, store, folded, thread)
GPULAB_JSON(BlockStep, site, lanes, cells, folded, global_cells)
GPULAB_JSON(SharedExtent, name, elements)
GPULAB_JSON(Trace, title, block, thread, steps, shared, block_steps, is_cut, global)
GPULAB_JSON(Suspect, story, thread, birth)
GPULAB_JSON(DataFlow, bytes_to_host, bytes_midway, stored_words)
GPULAB_JSON_WITH_DEFAULTS(SimulatorReport, schema, machine, findings, launches, bytes_to_device,
                          bytes_to_host, timer_read, refusal, incomplete, incomplete_on_host,
                          data_flow, predicted, card, predicted_call, predicted_copy_seconds,
                          timeline, traces, suspect, excused, library_calls)

}  // namespace gpulab
