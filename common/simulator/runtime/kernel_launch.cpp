#include "simulator/runtime/kernel_launch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/report/names.hpp"
#include "simulator/runtime/host_clock.hpp"
#include "simulator/runtime/kernel_work.hpp"
#include "simulator/runtime/occupancy.hpp"

namespace gpulab::sim::runtime {
namespace {

std::string shape_text(Dim3 shape) {
  if (shape.z != 1) return fmt::format("{}×{}×{}", shape.x, shape.y, shape.z);
  return shape.y != 1 ? fmt::format("{}×{}", shape.x, shape.y) : std::to_string(shape.x);
}

bool exceeds(Dim3 shape, const int (&limit)[3]) {
  return std::cmp_greater(shape.x, limit[0]) || std::cmp_greater(shape.y, limit[1]) ||
         std::cmp_greater(shape.z, limit[2]);
}

std::string limit_text(const int (&limit)[3]) {
  return fmt::format("{}×{}×{}", limit[0], limit[1], limit[2]);
}

[[noreturn]] void reject(const KernelLaunch& asked, cudaError_t code, const std::string& what,
                         std::string cause) {
  throw ApiError{code, fmt::format("of {} {}, so nothing runs", asked.title, what),
                 std::move(cause), false};
}

void check_shape(const KernelLaunch& asked, const cudaDeviceProp& limits) {
  const Dim3 grid = asked.config.grid;
  const Dim3 block = asked.config.block;
  const std::string shape = fmt::format("asks for {} block{} of {} threads", shape_text(grid),
                                        grid.count() == 1 ? "" : "s", shape_text(block));
  const auto fail = [&](const std::string& why, const char* cause) {
    reject(asked, cudaErrorInvalidConfiguration, shape + why, cause);
  };
  if (grid.x == 0 || grid.y == 0 || grid.z == 0 || block.count() == 0) {
    // A library that labels a launch also chooses its grid.
    fail("", asked.label.empty()
                 ? "Round the number of blocks up, (n + block - 1) / block, and launch nothing "
                   "when there is no work."
                 : "Its range is empty, or runs backwards, in one dimension. Launch nothing when "
                   "there is no work.");
  }
  if (exceeds(block, limits.maxThreadsDim) ||
      std::cmp_greater(block.count(), limits.maxThreadsPerBlock)) {
    fail(fmt::format(", where a block holds {} at most, within {}", limits.maxThreadsPerBlock,
                     limit_text(limits.maxThreadsDim)),
         "The order is <<<blocks, threads>>>: keep the block small, such as 256 threads, and let "
         "the number of blocks grow with the data.");
  }
  if (exceeds(grid, limits.maxGridSize)) {
    fail(fmt::format(", where a grid must fit {}", limit_text(limits.maxGridSize)),
         "Put the long dimension in x, or let each thread loop over several elements.");
  }
}

void check_resources(const KernelLaunch& asked, const cudaFuncAttributes& attributes,
                     const cudaDeviceProp& limits) {
  const LaunchConfig& launch = asked.config;
  if (std::cmp_greater(launch.dynamic_shared_bytes, attributes.maxDynamicSharedSizeBytes)) {
    reject(asked, cudaErrorInvalidValue,
           fmt::format("asks for {} bytes of dynamic shared memory, where {} are to be had",
                       launch.dynamic_shared_bytes, attributes.maxDynamicSharedSizeBytes),
           fmt::format("Give each block less, or raise the limit with cudaFuncSetAttribute: this "
                       "device allows {} bytes in all.",
                       limits.sharedMemPerBlockOptin));
  }
  if (std::cmp_greater(launch.block.count(), attributes.maxThreadsPerBlock)) {
    reject(asked, cudaErrorLaunchOutOfResources,
           fmt::format("asks for blocks of {} threads, where this kernel allows {}",
                       launch.block.count(), attributes.maxThreadsPerBlock),
           "Its __launch_bounds__, or the registers that it needs, limit the size of a block.");
  }
  if (launch.cooperative && launch.grid.count() > launch.resident_blocks) {
    reject(asked, cudaErrorCooperativeLaunchTooLarge,
           fmt::format("asks for {} cooperating blocks, where the device holds {} at once",
                       launch.grid.count(), launch.resident_blocks),
           "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor.");
  }
}

/// Such a grid is legal, and on a card merely slow. Here it would look like an endless loop.
void warn_of_a_huge_grid(Runtime& runtime, const KernelLaunch& asked, const CallStack& stack) {
  constexpr double kHugeThreads = 1U << 31;
  const double threads = 1.0 * asked.config.grid.count() * asked.config.block.count();
  const std::size_t bytes = runtime.heap.allocated_bytes();
  if (threads < kHugeThreads || threads < static_cast<double>(bytes) ||
      runtime.settings.options.sample_steps != 0)
    return;
  runtime.reporter.record(
      {.kind = FindingKind::kLaunch,
       .severity = Severity::kWarning,
       .message = fmt::format(
           "The grid of {} is huge: {} blocks of {} threads, for {} bytes of device memory.",
           asked.title, shape_text(asked.config.grid), shape_text(asked.config.block), bytes),
       .cause = "The simulator needs minutes or hours for so many threads. Size the grid from the "
                "data, (n + block - 1) / block: a negative int becomes a huge count.",
       .kernel = asked.name,
       .sites = {runtime.reporter.line_of(stack).noted("launched here")}},
      runtime.scheduler.timeline.now());
}

}  // namespace

StreamAction prepare_launch(Runtime& runtime, const void* host_function, Configuration shape,
                            void** arguments) {
  const Card& card = runtime.card();
  const int device = this_thread().device;
  RegisteredKernel& function = runtime.registry.function(host_function);
  const Kernel& kernel = runtime.registry.kernel(function, device, card);
  KernelLaunch asked{.kernel = &kernel,
                     .module = runtime.registry.load(*function.binary, device, card).module.get(),
                     .config = {.grid = {shape.grid.x, shape.grid.y, shape.grid.z},
                                .block = {shape.block.x, shape.block.y, shape.block.z},
                                .dynamic_shared_bytes = shape.shared,
                                .cooperative = shape.cooperative},
                     .name = report::plain_name(kernel.name),
                     .host_stack = address_of(__builtin_frame_address(0))};
  asked.title = "kernel " + asked.name;
  LaunchConfig& launch = asked.config;
  launch.parameters.resize(kernel.parameter_bytes);
  for (const Parameter& parameter : kernel.parameters) {
    std::memcpy(launch.parameters.data() + parameter.offset, *arguments++, parameter.size);
  }
  std::vector<Address> pointers;
  add_pointers(launch.parameters.data(), launch.parameters.size(), pointers);
  runtime.library->on_launch(asked, pointers);
  for (const Address pointer : pointers) {
    if (AllocationRecord* record = runtime.heap.record_at(pointer)) record->given_to_kernel = true;
  }

  const StreamId stream = runtime.stream(shape.stream);
  if (runtime.scheduler.timeline.find(stream)->device != device) {
    reject(asked, cudaErrorInvalidResourceHandle, "names a stream of another device",
           "Call cudaSetDevice for the device on which the stream was created.");
  }
  const cudaDeviceProp limits = properties_of(card, device);
  check_shape(asked, limits);

  const cudaFuncAttributes attributes = attributes_of(runtime, function);
  const int threads = static_cast<int>(launch.block.count());
  const int blocks = resident_blocks(card, attributes, threads, shape.shared);
  launch.multiprocessors = card.multiprocessors;
  launch.resident_blocks = std::max(blocks, 1) * card.multiprocessors;
  check_resources(asked, attributes, limits);
  warn_of_a_huge_grid(runtime, asked, shape.stack);
  if (!runtime.settings.ptxas.empty()) {
    const int resident_threads = blocks * ((threads + 31) / 32 * 32);
    asked.registers = attributes.numRegs;
    asked.spills = attributes.localSizeBytes > asked.kernel->local_bytes;
    asked.occupancy = 1.0 * resident_threads / card.threads_per_multiprocessor;
  }

  Operation work{.title = asked.title, .issued = std::move(shape.stack)};
  if (runtime.settings.options.checks) {
    work.host_memory = reachable_host_memory(runtime, *function.binary, std::move(pointers));
  }
  work.action = std::move(asked);
  return [work = std::move(work)](Runtime& later, cudaStream_t handle) {
    later.scheduler.submit(later.stream(handle), work);
    note_launch(later.scheduler.timeline.now());
  };
}

}  // namespace gpulab::sim::runtime
