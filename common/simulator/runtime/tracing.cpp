#include "simulator/runtime/tracing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "simulator/runtime/library_observer.hpp"
#include "simulator/runtime/transfer_checks.hpp"
#include "simulator/trace/births.hpp"
#include "simulator/trace/tracer.hpp"

namespace gpulab::sim::runtime {
namespace {

constexpr std::size_t kMostTraces = 8;

/// Nothing if the place is outside the shape.
std::optional<std::uint64_t> number_in(Coordinates place, Dim3 shape) {
  if (place.size() == 1) return place[0] < shape.count() ? std::optional(place[0]) : std::nullopt;
  place.resize(3);
  if (place[0] >= shape.x || place[1] >= shape.y || place[2] >= shape.z) return std::nullopt;
  return (place[2] * shape.y + place[1]) * shape.x + place[0];
}

bool is_not_finite(const WrongElement& wrong) {
  if (wrong.size == sizeof(float))
    return !std::isfinite(std::bit_cast<float>(static_cast<std::uint32_t>(wrong.bits)));
  return wrong.size == sizeof(double) && !std::isfinite(std::bit_cast<double>(wrong.bits));
}

}  // namespace

bool Tracing::follows(const KernelLaunch& launch) {
  const std::optional<TraceRequest>& request = settings_.trace;
  if (!request || !number_in(request->block, launch.config.grid) ||
      !number_in(request->thread, launch.config.block))
    return false;
  if (request->launch) return *request->launch + 1 == writers_.launches.size();
  return writers_.launches.back().has_students_code() && followed_.size() < kMostTraces &&
         followed_.insert(launch.kernel->name).second;
}

LaunchResult Tracing::run(const KernelLaunch& launch, LaunchOptions options) {
  writers_.begin_launch(
      {launch.title, launch.kernel->program, launch.config.grid, launch.config.block});
  const bool traces = follows(launch);
  Trace trace;
  Site birth;
  options.threads = 1;
  const auto shape_of = [&](const Allocation& array, std::size_t element_bytes) {
    const auto shape = launch.observer
                           ? launch.observer->shape_of(array, launch.config, element_bytes)
                           : std::nullopt;
    return shape ? *shape : trace::ArrayShape{heap_.describe(array)};
  };
  LaunchResult result =
      simulate(*launch.kernel, launch.config, heap_.memory, options, [&](Observers& observers) {
        trace = {};
        birth = {};
        if (traces) {
          observers.add<trace::Tracer>(*number_in(settings_.trace->block, launch.config.grid),
                                       *number_in(settings_.trace->thread, launch.config.block),
                                       writers_, shape_of, trace);
        }
        if (settings_.wrong && is_not_finite(*settings_.wrong) && birth_.note.empty())
          observers.add<trace::FirstBirth>(writers_.launches.back(), birth);
        observers.add<trace::WriteRecorder>(writers_);  // Last, so that others see the old writer.
      });
  if (traces) reporter_.report.traces.push_back(std::move(trace));
  if (birth_.note.empty()) birth_ = birth;

  // A result in pinned or managed memory comes back with no copy.
  for (const Footprint& footprint : result.footprints) {
    const Allocation* written = heap_.memory.find(footprint.address);
    if (footprint.written.bytes == 0 || written == nullptr || !written->host_visible()) continue;
    const std::size_t begin =
        written->library_scratch ? footprint.written.begin : written->first_valid;
    look_for_wrong_element(
        *written, begin, (written->library_scratch ? footprint.written.end : written->size) - begin,
        {});
  }
  // Only a few launches are traced. Saving the whole report after each would take quadratic time.
  if (traces) reporter_.save();
  return result;
}

void Tracing::note_findings(const std::vector<DeviceFinding>& findings) {
  const auto error = std::ranges::find_if(
      findings, [](const DeviceFinding& found) { return found.severity == Severity::kError; });
  if (!settings_.wrong || has_faulty_thread_ || error == findings.end()) return;
  has_faulty_thread_ = true;
  const auto [block, thread] = std::pair(error->site.block, error->site.thread);
  reporter_.report.suspect =
      Suspect{.thread = fmt::format("{}:{}:{},{}:{}:{},{}", block.x, block.y, block.z, thread.x,
                                    thread.y, thread.z, writers_.launches.size() - 1)};
  reporter_.save();
}

void Tracing::note_write(const Operation& work, const Endpoint& to) {
  if (!is_on()) return;
  writers_.note_transfer(*to.allocation, to.offset(0), to.end_offset(),
                         reporter_.line_of(work.issued).noted(work.title));
}

void Tracing::note_copy(const Endpoint& to, const Endpoint& from) {
  if (!is_on() || from.allocation == nullptr) return;
  const std::size_t bytes = to.span().end - to.row(0);
  if (!to.on_device()) {
    return look_for_wrong_element(
        *from.allocation, from.offset(0), bytes,
        from.extent.height > 1 ? Pitches{to.rows.pitch, from.rows.pitch} : Pitches{});
  }
  if (from.row_count() == 1)
    writers_.pass_on(*from.allocation, from.offset(0), *to.allocation, to.offset(0), bytes);
}

// The output is the last array of its size that held the wrong value in the right place. A pitched
// picture's last row may lack its padding.
void Tracing::look_for_wrong_element(const Allocation& allocation, std::size_t begin,
                                     std::size_t bytes, Pitches pitches) {
  if (!settings_.wrong || has_faulty_thread_) return;
  const WrongElement& wrong = *settings_.wrong;
  const std::size_t place =
      begin + wrong.offset / pitches.host * pitches.device + wrong.offset % pitches.host;
  if (wrong.size == 0 || bytes > wrong.output_bytes || wrong.offset + wrong.size > bytes ||
      2 * bytes <= wrong.output_bytes || place + wrong.size > allocation.size ||
      std::memcmp(allocation.bytes + place, &wrong.bits, wrong.size) != 0)
    return;
  const trace::Write* write = writers_.find(allocation, place);
  if (write != nullptr && write->is_by_thread()) {
    const Site writer = writers_.describe(*write);
    return suspect(writer.noted("It was written by " + writer.note + "."), write);
  }
  if (writers_.is_full())
    return suspect({.note = "The case is too large to say who wrote it."}, nullptr);

  std::string story = "No thread wrote it.";
  for (std::size_t back = 1; back * wrong.size <= place - begin; ++back) {
    write = writers_.find(allocation, place - back * wrong.size);
    if (write == nullptr || !write->is_by_thread()) continue;
    const Site writer = writers_.describe(*write);
    story +=
        fmt::format(" The nearest element before it that one wrote lies {} back, and is by {}.",
                    back, writer.note);
    return suspect(writer.noted(story + " " + writers_.launches[write->launch].shape()), write);
  }
  // The first thread of the last kernel shows where the stores went instead.
  const auto own = std::find_if(writers_.launches.rbegin(), writers_.launches.rend(),
                                std::mem_fn(&trace::LaunchNames::has_students_code));
  if (own == writers_.launches.rend())
    return suspect({.note = story + " No kernel of yours ran."}, nullptr);
  const trace::Write first{.launch =
                               static_cast<std::uint32_t>(writers_.launches.rend() - own - 1)};
  suspect({.note = story + " " + own->shape()}, &first);
}

void Tracing::suspect(const Site& story, const trace::Write* write) {
  reporter_.report.suspect = {
      story,
      write != nullptr ? fmt::format("{},{},{}", write->block, write->thread, write->launch) : "",
      birth_};
}

}  // namespace gpulab::sim::runtime
