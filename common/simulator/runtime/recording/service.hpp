#pragma once

/// How a program of the grader's starts a replay. The runtime exports nothing but the CUDA API, so
/// that program asks cudaGetExportTable for the address of a Replay.
namespace gpulab::sim::runtime::recording {

/// Does what the recording in `file` says, as if this process had asked for it. Without
/// `allows_library`, it refuses the events by which Kokkos exempts its own memory from the checks.
using Replay = void (*)(int file, bool allows_library);

inline constexpr char kReplayId[] = "gpulab replayer.";

}  // namespace gpulab::sim::runtime::recording
