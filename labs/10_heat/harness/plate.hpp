/// @file
/// The plate on the host. The baselines and the cases share it.
#pragma once

#include <vector>

#include "harness/heat.hpp"

/// The plate after `steps` steps. Where OpenMP is on, `is_parallel` shares out each step's rows.
template <class Real>
std::vector<Real> spread_heat(const float* start, int rows, int cols, int steps,
                              [[maybe_unused]] bool is_parallel = false) {
  std::vector<Real> now(start, start + rows * cols), next = now;
  for (int step = 0; step < steps; ++step) {
#ifdef _OPENMP
#pragma omp parallel for if (is_parallel)
#endif
    for (int row = 1; row < rows - 1; ++row) {
      for (int i = row * cols + 1; i < (row + 1) * cols - 1; ++i) {
        const Real around = now[i - cols] + now[i + cols] + now[i - 1] + now[i + 1];
        next[i] = now[i] + kRate * (around - 4 * now[i]);
      }
    }
    now.swap(next);
  }
  return now;
}
