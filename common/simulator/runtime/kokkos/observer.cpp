// Joins the runtime's hooks and the events of Kokkos's tool interface to what follows them.

#include <cctype>
#include <cstdlib>
#include <cstring>
#include <deque>

#include "simulator/report/names.hpp"
#include "simulator/runtime/kernel_work.hpp"
#include "simulator/runtime/kokkos/abort.hpp"
#include "simulator/runtime/kokkos/idle_calls.hpp"
#include "simulator/runtime/kokkos/launch.hpp"
#include "simulator/runtime/kokkos/start_up.hpp"
#include "simulator/runtime/per_thread.hpp"
#include "simulator/runtime/recording/recorder.hpp"

namespace gpulab::sim::runtime::kokkos {
namespace {

/// Nested where a host `parallel_for` launches kernels.
std::vector<ParallelCall>& open_calls() { return per_thread<std::vector<ParallelCall>>(); }

/// For a call with no label, Kokkos passes the name of the functor's type: mangled, before 4.5.
bool is_type_name(const std::string& label) {
  if (has(label, Marker::kLambdaLabel) || has(label, Marker::kReducerLabel)) return true;
  const bool starts_so =
      label.size() > 2 && (label[0] == 'N' || label[0] == 'Z' || std::isdigit(label[0]) != 0);
  return starts_so && report::plain_name("_Z1f" + label) == "f";
}

void listen(const ToolEvent& event);

class KokkosObserver final : public LibraryObserver {
 public:
  explicit KokkosObserver(Runtime& runtime)
      : runtime_(runtime), views_(runtime.reporter, runtime.heap) {}

  [[nodiscard]] bool owns_file(std::string_view file) const override {
    return has(file, Marker::kSourceFile);
  }
  [[nodiscard]] bool owns_variable(std::string_view name) const override {
    return has(name, Marker::kOwnVariable) || has(name, Marker::kAtomicsVariable);
  }
  [[nodiscard]] std::string substitute_ptx(const UnitSymbols& unit,
                                           int architecture) const override {
    return start_up_ptx(unit, architecture);
  }
  [[nodiscard]] const void* export_table(const cudaUUID_t& id) const override {
    static constexpr ToolListener kListener = listen;
    return std::memcmp(id.bytes, kToolListenerId, sizeof id.bytes) == 0 ? &kListener : nullptr;
  }
  [[nodiscard]] bool is_initializing() const override {
    return !open_calls().empty() && open_calls().back().initializes();
  }

  // Kokkos starts by asking about the device, and loads its tool only when it has set that up.
  void on_device_query() override {
    if (started_) return;
    recording::put(recording::Step::kDeviceQuery);
    const SimulatorReport& report = runtime_.reporter.report;
    before_start_ = {runtime_.heap.latest_id(), report.bytes_to_device, report.bytes_to_host,
                     report.launches.size(), runtime_.scheduler.clock()};
  }

  void on_launch(KernelLaunch& launch, std::vector<Address>& arguments) override {
    if (has(launch.kernel->name, Marker::kArchitectureKernel))
      report_the_cards_architecture(launch);
    std::optional<ParallelCall> call;
    if (!open_calls().empty()) {
      open_calls().back().has_launched = true;
      call = open_calls().back();
      launch.label = call->label;
      launch.name = call->label.empty() ? call->pattern : call->label;
      launch.title = call->title();
      launch.waits_with = "Kokkos::fence()";
      // A large functor goes by way of constant memory.
      if (launch.config.parameters.empty()) {
        add_pointers(functor_.data(), functor_.size(), arguments);
      }
    }
    launch.observer =
        std::make_shared<ViewLaunchObserver>(views_, runtime_, launch, std::move(call), arguments);
  }

  void on_constant_upload(std::span<const std::byte> bytes) override {
    functor_.assign(bytes.begin(), bytes.end());
  }

  // With a tool loaded, Kokkos reads a View's label back in its destructor, and a failure there
  // would end a program that is handling a kernel's fault.
  bool intercept_copy(void* to, const void* from, std::size_t count) override {
    const Allocation* view = runtime_.heap.memory.find(address_of(from));
    if (view == nullptr || view->freed || view->host_visible() || view->first_valid == 0 ||
        view->address != address_of(from) || count != view->first_valid) {
      return false;
    }
    StreamScheduler& scheduler = runtime_.scheduler;
    scheduler.wait_for(scheduler.timeline.end_of_stream(runtime_.stream(nullptr)));
    read_bytes(*view, 0, to, count);
    return true;
  }

  void on_write(Allocation& allocation, std::size_t end, WriteSource source) override {
    if (source == WriteSource::kInitialization) return views_.on_zeroed(allocation, end);
    views_.on_copied_to(allocation, end, source == WriteSource::kHost);
  }
  void on_copy_from(const Allocation& allocation) override { views_.on_copied_from(allocation.id); }
  void on_abort(const CallStack& stack) override {
    if (started_) views_.on_abort(stack, runtime_.scheduler.timeline.now());
    report_abort(runtime_, stack);
  }

