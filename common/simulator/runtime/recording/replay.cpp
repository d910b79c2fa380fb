#include "simulator/runtime/recording/replay.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "simulator/runtime/kernel_launch.hpp"
#include "simulator/runtime/recording/format.hpp"
#include "simulator/runtime/transfer.hpp"

namespace gpulab::sim::runtime::recording {
namespace {

template <class Action>
bool is_action(std::size_t index) {
  return index == decltype(Operation::action)(Action{}).index();
}

class Replayer {
 public:
  Replayer(Runtime& runtime, std::string_view recording, bool allows_library)
      : runtime_(runtime),
        memory_(runtime.heap.memory),
        reader_(recording),
        allows_library_(allows_library) {}

  void run() {
    runtime_.scheduler.watches_the_host = false;
    while (!reader_.is_done()) take_step();
    runtime_.wait_for(runtime_.scheduler.timeline.end_of_all());
    // Heap::leaks goes by call stacks, and a recording has none.
    for (const AllocationRecord* record : runtime_.heap.live()) {
      if (record->library_owned || record->free_pending ||
          record->allocation->kind == MemoryKind::kRegistered)
        continue;
      runtime_.reporter.record({.kind = FindingKind::kLeak, .severity = Severity::kWarning}, 0);
    }
  }

 private:
  void take_step() {
    switch (const auto step = reader_.field<Step>()) {
      case Step::kAllocate:
        return allocate(reader_.field<AllocateStep>());
      case Step::kRelease:
        return release(reader_.field<std::uint64_t>());
      case Step::kLoad:
        return load();
      case Step::kFindKernel:
      case Step::kFindVariable:
        return find(step);
      case Step::kSubmit:
        return submit(reader_.field<SubmitStep>());
      case Step::kHostWrite:
        return write_as_host(reader_.field<Address>());
      case Step::kWait:
        return wait(reader_.field<WaitStep>());
      case Step::kDeviceQuery:
        return runtime_.library->on_device_query();
      case Step::kLibraryEvent:
        require_valid(allows_library_);
        return runtime_.library->replay_event(reader_);
    }
    require_valid(false);
  }

  void allocate(const AllocateStep& step) {
    Heap& heap = runtime_.heap;
    const std::size_t capacity = runtime_.card(step.device).memory_mib << 20;
    if (step.kind == MemoryKind::kRegistered) {
      // The addresses are those of the other process, so the bytes lie elsewhere.
      require_valid(!DeviceMemory::places_memory_in(step.address, step.size));
      heap.adopt(pointer_to(step.address), step.size, step.device);
      std::byte* bytes = registered_.emplace_back(step.size).data();
      fill_fresh(bytes, step.size);
      heap.latest().allocation->bytes = bytes;
      return;
    }
    require_valid(step.kind == MemoryKind::kDevice || step.kind == MemoryKind::kPinned ||
                  step.kind == MemoryKind::kManaged);
    require_valid(heap.allocate(step.size, step.kind, step.device, capacity).address ==
                  step.address);
    // As a graph's memory, it is freed by a step of its own, and not by a MemoryRelease.
    heap.latest().graphs.emplace();
  }

  void release(std::uint64_t id) {
    AllocationRecord* record = runtime_.heap.record_of(id);
    require_valid(record != nullptr && record->allocation != nullptr);
    runtime_.heap.release(*record, {});
  }

  void load() {
    const auto device = reader_.field<int>();
    Binary& binary = runtime_.registry.binaries.emplace_back();
    Binary::Loaded& loaded = binary.loaded[device];
    for (auto left = reader_.field<std::size_t>(); left > 0; --left)
      loaded.texts.push_back(reader_.text());
    require_valid(!loaded.texts.empty());
    runtime_.registry.read_texts(loaded, device);
  }

  Binary& binary(std::size_t module) { return runtime_.registry.binaries.at(module); }
  Module& module(std::size_t number) { return *binary(number).loaded.begin()->second.module; }

  void find(Step step) {
    Module& searched = module(reader_.field<std::size_t>());
    if (step == Step::kFindKernel) {
      searched.kernel(reader_.text());
    } else {
      searched.variable(reader_.text());
    }
  }

  void write_as_host(Address address) {
    const std::string_view bytes = reader_.text();
    const Allocation* to = memory_.find(address);
    require_valid(to != nullptr && to->host_visible() && !to->freed &&
                  to->contains(address, bytes.size()));
    std::memcpy(to->bytes + (address - to->address), bytes.data(), bytes.size());
  }

  void delay_host(double seconds) {
    if (seconds > 0) runtime_.scheduler.delay_host({{seconds, seconds, seconds}});
  }

  /// In this process's numbers for the streams.
  VectorClock read_point() {
    VectorClock point;
    for (const auto& [stream, sequence] : reader_.map<VectorClock>()) {
      require_valid(sequence <= runtime_.scheduler.timeline.now());
      point[streams_.at(stream)] = sequence;
    }
    return point;
  }

  void wait(const WaitStep& step) {
    delay_host(step.host_seconds);
    const VectorClock point = read_point();
    memory_.heap_limit = step.heap_limit;
    memory_.textures = reader_.map<decltype(memory_.textures)>();
    for (const auto& [handle, texture] : memory_.textures) {
      const std::uint8_t bits = texture.channel.bits;
      require_valid(texture.channels <= 4 && texture.channel.packed == 1 &&
                    (bits == 8 || bits == 16 || bits == 32) &&
                    std::ranges::min(texture.extent) > 0);
    }
    memory_.conditions = reader_.map<decltype(memory_.conditions)>();
    runtime_.wait_for(point);
  }

