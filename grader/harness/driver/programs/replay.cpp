// The clean process that replays a driver's recording. It runs none of the student's host code.
#include <cuda_runtime_api.h>

#include <cstring>

#include "driver/protocol.hpp"
#include "simulator/runtime/recording/service.hpp"

// With any argument, the recording is of a Kokkos program.
int main(int count, char**) {
  namespace recording = gpulab::sim::runtime::recording;
  cudaUUID_t id{};
  std::memcpy(id.bytes, recording::kReplayId, sizeof id.bytes);
  const void* service = nullptr;
  if (cudaGetExportTable(&service, &id) != cudaSuccess) return 1;
  (*static_cast<const recording::Replay*>(service))(gpulab::driver::kRequestFile, count > 1);
}
