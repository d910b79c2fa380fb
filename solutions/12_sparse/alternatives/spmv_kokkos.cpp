// Two levels only: a team for each row, and its threads for the entries.
#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "harness/sparse.hpp"

void spmv(const Csr<float>& a, const float* x, float* y) {
  const auto starts = gpulab::copy_to_device(gpulab::HostView<const int*>(a.starts, a.rows + 1));
  const auto columns = gpulab::copy_to_device(gpulab::HostView<const int*>(a.columns, a.entries));
  const auto values = gpulab::copy_to_device(gpulab::HostView<const float*>(a.values, a.entries));
  const auto in = gpulab::copy_to_device(gpulab::HostView<const float*>(x, a.cols));
  const Kokkos::View<float*> out("y", a.rows);

  const bool is_on_host =
      Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;
  const Kokkos::TeamPolicy<> rows(a.rows, is_on_host ? 1 : 32);
  Kokkos::parallel_for(
      "row", rows, KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& team) {
        const int row = team.league_rank();
        float total = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, starts(row), starts(row + 1)),
            [=](int k, float& sum) { sum += values(k) * in(columns(k)); }, total);
        if (team.team_rank() == 0) out(row) = total;
      });
  Kokkos::deep_copy(gpulab::HostView<float*>(y, a.rows), out);
}
