/// @file
/// What every lab's cases do as a program.
#pragma once

namespace gpulab::cases {

/// Takes GoogleTest's options and the grader's job file, and returns the exit status.
int run_cases(int argc, char** argv);

}  // namespace gpulab::cases
