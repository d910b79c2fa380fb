#include "simulator/runtime/recording/recorder.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "simulator/runtime/transfer_checks.hpp"

namespace gpulab::sim::runtime::recording {
namespace {

// Under the grader's limit on a file. A longer recording is cut, and its replay fails.
constexpr std::size_t kMostRecordedBytes = std::size_t{1536} << 20;
constexpr std::size_t kComparedBytes = DeviceMemory::kManagedBlockBytes;

struct Recorder {
  std::FILE* file;
  std::size_t bytes = 0;
  double host_seconds = 0;
  std::size_t module_count = 0;
  std::map<const Module*, std::size_t> modules;
  /// Of each block of pinned and managed memory, as a replay has it; by the allocation's id.
  std::map<std::uint64_t, std::vector<std::size_t>> hashes;
};

Recorder* recorder = nullptr;

std::string_view chars_at(const std::byte* first, std::size_t count) {
  return {reinterpret_cast<const char*>(first), count};
}

template <class Map>
void put_map(const Map& entries) {
  put(entries.size());
  for (const auto& [key, value] : entries) put(key, value);
}

void put_action(const MemoryCopy& copy) {
  put(CopyFields{copy.to, copy.from, copy.extent});
  if (copy.from.allocation != 0 || copy.to.allocation == 0) return;
  const Endpoint from{copy.from, copy.extent};
  for (std::size_t row = 0; row < from.row_count(); ++row)
    put_bytes(pointer_to(from.row(row)), copy.extent.width);
}

void put_action(const KernelLaunch& launch) {
  const LaunchConfig& config = launch.config;
  put(LaunchFields{recorder->modules.at(launch.module), config.grid, config.block,
                   config.dynamic_shared_bytes, config.cooperative});
  put_text(launch.kernel->name);
  put_text(chars_at(config.parameters.data(), config.parameters.size()));
}

void put_action(const EventRecord&) {}
void put_action(const LibraryWork&) {}  // It is host code, and no exercise is linked with any.
void put_action(const auto& plain) { put(plain); }

std::size_t hash_of_fresh(std::size_t count) {
  std::vector<std::byte> fresh(count);
  fill_fresh(fresh.data(), count);
  return std::hash<std::string_view>()(chars_at(fresh.data(), count));
}

void compare_shared_memory(const DeviceMemory& memory, bool notes_changes) {
  if (recorder == nullptr) return;
  for (const auto& [address, allocation] : memory.allocations()) {
    if (!allocation->host_visible() || allocation->freed) continue;
    std::vector<std::size_t>& hashes = recorder->hashes[allocation->id];
    for (std::size_t at = 0; at < allocation->size; at += kComparedBytes) {
      const std::string_view block =
          chars_at(allocation->bytes + at, std::min(kComparedBytes, allocation->size - at));
      if (at / kComparedBytes == hashes.size()) hashes.push_back(hash_of_fresh(block.size()));
      const std::size_t hash = std::hash<std::string_view>()(block);
      if (std::exchange(hashes[at / kComparedBytes], hash) == hash || !notes_changes) continue;
      put(Step::kHostWrite, address + at);
      put_text(block);
    }
  }
}

}  // namespace

void start(int file) {
  if (std::FILE* opened = fdopen(file, "w")) recorder = new Recorder{opened};
}

void put_bytes(const void* first, std::size_t count) {
  if (recorder == nullptr || count == 0) return;
  recorder->bytes += count;
  if (recorder->bytes <= kMostRecordedBytes) std::fwrite(first, 1, count, recorder->file);
}

void put_text(std::string_view text) {
  put(text.size());
  put_bytes(text.data(), text.size());
  put('\0');
}

void note_load(const Module& module, int device, std::span<const std::string_view> texts) {
  if (recorder == nullptr) return;
  recorder->modules[&module] = recorder->module_count++;
  put(Step::kLoad, device, texts.size());
  for (const std::string_view text : texts) put_text(text);
}

void note_find(Step step, const Module& module, std::string_view name) {
  if (recorder == nullptr) return;
  put(step, recorder->modules.at(&module));
  put_text(name);
}

void note_host_delay(double seconds) {
  if (recorder != nullptr) recorder->host_seconds += seconds;
}

void note_submit(StreamId id, const Stream& stream, const Operation& work) {
  if (recorder == nullptr) return;
  put(Step::kSubmit, SubmitStep{std::exchange(recorder->host_seconds, 0), id, stream.device,
                                stream.blocking, work.returns_early, work.action.index()});
  put_map(stream.clock);
  std::visit([](const auto& action) { put_action(action); }, work.action);
}

void note_wait(const VectorClock& point, const DeviceMemory& memory) {
  if (recorder == nullptr) return;
  put(Step::kWait, WaitStep{std::exchange(recorder->host_seconds, 0), memory.heap_limit});
  put_map(point);
  put_map(memory.textures);
  put_map(memory.conditions);
}

void note_host_writes(const DeviceMemory& memory) { compare_shared_memory(memory, true); }
void skip_device_writes(const DeviceMemory& memory) { compare_shared_memory(memory, false); }

}  // namespace gpulab::sim::runtime::recording
