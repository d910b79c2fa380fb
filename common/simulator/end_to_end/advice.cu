// Mistakes of one kind whose causes must be told apart. case.hpp explains the comments.
#include <cmath>

#include "cuda_case.hpp"
#include "gpulab/device_buffer.hpp"

__global__ void clear(int* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  values[i] = 0;  // <- no_guard size_in_elements size_of_a_pointer named_buffer freed_early
}

// error out-of-bounds: The grid has 128 threads for 100 elements
extern "C" void no_guard(bool faulty) {
  const Buffer<int> values(100);
  clear<<<2, 64>>>(values.data, faulty ? 1000 : 100);
  cudaDeviceReset();
  require(cudaDeviceSynchronize() == (faulty ? cudaErrorIllegalAddress : cudaSuccess));
  std::puts("ok");
  std::fflush(stdout);
  std::_Exit(0);  // Or the buffer would be freed again.
}

// error out-of-bounds: allocated in elements
extern "C" void size_in_elements(bool faulty) {
  int* values = nullptr;
  cudaMalloc(&values, faulty ? 100 : 400);
  clear<<<2, 64>>>(values, 100);
  cudaFree(values);
}

// error out-of-bounds: the size of a pointer
extern "C" void size_of_a_pointer(bool faulty) {
  int* values = nullptr;
  cudaMalloc(&values, faulty ? sizeof(values) : 400);
  clear<<<2, 64>>>(values, 100);
  cudaFree(values);
}

// error out-of-bounds: of device_values, whose size
extern "C" void named_buffer(bool faulty) {
  const gpulab::DeviceBuffer<int> device_values(100);
  clear<<<2, 64>>>(device_values.data(), faulty ? 101 : 100);
}

__global__ void follow(int* const* pointers, const int* order) {
  *pointers[order[threadIdx.x]] = 1;  // <- no_evidence
}

// error out-of-bounds: (element 40)
extern "C" void no_evidence(bool faulty) {
  const Buffer<int> target(1), order(1, faulty ? 40 : 0);
  const Buffer<int*> pointers(4, target.data);
  follow<<<1, 1>>>(pointers.data, order.data);
}

__global__ void clear_one(char* bytes, int row, int width) {
  const int at = row * width;
  bytes[at] = 0;  // <- index_overflows
}

// error out-of-bounds: as an int is after it overflows
extern "C" void index_overflows(bool faulty) {
  const Buffer<char> bytes(16);
  clear_one<<<1, 1>>>(bytes.data, faulty ? 50000 : 0, 50000);
}

__global__ void clear_before(int* values, unsigned back) {
  values[threadIdx.x - back] = 0;  // <- index_wraps
}

// error out-of-bounds: an unsigned index went below zero
extern "C" void index_wraps(bool faulty) {
  const Buffer<int> values(32);
  clear_before<<<1, 32>>>(values.data, faulty ? 1 : 0);
}

__global__ void clear_matrix(int* cells, int rows, int cols, int width) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, col = threadIdx.x;
  if (row < rows && col < cols) cells[row * width + col] = 0;  // <- wrong_row_width swapped_sides
}

// error out-of-bounds: do not make rows of 7
extern "C" void wrong_row_width(bool faulty) {
  const Buffer<int> cells(15);
  clear_matrix<<<1, dim3(8, 8)>>>(cells.data, 3, 5, faulty ? 7 : 5);
}

// error out-of-bounds: with 8 rows, the array's row width is 3
extern "C" void swapped_sides(bool faulty) {
  const Buffer<int> cells(24);
  clear_matrix<<<dim3(1, 2), dim3(4, 4)>>>(cells.data, 8, 3, faulty ? 8 : 3);
}

__global__ void clear_turned(int* cells, int rows, int cols, int width) {
  const int row = threadIdx.y, col = threadIdx.x;
  if (row < rows && col < cols) cells[col * width + row] = 0;  // <- thread_inside_the_edge
}

// The thread at 2 along x is past `rows`, but x runs over `cols`. So it is no spare thread.
// error out-of-bounds: the first element past the end
extern "C" void thread_inside_the_edge(bool faulty) {
  const Buffer<int> cells(6);
  clear_turned<<<1, dim3(32, 8)>>>(cells.data, 2, 3, faulty ? 3 : 2);
}

struct Matrix {
  int rows, width;
  int* cells;
};

__global__ void clear_first_column(Matrix matrix) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < matrix.rows) matrix.cells[row * matrix.width] = 0;  // <- swapped_in_a_struct
}

// error out-of-bounds: with 8 rows, the array's row width is 3
extern "C" void swapped_in_a_struct(bool faulty) {
  const Buffer<int> cells(24);
  clear_first_column<<<2, 4>>>({8, faulty ? 8 : 3, cells.data});
}

__global__ void brighten(char* image, std::size_t step) {
  image[blockIdx.x * step + threadIdx.x] += 1;  // <- width_for_pitch
}

// error uninitialized: lie a pitch of 512 bytes apart
extern "C" void width_for_pitch(bool faulty) {
  char* image = nullptr;
  std::size_t pitch = 0;
  cudaMallocPitch(&image, &pitch, 100, 4);
  cudaMemset2D(image, pitch, 0, 100, 4);
  brighten<<<4, 100>>>(image, faulty ? 100 : pitch);
  cudaFree(image);
}

__global__ void set(int& result) {
  result = 1;  // <- reference_parameter
}

// error host-pointer: The kernel has a reference parameter
extern "C" void reference_parameter(bool faulty) {
  const Buffer<int> on_device(1);
  int on_host = 0;
  set<<<1, 1>>>(faulty ? on_host : *on_device.data);
  cudaDeviceSynchronize();
}

__global__ void reserve(std::size_t bytes, int* volatile* kept) {
  *kept = static_cast<int*>(malloc(bytes));
  **kept = 1;  // <- heap_is_full
  free(*kept);
}

// error out-of-bounds: raise cudaLimitMallocHeapSize
extern "C" void heap_is_full(bool faulty) {
  const Buffer<int*> kept(1);
  require(cudaDeviceSetLimit(cudaLimitMallocHeapSize, faulty ? 1 << 20 : 16 << 20));
  reserve<<<1, 1>>>(faulty ? 2 << 20 : 12 << 20, kept.data);
}

// error use-after-free: cudaFreeAsync frees in its stream's order
extern "C" void freed_early(bool faulty) {
  int* values = nullptr;
  cudaMallocAsync(&values, 32 * sizeof(int), nullptr);
  if (faulty) cudaFreeAsync(values, nullptr);
  clear<<<1, 32>>>(values, 32);
  if (!faulty) cudaFreeAsync(values, nullptr);
  cudaDeviceSynchronize();
}

__global__ void spoil(float* value) { *value *= nanf(""); }

// In PTX, this NaN looks like what the compiler leaves of an unset variable.
extern "C" void nan_on_purpose(bool /*faulty*/) {
  const Buffer<float> value(1, 1);
  spoil<<<1, 1>>>(value.data);
  require(std::isnan(value.read()[0]));
}

int main(int argc, char** argv) { return run_case(argc, argv); }
