#include <array>
#include <cstdint>
#include <string>

#include "driver/platform.hpp"
#include "gpulab/kernel_label.hpp"

// Kokkos's headers would take nvcc seconds, for each build of Kokkos. These functions are the same
// from version 3 to version 5, and one that changed would not link.
namespace Kokkos {
void initialize(int& argc, char** argv);
void finalize();
namespace Tools::Experimental {
using Begin = void (*)(const char* label, std::uint32_t device, std::uint64_t* kernel);
using End = void (*)(std::uint64_t kernel);
void set_begin_parallel_for_callback(Begin);
void set_begin_parallel_reduce_callback(Begin);
void set_begin_parallel_scan_callback(Begin);
void set_end_parallel_for_callback(End);
void set_end_parallel_reduce_callback(End);
void set_end_parallel_scan_callback(End);
void pause_tools();
void resume_tools();
}  // namespace Tools::Experimental
}  // namespace Kokkos

namespace gpulab::driver::model {
namespace {

// Kokkos also runs kernels of its own, to fill and copy Views. Those count as transfers.
void begin_kernel(const char* label, std::uint32_t /*device*/, std::uint64_t* is_students) {
  *is_students = is_kokkos_transfer(label) ? 0 : 1;
  if (*is_students != 0) device::begin_kernels();
}

void end_kernel(std::uint64_t is_students) {
  if (is_students != 0) device::end_kernels();
}

}  // namespace

void start() {
  std::string name = "driver";
  std::array<char*, 2> arguments{name.data(), nullptr};
  int count = 1;
  Kokkos::initialize(count, arguments.data());
}

void stop() { Kokkos::finalize(); }

void marking_kernels(const std::function<void()>& call) {
  namespace tools = Kokkos::Tools::Experimental;
  tools::pause_tools();  // It keeps the earlier callbacks, which resume_tools() puts back.
  tools::set_begin_parallel_for_callback(begin_kernel);
  tools::set_begin_parallel_reduce_callback(begin_kernel);
  tools::set_begin_parallel_scan_callback(begin_kernel);
  tools::set_end_parallel_for_callback(end_kernel);
  tools::set_end_parallel_reduce_callback(end_kernel);
  tools::set_end_parallel_scan_callback(end_kernel);
  call();
  tools::resume_tools();
}

}  // namespace gpulab::driver::model
