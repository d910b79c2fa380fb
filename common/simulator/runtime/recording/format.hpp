#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "simulator/runtime/api_error.hpp"
#include "simulator/runtime/operation.hpp"

/// A recording is all that a program asked of the device, as steps with their fields. The same
/// build writes and reads it, so a field is its bytes in memory.
namespace gpulab::sim::runtime::recording {

enum class Step : std::uint8_t {
  kAllocate,      ///< An AllocateStep.
  kRelease,       ///< The allocation's id.
  kLoad,          ///< The device, and a count of PTX texts. Modules are numbered from 0.
  kFindKernel,    ///< A module and a name. Finding either allocates variables, so the order counts.
  kFindVariable,  ///< Likewise.
  kSubmit,        ///< A SubmitStep, what the stream waits for, and the action's own fields.
  kHostWrite,     ///< An address in pinned or managed memory, and the bytes that are there now.
  kWait,          ///< A WaitStep, the point, the textures and the graphs' conditions.
  kDeviceQuery,
  kLibraryEvent,  ///< As the LibraryObserver writes it.
};

struct AllocateStep {
  Address address;
  std::size_t size;
  MemoryKind kind;
  int device;
};

struct SubmitStep {
  double host_seconds;  ///< Predicted, for the host's calls since the last submit or wait.
  StreamId stream;
  int device;
  bool blocking;
  bool returns_early;
  std::size_t action;  ///< Its index in Operation::action.
};

struct CopyFields {
  PitchedRows to;
  PitchedRows from;
  cudaExtent extent;
};

struct LaunchFields {
  std::size_t module;
  Dim3 grid;
  Dim3 block;
  std::size_t dynamic_shared_bytes;
  bool cooperative;
};

struct WaitStep {
  double host_seconds;
  std::size_t heap_limit;
};

/// The program that wrote a recording may have written anything.
inline void require_valid(bool is_valid) {
  if (!is_valid) throw Unsupported("the recording is damaged, or too long");
}

/// What it returns points into the recording.
class Reader {
 public:
  explicit Reader(std::string_view recording) : rest_(recording) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }

  std::string_view bytes(std::size_t count) {
    require_valid(count <= rest_.size());
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Field>
  Field field() {
    static_assert(std::is_trivially_copyable_v<Field>);
    Field value{};
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }

  /// A zero byte follows it.
  std::string_view text() {
    const std::string_view taken = bytes(field<std::size_t>());
    require_valid(field<char>() == '\0');
    return taken;
  }

  template <class Map>
  Map map() {
    Map entries;
    for (auto left = field<std::size_t>(); left > 0; --left) {
      const auto key = field<typename Map::key_type>();
      entries[key] = field<typename Map::mapped_type>();
    }
    return entries;
  }

 private:
  std::string_view rest_;
};

}  // namespace gpulab::sim::runtime::recording
