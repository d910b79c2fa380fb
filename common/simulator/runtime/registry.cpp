#include "simulator/runtime/registry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simulator/runtime/api_error.hpp"
#include "simulator/runtime/recording/recorder.hpp"

namespace gpulab::sim::runtime {
namespace {

[[noreturn]] void refuse_unreadable() {
  throw Unsupported(
      "the program or one of its libraries holds no uncompressed PTX, which is what the simulator "
      "reads. Build it again from the start, under gpulab: ./gpulab run -- make -B");
}

}  // namespace

RegisteredKernel& Registry::function(const void* host_function) {
  const auto found = functions.find(host_function);
  if (found == functions.end()) {
    throw misuse(cudaErrorInvalidDeviceFunction, "was given something that is not a kernel",
                 "Pass a function that is declared __global__.");
  }
  return found->second;
}

Binary::Loaded& Registry::load(Binary& binary, int device, const Card& card) {
  // A managed variable has one address for all devices, so they share its module.
  Binary::Loaded& loaded = binary.loaded[binary.managed.empty() ? device : 0];
  if (loaded.module) return loaded;

  int too_new = 0;
  loaded.texts.clear();
  // CUDA's own device library is among linked units, and has nothing to read.
  for (const void* container : binary.containers) {
    const std::vector<PtxImage> images = ptx_images(container);
    const auto past = std::ranges::upper_bound(
        images, std::max(card.architecture(), kOldestArchitecture), {}, &PtxImage::architecture);
    if (past != images.begin()) loaded.texts.push_back(std::prev(past)->text);
    if (past == images.begin() && !images.empty()) too_new = images[0].architecture;
  }
  if (loaded.texts.empty()) {
    loaded.substitute = library_.substitute_ptx(binary.registered, card.architecture());
    if (!loaded.substitute.empty()) loaded.texts = {loaded.substitute};
  }
  if (loaded.texts.empty()) {
    if (too_new == 0) refuse_unreadable();
    throw misuse(cudaErrorNoKernelImageForDevice,
                 fmt::format("needs code that was compiled for compute_{}, on a device of "
                             "compute capability {}.{}",
                             too_new, card.major, card.minor),
                 "Compile for this device's architecture or an older one, or simulate a newer "
                 "card with --machine.");
  }
  read_texts(loaded, device);
  return loaded;
}

void Registry::read_texts(Binary::Loaded& loaded, int device) {
  loaded.module = std::make_unique<Module>(loaded.texts, memory_, is_student_file_);
  recording::note_load(*loaded.module, device, loaded.texts);
}

const Kernel& Registry::kernel(const RegisteredKernel& function, int device, const Card& card) {
  const Binary::Loaded& loaded = load(*function.binary, device, card);
  recording::note_find(recording::Step::kFindKernel, *loaded.module, function.name);
  const Kernel* kernel = loaded.module->kernel(function.name);
  if (kernel == nullptr) {
    if (!loaded.substitute.empty() || function.binary->is_linked) refuse_unreadable();
    throw misuse(cudaErrorInvalidDeviceFunction, "names a kernel that has no device code",
                 "The kernel, or the launch that instantiates it, is hidden by a test of "
                 "__CUDA_ARCH__.");
  }
  return *kernel;
}

Allocation* Registry::find_variable(Binary& binary, std::string_view name, int device,
                                    const Card& card) {
  Module& module = *load(binary, device, card).module;
  recording::note_find(recording::Step::kFindVariable, module, name);
  return module.variable(name);
}

Allocation& Registry::variable(const void* host_symbol, int device, const Card& card) {
  Allocation* variable = nullptr;
  if (const auto found = symbols.find(host_symbol); found != symbols.end()) {
    variable = find_variable(*found->second.binary, found->second.name, device, card);
  }
  if (variable == nullptr) {
    throw misuse(cudaErrorInvalidSymbol, "was given something that is not a device variable",
                 "Pass the __device__ or __constant__ variable itself: not its address, and not "
                 "its name in quotes.");
  }
  return *variable;
}

const RegisteredVariable* Registry::shadowed_at(Address address) const {
  for (const auto& [shadow, symbol] : symbols) {
    if (address - reinterpret_cast<Address>(shadow) < symbol.size) return &symbol;
  }
  return nullptr;
}

void Registry::unload(int device) {
  for (Binary& binary : binaries) {
    if (binary.managed.empty()) binary.loaded.erase(device);
  }
}

}  // namespace gpulab::sim::runtime
