#include "standalone/totals.hpp"

#include <algorithm>
#include <cmath>

#include "views/profile/kernels_table.hpp"

namespace gpulab {
namespace {

// With no prediction: the warps that the grid has, as far as the card can hold them at once.
std::optional<double> card_occupancy(const Launch& launch, const sim::Card& card) {
  if (launch.achieved_occupancy || !launch.occupancy) return launch.achieved_occupancy;
  const double threads = volume_of(launch.grid) * std::ceil(volume_of(launch.block) / 32) * 32;
  return std::min(*launch.occupancy,
                  threads / card.multiprocessors / card.threads_per_multiprocessor);
}

KernelTotals sum_of(const std::vector<const Launch*>& launches,
                    const std::vector<sim::Card>& cards) {
  KernelTotals total{.name = launches[0]->kernel, .registers = launches[0]->registers};
  double weights = 0;
  double longest = 0;
  for (const Launch* launch : launches) {
    total.is_own = total.is_own || !launch->lines.empty();
    total.sampled = total.sampled || launch->sampled;
    total.launches += launch->repeats;
    add_counters(total.counters, launch->counters);
    const std::optional<Prediction>& part = launch->predicted;
    if (const auto occupancy = card_occupancy(*launch, cards.at(launch->device))) {
      const double weight =
          part ? part->seconds : 1.0 + count_of(launch->counters, Counter::kWarpInstructions);
      total.occupancy = total.occupancy.value_or(0) + *occupancy * weight;
      weights += weight;
    }
    if (!part) continue;
    if (!total.predicted) total.predicted.emplace();
    add_time(*total.predicted, *part);
    if (part->seconds > longest) total.predicted->limit = part->limit;
    longest = std::max(longest, part->seconds);
  }
  if (total.occupancy) *total.occupancy /= weights;
  return total;
}

}  // namespace

std::vector<KernelTotals> totals_by_kernel(const std::vector<Launch>& launches,
                                           const std::vector<sim::Card>& cards) {
  std::vector<std::string> names;
  std::map<std::string, std::vector<const Launch*>> by_name;
  for (const Launch& launch : launches) {
    if (!by_name.contains(launch.kernel)) names.push_back(launch.kernel);
    by_name[launch.kernel].push_back(&launch);
  }
  std::vector<KernelTotals> kernels;
  kernels.reserve(names.size());
  for (const std::string& name : names) kernels.push_back(sum_of(by_name[name], cards));
  return kernels;
}

}  // namespace gpulab
