// Lab 12, in Kokkos. The contract is in harness/sparse.hpp, and the handout is README.md.
#include <Kokkos_Core.hpp>

#include "gpulab/host_device.hpp"
#include "gpulab/host_view.hpp"
#include "gpulab/todo.hpp"
#include "harness/sparse.hpp"

using Teams = Kokkos::TeamPolicy<>;

void spmv(const Csr<float>& a, const float* x, float* y) {
  const auto starts = gpulab::copy_to_device(gpulab::HostView<const int*>(a.starts, a.rows + 1));
  const auto columns = gpulab::copy_to_device(gpulab::HostView<const int*>(a.columns, a.entries));
  const auto values = gpulab::copy_to_device(gpulab::HostView<const float*>(a.values, a.entries));
  const auto device_x = gpulab::copy_to_device(gpulab::HostView<const float*>(x, a.cols));
  const gpulab::HostView<float*> host_y(y, a.rows);
  const auto device_y = gpulab::room_on_device(host_y);

  gpulab::todo("Give each team a few rows, each thread a row, and each lane some of its entries.");

  Kokkos::deep_copy(host_y, device_y);
}
