/// @file
/// Says in a student's terms why a driver did not come back with an answer.
#pragma once

#include "base/process.hpp"
#include "course/results/results.hpp"
#include "driver/protocol.hpp"
#include "run/simulator_report.hpp"
#include "run/subject.hpp"

namespace gpulab {

/// All that is known of how a driver ended.
struct DriverExit {
  Limits limits;
  Finished process;
  bool has_replied = false;
  std::optional<driver::CrashRecord> crash_record;
  SimulatorReport report;
};

/// Passed if the function returned and the simulator found no error.
Verdict explain_exit(const Subject& subject, const DriverExit& ended);

}  // namespace gpulab
