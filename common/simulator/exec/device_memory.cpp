#include "simulator/exec/device_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "simulator/exec/fresh_pattern.hpp"

namespace gpulab::sim {
namespace {

constexpr std::size_t kDeviceGap = std::size_t{256} << 20;
constexpr std::size_t kHostGap = std::size_t{1} << 20;

// Past this many allocations they lie closer: addresses and the system's mappings would run out.
constexpr std::size_t kMostSpreadOut = 3 * DeviceMemory::kQuarantine;
constexpr std::size_t kCrowdedDeviceGap = std::size_t{1} << 20;

std::size_t whole_pages(std::size_t size) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return (std::max<std::size_t>(size, 1) + page - 1) / page * page;
}

std::size_t gap_around(std::size_t size, bool host_visible, bool crowded) {
  if (host_visible) return crowded ? 0 : kHostGap;
  return (crowded ? kCrowdedDeviceGap : kDeviceGap) + whole_pages(size);
}

std::byte* map_between_guards(Address wanted, std::size_t size, std::size_t gap, MemoryKind kind) {
  const std::size_t span = whole_pages(size) + 2 * gap;
  const std::size_t slack = kind == MemoryKind::kManaged ? DeviceMemory::kManagedBlockBytes : 0;
  void* start = mmap(reinterpret_cast<void*>(wanted), span + slack, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  if (slack != 0) {
    const std::size_t skipped = slack - reinterpret_cast<Address>(start) % slack;
    munmap(start, skipped);
    start = static_cast<std::byte*>(start) + skipped;
    if (skipped < slack) munmap(static_cast<std::byte*>(start) + span, slack - skipped);
  }
  std::byte* bytes = static_cast<std::byte*>(start) + gap;
  if (mprotect(bytes, whole_pages(size), PROT_READ | PROT_WRITE) == 0) return bytes;
  munmap(start, span);
  return nullptr;
}

bool has_own_pages(const Allocation& allocation) {
  return allocation.kind == MemoryKind::kPinned || allocation.kind == MemoryKind::kManaged;
}

/// Gives back whatever the allocation still holds.
void discard(const Allocation& allocation) {
  if (has_own_pages(allocation)) {
    munmap(reinterpret_cast<void*>(allocation.address - allocation.gap),
           whole_pages(allocation.size) + 2 * allocation.gap);
  } else if (!allocation.host_visible()) {
    std::free(allocation.bytes);
  }
}

void note_host_write(Allocation& to, std::size_t offset, std::size_t count) {
  to.written.set(offset, count, true);
  ++to.host_writes;
  // Memory with a header may have some padding too.
  if (to.size - count <= 2 * to.first_valid) to.incomplete = false;
}

}  // namespace

DeviceMemory::~DeviceMemory() {
  for (const auto& [address, allocation] : allocations_) discard(*allocation);
}

Allocation* DeviceMemory::allocate(std::size_t size, MemoryKind kind) {
  if (size > kMaxAllocation || kind == MemoryKind::kRegistered) return nullptr;
  const bool visible = kind >= MemoryKind::kPinned;
  const std::size_t gap = gap_around(size, visible, allocations_.size() >= kMostSpreadOut);
  Address address = visible ? 0 : place(size, gap);
  if (!visible && address == 0) return nullptr;
  auto* bytes = visible ? map_between_guards(next_host_address_, size, gap, kind)
                        : static_cast<std::byte*>(std::calloc(size + 1, 1));
  if (bytes == nullptr) return nullptr;
  if (visible) {
    address = reinterpret_cast<Address>(bytes);
    next_host_address_ += whole_pages(size) + 2 * gap + kManagedBlockBytes;
    if (next_host_address_ + 2 * kMaxAllocation > kFirstAddress)
      next_host_address_ = kFirstHostAddress;
  }
  if (visible || size < least_unfilled_) fill_fresh(bytes, visible ? whole_pages(size) : size);
  Allocation* allocation = insert(address, size, kind, bytes);
  allocation->gap = gap;
  return allocation;
}

Allocation* DeviceMemory::adopt(void* host, std::size_t size) {
  const auto address = reinterpret_cast<Address>(host);
  const auto after = allocations_.lower_bound(address);
  const bool overlaps = after != allocations_.end() && after->first - address < size;
  if (size > kMaxAllocation || overlaps || find(address) != nullptr) return nullptr;
  Allocation* adopted =
      insert(address, size, MemoryKind::kRegistered, static_cast<std::byte*>(host));
  adopted->written.set(0, size, true);
  return adopted;
}

void DeviceMemory::release(Allocation& allocation) {
  live_bytes_ -= allocation.size;
  if (allocation.kind == MemoryKind::kRegistered) {
    const Address key = allocation.address;  // A copy, since erasing destroys `allocation`.
    allocations_.erase(key);
    return;
  }
  if (has_own_pages(allocation)) {
    // The addresses stay reserved, so that the host faults on them too.
    mprotect(allocation.bytes, whole_pages(allocation.size), PROT_NONE);
    madvise(allocation.bytes, whole_pages(allocation.size), MADV_DONTNEED);
  } else {
    std::free(allocation.bytes);
  }
  allocation.bytes = nullptr;
  allocation.freed = true;
  allocation.written.reset(0);
  quarantine_.push_back(allocation.address);
  if (quarantine_.size() > kQuarantine) {
    discard(*allocations_.at(quarantine_.front()));
    allocations_.erase(quarantine_.front());
    quarantine_.pop_front();
  }
}

Allocation* DeviceMemory::find(Address address) const {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Allocation* before = std::prev(after)->second.get();
  return before->contains(address) || before->address == address ? before : nullptr;
}

[[gnu::noinline]] Allocation* DeviceMemory::nearest(Address address) const {
  const auto after = allocations_.upper_bound(address);
  if (after != allocations_.begin()) {
    Allocation& before = *std::prev(after)->second;
    const std::size_t span = has_own_pages(before) ? whole_pages(before.size) : before.size;
    if (address - before.address < span + before.gap) return &before;
  }
  if (after == allocations_.end()) return nullptr;
  Allocation& next = *after->second;
  return next.address - address <= next.gap ? &next : nullptr;
}

// Addresses only go up, and wrap around after tens of thousands of allocations. Returns 0 if full.
Address DeviceMemory::place(std::size_t size, std::size_t gap) {
  const std::size_t span = whole_pages(size) + 2 * gap;
  for (int wraps = 0; wraps < 2;) {
    if (next_address_ + span > kLastAddress) {
      next_address_ = kFirstAddress;
      ++wraps;
    }
    const auto taken = allocations_.lower_bound(next_address_);
    if (taken == allocations_.end() || taken->first >= next_address_ + span) {
      return std::exchange(next_address_, next_address_ + span) + gap;
    }
    const Allocation& obstacle = *taken->second;
    next_address_ = obstacle.address + whole_pages(obstacle.size) + obstacle.gap;
  }
  return 0;
}

Allocation* DeviceMemory::insert(Address address, std::size_t size, MemoryKind kind,
                                 std::byte* bytes) {
  auto allocation = std::make_unique<Allocation>(
      Allocation{.id = next_id_++, .address = address, .size = size, .kind = kind, .bytes = bytes});
  allocation->written.reset(size);
  live_bytes_ += size;
  return (allocations_[address] = std::move(allocation)).get();
}

void write_bytes(Allocation& to, std::size_t offset, const void* from, std::size_t count) {
  if (count > 0) std::memmove(to.bytes + offset, from, count);
  note_host_write(to, offset, count);
}

void read_bytes(const Allocation& from, std::size_t offset, void* to, std::size_t count) {
  if (count > 0) std::memmove(to, from.bytes + offset, count);
}

void fill_bytes(Allocation& to, std::size_t offset, std::uint8_t value, std::size_t count) {
  std::memset(to.bytes + offset, value, count);
  note_host_write(to, offset, count);
}

void copy_bytes(Allocation& to, std::size_t to_offset, const Allocation& from,
                std::size_t from_offset, std::size_t count) {
  const std::size_t end = from_offset + count;
  std::vector<std::pair<std::size_t, std::size_t>> holes;
  for (std::size_t at = first_unwritten(from, from_offset, count); at < end;) {
    std::size_t stop = from.host_visible() ? at + 1 : from.written.find(at, end - at, true);
    while (stop < end && !is_written(from, stop)) ++stop;
    holes.emplace_back(at - from_offset, stop - at);
    at = first_unwritten(from, stop, end - stop);
  }
  const bool incomplete = from.incomplete;
  write_bytes(to, to_offset, from.bytes + from_offset, count);
  to.incomplete |= incomplete;
  for (const auto& [offset, size] : holes) mark_unwritten(to, to_offset + offset, size);
}

void mark_unwritten(Allocation& allocation, std::size_t offset, std::size_t count) {
  if (allocation.kind != MemoryKind::kRegistered) allocation.written.set(offset, count, false);
}

bool is_written(const Allocation& allocation, std::size_t offset) {
  if (allocation.written.bits(offset, 1) != 0) return true;
  if (!has_own_pages(allocation)) return false;
  // Eight bytes, so that real data is not taken for the pattern; less those that kernels wrote.
  const std::size_t first = offset / 8 * 8;
  const auto* fresh = reinterpret_cast<const std::byte*>(&kFreshPattern);
  const std::uint32_t known = allocation.written.bits(first, 8);
  if (known == 0) return std::memcmp(allocation.bytes + first, fresh, 8) != 0;
  for (std::size_t i = 0; i < 8; ++i) {
    if ((known >> i & 1) == 0 && allocation.bytes[first + i] != fresh[i]) return true;
  }
  return false;
}

std::size_t first_unwritten(const Allocation& allocation, std::size_t offset, std::size_t count) {
  const std::size_t end = offset + count;
  while ((offset = allocation.written.find(offset, end - offset, false)) < end) {
    if (!is_written(allocation, offset)) break;
    offset = std::min(end, offset / 8 * 8 + 8);
  }
  return offset;
}

void fill_fresh(std::byte* bytes, std::size_t count) {
  std::size_t done = 0;
  for (; done + 8 <= count; done += 8) std::memcpy(bytes + done, &kFreshPattern, 8);
  if (done < count) std::memcpy(bytes + done, &kFreshPattern, count - done);
}

}  // namespace gpulab::sim
