#include <Kokkos_Core.hpp>
#include <algorithm>
#include <utility>

#include "gpulab/host_view.hpp"
#include "gpulab/space_instances.hpp"
#include "harness/scramble.hpp"

constexpr int kPieces = 8;
using Pinned = Kokkos::SharedHostPinnedSpace;

unsigned* allocate_host(int n) {
  return static_cast<unsigned*>(Kokkos::kokkos_malloc<Pinned>(n * sizeof(unsigned)));
}

void free_host(unsigned* words) { Kokkos::kokkos_free<Pinned>(words); }

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
  const gpulab::HostView<const unsigned*> host_in(in, n);
  const gpulab::HostView<unsigned*> host_out(out, n);
  const Kokkos::View<unsigned*> words(Kokkos::view_alloc("words", Kokkos::WithoutInitializing), n);
  const gpulab::SpaceInstances instances(kPieces);

  const int length = gpulab::ceil_div(n, kPieces);
  for (int first = 0; first < n; first += length) {
    const std::pair range(first, std::min(first + length, n));
    const auto piece = Kokkos::subview(words, range);
    const auto& instance = instances[first / length];
    // A deep_copy that is given no instance waits for the whole device.
    Kokkos::deep_copy(instance, piece, Kokkos::subview(host_in, range));
    Kokkos::parallel_for(
        "scramble", Kokkos::RangePolicy<>(instance, 0, piece.size()),
        KOKKOS_LAMBDA(int i) { piece(i) = scramble(piece(i), rounds); });
    Kokkos::deep_copy(instance, Kokkos::subview(host_out, range), piece);
  }
  Kokkos::fence();  // Only now is `out` complete.
}
