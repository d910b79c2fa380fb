/// @file
/// The parts of the harness that depend on a lab or on this machine's compilers. Each is built when
/// it is first asked for. These throw KitError, with the compiler's words, if that fails.
#pragma once

#include "pipeline/compile/compiler.hpp"

namespace gpulab {

/// Whether the course's lab has the same `harness/` as the kit's own lab of that name.
bool is_as_shipped(const Kit& kit, const std::string& lab);

/// The GoogleTest program of a lab.
Built lab_cases(const Kit& kit, const std::string& lab);

/// What turns an implementation's object file into a driver, for the linker.
Words driver_inputs(const Kit& kit, const std::string& toolchain,
                    const Implementation& implementation);

/// Links `implementation` with its lab's driver. Its own errors are in the result.
Built build_driver(const Kit& kit, const Target& target, const Implementation& implementation);

/// Lists the CUDA devices. With no toolkit, its path is empty.
Built probe_program(const Kit& kit);

/// Replays a recording of the simulator's.
Built replay_program(const Kit& kit);

/// A driver that copies within the device.
Built device_copy_program(const Kit& kit);

/// Starts and stops the Kokkos of `toolchain`.
Built smoke_program(const Kit& kit, const std::string& toolchain);

/// Lists the OpenCL platforms.
Built opencl_platforms_program(const Kit& kit);

}  // namespace gpulab
