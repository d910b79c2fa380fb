// The runtime API, used correctly. case.hpp explains the comments.
#include <csignal>
#include <cstring>
#include <thread>

#include "cuda_case.hpp"

constexpr int kCount = 256;

__constant__ int factors[2] = {2, 3};
__device__ int calls;

__global__ void scale(int* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] *= factors[1];
  atomicAdd(&calls, 1);
}

// Its counters, and the bytes that it copies, are checked from outside.
extern "C" void round_trip(bool) {
  const Buffer<int> values(counting(kCount));
  scale<<<2, kCount / 2>>>(values.data);
  require(values.read()[kCount - 1] == 3 * (kCount - 1));
}

extern "C" void symbols(bool) {
  const int five = 5;
  require(cudaMemcpyToSymbol(factors, &five, sizeof five, sizeof(int)));
  const Buffer<int> values(kCount, 1);
  scale<<<1, kCount>>>(values.data);
  int count = 0;
  require(cudaMemcpyFromSymbol(&count, calls, sizeof count));
  std::size_t size = 0;
  require(cudaGetSymbolSize(&size, factors));
  require(count == kCount && values.read()[0] == 5 && size == sizeof factors);
}

extern "C" void reset_restores_variables(bool) {
  symbols(false);
  require(cudaDeviceReset());
  round_trip(false);
}

extern "C" void pitched_rows(bool) {
  constexpr std::size_t kRow = 5 * sizeof(int);
  int* image = nullptr;
  std::size_t pitch = 0;
  require(cudaMallocPitch(&image, &pitch, kRow, 3));
  require(pitch > kRow);
  require(cudaMemcpy2D(image, pitch, counting(15).data(), kRow, kRow, 3, cudaMemcpyHostToDevice));
  require(cudaMemset2D(image + 1, pitch, 0, sizeof(int), 3));
  const std::size_t ints_a_row = pitch / sizeof(int);
  scale<<<1, 5>>>(image + 2 * ints_a_row);
  std::vector<int> result(15);
  require(cudaMemcpy2D(result.data(), kRow, image, pitch, kRow, 3, cudaMemcpyDeviceToHost));
  require(result == std::vector<int>{0, 0, 2, 3, 4, 5, 0, 7, 8, 9, 30, 0, 36, 39, 42});
  require(cudaFree(image));
}

extern "C" void pitched_volume(bool) {
  std::vector<int> host = counting(4 * 3 * 2);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(host.data(), 4 * sizeof(int), 4, 3);
  copy.extent = make_cudaExtent(4 * sizeof(int), 3, 2);
  copy.kind = cudaMemcpyDefault;
  require(cudaMalloc3D(&copy.dstPtr, copy.extent));
  require(cudaMemcpy3D(&copy));
  std::swap(copy.srcPtr, copy.dstPtr);
  copy.srcPos = make_cudaPos(2 * sizeof(int), 1, 1);
  copy.extent = make_cudaExtent(sizeof(int), 2, 1);
  require(cudaMemcpy3D(&copy));
  require(host[0] == 18 && host[1] == 1 && host[4] == 22);
  require(cudaFree(copy.srcPtr.ptr));
}

extern "C" void pipeline_over_streams(bool) {
  constexpr int kPart = kCount / 4;
  constexpr std::size_t kPartBytes = kPart * sizeof(int);
  int* host = nullptr;
  require(cudaMallocHost(&host, kCount * sizeof(int)));
  const Buffer<int> device(kCount);
  cudaStream_t streams[4];
  for (int part = 0; part < 4; ++part) {
    int* mine = host + part * kPart;
    int* theirs = device.data + part * kPart;
    for (int i = 0; i < kPart; ++i) mine[i] = part;
    require(cudaStreamCreate(&streams[part]));
    require(cudaMemcpyAsync(theirs, mine, kPartBytes, cudaMemcpyDefault, streams[part]));
    scale<<<1, kPart, 0, streams[part]>>>(theirs);
    require(cudaMemcpyAsync(mine, theirs, kPartBytes, cudaMemcpyDefault, streams[part]));
  }
  for (int part = 3; part >= 0; --part) {
    require(cudaStreamSynchronize(streams[part]));
    require(host[part * kPart] == 3 * part);
    require(cudaStreamDestroy(streams[part]));
  }
  require(cudaFreeHost(host));
}

extern "C" void pageable_source_is_staged(bool) {
  std::vector<int> host(kCount, 1);
  int* device = nullptr;
  require(cudaMallocAsync(&device, kCount * sizeof(int), nullptr));
  require(cudaMemcpyAsync(device, host.data(), kCount * sizeof(int), cudaMemcpyDefault));
  host.assign(kCount, 2);
  require(cudaMemcpyAsync(host.data(), device, kCount * sizeof(int), cudaMemcpyDefault));
  require(cudaFreeAsync(device, nullptr));
  require(host[0] == 1);
}

