// No shared memory and no atomics: eight lanes share a body, and positions alternate between two
// arrays, so that a step is one launch.
#include <vector>

#include "gpulab/device_buffer.hpp"
#include "harness/nbody.hpp"

__global__ void take_step(const float4* now, float4* next, Body* bodies, int count, float dt) {
  const int i = blockIdx.x * blockDim.y + threadIdx.y;
  float4 me = now[min(i, count - 1)];
  float a[3] = {};
#pragma unroll 8
  for (int j = threadIdx.x; j < count; j += 8) {
    const float4 other = now[j];
    const float d[]{other.x - me.x, other.y - me.y, other.z - me.z};
    const float r = rsqrtf(kSofteningSquared + d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    for (int k = 0; k < 3; ++k) a[k] += other.w * r * r * r * d[k];
  }
  for (float& part : a) {
    for (int mask = 1; mask < 8; mask *= 2) part += __shfl_xor_sync(0xffffffff, part, mask);
  }
  if (i >= count || threadIdx.x > 0) return;
  const float3 v{bodies[i].vx + dt * a[0], bodies[i].vy + dt * a[1], bodies[i].vz + dt * a[2]};
  next[i] = me = {me.x + dt * v.x, me.y + dt * v.y, me.z + dt * v.z, me.w};
  bodies[i] = {me.x, me.y, me.z, me.w, v.x, v.y, v.z};
}

void nbody(const Body* start, Body* end, int count, int steps, float dt) {
  std::vector<float4> places(count);
  for (int i = 0; i < count; ++i) places[i] = {start[i].x, start[i].y, start[i].z, start[i].mass};
  gpulab::DeviceBuffer<float4> now(places.data(), count), next(count);
  const gpulab::DeviceBuffer<Body> bodies(start, count);
  for (; steps > 0; --steps) {
    take_step<<<(count + 15) / 16, dim3(8, 16)>>>(now.data(), next.data(), bodies.data(), count,
                                                  dt);
    std::swap(now, next);
  }
  bodies.copy_to(end);
}
