#pragma once

#include <driver_types.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/checks/simulate.hpp"
#include "simulator/report/wording.hpp"
#include "simulator/runtime/operation.hpp"
#include "simulator/runtime/recording/format.hpp"
#include "simulator/trace/array_shape.hpp"

/// A program may use CUDA through a library that has its own memory, launches and mistakes. The
/// runtime knows such a library only through these observers.
namespace gpulab::sim::runtime {

struct Runtime;

/// The names that one translation unit has registered.
struct UnitSymbols {
  struct Sized {
    std::string name;
    std::size_t size = 0;
  };

  std::vector<std::string> kernels;
  std::vector<Sized> variables;
};

/// Follows one launch, each time that it runs.
class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;

  virtual void before_run() = 0;
  /// May add findings.
  virtual void after_run(LaunchResult& result) = 0;
  /// As report::describe, in the library's words.
  virtual Finding describe(const DeviceFinding& found, report::LaunchNotes launch,
                           report::MemoryNotes memory) = 0;
  /// How the program indexes an array of the library's, if its elements have that size.
  virtual std::optional<trace::ArrayShape> shape_of(const Allocation& array,
                                                    const LaunchConfig& launch,
                                                    std::size_t element_bytes) = 0;
};

enum class WriteSource : std::uint8_t { kHost, kDevice, kInitialization };

class LibraryObserver {
 public:
  virtual ~LibraryObserver() = default;

  /// Whether a source file is the library's.
  [[nodiscard]] virtual bool owns_file(std::string_view file) const = 0;
  /// Whether a `__device__` or `__constant__` variable is the library's.
  [[nodiscard]] virtual bool owns_variable(std::string_view mangled_name) const = 0;
  /// PTX for a unit of the library whose own cannot be read; empty for any other unit.
  [[nodiscard]] virtual std::string substitute_ptx(const UnitSymbols& unit,
                                                   int architecture) const = 0;
  /// The answer to cudaGetExportTable, or null.
  [[nodiscard]] virtual const void* export_table(const cudaUUID_t& id) const = 0;
  /// Whether this thread is giving new memory its first values.
  [[nodiscard]] virtual bool is_initializing() const = 0;

  virtual void on_device_query() = 0;
  /// May rename the launch, add to the words of its `arguments`, and give it an observer.
  virtual void on_launch(KernelLaunch& launch, std::vector<Address>& arguments) = 0;
  /// The host has asked to copy `bytes` to a `__constant__` variable of the library's.
  virtual void on_constant_upload(std::span<const std::byte> bytes) = 0;
  /// Makes a cudaMemcpy that only being observed has caused. Returns false for any other.
  virtual bool intercept_copy(void* to, const void* from, std::size_t count) = 0;
  /// A copy or a fill has written up to the offset `end`.
  virtual void on_write(Allocation& allocation, std::size_t end, WriteSource source) = 0;
  virtual void on_copy_from(const Allocation& allocation) = 0;
  /// Records a finding if the host's abort is the library's answer to a known mistake.
  virtual void on_abort(const CallStack& stack) = 0;
  /// Reads the fields of a kLibraryEvent that it recorded, and follows the event again.
  virtual void replay_event(recording::Reader& reader) = 0;
};

std::unique_ptr<LibraryObserver> make_library_observer(Runtime& runtime);

}  // namespace gpulab::sim::runtime
