#pragma once

#include <optional>
#include <vector>

#include "simulator/runtime/kokkos/views.hpp"
#include "simulator/runtime/library_observer.hpp"

namespace gpulab::sim::runtime::kokkos {

/// A launch in a Kokkos program, whether by Kokkos or by the program's own CUDA code.
class ViewLaunchObserver final : public LaunchObserver {
 public:
  /// Notes the state of the Views among `arguments`, as it is when the program asks for the launch.
  ViewLaunchObserver(ViewTracker& views, Runtime& runtime, const KernelLaunch& launch,
                     std::optional<ParallelCall> call, const std::vector<Address>& arguments);

  void before_run() override;
  void after_run(LaunchResult& result) override;
  Finding describe(const DeviceFinding& found, report::LaunchNotes launch,
                   report::MemoryNotes memory) override;
  std::optional<trace::ArrayShape> shape_of(const Allocation& array, const LaunchConfig& launch,
                                            std::size_t element_bytes) override;

 private:
  [[nodiscard]] bool is_left_in_mirror(std::uint64_t id) const;
  void set_written(bool written);
  void follow_views(const Footprint& footprint);
  report::MemoryNotes notes_for(const DeviceFinding& found, report::MemoryNotes notes);

  ViewTracker& views_;
  Heap& heap_;
  std::optional<ParallelCall> call_;
  std::string title_;
  bool teams_;
  bool initializes_scalars_;
  std::vector<HostViewRecord> host_views_;
  std::vector<std::uint64_t> left_in_mirrors_;
};

}  // namespace gpulab::sim::runtime::kokkos
