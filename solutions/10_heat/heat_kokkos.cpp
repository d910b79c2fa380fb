#include <Kokkos_Core.hpp>
#include <utility>

#include "gpulab/host_view.hpp"
#include "harness/heat.hpp"

using Plate = Kokkos::View<float**, Kokkos::LayoutRight>;
// Kokkos then makes its tiles long along a row, which suits LayoutRight on a GPU too.
using Cells =
    Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>;

void heat(const float* start, float* end, int rows, int cols, int steps) {
  Plate now("now", rows, cols), next("next", rows, cols);
  Kokkos::deep_copy(now, gpulab::HostView<const float**>(start, rows, cols));
  Kokkos::deep_copy(next, now);  // No step writes the edge, so both plates must begin with it.

  const bool has_inside = rows > 2 && cols > 2;
  for (int step = 0; has_inside && step < steps; ++step) {
    Kokkos::parallel_for(
        "step", Cells({1, 1}, {rows - 1, cols - 1}), KOKKOS_LAMBDA(int y, int x) {
          const float around = now(y - 1, x) + now(y + 1, x) + now(y, x - 1) + now(y, x + 1);
          next(y, x) = now(y, x) + kRate * (around - 4 * now(y, x));
        });
    std::swap(now, next);  // This swaps two handles, and moves no cell.
  }

  Kokkos::deep_copy(gpulab::HostView<float**>(end, rows, cols), now);
}
