// Lab 10, in Kokkos. The contract is in harness/heat.hpp, and the handout is README.md.
#include <Kokkos_Core.hpp>
#include <utility>

#include "gpulab/host_view.hpp"
#include "gpulab/todo.hpp"
#include "harness/heat.hpp"

using Plate = Kokkos::View<float**, Kokkos::LayoutRight>;

void heat(const float* start, float* end, int rows, int cols, int steps) {
  Plate now("now", rows, cols), next("next", rows, cols);

  gpulab::todo("Write the three parts, then delete this line.");
  // 1. Bring `start` into the plates.
  // 2. For each step, run a kernel over the cells inside the edge, and swap the plates.
  // 3. Copy the latest plate to `end`.
}
