#include "simulator/runtime/heap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "simulator/report/names.hpp"
#include "simulator/runtime/host_watch.hpp"
#include "simulator/runtime/recording/recorder.hpp"

namespace gpulab::sim::runtime {

namespace {

/// With the simulator's records of it, and the rest of its last page.
std::size_t host_cost(std::size_t size, MemoryKind kind) {
  return size + (kind == MemoryKind::kDevice ? 1024 : 5120);
}

}  // namespace

std::string labelled_name(std::string_view noun, const std::string& label, const Site& allocated) {
  if (!label.empty()) return fmt::format("{} \"{}\"", noun, label);
  const std::string variable =
      report::assigned_name(report::source_line(allocated.file, allocated.line - 1),
                            report::source_line(allocated.file, allocated.line));
  return variable.empty() ? fmt::format("a {} with no label", noun)
                          : fmt::format("{} {}", noun, variable);
}

void Heap::remember(Allocation& allocation, int device) {
  records_[allocation.id] = {&allocation, device, allocation.size, capture_stack()};
  recording::put(
      recording::Step::kAllocate,
      recording::AllocateStep{allocation.address, allocation.size, allocation.kind, device});
  latest_id_ = allocation.id;
  allocated_bytes_ += allocation.size;
}

std::string Heap::holdings() const {
  const std::size_t count = records_.size() - freed_.size();
  if (count == 0) return {};
  return fmt::format(", on top of {} in {} earlier allocation{}", allocated_bytes_, count,
                     count == 1 ? "" : "s");
}

Allocation& Heap::allocate(std::size_t size, MemoryKind kind, int device, std::size_t capacity) {
  const auto fail = [&](const std::string& why) {
    return ApiError{cudaErrorMemoryAllocation,
                    fmt::format("was asked for {} bytes{}, and {}", size, holdings(), why),
                    "Look at how the size is computed (a negative int becomes a huge size), and at "
                    "any loop that allocates and does not free."};
  };
  const std::size_t room = capacity - used_[device];
  if (kind == MemoryKind::kDevice && size > room)
    throw fail(fmt::format("the device has {} free", room));
  if (size > DeviceMemory::kMaxAllocation)
    throw fail("the simulator holds less than 4 GiB in one allocation");
  if (host_used_ + host_cost(size, kind) > host_limit_) {
    throw fail(
        fmt::format("the simulator may use {} MiB here, with its records", host_limit_ >> 20));
  }
  Allocation* allocation = memory.allocate(size, kind);
  if (allocation == nullptr) throw fail("this computer has no room for the simulator to hold them");
  if (kind == MemoryKind::kManaged && tracks_managed_pages_) managed.track(*allocation);
  host_used_ += host_cost(size, kind);
  if (kind == MemoryKind::kDevice) used_[device] += size;
  remember(*allocation, device);
  return *allocation;
}

void Heap::adopt(void* host, std::size_t size, int device) {
  Allocation* allocation = memory.adopt(host, size);
  if (allocation == nullptr) {
    throw ApiError{cudaErrorHostMemoryAlreadyRegistered, "was given memory that is pinned already",
                   "Register each range once, and only ordinary host memory."};
  }
  remember(*allocation, device);
}

AllocationRecord& Heap::to_free(const void* pointer) {
  const Allocation* allocation = memory.find(address_of(pointer));
  AllocationRecord* record = allocation != nullptr ? record_of(allocation->id) : nullptr;
  if (record == nullptr) {
    throw misuse(cudaErrorInvalidValue, "was given a pointer that CUDA did not allocate",
                 "Memory from new or malloc goes back through delete or free.");
  }
  if (allocation->freed || record->free_pending) {
    throw misuse(cudaErrorInvalidValue,
                 fmt::format("was given {}, which is freed already", describe(*allocation)),
                 "Each allocation is freed once: look for a second call, or for a copy of an "
                 "object that owns it.",
                 {reporter_.line_of(record->freed).noted("freed here first")});
  }
  if (allocation->address != address_of(pointer)) {
    throw misuse(cudaErrorInvalidValue,
                 fmt::format("was given a pointer {} bytes into {}",
                             address_of(pointer) - allocation->address, describe(*allocation)),
                 "Keep the pointer that the allocation returned, and free that.");
  }
  return *record;
}

void Heap::release(AllocationRecord& record, CallStack freed) {
  Allocation& allocation = *record.allocation;
  recording::put(recording::Step::kRelease, allocation.id);
  allocation.size = record.size;
  allocated_bytes_ -= record.size;
  if (allocation.kind == MemoryKind::kDevice) used_[record.device] -= record.size;
  if (allocation.kind != MemoryKind::kRegistered)
    host_used_ -= host_cost(record.size, allocation.kind);
  host_watch::forget_memory({allocation.address, allocation.address + allocation.size});
  managed.forget(allocation);
  record.freed = std::move(freed);
  record.allocation = nullptr;
  freed_.push_back(allocation.id);
  memory.release(allocation);
  if (freed_.size() > DeviceMemory::kQuarantine) {
    records_.erase(freed_.front());
    freed_.pop_front();
  }
}

void Heap::release_device(int device) {
  const CallStack stack = capture_stack();
  for (AllocationRecord* record : live()) {
    if (record->device == device && record->pool == nullptr) release(*record, stack);
  }
}

AllocationRecord* Heap::record_of(std::uint64_t id) {
  const auto found = records_.find(id);
  return found != records_.end() ? &found->second : nullptr;
}

AllocationRecord* Heap::record_at(Address address) {
  const Allocation* allocation = memory.find(address);
  return allocation != nullptr && !allocation->freed ? record_of(allocation->id) : nullptr;
}

std::vector<AllocationRecord*> Heap::live() {
  std::vector<AllocationRecord*> result;
  for (auto& [id, record] : records_) {
    if (record.allocation != nullptr) result.push_back(&record);
  }
  return result;
}

report::MemoryNotes Heap::notes_on(std::uint64_t id) {
  const AllocationRecord* record = record_of(id);
  if (record == nullptr) return {};
  report::MemoryNotes notes{.allocated = reporter_.line_of(record->allocated),
                            .freed = reporter_.line_of(record->freed),
                            .pitch = record->pitch,
                            .row_bytes = record->row_bytes,
                            .copied_bytes = record->copied_bytes};
  if (record->label) {
    notes.name = labelled_name(record->advice->noun, *record->label, notes.allocated);
    notes.advice = record->advice;
    notes.header = record->header;
  } else {
    const std::string line = report::source_line(notes.allocated.file, notes.allocated.line);
    notes.name = report::allocated_name(line);
    if (notes.name.empty()) notes.name = report::buffer_name(line);
  }
  return notes;
}

std::string Heap::describe(const Allocation& allocation) {
  const std::string name = record_of(allocation.id) != nullptr
                               ? notes_on(allocation.id).name
                               : report::plain_name(allocation.name);
  return name.empty() ? fmt::format("an allocation of {} bytes", allocation.size) : name;
}

std::vector<Finding> Heap::leaks() {
  std::vector<Finding> found;
  // Naming an allocation reads its source file, so those from one place are named once.
  std::map<CallStack, std::uint64_t> counts;
  for (const AllocationRecord* record : live()) ++counts[record->allocated];
  for (const AllocationRecord* record : live()) {
    if (record->library_owned || record->allocation->kind == MemoryKind::kRegistered) continue;
    const std::uint64_t count = std::exchange(counts[record->allocated], 0);
    if (count == 0) continue;
    const report::MemoryNotes notes = notes_on(record->allocation->id);
    if (notes.allocated.file.empty()) continue;
    std::string cause(notes.advice->never_freed);
    if (!record->label && record->allocation->kind == MemoryKind::kPinned) {
      cause = "Pinned memory needs its cudaFreeHost, on every path out of the function.";
    }
    found.push_back(
        {.kind = FindingKind::kLeak,
         .severity = Severity::kWarning,
         .message = fmt::format("The {} bytes {} are never freed.", record->size - notes.header,
                                notes.name.empty() ? "allocated here" : "of " + notes.name),
         .cause = cause,
         .count = count,
         .sites = {notes.allocated.noted("allocated here")}});
  }
  return found;
}

}  // namespace gpulab::sim::runtime
