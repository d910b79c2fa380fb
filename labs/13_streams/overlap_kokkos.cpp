// Lab 13, in Kokkos. The contract is in harness/scramble.hpp, and the handout is README.md.
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <utility>

#include "gpulab/host_view.hpp"
#include "gpulab/space_instances.hpp"
#include "gpulab/todo.hpp"
#include "harness/scramble.hpp"

// These two give pageable memory. Change them once the rest works.
unsigned* allocate_host(int n) { return new unsigned[n]; }
void free_host(unsigned* words) { delete[] words; }

void scramble_all(const unsigned* in, unsigned* out, int n, int rounds) {
  const gpulab::HostView<const unsigned*> host_in(in, n);
  const gpulab::HostView<unsigned*> host_out(out, n);
  const Kokkos::View<unsigned*> words(Kokkos::view_alloc("words", Kokkos::WithoutInitializing), n);

  gpulab::todo("Write the three parts, then delete this line.");
  // 1. Make the instances of the execution space.
  // 2. For each piece, queue on its instance: the copy in, the kernel, and the copy out.
  // 3. Wait for them all.
}
