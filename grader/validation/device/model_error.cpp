#include "validation/device/model_error.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gpulab {
namespace {

struct ErrorTotals {
  int count = 0;
  int in_range = 0;
  double sum = 0;
  double worst = 0;  // With its sign.

  void add(double measured, const Prediction& predicted) {
    const double error = predicted.seconds / measured - 1;
    ++count;
    in_range += predicted.low <= measured && measured <= predicted.high ? 1 : 0;
    sum += std::abs(error);
    if (std::abs(error) > std::abs(worst)) worst = error;
  }

  std::vector<std::string> cells(const std::string& name) const {
    return {name, fmt::format("{:.0f}%", 100 * sum / count), fmt::format("{:+.0f}%", 100 * worst),
            fmt::format("{} of {}", in_range, count)};
  }
};

}  // namespace

Table model_error_table(const std::vector<Measurement>& rows) {
  Table table{.header = {"implementation", "mean error", "worst", "within range"}};
  std::map<std::string, ErrorTotals> by_name;
  ErrorTotals all;
  for (const Measurement& measured : rows) {
    if (measured.device != Device::kGpu || !measured.seconds || measured.noisy) continue;
    for (const Measurement& row : rows) {
      if (!row.predicted || row.implementation != measured.implementation ||
          row.benchmark != measured.benchmark || row.size != measured.size)
        continue;
      table.caption =
          "The times predicted for " + row.predicted->machine + ", against those measured";
      by_name[row.benchmark + "/" + row.implementation].add(*measured.seconds, *row.predicted);
      all.add(*measured.seconds, *row.predicted);
    }
  }
  for (const auto& [name, totals] : by_name) table.rows.push_back(totals.cells(name));
  if (all.count > 0) table.rows.push_back(all.cells("all"));
  return table;
}

}  // namespace gpulab
