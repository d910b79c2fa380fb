#include "views/profile/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "course/results/launches.hpp"
#include "views/explain.hpp"
#include "views/format.hpp"
#include "views/profile/kernels_table.hpp"

namespace gpulab {
namespace {

constexpr std::size_t kMostAdvice = 3;
constexpr double kLeastAdvisedShare = 0.05;

/// What the words of one piece of advice rest on.
struct CauseEvidence {
  const Saving& saving;
  const Launch& launch;
  const CardPeaks& card;
  Counters line;  ///< Of the saving's line, in that launch.

  double of(Counter counter) const { return static_cast<double>(count_of(line, counter)); }
  std::string count(Counter counter) const { return format_count(count_of(line, counter)); }
  std::string factor() const { return format_count(std::llround(saving.factor)); }
  /// A Kokkos kernel is named by its label, or else by its pattern.
  const char* either(const char* cuda, const char* kokkos) const {
    return !launch.label.empty() || launch.kernel.starts_with("parallel_") ? kokkos : cuda;
  }
};

std::string uncoalesced_text(const CauseEvidence& seen) {
  const bool loads =
      seen.of(Counter::kGlobalLoadSectors) - seen.of(Counter::kGlobalLoadIdealSectors) >=
      seen.of(Counter::kGlobalStoreSectors) - seen.of(Counter::kGlobalStoreIdealSectors);
  const auto a_request = [&](Counter load, Counter store) {
    return loads ? ratio_of(seen.line, load, Counter::kGlobalLoadRequests)
                 : ratio_of(seen.line, store, Counter::kGlobalStoreRequests);
  };
  return fmt::format(
      "Its {} take {} sectors a request, where {} would do. Let neighbouring threads use "
      "neighbouring addresses: {}, or pass the data through a tile in {}.",
      loads ? "loads" : "stores",
      a_request(Counter::kGlobalLoadSectors, Counter::kGlobalStoreSectors),
      a_request(Counter::kGlobalLoadIdealSectors, Counter::kGlobalStoreIdealSectors),
      seen.either("run threadIdx.x along the last index", "change the View's layout"),
      seen.either("shared memory", "team scratch"));
}

std::string conflicts_text(const CauseEvidence& seen) {
  const double requests = std::max(seen.of(Counter::kSharedRequests), 1.0);
  const double passes = seen.of(Counter::kSharedWavefronts);
  return fmt::format(
      "Shared memory takes {:.3g} passes (wavefronts) a request, where {:.3g} would do. Pad the "
      "array's rows, or let neighbouring threads use neighbouring words.",
      passes / requests, (passes - seen.of(Counter::kSharedBankConflicts)) / requests);
}

std::string repeated_loads_text(const CauseEvidence& seen) {
  const double past_l1 = seen.of(Counter::kL2ReadSectors) / seen.of(Counter::kGlobalLoadSectors);
  const char* tile = seen.either("shared memory", "team scratch");
  if (past_l1 > 0.5 || seen.saving.factor == 0) {
    return fmt::format(
        "Many blocks load the same values, and {} of its sectors miss L1. Let a block's threads "
        "share what they load: make its {} squarer, and keep that part in {}.",
        format_share(past_l1), seen.either("shape", "tile"), tile);
  }
  return fmt::format(
      "A block's threads load each value from global memory about {} times. Load it once, into a "
      "tile in {}.",
      seen.factor(), tile);
}

std::string grid_text(const CauseEvidence& seen) {
  const double blocks = volume_of(seen.launch.grid);
  return fmt::format(
      "It has {} block{} and {} threads, and the card has {} multiprocessors that hold {}. Share "
      "this loop's iterations among {} times as many threads. If it is a sum, join the parts with "
      "{}.",
      format_count(std::llround(blocks)), blocks == 1 ? "" : "s",
      format_count(std::llround(blocks * volume_of(seen.launch.block))), seen.card.multiprocessors,
      format_count(seen.card.resident_threads), seen.factor(),
      seen.either("shuffles or atomicAdd", "a nested parallel_reduce or Kokkos::atomic_add"));
}

std::string cause_text(const CauseEvidence& seen) {
  const Launch& launch = seen.launch;
  const std::string occupancy = format_share(launch.occupancy.value_or(0));
  switch (seen.saving.cause) {
    case Cause::kUncoalescedAccess:
      return uncoalesced_text(seen);
    case Cause::kBankConflicts:
      return conflicts_text(seen);
    case Cause::kRepeatedGlobalLoads:
      return repeated_loads_text(seen);
    case Cause::kRepeatedSharedLoads:
      return fmt::format(
          "Each value in {} is loaded about {} times. Let a thread compute several outputs, so "
          "that it uses what it loaded more than once, from a register.",
          seen.either("shared memory", "team scratch"), seen.factor());
    case Cause::kUniformLoads:
      return "All lanes of a warp load the same element of a small table, which the kernel does "
             "not "
             "change. Declare the table __constant__, and fill it with cudaMemcpyToSymbol.";
    case Cause::kRepeatedWork:
      return fmt::format(
          "About {} blocks store each element of the output. Give each element to one {}.",
          seen.factor(),
          seen.either("thread: a loop over the whole grid steps by gridDim.x * blockDim.x",
                      "iteration, or to one team"));
    case Cause::kAtomics:
      return fmt::format(
          "It makes {} atomic operations, which wait for each other. Combine the values first, {}, "
          "and then make one atomic for each block.",
          format_count(count_of(seen.line, Counter::kGlobalAtomics) +
                       count_of(seen.line, Counter::kSharedAtomics)),
          seen.either("in a register, with shuffles or in shared memory",
                      "with parallel_reduce or in team scratch"));
    case Cause::kDoublePrecision:
      return fmt::format(
          "It takes {} warp instructions in double precision (FP64). If floats are precise "
          "enough, use only those: write 1.5f for 1.5, and {}.",
          seen.count(Counter::kFp64Instructions),
          seen.either("call sqrtf or powf for sqrt or pow", "give each function floats"));
    case Cause::kSlowMath:
      return fmt::format(
          "A division, a square root or a function such as pow takes many instructions. Use {} for "
          "1/√x, and multiply where you can: x^-1.5 is its cube.{}",
          seen.either("rsqrtf(x)", "Kokkos::rsqrt(x)"),
          seen.either(" __fdividef, __expf and __sinf are fast too, and less precise.", ""));
    case Cause::kIntegerDivision:
      return "An integer / or % takes about 20 instructions, and 70 with 64 bits. Divide less "
             "often, in 32 bits, or by a constant that the compiler knows.";
    case Cause::kDivergence:
      return fmt::format(
          "Only {} of its lanes are active. Give the threads of a warp the same path and about as "
          "much work, in blocks of a multiple of 32.",
          format_active_lanes(seen.line));
    case Cause::kSmallGrid:
      return grid_text(seen);
    case Cause::kTailEffect:
      return fmt::format(
          "Its last wave of blocks leaves part of the card idle. Use {} times as many blocks, each "
          "with less of this loop.",
          seen.factor());
    case Cause::kSmallBlocks:
      return fmt::format(
          "A multiprocessor holds only so many blocks, and with {} threads in each they fill {} "
          "of it. Use blocks of about 256 threads.",
          volume_of(launch.block), occupancy);
    case Cause::kRegisters:
      return fmt::format(
          "With {} registers a thread, the theoretical occupancy is {}. Keep fewer values at "
          "once, or set {}. The gain holds only if nothing spills.",
          launch.registers.value_or(0), occupancy,
          seen.either("__launch_bounds__", "Kokkos::LaunchBounds"));
    default:
      return fmt::format(
          "With {} bytes of shared memory a block, the theoretical occupancy is {}. Use a smaller "
          "tile, or more threads for it.",
          format_count(launch.shared_bytes), occupancy);
  }
}

/// The line and the words are those of the launch that saves most.
std::optional<Advice> advice_on(Cause cause, const std::vector<Launch>& launches,
                                const CardPeaks& card) {
  double seconds = 0;
  const Launch* worst = nullptr;
  const Saving* most = nullptr;
  for (const Launch& launch : launches) {
    const auto saving = std::ranges::find(launch.savings, cause, &Saving::cause);
    if (saving == launch.savings.end()) continue;
    seconds += saving->seconds;
    if (most != nullptr && most->seconds >= saving->seconds) continue;
    most = &*saving;
    worst = &launch;
  }
  if (most == nullptr) return std::nullopt;
  CauseEvidence seen{*most, *worst, card};
  for (const LineCounters& line : worst->lines) {
    if (line.file == most->file && line.line == most->line) seen.line = line.counters;
  }
  Advice advice{.saving = *most, .kernel = worst->kernel, .text = cause_text(seen)};
  advice.saving.seconds = seconds;
  return advice;
}

/// No program needs to copy more each way than it holds, unless it streams data through.
std::optional<Advice> advice_on_copies(const SimulatorReport& report) {
  const std::uint64_t held =
      std::ranges::max_element(report.launches, {}, &Launch::allocated_bytes)->allocated_bytes;
  const std::uint64_t copied = report.bytes_to_device + report.bytes_to_host;
  const std::uint64_t repeated =
      copied - std::min(report.bytes_to_device, held) - std::min(report.bytes_to_host, held);
  if (!report.predicted_call || repeated == 0) return std::nullopt;
  const WholeCall& call = *report.predicted_call;
  // Copies that overlap the kernels add less than their own time.
  const double added = std::min(call.copies, call.seconds - call.kernels - call.allocation);
  return Advice{
      .saving = {Cause::kRepeatedCopies, added * repeated / copied},
      .seconds = call.seconds,
      .text = fmt::format("The program copies {} bytes, and holds only {}. If the same data goes "
                          "back and forth, keep it on the device between launches.",
                          format_count(copied), format_count(held))};
}

std::string advice_entry(std::size_t number, const Advice& advice) {
  const Saving& saving = advice.saving;
  const double then = advice.seconds - saving.seconds;
  const std::string where = saving.line != 0
                                ? fmt::format("{}:{}", format_path(saving.file), saving.line)
                                : advice.kernel;
  std::string text = fmt::format("\n  {}. {}   {}\n", number, saving.cause,
                                 where.empty() ? "between the host and the card" : where);
  if (saving.line != 0)
    text += fmt::format("  {:>4} | {}\n", saving.line, source_line({saving.file, saving.line}));
  return text + paragraph(advice.text) +
         fmt::format("  Predicted: {} as fast. The {} would take {}, not {}.\n",
                     format_number(advice.seconds / then, 2) + " times",
                     advice.kernel.empty() ? "whole call" : "kernels", format_seconds(then),
                     format_seconds(advice.seconds));
}

}  // namespace

std::vector<Advice> ranked_advice(const SimulatorReport& report) {
  const double seconds = own_kernel_seconds(report.launches);
  if (seconds == 0 || !report.card) return {};
  std::vector<Advice> all;
  for (const std::vector<Launch>& kernel : own_kernels(report.launches)) {
    for (std::size_t cause = 0; cause < Cause::kNames.size(); ++cause) {
      if (const auto advice = advice_on(static_cast<Cause::Value>(cause), kernel, *report.card))
        all.emplace_back(*advice).seconds = seconds;
    }
  }
  if (const auto copies = advice_on_copies(report)) all.push_back(*copies);
  std::erase_if(all, [](const Advice& each) {
    return each.saving.seconds < kLeastAdvisedShare * each.seconds;
  });
  std::ranges::stable_sort(all, std::greater(),
                           [](const Advice& each) { return each.saving.seconds; });
  all.resize(std::min(all.size(), kMostAdvice));
  return all;
}

std::string advice_text(const SimulatorReport& report) {
  if (own_kernel_seconds(report.launches) == 0 || !report.card) return {};
  const std::vector<Advice> all = ranked_advice(report);
  if (all.empty()) return "\nNo advice: none of the causes that the model knows costs 5%.\n";
  std::string text =
      "\nAdvice, by what the model expects it to save. Change one thing at a time.\n";
  for (std::size_t i = 0; i < all.size(); ++i) text += advice_entry(i + 1, all[i]);
  return printable(text);
}

}  // namespace gpulab
