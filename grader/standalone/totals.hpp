/// @file
/// A program's launches, summed by kernel.
#pragma once

#include "schema/launch.hpp"
#include "simulator/cards/card.hpp"

namespace gpulab {

/// Every launch of one kernel, together.
struct KernelTotals {
  std::string name;
  bool is_own = false;  ///< Some of the program's own lines ran in it.
  bool sampled = false;
  std::uint64_t launches = 0;
  Counters counters;
  std::optional<int> registers;
  std::optional<double> occupancy;      ///< Of the whole card, on average over the launches.
  std::optional<Prediction> predicted;  ///< With the limit of its longest launch.
};

/// In the order of their first launches. `cards` are those of the simulated machine.
std::vector<KernelTotals> totals_by_kernel(const std::vector<Launch>& launches,
                                           const std::vector<sim::Card>& cards);

}  // namespace gpulab
