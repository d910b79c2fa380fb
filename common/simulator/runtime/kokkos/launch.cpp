#include "simulator/runtime/kokkos/launch.hpp"

#include <algorithm>

#include "simulator/checks/excuses.hpp"
#include "simulator/runtime/kokkos/view_shape.hpp"
#include "simulator/runtime/kokkos/wording.hpp"

namespace gpulab::sim::runtime::kokkos {

ViewLaunchObserver::ViewLaunchObserver(ViewTracker& views, Runtime& runtime,
                                       const KernelLaunch& launch, std::optional<ParallelCall> call,
                                       const std::vector<Address>& arguments)
    : views_(views),
      heap_(runtime.heap),
      call_(std::move(call)),
      title_(launch.title),
      teams_(call_ && has(launch.kernel->name, Marker::kTeamKernel)),
      initializes_scalars_(has(launch.kernel->name, Marker::kScalarInitializerKernel)),
      host_views_(views.host_views_at(arguments)) {
  if (runtime.settings.options.checks) left_in_mirrors_ = views.left_in_mirrors(arguments);
}

bool ViewLaunchObserver::is_left_in_mirror(std::uint64_t id) const {
  return std::count(left_in_mirrors_.begin(), left_in_mirrors_.end(), id) != 0;
}

void ViewLaunchObserver::set_written(bool written) {
  for (const std::uint64_t id : left_in_mirrors_) {
    Allocation& view = *heap_.record_of(id)->allocation;
    view.written.set(view.first_valid, view.size - view.first_valid, written);
  }
}

// The kernel runs as if the Views whose data was left in their mirrors were unwritten, so that the
// checkers find the line that uses them.
void ViewLaunchObserver::before_run() {
  std::erase_if(left_in_mirrors_, [&](std::uint64_t id) { return !views_.holds_only_zeros(id); });
  set_written(false);
}

void ViewLaunchObserver::after_run(LaunchResult& result) {
  set_written(true);
  // Kokkos's containers are built to be used by many threads at once, by rules of their own.
  excuse_if(result, Excuse::kLibrary, [](const DeviceFinding& found) {
    const auto in_container = [](const ThreadSite& site) {
      return is_inside(site, Marker::kMapFile) || is_inside(site, Marker::kBitsetFile);
    };
    return found.problem == Problem::kRace && in_container(found.site) &&
           in_container(*found.other);
  });
  for (const Footprint& footprint : result.footprints) {
    follow_views(footprint);
    // A kernel that only moves the zeros elsewhere has used them too.
    const bool only_reads = footprint.read.bytes != 0 && footprint.written.bytes == 0;
    if (!only_reads || !is_left_in_mirror(footprint.allocation) || !result.findings.empty()) {
      continue;
    }
    result.findings.push_back(
        {.problem = Problem::kUninitialized,
         .site = footprint.read.site,
         .place = Place{.access_bytes = 1,
                        .allocation = footprint.allocation,
                        .offset = static_cast<std::int64_t>(footprint.read.begin)}});
  }
}

void ViewLaunchObserver::follow_views(const Footprint& footprint) {
  Allocation* allocation = heap_.memory.find(footprint.address);
  if (allocation == nullptr) return;
  if (call_ && call_->initializes()) {
    if (initializes_scalars_) views_.on_zeroed(*allocation, footprint.written.end);
    return;
  }
  if (footprint.read.bytes != 0) views_.on_kernel_read(allocation->id);
  if (footprint.written.bytes != 0) {
    views_.on_kernel_write(allocation->id, report::line_of(footprint.written.site, {}), title_);
  }
}

report::MemoryNotes ViewLaunchObserver::notes_for(const DeviceFinding& found,
                                                  report::MemoryNotes notes) {
  if (has(found.text, Marker::kWrongSpaceMessage) && !host_views_.empty()) {
    return views_.notes_on(host_views_[0]);
  }
  if (const auto past = past_extent(found)) {
    const Allocation* allocation = heap_.memory.find(past->data);
    return allocation != nullptr ? heap_.notes_on(allocation->id) : report::MemoryNotes{};
  }
  if (found.problem != Problem::kHostPointer || !found.place) return notes;
  for (const HostViewRecord& view : host_views_) {
    if (view.data.holds(found.place->address)) return views_.notes_on(view);
  }
  return notes;
}

Finding ViewLaunchObserver::describe(const DeviceFinding& found, report::LaunchNotes launch,
                                     report::MemoryNotes memory) {
  if (call_) {
    launch.threads_along_y = launch.block.x == 1 && launch.block.z == 1;
    launch.dynamic_shared = "team scratch";
  }
  memory = notes_for(found, std::move(memory));
  return kokkos::describe(
      {found, launch, memory},
      {.by_kokkos = call_.has_value(),
       .teams = teams_,
       .reduces = call_ && call_->pattern == "parallel_reduce",
       .dual_view = found.place && views_.is_dual_view(found.place->allocation),
       .mirror_not_copied = found.place && is_left_in_mirror(found.place->allocation)});
}

std::optional<trace::ArrayShape> ViewLaunchObserver::shape_of(const Allocation& array,
                                                              const LaunchConfig& launch,
                                                              std::size_t element_bytes) {
  const AllocationRecord* record = heap_.record_of(array.id);
  if (record == nullptr) return std::nullopt;
  auto shape = view_shape(*record, launch.parameters, element_bytes);
  // A large functor goes by way of constant memory.
  for (const auto& [address, other] : heap_.memory.allocations()) {
    if (!shape && other->kind == MemoryKind::kConstant && !other->freed)
      shape = view_shape(*record, {other->bytes, other->size}, element_bytes);
  }
  return shape;
}

}  // namespace gpulab::sim::runtime::kokkos
