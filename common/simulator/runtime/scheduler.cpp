#include "simulator/runtime/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "simulator/runtime/recording/recorder.hpp"
#include "simulator/runtime/transfer_time.hpp"

namespace gpulab::sim::runtime {
namespace {

// As on a card, asking for work blocks when the queue is full.
constexpr std::size_t kLongestQueue = 1024;
constexpr std::size_t kMostRecentWork = 256;

std::string_view verb_of(const MemoryUse& use) {
  return use.access == AccessKind::kRead ? "reads" : "writes";
}

bool clash(const MemoryUse& a, const MemoryUse& b) {
  return a.range.overlaps(b.range) && (a.access != b.access || a.access == AccessKind::kWrite);
}

/// Whether the card has something to do for it. The rest only puts work in order.
bool is_work_for_the_card(const Operation& work) {
  return !std::holds_alternative<EventRecord>(work.action) &&
         !std::holds_alternative<MemoryAcquire>(work.action) &&
         !std::holds_alternative<MemoryRelease>(work.action);
}

}  // namespace

VectorClock StreamScheduler::submit(StreamId stream, Operation work) {
  if (timeline.pending().size() >= kLongestQueue) {
    const Operation& middle = timeline.pending()[kLongestQueue / 2];
    VectorClock point = middle.after;
    point[middle.stream] = middle.sequence;
    wait_for(point);
  }
  follow_host_touches();
  recording::note_submit(stream, *timeline.find(stream), work);
  VectorClock done = timeline.enqueue(stream, std::move(work));
  if (predicts_) clock_.submit(timeline.now());
  // The operation's own overhead passes meanwhile, so this delays only what is submitted later.
  if (const Operation& last = timeline.pending().back(); predicts_ && is_work_for_the_card(last))
    clock_.delay_host({host_time(cards_[last.device].launch_seconds), &WholeCall::launches});
  if (watches_the_host) host_watch::watch(timeline.pending().back().host_memory, timeline.now());
  return done;
}

void StreamScheduler::wait_for(const VectorClock& point) {
  follow_host_touches();
  std::vector<Operation> due = timeline.take(point);
  if (due.empty()) {
    recording::note_wait(point, heap_.memory);
    return returned_early_.reset();
  }
  const std::vector<host_watch::HostAccess> touches = host_watch::lift();
  recording::note_host_writes(heap_.memory);
  recording::note_wait(point, heap_.memory);
  const bool one_stream =
      timeline.pending().empty() && std::all_of(due.begin(), due.end(), [&](const Operation& work) {
        return work.stream == due[0].stream;
      });

  std::optional<FinishedOperation> returns_early;
  for (Operation& work : due) {
    if (sticky_error != cudaSuccess) break;
    FinishedOperation done{std::move(work), timeline.now()};
    run(done);
    done.work.action = {};  // It may hold a staged copy.
    if (!checks_ || done.uses.empty()) continue;
    check_host(done, touches);
    check_streams(done);
    check_early_return(done);
    if (done.work.returns_early) returns_early = done;
    if (one_stream) continue;
    recent_.push_back(std::move(done));
    if (recent_.size() > kMostRecentWork) recent_.pop_front();
  }

  recording::skip_device_writes(heap_.memory);
  returned_early_ = std::move(returns_early);
  if (predicts_) {
    heap_.managed.unmap_all();
    clock_.synchronize(timeline.first_pending());
    report_time();
  }
  if (timeline.pending().empty()) {
    host_watch::forget_touches();
    recent_.clear();
  } else if (watches_the_host) {
    for (const Operation& work : timeline.pending())
      host_watch::watch(work.host_memory, timeline.now());
  }
}

void StreamScheduler::run(FinishedOperation& done) {
  const Operation& work = done.work;
  running_ = &work;
  OperationResult result = runner_(work);
  running_ = nullptr;
  // The latency of a copy over the link includes the wait for it.
  if (result.cost && result.cost->unit == CardUnit::kMultiprocessors)
    result.cost->wait = host_time(cards_[work.device].host.wait);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now().time_since_epoch();
  const double end = predicts_ ? clock_.run(work, result.cost) : wall.count();
  if (const auto* event = std::get_if<EventRecord>(&work.action)) *event->seconds = end;
  done.uses = std::move(result.uses);
  done.unset_reads = std::move(result.unset_reads);
}

void StreamScheduler::set_clock(SimulatedClock clock) {
  clock_ = std::move(clock);
  report_time();
}

void StreamScheduler::delay_host(const Delay& delay) {
  if (!predicts_) return;
  // A replay sees the host's writes to managed memory, and times them itself.
  if (delay.part != &WholeCall::migration) recording::note_host_delay(delay.time.seconds);
  clock_.delay_host(delay);
  report_time();
}

void StreamScheduler::follow_host_touches() {
  for (const auto& [device, migration] : heap_.managed.follow_host())
    delay_host(migration_delay(cards_[device], migration, LinkDirection::kToHost));
}

void StreamScheduler::start_timing() {
  follow_host_touches();
  clock_.start_timing();
  report_time();
}

void StreamScheduler::stop_timing() {
  follow_host_touches();
  clock_.stop_timing();
  report_time();
}

void StreamScheduler::report_time() {
  if (!predicts_) return;
  SimulatorReport& report = reporter_.report;
  report.predicted_call = clock_.whole_call();
  report.predicted = clock_.total();
  report.timeline = clock_.timeline();
  report.predicted_copy_seconds =
      report.predicted ? std::optional(clock_.copy_seconds()) : std::nullopt;
}

Site StreamScheduler::line_of(const FinishedOperation& done, const MemoryUse& use) {
  const Site line = use.line.file.empty() ? reporter_.line_of(done.work.issued) : use.line;
  return line.noted(fmt::format("{} {} it", done.work.title, verb_of(use)));
}

std::string StreamScheduler::name_at(Address address) {
  const Allocation* allocation = heap_.memory.find(address);
  return allocation != nullptr ? heap_.describe(*allocation) : "memory";
}

void StreamScheduler::check_host(const FinishedOperation& done,
                                 const std::vector<host_watch::HostAccess>& touches) {
  // Where both sides use atomics they share the memory on purpose, and their plain reads are the
  // first steps of compare-and-swap loops.
  std::vector<AddressRange> shared;
  for (const MemoryUse& use : done.uses) {
    const auto joins = [&](const host_watch::HostAccess& touch) {
      return touch.access == AccessKind::kAtomic && use.range.holds(touch.address);
    };
    if (use.access == AccessKind::kAtomic && std::any_of(touches.begin(), touches.end(), joins)) {
      shared.push_back(use.range);
    }
  }
  for (const host_watch::HostAccess& touch : touches) {
    const auto holds_it = [&](AddressRange range) { return range.holds(touch.address); };
    if (touch.sequence < done.work.sequence ||
        std::any_of(shared.begin(), shared.end(), holds_it)) {
      continue;
    }
    const MemoryUse by_host{{touch.address, touch.address + 1}, touch.access};
    const auto use = std::find_if(done.uses.begin(), done.uses.end(),
                                  [&](const MemoryUse& other) { return clash(by_host, other); });
    if (use == done.uses.end()) continue;
    const std::string name = name_at(touch.address);
    const Allocation* allocation = heap_.memory.find(touch.address);
    reporter_.record(
        {.kind = FindingKind::kMissingSync,
         .message = fmt::format("The host {} {} before {}, which {} it, is known to be done.",
                                verb_of(by_host), name, done.work.title, verb_of(*use)),
         .cause = std::string(
             heap_.notes_on(allocation != nullptr ? allocation->id : 0).advice->used_too_early),
         .sites =
             {reporter_.line_of(touch.stack).noted(fmt::format("the host {}", verb_of(by_host))),
              line_of(done, *use)}},
        touch.sequence);
    return;
  }
}

void StreamScheduler::check_streams(const FinishedOperation& done) {
  bool has_race = false;
  for (const FinishedOperation& other : recent_) {
    const bool ordered = other.work.stream == done.work.stream ||
                         other.finished < done.work.sequence ||
                         covers(done.work.after, other.work.stream, other.work.sequence);
    if (ordered) continue;
    excuse_unset_reads(other, done);
    const auto [earlier, later] = done.work.sequence > other.work.sequence
                                      ? std::pair(&other, &done)
                                      : std::pair(&done, &other);
    std::optional<Finding> race = has_race ? std::nullopt : find_clash(*earlier, *later);
    if (!race) continue;
    has_race = true;
    advise_on_streams(earlier->work, later->work, *race);
    reporter_.record(std::move(*race), later->work.sequence);
  }
}

void StreamScheduler::advise_on_streams(const Operation& earlier, const Operation& later,
                                        Finding& race) {
  if (const auto mistake = event_log.explain(earlier, later)) {
    race.cause = mistake->cause;
    race.sites.push_back(reporter_.line_of(mistake->record->stack).noted("records the event"));
    race.sites.push_back(reporter_.line_of(mistake->wait->stack).noted("waits for it"));
  } else {
    race.cause =
        "Streams do not wait for each other: put both in one stream, or join them with an event "
        "and cudaStreamWaitEvent. In a graph, add a dependency.";
  }
}

// The memory was unwritten only because the reader won the race.
void StreamScheduler::excuse_unset_reads(const FinishedOperation& reader,
                                         const FinishedOperation& writer) {
  for (const UnsetRead& read : reader.unset_reads) {
    for (const MemoryUse& write : writer.uses) {
      const Allocation* written = heap_.memory.find(write.range.begin);
      if (written != nullptr && written->id == read.allocation &&
          write.access != AccessKind::kRead &&
          std::ranges::any_of(reader.uses, [&](const MemoryUse& use) { return clash(use, write); }))
        reporter_.excuse(read.finding, Excuse::kConsequence);
    }
  }
}

void StreamScheduler::check_early_return(const FinishedOperation& done) {
  const Operation& work = done.work;
  if (!returned_early_ || work.blocking || work.sequence < returned_early_->work.sequence) return;
  // A wait for any other stream may have taken in the copy.
  if (work.after.size() > work.after.count(work.stream)) return;
  std::optional<Finding> race = find_clash(*returned_early_, done);
  if (!race) return;
  race->cause =
      "A copy from pageable memory can return before its data has arrived, and a non-blocking "
      "stream does not wait for it. Copy with cudaMemcpyAsync in that stream, or call "
      "cudaDeviceSynchronize after the copy.";
  reporter_.record(std::move(*race), work.sequence);
  returned_early_.reset();  // The stream's later work would only repeat it.
}

std::optional<Finding> StreamScheduler::find_clash(const FinishedOperation& earlier,
                                                   const FinishedOperation& later) {
  for (const MemoryUse& use : later.uses) {
    const auto rival = std::find_if(earlier.uses.begin(), earlier.uses.end(),
                                    [&](const MemoryUse& its) { return clash(use, its); });
    if (rival == earlier.uses.end()) continue;
    return Finding{.kind = FindingKind::kRace,
                   .message = fmt::format("In different streams, {} {} {} while {} {} it.",
                                          later.work.title, verb_of(use), name_at(use.range.begin),
                                          earlier.work.title, verb_of(*rival)),
                   .sites = {line_of(later, use), line_of(earlier, *rival)}};
  }
  return std::nullopt;
}

}  // namespace gpulab::sim::runtime
