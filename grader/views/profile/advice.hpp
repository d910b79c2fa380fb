/// @file
/// What to change first, by the time that the model expects it to save.
#pragma once

#include "schema/simulator_report.hpp"

namespace gpulab {

struct Advice {
  Saving saving;       ///< Over all the launches of its kernel.
  double seconds = 0;  ///< Of all the program's kernels now; for copies, of the whole call.
  std::string kernel;  ///< Empty for copies.
  std::string text;    ///< The evidence, and what to do.
};

/// At most three, the greatest saving first. Each saves 5% or more.
std::vector<Advice> ranked_advice(const SimulatorReport& report);

/// Empty without a prediction.
std::string advice_text(const SimulatorReport& report);

}  // namespace gpulab
