#include "views/profile/kernels_table.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "course/results/launches.hpp"
#include "views/format.hpp"
#include "views/table.hpp"

namespace gpulab {
namespace {

constexpr std::size_t kMostKernelsShown = 3;

const std::vector<std::pair<Limit, const char*>> kThroughputNames{
    {Limit::kMemory, "DRAM"},
    {Limit::kL2, "L2 cache"},
    {Limit::kL1, "L1 cache and shared memory"},
    {Limit::kAtomics, "Atomics in L2"},
    {Limit::kInstructionIssue, "Issue slots"},
    {Limit::kSinglePrecision, "FP32 (FMA pipe)"},
    {Limit::kDoublePrecision, "FP64"},
    {Limit::kIntegerArithmetic, "Integer and logic (ALU pipe)"},
    {Limit::kSpecialFunctions, "Special functions (XU pipe)"},
    {Limit::kTensorCores, "Tensor cores"}};

using NamedCells = std::vector<std::pair<std::string, std::string>>;

// The shape is that of the longest launch. An empty cell is one that does not apply.
NamedCells kernel_cells(const std::vector<Launch>& launches, const CardPeaks& card) {
  const Launch& longest = *longest_launch(launches);
  const Prediction time = *total_prediction(launches);
  std::uint64_t repeats = 0;
  double achieved = 0;
  std::map<Limit, double> busy;
  for (const Launch& launch : launches) {
    repeats += launch.repeats;
    achieved += launch.achieved_occupancy.value_or(0) * launch.predicted->seconds / time.seconds;
    for (const BusyTime& part : launch.busy) busy[part.unit] += part.seconds / time.seconds;
  }
  const double threads = volume_of(longest.grid) * std::ceil(volume_of(longest.block) / 32) * 32;
  const double resident = longest.occupancy.value_or(0) * card.resident_threads;
  NamedCells cells{
      {"Duration, predicted", format_seconds(time.seconds)},
      {"  likely range", format_seconds(time.low) + " to " + format_seconds(time.high)},
      {"  limited by", time.limit},
      {"Launches", format_count(repeats)},
      {"Grid size", format_shape(longest.grid)},
      {"Block size", format_shape(longest.block)},
      {"Waves per SM", resident > 0 ? format_number(threads / resident, 2) : ""},
      {"Registers per thread", longest.registers ? std::to_string(*longest.registers) : ""},
      {"Shared memory per block",
       longest.shared_bytes != 0 ? format_count(longest.shared_bytes) + " bytes" : ""},
      {"Theoretical occupancy", longest.occupancy ? format_share(*longest.occupancy) : ""},
      {"Achieved occupancy", format_share(achieved)},
      {"Throughput, as a share of the peak", " "}};
  for (const auto& [unit, name] : kThroughputNames)
    cells.emplace_back(fmt::format("  {}", name), busy[unit] > 0 ? format_share(busy[unit]) : "");
  return cells;
}

}  // namespace

std::string format_shape(const std::array<unsigned, 3>& shape) {
  std::string text = format_count(shape[0]);
  if (shape[1] > 1 || shape[2] > 1) text += "×" + format_count(shape[1]);
  return shape[2] > 1 ? text + "×" + format_count(shape[2]) : text;
}

double volume_of(const std::array<unsigned, 3>& shape) {
  return 1.0 * shape[0] * shape[1] * shape[2];
}

std::string kernels_text(const SimulatorReport& report) {
  const std::vector<std::vector<Launch>> kernels = own_kernels(report.launches);
  if (kernels.empty() || !report.card) return {};
  Table table{.header = {""}};
  NamedCaveats caveats;
  for (std::size_t k = 0; k < std::min(kernels.size(), kMostKernelsShown); ++k) {
    table.header.push_back(printable(kernels[k][0].kernel));
    caveats[table.header.back()] = total_prediction(kernels[k])->caveats;
    const NamedCells cells = kernel_cells(kernels[k], *report.card);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (k == 0) table.rows.push_back({cells[i].first});
      table.rows[i].push_back(cells[i].second);
    }
  }
  std::erase_if(table.rows, [](const std::vector<std::string>& row) {
    return std::all_of(row.begin() + 1, row.end(), std::mem_fn(&std::string::empty));
  });
  table.notes = caveat_notes(caveats);
  if (report.predicted_call) {
    table.notes.insert(table.notes.begin(),
                       fmt::format("The kernels take {}, and the whole call {}.",
                                   format_seconds(own_kernel_seconds(report.launches)),
                                   format_seconds(report.predicted_call->seconds)));
  }
  if (kernels.size() > kMostKernelsShown) {
    table.notes.push_back(
        fmt::format("These are the {} longest of {} kernels.", kMostKernelsShown, kernels.size()));
  }
  return fmt::format("\nPredicted for the {} with its {} multiprocessors (SMs), not measured:\n{}",
                     printable(report.card->name), report.card->multiprocessors,
                     to_terminal(table));
}

}  // namespace gpulab
