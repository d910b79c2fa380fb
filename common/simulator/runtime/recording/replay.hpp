#pragma once

namespace gpulab::sim::runtime::recording {

/// A Replay. Each step is checked as the program's own call was, so a recording can claim only
/// what some program could have done.
void replay(int file, bool allows_library);

}  // namespace gpulab::sim::runtime::recording
