/// @file
/// Reads what the simulator left behind when a program ended.
#pragma once

#include "base/files.hpp"
#include "course/results/results.hpp"
#include "schema/simulator_report.hpp"

namespace gpulab {

/// Empty if there is no such file or it is damaged: the program never called CUDA, or meddled.
SimulatorReport read_simulator_report(const fs::path& file);

/// Throws if the text is damaged.
SimulatorReport parse_simulator_report(const std::string& text);

/// What `run --json` adds to the simulator's report.
struct RunFacts {
  std::optional<Verdict> compile_error;
  int exit_code = 0;
  Device device;
  bool tested_extents = false;
  std::optional<std::string> refusal;
  std::map<std::string, std::string> tools;
};

/// The file of `run --json`. `report` is the simulator's text, or empty if there is none.
std::string run_record(const std::string& report, const RunFacts& facts);

}  // namespace gpulab
