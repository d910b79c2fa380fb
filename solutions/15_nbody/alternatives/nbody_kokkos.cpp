// Teams of 256 bodies, with a tile of sources in scratch, and partial sums in place of atomics.
#include <Kokkos_Core.hpp>

#include "gpulab/host_view.hpp"
#include "harness/nbody.hpp"

struct alignas(16) Point {
  float x, y, z, mass;
};
using Team = Kokkos::TeamPolicy<>::member_type;

void nbody(const Body* start, Body* end, int count, int steps, float dt) {
  const int tiles = (count + 255) / 256;
  const Kokkos::View<Body*> all("all", 256 * tiles);  // The spare bodies have no mass.
  const Kokkos::View<Point**> parts("parts", 256 * tiles, tiles);
  const auto used = Kokkos::subview(all, Kokkos::make_pair(0, count));
  Kokkos::deep_copy(used, gpulab::HostView<const Body*>(start, count));

  Kokkos::TeamPolicy<> pairs(tiles * tiles, Kokkos::AUTO);
  pairs.set_scratch_size(0, Kokkos::PerTeam(257 * sizeof(Point)));
  for (; steps > 0; --steps) {
    Kokkos::parallel_for(
        "pull", pairs, KOKKOS_LAMBDA(const Team& team) {
          auto* tile =
              static_cast<Point*>(team.team_shmem().get_shmem_aligned(256 * sizeof(Point), 16));
          const int to = team.league_rank() / tiles * 256, from = team.league_rank() % tiles;
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 256), [&](int k) {
            const Body& body = all(256 * from + k);
            tile[k] = {body.x, body.y, body.z, body.mass};
          });
          team.team_barrier();  // Every thread reads the whole tile.
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, to, to + 256), [&](int i) {
            const Body me = all(i);
            Point sum{};
            for (int k = 0; k < 256; ++k) {
              const Point p = tile[k];
              const float x = p.x - me.x, y = p.y - me.y, z = p.z - me.z;
              const float r = Kokkos::rsqrt(kSofteningSquared + x * x + y * y + z * z);
              const float pull = p.mass * r * r * r;
              sum = {sum.x + pull * x, sum.y + pull * y, sum.z + pull * z, 0};
            }
            parts(i, from) = sum;
          });
          team.team_barrier();  // On a CPU, the next team may reuse this scratch at once.
        });
    Kokkos::parallel_for(
        "move", count, KOKKOS_LAMBDA(int i) {
          Body b = all(i);
          for (int k = 0; k < tiles; ++k) {
            const Point part = parts(i, k);
            b = {b.x, b.y, b.z, b.mass, b.vx + dt * part.x, b.vy + dt * part.y, b.vz + dt * part.z};
          }
          all(i) = {b.x + dt * b.vx, b.y + dt * b.vy, b.z + dt * b.vz, b.mass, b.vx, b.vy, b.vz};
        });
  }
  Kokkos::deep_copy(gpulab::HostView<Body*>(end, count), used);
}
