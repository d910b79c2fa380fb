#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulator/exec/module.hpp"
#include "simulator/runtime/fatbin.hpp"
#include "simulator/runtime/library_observer.hpp"
#include "simulator/runtime/machines.hpp"

namespace gpulab::sim::runtime {

/// The device code of one translation unit, or of all those that `-rdc` has linked.
struct Binary {
  struct Loaded {
    std::vector<std::string_view> texts;
    std::string substitute;  ///< Holds the one text, if that is not the program's own.
    std::unique_ptr<Module> module;
  };
  struct Managed {
    void** host_pointer;
    std::string name;
  };

  std::vector<const void*> containers;
  bool is_linked = false;
  UnitSymbols registered;
  std::map<int, Loaded> loaded;  ///< By device, from its first use.
  std::vector<Managed> managed;
};

/// A kernel, as the host knows it.
struct RegisterCount {
  int used = 0;
  int spilled_bytes = 0;
};

struct RegisteredKernel {
  Binary* binary = nullptr;
  std::string name;
  std::optional<int> max_dynamic_shared;   ///< If cudaFuncSetAttribute has set it.
  std::map<int, RegisterCount> registers;  ///< By architecture, once asked for.
};

/// A `__device__` or `__constant__` variable, as the host knows it.
struct RegisteredVariable {
  Binary* binary = nullptr;
  std::string name;
  std::size_t size = 0;
};

/// What the program's start-up code has registered. No PTX is read until it is needed.
class Registry {
 public:
  Registry(DeviceMemory& memory, const LibraryObserver& library, StudentFiles is_student_file)
      : memory_(memory), library_(library), is_student_file_(std::move(is_student_file)) {}

  /// Throws ApiError if `host_function` is no kernel.
  RegisteredKernel& function(const void* host_function);
  /// Throws ApiError if the code is for a newer card, and Unsupported if it has no readable PTX.
  Binary::Loaded& load(Binary& binary, int device, const Card& card);
  /// Makes the module of `loaded.texts`.
  void read_texts(Binary::Loaded& loaded, int device);
  /// Null if the binary has none of that name.
  Allocation* find_variable(Binary& binary, std::string_view name, int device, const Card& card);
  const Kernel& kernel(const RegisteredKernel& function, int device, const Card& card);
  /// Throws ApiError if `host_symbol` is no variable of the device's.
  Allocation& variable(const void* host_symbol, int device, const Card& card);
  /// The variable whose stand-in on the host holds `address`, or null.
  [[nodiscard]] const RegisteredVariable* shadowed_at(Address address) const;
  /// Makes the device's variables start afresh.
  void unload(int device);

  std::deque<Binary> binaries;
  std::map<const void*, RegisteredKernel> functions;
  std::map<const void*, RegisteredVariable> symbols;

 private:
  DeviceMemory& memory_;
  const LibraryObserver& library_;
  StudentFiles is_student_file_;
};

}  // namespace gpulab::sim::runtime