extern "C" void host_works_beside_a_kernel(bool) {
  int* values = nullptr;
  require(cudaMallocManaged(&values, 64 * kCount * sizeof(int)));
  for (int i = 0; i < kCount; ++i) values[i] = 1;
  scale<<<1, kCount>>>(values);
  for (int i = kCount; i < 64 * kCount; ++i) values[i] = 7;
  int seen = 0;
  std::pair<int*, int*> both{values, &seen};
  const auto look = [](void* data) {
    const auto [from, to] = *static_cast<std::pair<int*, int*>*>(data);
    *to = from[0] + from[kCount];
  };
  require(cudaLaunchHostFunc(nullptr, look, &both));
  require(cudaDeviceSynchronize());
  require(seen == 10);
  require(cudaFree(values));
}

extern "C" void more_launches_than_the_queue_holds(bool) {
  const Buffer<int> values(1, 0);
  for (int i = 0; i < 3000; ++i) scale<<<1, 1>>>(values.data);
  int count = 0;
  require(cudaMemcpyFromSymbol(&count, calls, sizeof count));
  require(count == 3000);
}

extern "C" void timer(bool) {
  cudaEvent_t events[2];
  for (cudaEvent_t& event : events) require(cudaEventCreate(&event));
  require(cudaEventRecord(events[0]));
  round_trip(false);
  require(cudaEventRecord(events[1]));
  require(cudaEventSynchronize(events[1]));
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, events[0], events[1]));
  require(milliseconds > 0);
}

extern "C" void occupancy(bool) {
  int blocks = 0;
  require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, scale, 256, 0));
  require(blocks == 4);  // 1024 threads
  require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, scale, 32, 0));
  require(blocks == 16);
  require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, scale, 32, 30000));
  require(blocks == 2);  // 64 KiB of shared memory
  int block_size = 0;
  require(cudaOccupancyMaxPotentialBlockSize(&blocks, &block_size, scale));
  require(blocks == 40 && block_size == 1024);
}

extern "C" void pointer_attributes(bool) {
  const Buffer<int> device(4);
  cudaPointerAttributes attributes{};
  require(cudaPointerGetAttributes(&attributes, device.data + 1));
  require(attributes.type == cudaMemoryTypeDevice && attributes.hostPointer == nullptr);
  require(cudaPointerGetAttributes(&attributes, &attributes));
  require(attributes.type == cudaMemoryTypeUnregistered);
  std::size_t free = 0;
  std::size_t total = 0;
  require(cudaMemGetInfo(&free, &total));
  require(total - free == device.bytes());
}

// with GPULAB_SIM_MACHINE=two-cards
extern "C" void a_thread_for_each_card(bool) {
  const auto work = [](int device) {
    require(cudaSetDevice(device));
    symbols(false);  // Each device has its own copy of the variables.
  };
  std::thread other(work, 1);
  work(0);
  other.join();
}

// with GPULAB_SIM_MACHINE=none
extern "C" void no_device(bool) {
  int count = -1;
  require(cudaGetDeviceCount(&count) == cudaErrorNoDevice && count == 0);
  require(std::strcmp(cudaGetErrorName(cudaGetLastError()), "cudaErrorNoDevice") == 0);
  require(cudaGetLastError());
}

// The runtime takes the page away while the first copy is pending, and must hide that fault.
extern "C" void own_signal_handler_sees_no_watched_page(bool) {
  const Buffer<int> to(512);
  int* halves = nullptr;
  require(cudaMallocHost(&halves, 2 * to.bytes()));
  std::signal(SIGSEGV, [](int) { std::_Exit(42); });
  require(cudaMemcpyAsync(to.data, halves, to.bytes(), cudaMemcpyDefault));
  halves[600] = 1;
  require(cudaFreeHost(halves));
}

// The cases below are faulty in ways that are judged from outside.

extern "C" void missing_call(bool faulty) {
  cudaIpcMemHandle_t handle;
  if (faulty) cudaIpcGetMemHandle(&handle, nullptr);
}

extern "C" void own_signal_handler(bool faulty) {
  std::signal(SIGSEGV, [](int) { std::_Exit(42); });
  const Buffer<int> values(1);
  if (faulty) *values.data = 1;
}

extern "C" void killed(bool faulty) {
  round_trip(false);
  if (!faulty) return;
  cudaFree(&faulty);
  std::raise(SIGKILL);
}

int main(int argc, char** argv) { return run_case(argc, argv); }
