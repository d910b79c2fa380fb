/// @file
/// What others have measured on real cards for Kokkos against CUDA.
#pragma once

#include "views/table.hpp"

namespace gpulab {

/// Kokkos's time over CUDA's, for three of BabelStream's kernels on three cards.
Table published_pairs_table();

constexpr const char* kPublishedPairsCredit =
    "Measured by the University of Bristol's HPC group, with BabelStream 4.0 on arrays of 4.3 GB: "
    "github.com/UoB-HPC/performance-portability, branch 2023-benchmarking-p3hpc.";

}  // namespace gpulab
