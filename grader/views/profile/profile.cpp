#include "views/profile/profile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "course/results/launches.hpp"
#include "views/format.hpp"
#include "views/profile/advice.hpp"
#include "views/profile/charges.hpp"
#include "views/profile/kernels_table.hpp"

namespace gpulab {
namespace {

constexpr int kContextLines = 3;

const std::vector<std::string> kHeadings{"time",      "instructions", "lanes",   "loads", "stores",
                                         "conflicts", "divergent",    "atomics", "flops"};

// By line, a cell for each of kHeadings.
using CellsByLine = std::map<int, std::vector<std::string>>;

std::vector<std::string> cells_of(const LineCounters& line, double total_seconds) {
  const Counters& counters = line.counters;
  const auto cell = [](std::uint64_t count) { return count == 0 ? "" : format_count(count); };
  const auto of = [&](Counter name) { return count_of(counters, name); };
  return {line.predicted_seconds > 0 ? format_share(*line.predicted_seconds / total_seconds) : "",
          cell(of(Counter::kWarpInstructions)),
          format_active_lanes(counters),
          ratio_of(counters, Counter::kGlobalLoadSectors, Counter::kGlobalLoadRequests),
          ratio_of(counters, Counter::kGlobalStoreSectors, Counter::kGlobalStoreRequests),
          cell(of(Counter::kSharedBankConflicts)),
          cell(of(Counter::kDivergentBranches)),
          cell(of(Counter::kGlobalAtomics) + of(Counter::kSharedAtomics)),
          cell(of(Counter::kFlops))};
}

// A column that would be empty is left out, which leaves room for the code.
std::string annotated_file(const std::string& file, const CellsByLine& counted) {
  std::vector<std::size_t> widths(kHeadings.size());
  for (const auto& [number, cells] : counted) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!cells[i].empty())
        widths[i] = std::max({widths[i], cells[i].size(), kHeadings[i].size()});
    }
  }
  const auto row = [&](const std::vector<std::string>& cells, const std::string& number,
                       const std::string& code) {
    std::string text;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] != 0)
        text += fmt::format("{:>{}}", cells.empty() ? "" : cells[i], widths[i] + 2);
    }
    return fmt::format("{}  {:>4} | {}\n", text, number, code);
  };

  std::string text = '\n' + format_path(file) + '\n' + row(kHeadings, "line", "");
  int number = 0;
  int last_shown = 0;
  for (const std::string& code : split_lines(normalise_text(read_file(file)))) {
    ++number;
    const auto near = counted.lower_bound(number - kContextLines);
    if (near == counted.end() || near->first > number + kContextLines) continue;
    if (last_shown != 0 && last_shown + 1 < number) text += row({}, "...", "");
    last_shown = number;
    text += row(counted.contains(number) ? counted.at(number) : std::vector<std::string>(),
                std::to_string(number), code);
  }
  return printable(text);
}

std::string costliest_line_text(const std::vector<LineCounters>& lines, double total_seconds) {
  const LineCounters& line = *std::ranges::max_element(lines, {}, &LineCounters::predicted_seconds);
  if (!line.predicted_seconds) return {};
  return printable(fmt::format(
      "\nThe costliest line is {}:{}, with {} of the kernels' predicted {}.\n",
      format_path(line.file), line.line, format_share(*line.predicted_seconds / total_seconds),
      format_seconds(total_seconds)));
}

}  // namespace

std::string profile_of(const SimulatorReport& report) {
  const std::vector<Launch>& launches = report.launches;
  const std::vector<LineCounters> lines = lines_of(launches);
  if (lines.empty()) return "None of the program's own lines ran on the device.\n";
  const double seconds = own_kernel_seconds(launches);
  std::map<std::string, CellsByLine> files;
  for (const LineCounters& line : lines) files[line.file][line.line] = cells_of(line, seconds);
  std::string text = kernels_text(report);
  for (const auto& [file, counted] : files) text += annotated_file(file, counted);
  text += "\nInstructions are a warp's. Loads and stores are in 32-byte sectors a request.\n";
  if (seconds > 0)
    text +=
        "Time is a share of the predicted time. What no line has goes to launching and to library "
        "code.\n";
  return text + charges_text(launches) + costliest_line_text(lines, seconds) + advice_text(report);
}

}  // namespace gpulab
