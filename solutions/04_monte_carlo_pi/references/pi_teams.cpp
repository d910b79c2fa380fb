// pi_cuda in Kokkos: its grid, its loop, and its atomic for each thread. parallel_reduce is
// shorter, but it has a design and a launch shape of its own.
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <type_traits>

#include "gpulab/host_device.hpp"
#include "harness/pi.hpp"

// The 64-bit type that Kokkos adds with one atomic instruction. For the other one it loops on a
// compare-and-swap, which here is thousands of times as slow.
using Count = std::conditional_t<(KOKKOS_VERSION < 40000), unsigned long long, std::uint64_t>;
using Teams = Kokkos::TeamPolicy<>;

std::uint64_t count_hits(std::uint64_t seed, std::uint64_t first, std::uint64_t darts) {
  const Kokkos::View<Count> device_hits("hits");

  const int threads = 256;
  const int blocks = std::clamp<std::uint64_t>(gpulab::ceil_div(darts, threads), 1, 1024);
  Kokkos::parallel_for(
      "throw_darts", Teams(blocks, threads), KOKKOS_LAMBDA(const Teams::member_type& team) {
        const std::uint64_t thread = team.league_rank() * team.team_size() + team.team_rank();
        const std::uint64_t stride = team.league_size() * team.team_size();
        Count mine = 0;
        for (std::uint64_t i = thread; i < darts; i += stride)
          mine += is_hit(throw_dart(seed, first + i));
        Kokkos::atomic_add(&device_hits(), mine);
      });

  Count hits = 0;
  Kokkos::deep_copy(hits, device_hits);
  return hits;
}
