#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "simulator/exec/texture.hpp"
#include "simulator/exec/written_bytes.hpp"

namespace gpulab::sim {

using Address = std::uint64_t;
struct KernelProgram;

enum class MemoryKind : std::uint8_t {
  kDevice,      ///< The host faults if it touches the address.
  kVariable,    ///< A `__device__` variable, or from a kernel's `malloc`; hidden too.
  kConstant,    ///< A module's `__constant__` variable; hidden from the host too.
  kPinned,      ///< The address is a host pointer, at the start of pages of its own.
  kManaged,     ///< Likewise.
  kRegistered,  ///< The host's own memory, made known by DeviceMemory::adopt.
};

struct Allocation {
  std::uint64_t id = 0;  ///< Counts from 1, and is never used twice.
  Address address = 0;
  std::size_t size = 0;
  MemoryKind kind = MemoryKind::kDevice;
  std::string name;  ///< A variable's name, or any label that the owner sets; copied to findings.
  bool freed = false;
  bool read_only = false;        ///< Registered memory that the device may not write.
  bool library_scratch = false;  ///< Volatile accesses to it never race.
  std::size_t first_valid = 0;   ///< The student's lines may not touch the bytes before this.
  std::byte* bytes = nullptr;    ///< The contents; null once freed.
  WrittenBytes written;
  std::size_t gap = 0;  ///< How much address space on each side belongs to nothing else.
  /// It may hold output that a sampled launch left out, or values computed from such output.
  bool incomplete = false;
  std::uint64_t host_writes = 0;  ///< How many copies and fills have changed it.
  /// The kernels that have read it and then written it. Their next launch is likely to do the same.
  std::vector<const KernelProgram*> updated_by;

  [[nodiscard]] bool host_visible() const { return kind >= MemoryKind::kPinned; }
  [[nodiscard]] bool contains(Address first, std::size_t count = 1) const {
    return first >= address && count <= size && first - address <= size - count;
  }
};

/// All memory that kernels can reach. Not thread-safe: one call, or one launch, at a time.
///
/// Allocations lie far apart and freed ones are remembered, so a stray address can be traced to
/// the allocation that it came from. Pages of pinned and managed memory may be protected by the
/// caller, but must be readable and writable during any call here and during a launch.
class DeviceMemory {
 public:
  static constexpr std::size_t kMaxAllocation = (std::size_t{1} << 32) - 4096;
  /// How many freed allocations are remembered. A pointer to one is good until it is forgotten.
  static constexpr std::size_t kQuarantine = 4096;

  /// Managed memory moves in blocks of this size, so it starts at a multiple of it.
  static constexpr std::size_t kManagedBlockBytes = std::size_t{64} << 10;
  static constexpr std::size_t kDefaultHeapBytes = std::size_t{8} << 20;

  DeviceMemory() = default;
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory();

  /// Returns unwritten memory that is not zero, aligned to 512 bytes or more; or null if `size`
  /// is past kMaxAllocation or the machine refuses.
  Allocation* allocate(std::size_t size, MemoryKind kind = MemoryKind::kDevice);
  /// From now on, device memory of this size or more starts as zeros, whose pages cost nothing
  /// until they are touched. For a sample, which touches few.
  void leave_unfilled_from(std::size_t size) { least_unfilled_ = size; }
  /// Lets kernels use host memory. Returns null if it overlaps a live allocation or is too large.
  Allocation* adopt(void* host, std::size_t size);
  /// Frees a live allocation. Adopted memory is forgotten at once.
  void release(Allocation& allocation);

  /// The allocation, live or freed, that holds `address` (or is empty and starts there), or null.
  [[nodiscard]] Allocation* find(Address address) const;
  /// As find(), but also the allocation in whose surrounding gap `address` lies.
  [[nodiscard]] Allocation* nearest(Address address) const;
  /// Live and quarantined allocations, by address.
  [[nodiscard]] const std::map<Address, std::unique_ptr<Allocation>>& allocations() const {
    return allocations_;
  }
  [[nodiscard]] std::size_t live_bytes() const { return live_bytes_; }

  /// Whether `address` lies in the range set aside for memory that the host cannot touch.
  static constexpr bool is_device_address(Address address) {
    return address >= kFirstAddress && address < kLastAddress;
  }

  /// Whether allocate() might put memory of any kind in this range.
  static constexpr bool places_memory_in(Address first, std::size_t count) {
    return first < kLastAddress && first + count > kFirstHostAddress;
  }

  bool has_left_out_output = false;  ///< Some launch was sampled.
  std::size_t heap_bytes = 0;        ///< What kernels hold from their own `malloc`.
  std::size_t heap_limit = kDefaultHeapBytes;
  bool heap_was_full = false;                    ///< A kernel's `malloc` has returned null.
  std::map<std::uint64_t, Texture> textures;     ///< By handle.
  std::map<std::uint64_t, unsigned> conditions;  ///< Of graphs' conditional nodes, by handle.

 private:
  // Linux maps nothing here unasked, so the ranges need no reservation. Pinned and managed memory
  // lies in the first, so that a replay gets the same addresses.
  static constexpr Address kFirstHostAddress = 0x1800'0000'0000;
  static constexpr Address kFirstAddress = 0x2000'0000'0000;
  static constexpr Address kLastAddress = 0x5000'0000'0000;

  Address place(std::size_t size, std::size_t gap);
  Allocation* insert(Address address, std::size_t size, MemoryKind kind, std::byte* bytes);

  std::map<Address, std::unique_ptr<Allocation>> allocations_;
  std::deque<Address> quarantine_;
  Address next_address_ = kFirstAddress;
  Address next_host_address_ = kFirstHostAddress;
  std::uint64_t next_id_ = 1;
  std::size_t live_bytes_ = 0;
  std::size_t least_unfilled_ = SIZE_MAX;
};

// The host's side of an allocation. The caller has checked that it is live and holds the range.

void write_bytes(Allocation& to, std::size_t offset, const void* from, std::size_t count);
void read_bytes(const Allocation& from, std::size_t offset, void* to, std::size_t count);
void fill_bytes(Allocation& to, std::size_t offset, std::uint8_t value, std::size_t count);
/// Unwritten bytes stay unwritten in the copy. The ranges may overlap.
void copy_bytes(Allocation& to, std::size_t to_offset, const Allocation& from,
                std::size_t from_offset, std::size_t count);
/// Keeps the contents, but counts them as never written: for poisoning an output.
void mark_unwritten(Allocation& allocation, std::size_t offset, std::size_t count);
/// Whether anybody wrote the byte. The host's own stores to pinned and managed memory are
/// recognised by the fresh pattern being gone.
bool is_written(const Allocation& allocation, std::size_t offset);
/// The offset of the first byte in the range that nobody wrote, or `offset + count`.
std::size_t first_unwritten(const Allocation& allocation, std::size_t offset, std::size_t count);

/// Fills memory with the pattern of fresh memory: a NaN as float or double, and a huge integer.
void fill_fresh(std::byte* bytes, std::size_t count);

}  // namespace gpulab::sim
