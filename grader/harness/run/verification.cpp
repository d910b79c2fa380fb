#include "run/verification.hpp"

#include <algorithm>

namespace gpulab {
namespace {

// A library's start-up and bookkeeping earn nothing, and need not be alike.
std::vector<Counters> counts_in(const SimulatorReport& report) {
  std::vector<Counters> counts{{{Counter::kBytesToDevice, report.bytes_to_device},
                                {Counter::kBytesToHost, report.bytes_to_host}}};
  for (const Launch& launch : report.launches) {
    if (!launch.lines.empty()) counts.push_back(launch.counters);
  }
  return counts;
}

bool has_leak(const SimulatorReport& report) {
  return std::ranges::any_of(report.findings,
                             [](const Finding& each) { return each.kind == FindingKind::kLeak; });
}

}  // namespace

std::optional<SimulatorReport> verified(const SimulatorReport& own, SimulatorReport replayed) {
  if (std::ranges::any_of(replayed.findings, &Finding::is_error) ||
      (has_leak(replayed) && !has_leak(own)) || counts_in(own) != counts_in(replayed))
    return std::nullopt;
  replayed.findings = own.findings;
  if (std::optional<DataFlow>& flow = replayed.data_flow; flow && own.data_flow) {
    flow->bytes_to_host = std::max(flow->bytes_to_host, own.data_flow->bytes_to_host);
    flow->bytes_midway = std::max(flow->bytes_midway, own.data_flow->bytes_midway);
  }
  return replayed;
}

}  // namespace gpulab
