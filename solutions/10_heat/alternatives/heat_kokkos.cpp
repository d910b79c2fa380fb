// Each neighbour is a subview: the inside of the plate, moved by one cell. No index is shifted.
#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "harness/heat.hpp"

using Plate = Kokkos::View<float**, Kokkos::LayoutRight>;

void advance(const Plate& from, const Plate& to) {
  const int rows = from.extent_int(0) - 2, cols = from.extent_int(1) - 2;
  if (rows < 1 || cols < 1) return;
  const auto window = [&](const Plate& plate, int top, int left) {
    return Kokkos::subview(plate, std::pair(top, top + rows), std::pair(left, left + cols));
  };
  const auto here = window(from, 1, 1), result = window(to, 1, 1);
  const auto north = window(from, 0, 1), south = window(from, 2, 1);
  const auto west = window(from, 1, 0), east = window(from, 1, 2);
  Kokkos::parallel_for(
      "advance", rows * cols, KOKKOS_LAMBDA(int cell) {
        const int y = cell / cols, x = cell % cols;
        result(y, x) = here(y, x) + kRate * (north(y, x) + south(y, x) + west(y, x) + east(y, x) -
                                             4 * here(y, x));
      });
}

void heat(const float* start, float* end, int rows, int cols, int steps) {
  const Plate plates[]{Plate("even", rows, cols), Plate("odd", rows, cols)};
  for (const Plate& plate : plates)
    Kokkos::deep_copy(plate, gpulab::HostView<const float**>(start, rows, cols));
  for (int step = 0; step < steps; ++step) advance(plates[step % 2], plates[1 - step % 2]);
  Kokkos::deep_copy(gpulab::HostView<float**>(end, rows, cols), plates[steps % 2]);
}
