#include "validation/ratios/ratios.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/results/statistics.hpp"

namespace gpulab {
namespace {

std::vector<Measurement> rounds_of(const JobReport& report, const std::string& name) {
  std::vector<Measurement> rows = report.measurements;
  std::erase_if(rows, [&](const Measurement& row) { return row.implementation != name; });
  return rows;
}

}  // namespace

void summarise_rounds(const JobReport& report, int asked, Ratio& ratio) {
  for (const std::string& side : {ratio.work, ratio.peer}) {
    if (!report.unmeasured.contains(side)) continue;
    const Verdict& verdict = report.unmeasured.at(side);
    ratio.failed = true;
    ratio.note = fmt::format("{} failed for {}: {}", side, verdict.input,
                             verdict.message.empty() ? verdict.symptom.text() : verdict.message);
    return;
  }
  const std::vector<Measurement> work = rounds_of(report, ratio.work);
  const std::vector<Measurement> peer = rounds_of(report, ratio.peer);
  if (work.at(0).simulated) {
    ratio.note = "The GPU is simulated: both sides answered a small input rightly, untimed.";
    return;
  }
  std::vector<double> seconds, peer_seconds, ratios;
  for (std::size_t round = 0; round < work.size(); ++round) {
    seconds.push_back(work[round].seconds.value());
    peer_seconds.push_back(peer.at(round).seconds.value());
    ratios.push_back(peer_seconds.back() / seconds.back());
  }
  ratio.size = work[0].size;
  ratio.rounds = static_cast<int>(ratios.size());
  ratio.ratio = median_of(ratios);
  ratio.spread = spread_of(ratios);
  ratio.seconds = median_of(seconds);
  ratio.peer_seconds = median_of(peer_seconds);
  ratio.noisy = ratio.spread > Ratio::kMostSpread;
  if (work[0].items != asked)
    ratio.note = fmt::format("The size {} was cut to {}, to fit the memory.", asked, ratio.size);
}

bool any_failed(const std::vector<Ratio>& ratios) {
  return std::any_of(ratios.begin(), ratios.end(), [](const Ratio& each) { return each.failed; });
}

}  // namespace gpulab
