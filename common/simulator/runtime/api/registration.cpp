// What nvcc's generated start-up code calls, by the toolkit's crt/host_runtime.h.

#include <fatbinary_section.h>

#include <cstring>

#include "simulator/runtime/library_work.hpp"
#include "simulator/runtime/recording/replay.hpp"
#include "simulator/runtime/recording/service.hpp"
#include "simulator/runtime/signals.hpp"

using namespace gpulab::sim::runtime;

namespace {

Binary* binary_of(void** handle) { return reinterpret_cast<Binary*>(handle); }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  Binary* binary = nullptr;
  query(__func__, [&](Runtime& runtime) {
    install_signal_handlers();
    binary = &runtime.registry.binaries.emplace_back();
    const auto& wrapped = *static_cast<const __fatBinC_Wrapper_t*>(wrapper);
    binary->is_linked = wrapped.version == FATBINC_LINK_VERSION;
    if (!binary->is_linked) return binary->containers.push_back(wrapped.data);
    for (auto* const* unit = static_cast<void* const*>(wrapped.filename_or_fatbins);
         *unit != nullptr; ++unit)
      binary->containers.push_back(*unit);
  });
  return reinterpret_cast<void**>(binary);
}

void __cudaRegisterFatBinaryEnd(void**) {}

// The code stays loaded: its kernels may still be pending.
void __cudaUnregisterFatBinary(void**) {}

void __cudaRegisterFunction(void** handle, const char* host_function, char*, const char* name, int,
                            uint3*, uint3*, dim3*, dim3*, int*) {
  query(__func__, [=](Runtime& runtime) {
    binary_of(handle)->registered.kernels.emplace_back(name);
    runtime.registry.functions.try_emplace(host_function,
                                           RegisteredKernel{binary_of(handle), name});
  });
}

void __cudaRegisterVar(void** handle, char* host_variable, char*, const char* name, int,
                       size_t size, int, int) {
  query(__func__, [=](Runtime& runtime) {
    binary_of(handle)->registered.variables.push_back({name, size});
    runtime.registry.symbols[host_variable] = {binary_of(handle), name, size};
  });
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char*, const char* name, int,
                              size_t size, int, int) {
  query(__func__, [=](Runtime& runtime) {
    Binary& binary = *binary_of(handle);
    binary.managed.push_back({host_pointer, name});
    if (runtime.cards.empty()) return;
    const auto* variable = runtime.registry.find_variable(binary, name, 0, runtime.card(0));
    if (variable == nullptr) throw Unsupported(std::string("the PTX has no variable ") + name);
    *host_pointer = pointer_to(variable->address);
    runtime.registry.symbols[*host_pointer] = {&binary, name, size};
  });
}

// Managed variables have their addresses since they were registered.
char __cudaInitModule(void**) { return 1; }
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaGetExportTable(const void** table, const cudaUUID_t* id) {
  if (std::memcmp(id->bytes, gpulab::sim::libraries::kServicesId, sizeof id->bytes) == 0) {
    *table = &library_services();
    return cudaSuccess;
  }
  if (std::memcmp(id->bytes, recording::kReplayId, sizeof id->bytes) == 0) {
    static constexpr recording::Replay kReplay = recording::replay;
    *table = static_cast<const void*>(&kReplay);
    return cudaSuccess;
  }
  query(__func__, [=](Runtime& runtime) { *table = runtime.library->export_table(*id); });
  if (*table == nullptr) refuse_call(__func__);
  return cudaSuccess;
}
