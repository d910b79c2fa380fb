#pragma once

#include "simulator/checks/simulate.hpp"

namespace gpulab::sim::runtime {

/// If a launch was sampled or ran out of steps, lets the program go on as if it had left large
/// numbers in all of the device's memory. What the program then returns shows how wide its sums
/// are.
void fill_if_unfinished(DeviceMemory& memory, LaunchResult& launch);

}  // namespace gpulab::sim::runtime