  void replay_event(recording::Reader& reader) override {
    auto event = reader.field<ToolEvent>();
    event.label = reader.text().data();
    event.pattern = reader.text().data();
    // A View on the host lay in the other process.
    const bool is_on_host =
        event.pointer != nullptr && runtime_.heap.record_at(address_of(event.pointer)) == nullptr;
    recording::require_valid(event.type != ToolEvent::Type::kStart || !started_);
    if (!is_on_host) on_event(event);
  }

  void on_event(const ToolEvent& event) {
    switch (event.type) {
      case ToolEvent::Type::kStart:
        return on_start();
      case ToolEvent::Type::kFinish:
        // A graded case, whose results are followed, may be empty on purpose.
        if (!runtime_.settings.follows_results && runtime_.settings.options.checks)
          idle_calls_.report(runtime_.reporter, runtime_.scheduler.timeline.now());
        return views_.on_finalize();
      case ToolEvent::Type::kAllocate:
        return on_allocate(event);
      case ToolEvent::Type::kDeallocate:
        return views_.on_deallocate(address_of(event.pointer), runtime_.scheduler.timeline.now());
      case ToolEvent::Type::kBegin:
        open_calls().push_back({event.pattern, is_type_name(event.label) ? "" : event.label,
                                event.label, event.is_on_device});
        if (is_initializing()) views_.on_initialize();
        return;
      case ToolEvent::Type::kEnd:
        return on_end();
      case ToolEvent::Type::kMark:
        if (has(event.label, Marker::kHostUseEvent))
          views_.on_host_use(
              std::strtoull(event.label + text_of(Marker::kHostUseEvent).size(), nullptr, 10));
    }
  }

 private:
  /// Kokkos will not start on a card of another generation than its kernels were compiled for.
  /// Their PTX runs here on any, so one build of it serves every simulated card.
  void report_the_cards_architecture(KernelLaunch& launch) {
    const std::string& name = launch.kernel->name;
    const std::string& text =
        substitute_texts_.emplace_back(start_up_ptx({{name}}, runtime_.card().architecture()));
    launch.kernel = substitutes_.emplace_back(text, runtime_.heap.memory, nullptr).kernel(name);
  }

  void on_end() {
    if (open_calls().empty()) return;
    idle_calls_.on_end(open_calls().back());
    if (open_calls().back().pattern == "parallel_reduce") views_.on_result();
    open_calls().pop_back();
  }

  void on_allocate(const ToolEvent& event) {
    views_.on_allocate(event);
    const Allocation* allocation = runtime_.heap.memory.find(address_of(event.pointer));
    if (allocation == nullptr || !allocation->library_scratch) return;
    runtime_.allocation_timer.refund_latest();
    runtime_.allocation_timer.set_aside(*runtime_.heap.record_of(allocation->id));
  }

  /// What Kokkos allocated, copied and launched as it started is not the program's.
  void on_start() {
    started_ = true;
    runtime_.scheduler.wait_for_all();
    for (AllocationRecord* record : runtime_.heap.live()) {
      if (record->allocation->id <= before_start_.allocation) continue;
      if (!record->allocation->library_scratch) runtime_.allocation_timer.set_aside(*record);
      record->library_owned = record->allocation->library_scratch = true;
    }
    runtime_.reporter.report.bytes_to_device = before_start_.bytes_to_device;
    runtime_.reporter.report.bytes_to_host = before_start_.bytes_to_host;
    runtime_.reporter.drop_predictions(before_start_.launches);
    runtime_.scheduler.set_clock(before_start_.clock);
  }

  Runtime& runtime_;
  ViewTracker views_;
  IdleCalls idle_calls_;
  bool started_ = false;
  struct {
    std::uint64_t allocation, bytes_to_device, bytes_to_host, launches;
    SimulatedClock clock;
  } before_start_{};
  std::deque<std::string> substitute_texts_;
  std::deque<Module> substitutes_;
  std::vector<std::byte> functor_;  // The last that Kokkos put in constant memory.
};

void listen(const ToolEvent& event) {
  query("Kokkos", [&](Runtime& runtime) {
    static_cast<KokkosObserver&>(*runtime.library).on_event(event);
    if (event.type == ToolEvent::Type::kMark) return;  // It is about the host alone.
    recording::put(recording::Step::kLibraryEvent, event);
    recording::put_text(event.label);
    recording::put_text(event.pattern);
  });
}

}  // namespace
}  // namespace gpulab::sim::runtime::kokkos

namespace gpulab::sim::runtime {

std::unique_ptr<LibraryObserver> make_library_observer(Runtime& runtime) {
  return std::make_unique<kokkos::KokkosObserver>(runtime);
}

}  // namespace gpulab::sim::runtime
