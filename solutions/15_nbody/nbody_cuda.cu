#include "gpulab/device_buffer.hpp"
#include "gpulab/host_device.hpp"
#include "harness/nbody.hpp"

constexpr int kTile = 256;

// A thread for each body would leave most of the card idle. So a block sums the pull of one tile of
// bodies on another, and adds its part to their velocities.
__global__ void accelerate(Body* bodies, int count, float dt) {
  __shared__ float4 sources[kTile];
  const int j = blockIdx.y * kTile + threadIdx.x;
  // Past the end stand bodies with no mass, so that the loop needs no test.
  sources[threadIdx.x] =
      j < count ? float4{bodies[j].x, bodies[j].y, bodies[j].z, bodies[j].mass} : float4{};
  __syncthreads();  // Every thread reads the whole tile.

  const int i = blockIdx.x * kTile + threadIdx.x;
  if (i >= count) return;
  Body& body = bodies[i];
  float3 sum{};
#pragma unroll 16
  for (const float4 source : sources) {
    const float dx = source.x - body.x, dy = source.y - body.y, dz = source.z - body.z;
    const float inverse = rsqrtf(kSofteningSquared + dx * dx + dy * dy + dz * dz);
    const float pull = source.w * inverse * inverse * inverse;
    sum = {sum.x + pull * dx, sum.y + pull * dy, sum.z + pull * dz};
  }
  atomicAdd(&body.vx, dt * sum.x);
  atomicAdd(&body.vy, dt * sum.y);
  atomicAdd(&body.vz, dt * sum.z);
}

// A launch of its own: no body may move while another block still reads its position.
__global__ void move(Body* bodies, int count, float dt) {
  const int i = blockIdx.x * kTile + threadIdx.x;
  if (i >= count) return;
  Body& body = bodies[i];
  body.x += dt * body.vx;
  body.y += dt * body.vy;
  body.z += dt * body.vz;
}

void nbody(const Body* start, Body* end, int count, int steps, float dt) {
  const gpulab::DeviceBuffer<Body> bodies(start, count);
  const int tiles = gpulab::ceil_div(count, kTile);
  for (int step = 0; step < steps; ++step) {
    accelerate<<<dim3(tiles, tiles), kTile>>>(bodies.data(), count, dt);
    move<<<tiles, kTile>>>(bodies.data(), count, dt);
  }
  CUDA_CHECK(cudaGetLastError());
  bodies.copy_to(end);
}
