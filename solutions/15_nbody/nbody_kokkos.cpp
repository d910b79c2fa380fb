#include <Kokkos_Core.hpp>

#include "gpulab/host_device.hpp"
#include "gpulab/host_view.hpp"
#include "harness/nbody.hpp"

constexpr int kSlice = 256;

// What the inner loop reads of a body. The alignment lets a GPU fetch it in one load.
struct alignas(16) Source {
  float x, y, z, mass;
};

void nbody(const Body* start, Body* end, int count, int steps, float dt) {
  const Kokkos::View<Body*> bodies("bodies", count);
  const Kokkos::View<Source*> sources("sources", count);
  Kokkos::deep_copy(bodies, gpulab::HostView<const Body*>(start, count));

  const auto publish = KOKKOS_LAMBDA(int i) {
    sources(i) = {bodies(i).x, bodies(i).y, bodies(i).z, bodies(i).mass};
  };
  // An iteration for each body would leave most of a card idle, so each sums one slice of sources.
  const auto accelerate = KOKKOS_LAMBDA(int task) {
    const int i = task % count, first = task / count * kSlice;
    const Source me = sources(i);
    float ax = 0, ay = 0, az = 0;
    for (int j = first; j < Kokkos::min(first + kSlice, count); ++j) {
      const Source other = sources(j);
      const float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
      const float inverse = Kokkos::rsqrt(kSofteningSquared + dx * dx + dy * dy + dz * dz);
      const float pull = other.mass * inverse * inverse * inverse;
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    Kokkos::atomic_add(&bodies(i).vx, dt * ax);
    Kokkos::atomic_add(&bodies(i).vy, dt * ay);
    Kokkos::atomic_add(&bodies(i).vz, dt * az);
  };
  const auto move = KOKKOS_LAMBDA(int i) {
    Body& body = bodies(i);
    body.x += dt * body.vx;
    body.y += dt * body.vy;
    body.z += dt * body.vz;
  };

  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for("publish", count, publish);
    Kokkos::parallel_for("accelerate", count * gpulab::ceil_div(count, kSlice), accelerate);
    Kokkos::parallel_for("move", count, move);
  }
  Kokkos::deep_copy(gpulab::HostView<Body*>(end, count), bodies);
}
