// Lab 09, in Kokkos. The contract is in harness/transpose.hpp, and the handout is README.md.
#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "gpulab/todo.hpp"
#include "harness/transpose.hpp"

struct Transpose {
  Kokkos::View<const float**, Kokkos::LayoutRight> in;
  Kokkos::View<float**, Kokkos::LayoutRight> out;

  // Add an operator() that moves the element at (row, col).
};

void transpose(const float* in, float* out, int rows, int cols) {
  const gpulab::HostView<float**> host_out(out, cols, rows);
  const auto device_in = gpulab::copy_to_device(gpulab::HostView<const float**>(in, rows, cols));
  const auto device_out = gpulab::room_on_device(host_out);

  gpulab::todo("Finish the functor, and run it here over every row and column.");

  Kokkos::deep_copy(host_out, device_out);
}
