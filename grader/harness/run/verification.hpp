/// @file
/// A student's code shares a process with the simulator, and can change its report. So a class is
/// graded on the report of a clean process, which replays what the simulator recorded.
#pragma once

#include <optional>

#include "schema/simulator_report.hpp"

namespace gpulab {

/// The replay's report, with what only the program's own can know: the lines of its findings, and
/// what the host read. Nothing if they differ in a count, or if the program's hides a finding.
std::optional<SimulatorReport> verified(const SimulatorReport& own, SimulatorReport replayed);

}  // namespace gpulab
