/// @file
/// The bodies on the host. The baselines and the cases share them.
#pragma once

#include <cmath>
#include <vector>

#include "harness/nbody.hpp"

/// Adds to one body's velocity. `AnyBody` has the members of Body, as floats or as doubles.
template <class AnyBody>
void accelerate(AnyBody& body, const std::vector<AnyBody>& all, float dt) {
  using Real = decltype(body.x);
  Real ax = 0, ay = 0, az = 0;
  for (const AnyBody& other : all) {
    const Real dx = other.x - body.x, dy = other.y - body.y, dz = other.z - body.z;
    const Real squared = dx * dx + dy * dy + dz * dz + kSofteningSquared;
    const Real pull = other.mass / (squared * std::sqrt(squared));
    ax += pull * dx;
    ay += pull * dy;
    az += pull * dz;
  }
  body.vx += dt * ax;
  body.vy += dt * ay;
  body.vz += dt * az;
}

/// Where OpenMP is on, `is_parallel` shares out the bodies.
template <class AnyBody>
std::vector<AnyBody> moved(std::vector<AnyBody> bodies, int steps, float dt,
                           [[maybe_unused]] bool is_parallel = false) {
  for (int step = 0; step < steps; ++step) {
#ifdef _OPENMP
#pragma omp parallel for if (is_parallel)
#endif
    for (AnyBody& body : bodies) accelerate(body, bodies, dt);
    for (AnyBody& body : bodies) {
      body.x += dt * body.vx;
      body.y += dt * body.vy;
      body.z += dt * body.vz;
    }
  }
  return bodies;
}