  void submit(const SubmitStep& step) {
    delay_host(step.host_seconds);
    std::ignore = runtime_.card(step.device);
    this_thread().device = step.device;
    Timeline& timeline = runtime_.scheduler.timeline;
    const bool is_default = step.stream < runtime_.cards.size();
    if (!streams_.contains(step.stream))
      streams_[step.stream] =
          is_default ? step.stream : timeline.create({step.device, step.blocking});
    const StreamId stream = streams_[step.stream];
    timeline.hold_until(stream, read_point());
    if (is_action<KernelLaunch>(step.action))
      return launch(is_default ? nullptr : static_cast<cudaStream_t>(pointer_to(stream)));

    Operation work{.action = EventRecord{std::make_shared<double>()},
                   .title = "a recorded call",
                   .returns_early = step.returns_early};
    if (is_action<MemoryCopy>(step.action)) read_copy(work);
    if (is_action<MemoryFill>(step.action)) work.action = read_fill();
    if (is_action<MemoryAcquire>(step.action)) work.action = MemoryAcquire{read_allocation(false)};
    if (is_action<MemoryRelease>(step.action)) work.action = MemoryRelease{read_allocation(true)};
    if (is_action<MemoryPrefetch>(step.action)) {
      const auto prefetch = reader_.field<MemoryPrefetch>();
      if (prefetch.place != ManagedPages::kHost) std::ignore = runtime_.card(prefetch.place);
      work.action = prefetch;
    }
    runtime_.scheduler.submit(stream, std::move(work));
  }

  /// A graph keeps its memory after its last free, and that is no leak.
  std::uint64_t read_allocation(bool is_freed) {
    const auto id = reader_.field<std::uint64_t>();
    if (AllocationRecord* record = runtime_.heap.record_of(id)) record->free_pending = is_freed;
    return id;
  }

  /// Rows that must lie in an allocation, since this process has none of the other's own memory.
  PitchedRows allocated(PitchedRows rows, cudaExtent extent) {
    const long double bytes = 1.0L * extent.width * extent.height * extent.depth;
    require_valid(bytes > 0 && bytes <= DeviceMemory::kMaxAllocation);
    const Endpoint end =
        locate(runtime_, {rows.first, rows.pitch, rows.slice_pitch}, extent, "end");
    require_valid(end.allocation != nullptr);
    return end.rows;
  }

  void read_copy(Operation& work) {
    const auto [to, from, extent] = reader_.field<CopyFields>();
    if (to.allocation == 0 && from.allocation == 0) return;
    MemoryCopy copy{.extent = extent};
    if (to.allocation != 0) copy.to = allocated(to, extent);
    if (from.allocation != 0) copy.from = allocated(from, extent);
    const std::size_t slice = extent.width * extent.height;
    if (to.allocation == 0) {
      copy.staged = std::make_unique<std::byte[]>(slice * extent.depth);
      copy.to = {copy.staged.get(), extent.width, slice};
    }
    if (from.allocation == 0)
      copy.from = {reader_.bytes(slice * extent.depth).data(), extent.width, slice};
    work.action = std::move(copy);
  }

  MemoryFill read_fill() {
    auto fill = reader_.field<MemoryFill>();
    fill.to = allocated(fill.to, fill.extent);
    require_valid(fill.element_bytes > 0 && fill.element_bytes <= sizeof fill.value &&
                  fill.extent.width % fill.element_bytes == 0);
    return fill;
  }

  void launch(cudaStream_t stream) {
    const auto fields = reader_.field<LaunchFields>();
    const std::string_view name = reader_.text();
    const std::string_view parameters = reader_.text();
    const Kernel* kernel = module(fields.module).kernel(name);
    require_valid(kernel != nullptr && kernel->parameter_bytes == parameters.size());
    std::vector<void*> arguments;
    arguments.reserve(kernel->parameters.size());
    for (const Parameter& parameter : kernel->parameters)
      arguments.push_back(const_cast<char*>(parameters.data()) + parameter.offset);
    // Any program may raise its limit on shared memory to the card's.
    const std::size_t most_shared = properties_of(runtime_.card(), 0).sharedMemPerBlockOptin;
    runtime_.registry.functions.try_emplace(
        kernel, RegisteredKernel{&binary(fields.module), std::string(name),
                                 static_cast<int>(most_shared - kernel->static_shared_bytes)});
    const Configuration shape{{fields.grid.x, fields.grid.y, fields.grid.z},
                              {fields.block.x, fields.block.y, fields.block.z},
                              fields.dynamic_shared_bytes,
                              stream,
                              fields.cooperative};
    prepare_launch(runtime_, kernel, shape, arguments.data())(runtime_, stream);
  }

  Runtime& runtime_;
  DeviceMemory& memory_;
  Reader reader_;
  bool allows_library_;
  std::map<StreamId, StreamId> streams_;  // By their numbers in the recording.
  std::deque<std::vector<std::byte>> registered_;
};

}  // namespace

void replay(int file, bool allows_library) {
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  if (size == 0) return;
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  const cudaError_t status = query("the replay", [&](Runtime& runtime) {
    require_valid(bytes != MAP_FAILED);
    // Never destroyed: work that is pending at the exit may use its memory.
    static auto& replayer =
        *new Replayer(runtime, {static_cast<const char*>(bytes), size}, allows_library);
    replayer.run();
  });
  if (status != cudaSuccess) refuse_here("a recorded call fails");
}

}  // namespace gpulab::sim::runtime::recording
