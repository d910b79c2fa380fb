#include "views/profile/charges.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "course/results/launches.hpp"
#include "views/format.hpp"
#include "views/table.hpp"

namespace gpulab {
namespace {

constexpr std::size_t kMostChargedLines = 4;

Table charges_table(const std::vector<Launch>& launches) {
  std::vector<LineCounters> lines = lines_of(launches);
  std::ranges::stable_sort(lines, std::greater(), &LineCounters::predicted_seconds);
  lines.resize(std::min(lines.size(), kMostChargedLines));
  Table table{.header = {printable(launches[0].kernel), "in all"}};
  for (const LineCounters& line : lines) table.header.push_back(fmt::format("line {}", line.line));

  Counters total;
  for (const Launch& launch : launches) add_counters(total, launch.counters);
  for (const auto& [counter, count] : total) {
    if (!is_charge(counter)) continue;
    std::vector<std::string> row{counter.text(), format_count(count)};
    for (const LineCounters& line : lines)
      row.push_back(line.counters.contains(counter) ? format_count(line.counters.at(counter)) : "");
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace

std::string charges_text(const std::vector<Launch>& launches) {
  constexpr double kLeastShare = 0.1;
  const double seconds = own_kernel_seconds(launches);
  std::string text;
  for (const std::vector<Launch>& kernel : own_kernels(launches)) {
    if (!text.empty() && own_kernel_seconds(kernel) < kLeastShare * seconds) break;
    text += text.empty() ? "\nWhat the model charged for:\n" : "\n";
    text += to_terminal(charges_table(kernel));
  }
  return text;
}

}  // namespace gpulab
