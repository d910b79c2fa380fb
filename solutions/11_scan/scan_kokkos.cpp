#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "harness/scan.hpp"

void scan(const unsigned* in, unsigned* out, int n) {
  const gpulab::HostView<unsigned*> host_out(out, n);
  const auto device_in = gpulab::copy_to_device(gpulab::HostView<const unsigned*>(in, n));
  const auto device_out = gpulab::room_on_device(host_out);

  Kokkos::parallel_scan(
      "scan", n, KOKKOS_LAMBDA(int i, unsigned& sum, bool is_final) {
        sum += device_in(i);
        // In an earlier pass, `sum` holds only a part of what lies before i.
        if (is_final) device_out(i) = sum;
      });

  Kokkos::deep_copy(host_out, device_out);
}
