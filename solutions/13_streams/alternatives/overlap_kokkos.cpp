// All copies in are queued first, then all kernels, then all copies out.
#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "gpulab/space_instances.hpp"
#include "harness/scramble.hpp"

unsigned* allocate_host(int n) {
  void* bytes = Kokkos::kokkos_malloc<Kokkos::SharedHostPinnedSpace>("host", sizeof(unsigned) * n);
  return static_cast<unsigned*>(bytes);
}

void free_host(unsigned* words) { Kokkos::kokkos_free<Kokkos::SharedHostPinnedSpace>(words); }

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
  const int count = n < 1000 ? 1 : 5;
  const Kokkos::View<unsigned*> before("before", n), after("after", n);
  const gpulab::SpaceInstances on(count);
  const auto edge = [=](int k) { return n / count * k + (k == count ? n % count : 0); };
  const auto part = [=](const auto& view, int k) {
    return Kokkos::subview(view, Kokkos::make_pair(edge(k), edge(k + 1)));
  };
  const auto kernel = KOKKOS_LAMBDA(int i) { after(i) = scramble(before(i), rounds); };
  Kokkos::fence();
  for (int k = 0; k < count; ++k)
    Kokkos::deep_copy(on[k], part(before, k), part(gpulab::HostView<const unsigned*>(in, n), k));
  for (int k = 0; k < count; ++k)
    Kokkos::parallel_for(Kokkos::RangePolicy<>(on[k], edge(k), edge(k + 1)), kernel);
  for (int k = 0; k < count; ++k)
    Kokkos::deep_copy(on[k], part(gpulab::HostView<unsigned*>(out, n), k), part(after, k));
  for (int k = 0; k < count; ++k) on[k].fence();
}
