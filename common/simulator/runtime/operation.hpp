#pragma once

#include <driver_types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "schema/finding.hpp"
#include "simulator/exec/device_memory.hpp"
#include "simulator/exec/finding.hpp"
#include "simulator/exec/launch.hpp"
#include "simulator/exec/module.hpp"
#include "simulator/libraries/services.hpp"
#include "simulator/runtime/call_stack.hpp"

/// What a program puts in a stream. It is plain data, which running it does not change, so an
/// operation can be kept and submitted any number of times.
namespace gpulab::sim::runtime {

class LaunchObserver;

using StreamId = std::uint64_t;
/// Operations are numbered from 1, in the order in which the program submits them.
using SequenceNumber = std::uint64_t;
/// A point to wait for: the last operation of each stream that must be done by then.
using VectorClock = std::map<StreamId, SequenceNumber>;

struct AddressRange {
  Address begin = 0;
  Address end = 0;

  [[nodiscard]] bool holds(Address address) const { return address >= begin && address < end; }
  [[nodiscard]] bool overlaps(AddressRange other) const {
    return begin < other.end && other.begin < end;
  }
};

/// Memory that an operation read or wrote.
struct MemoryUse {
  AddressRange range;
  AccessKind access = AccessKind::kRead;
  Site line;  ///< Where a kernel did so; empty for a copy.
};

/// Rows of memory. The pitches of dimensions whose extent is 1 do not matter.
struct PitchedRows {
  const void* first = nullptr;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
  std::uint64_t allocation = 0;  ///< Allocation::id, once checked; 0 for pageable memory.
};

struct EventRecord {
  std::shared_ptr<double> seconds;  ///< Is set to the time at which the stream gets here.
};

struct MemoryCopy {
  PitchedRows to;
  PitchedRows from;
  cudaExtent extent{};
  std::shared_ptr<std::byte[]> staged;  ///< Holds `from`, if the host's array was copied aside.
};

struct MemoryFill {
  PitchedRows to;
  cudaExtent extent{};
  int value = 0;
  unsigned element_bytes = 1;  ///< Only a graph's fill can have more.
  bool initializes = false;    ///< A library is giving new memory its first values.
};

/// Where memory from `cudaMallocAsync` becomes usable.
struct MemoryAcquire {
  std::uint64_t allocation = 0;
};

struct MemoryRelease {
  std::uint64_t allocation = 0;
};

/// Moves managed memory ahead of its use. Only predicted times show it.
struct MemoryPrefetch {
  AddressRange range;
  int place = 0;  ///< As for ManagedPages.
};

/// A call of cuBLAS or cuRAND.
struct LibraryWork {
  libraries::Work asked;
  std::vector<PitchedRows> arrays;
};

struct KernelLaunch {
  const Kernel* kernel = nullptr;
  const Module* module = nullptr;
  LaunchConfig config;
  std::string name;   ///< The kernel's, unless a library names its launches.
  std::string label;  ///< The program's own name for the launch, if a library takes one.
  std::string title;  ///< As in `kernel add`.
  std::string_view waits_with = "cudaDeviceSynchronize()";
  std::optional<int> registers;
  bool spills = false;  ///< Some of its values do not fit in its registers.
  std::optional<double> occupancy;
  Address host_stack = 0;  ///< Below the caller's local variables.
  std::shared_ptr<LaunchObserver> observer;
};

struct Operation {
  std::variant<EventRecord, MemoryCopy, MemoryFill, MemoryAcquire, MemoryRelease, MemoryPrefetch,
               LibraryWork, KernelLaunch>
      action;
  std::string title;  ///< As in `kernel add` or `cudaMemcpyAsync`.
  CallStack issued;
  std::vector<AddressRange> host_memory;  ///< Pinned and managed memory that it may use.
  bool returns_early = false;  ///< A plain copy from pageable memory, whose call may end before it.
  // Set by Timeline::enqueue:
  int device = 0;
  StreamId stream = 0;
  bool blocking = true;
  SequenceNumber sequence = 0;
  VectorClock after;
};

}  // namespace gpulab::sim::runtime
