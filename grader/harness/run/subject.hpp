/// @file
/// A driver that is built, and the place where it is to run.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/sandbox/sandbox.hpp"
#include "course/results/vocabulary.hpp"

namespace gpulab {

/// The simulated machine that earns points.
constexpr const char* kDefaultMachine = "t4";

/// Enough for a test case to run one implementation, and all that it knows of it.
struct Subject {
  std::string name;
  Model model;
  Device device;
  std::string program;
  std::string source;
  int threads = 0;        ///< OpenMP's.
  std::string simulator;  ///< The simulator's folder, if it stands in for the CUDA runtime.
  std::string machine;    ///< The simulated machine; empty for the simulator's default.
  std::string ptxas;      ///< If set, the simulator asks this program for register counts.
  std::string replayer;   ///< If set, the program that verifies the simulator's report.
  std::map<std::string, std::string> environment;
  std::vector<std::string> watcher;  ///< If set, the command that the program is run under.
  bool watches_large_cases = true;   ///< If not, they run without the watcher.
  Sandbox sandbox;

  bool is_simulated() const { return !simulator.empty(); }
  /// For a person: a simulated machine that plays the GPU's part must not pass for one.
  Device shown_device() const {
    return device == Device::kGpu && is_simulated() ? Device(Device::kSimulatedGpu) : device;
  }

  bool is_on_host() const { return device == Device::kCpu || device == Device::kOpenMP; }
};

/// What makes a CUDA program run on `machine` in the simulator. Empty if `simulator` is.
std::map<std::string, std::string> simulator_environment(const std::string& simulator,
                                                         const std::string& machine);

}  // namespace gpulab
