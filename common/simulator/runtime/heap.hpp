#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulator/exec/device_memory.hpp"
#include "simulator/report/wording.hpp"
#include "simulator/runtime/call_stack.hpp"
#include "simulator/runtime/managed_pages.hpp"
#include "simulator/runtime/reporter.hpp"

namespace gpulab::sim::runtime {

/// Where an allocation came from, and where it went.
struct AllocationRecord {
  Allocation* allocation = nullptr;  ///< Null once it is freed.
  int device = 0;
  std::size_t size = 0;  ///< As asked for; Allocation::size leaves out a library's padding.
  CallStack allocated;
  CallStack freed;
  std::optional<std::string> label;  ///< If a library allocated it.
  const report::MemoryAdvice* advice = &report::kCudaAdvice;
  std::size_t header = 0;      ///< Bytes that the library keeps before the student's data.
  bool library_owned = false;  ///< The library's own, and no concern of the student's.
  bool free_pending = false;   ///< cudaFreeAsync has been called.
  std::size_t pitch = 0;       ///< With `row_bytes`, if cudaMallocPitch made it.
  std::size_t row_bytes = 0;
  std::size_t copied_bytes = 0;  ///< How many the latest copy or fill set.
  bool given_to_kernel = false;
  bool filled_by_atomics = false;  ///< Its kernel may have taken its places from a counter.
  const void* pool = nullptr;      ///< If it came from one.
  /// Set if a graph allocates it. It keeps its address, and is held until those graphs are gone.
  std::optional<std::weak_ptr<void>> graphs;
};

/// The memory that the program has allocated, with its history.
class Heap {
 public:
  /// All allocations together may take `host_limit` bytes of the host's memory.
  Heap(Reporter& reporter, std::size_t host_limit, bool tracks_managed_pages)
      : reporter_(reporter), host_limit_(host_limit), tracks_managed_pages_(tracks_managed_pages) {}

  /// Throws ApiError if the device, whose memory is `capacity`, or the host has no room.
  Allocation& allocate(std::size_t size, MemoryKind kind, int device, std::size_t capacity);
  /// Makes the host's own memory known. Throws ApiError if some of it is known already.
  void adopt(void* host, std::size_t size, int device);
  /// The live allocation that starts at `pointer`, for a call that frees it. Throws ApiError.
  AllocationRecord& to_free(const void* pointer);
  void release(AllocationRecord& record, CallStack freed);
  /// All but what came from a pool, as cudaDeviceReset does.
  void release_device(int device);

  /// Null for a module's variable, and for memory that was freed long ago.
  AllocationRecord* record_of(std::uint64_t id);
  /// That of the live allocation which holds `address`, or null.
  AllocationRecord* record_at(Address address);
  /// The live allocations, oldest first.
  std::vector<AllocationRecord*> live();
  [[nodiscard]] std::size_t used_on(int device) { return used_[device]; }
  /// What the program has allocated and not freed, of every kind.
  [[nodiscard]] std::size_t allocated_bytes() const { return allocated_bytes_; }
  [[nodiscard]] std::uint64_t latest_id() const { return latest_id_; }
  AllocationRecord& latest() { return records_.at(latest_id_); }

  report::MemoryNotes notes_on(std::uint64_t id);
  /// A phrase for an allocation: its name if it has one, else its size.
  std::string describe(const Allocation& allocation);
  [[nodiscard]] std::vector<Finding> leaks();

  DeviceMemory memory;
  ManagedPages managed;

 private:
  [[nodiscard]] std::string holdings() const;
  void remember(Allocation& allocation, int device);

  Reporter& reporter_;
  std::size_t host_limit_;
  bool tracks_managed_pages_;
  std::size_t host_used_ = 0;
  std::size_t allocated_bytes_ = 0;
  std::map<std::uint64_t, AllocationRecord> records_;
  std::deque<std::uint64_t> freed_;
  std::map<int, std::size_t> used_;
  std::uint64_t latest_id_ = 0;
};

/// A library's allocation as a finding calls it: by its label, or else by its variable.
std::string labelled_name(std::string_view noun, const std::string& label, const Site& allocated);

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) { return reinterpret_cast<void*>(address); }

}  // namespace gpulab::sim::runtime
