// Lab 11, in Kokkos. The contract is in harness/scan.hpp, and the handout is README.md.
#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "gpulab/todo.hpp"
#include "harness/scan.hpp"

void scan(const unsigned* in, unsigned* out, int n) {
  const gpulab::HostView<unsigned*> host_out(out, n);
  const auto device_in = gpulab::copy_to_device(gpulab::HostView<const unsigned*>(in, n));
  const auto device_out = gpulab::room_on_device(host_out);

  gpulab::todo("Fill device_out with one parallel_scan.");

  Kokkos::deep_copy(host_out, device_out);
}
