/// @file
/// What `gpulab run` says after the program's own output.
#pragma once

#include "standalone/standalone.hpp"
#include "views/painter.hpp"

namespace gpulab {

/// Each kernel's counters and predicted time, then the findings, then how it ended. `strict` shows
/// every finding, and those that a rule excused.
std::string summary_of(const StandaloneRun& run, Painter painter = {}, bool strict = false);

}  // namespace gpulab
