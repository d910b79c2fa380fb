// Lab 10's blur, in Kokkos. The contract is in harness/blur.hpp, and the handout is README.md.
#include <Kokkos_Core.hpp>
#include <algorithm>

#include "gpulab/host_view.hpp"
#include "gpulab/todo.hpp"
#include "harness/blur.hpp"

constexpr int kTile = 16;
using Teams = Kokkos::TeamPolicy<>;
using Scratch =
    Kokkos::View<float**, Kokkos::LayoutRight, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                 Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

void blur(const float* in, float* out, int rows, int cols, const float* weights, int radius) {
  const gpulab::HostView<float**> host_out(out, rows, cols);
  const auto device_in = gpulab::copy_to_device(gpulab::HostView<const float**>(in, rows, cols));
  const auto device_out = gpulab::room_on_device(host_out);

  gpulab::todo("Write the three parts, then delete this line.");
  // 1. Copy the weights into a Kokkos::Array, for the lambda to capture.
  // 2. Make a policy with a team for each tile, and scratch for the tile and its halo.
  // 3. In the kernel: fill the scratch, wait, and sum each pixel's square from it.

  Kokkos::deep_copy(host_out, device_out);
}
