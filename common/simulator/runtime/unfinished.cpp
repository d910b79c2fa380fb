#include "simulator/runtime/unfinished.hpp"

#include <algorithm>
#include <cstring>

namespace gpulab::sim::runtime {

void fill_if_unfinished(DeviceMemory& memory, LaunchResult& launch) {
  // 2³² over the golden ratio's square, so that no sum of a few of them wraps to nearly zero.
  constexpr std::uint32_t kLargeWord = 0x61C8'8647;
  constexpr std::size_t kMostBytes = 1 << 20;
  if (!launch.sampled &&
      std::ranges::count(launch.findings, Problem::kStepBudget, &DeviceFinding::problem) == 0)
    return;
  launch.findings.clear();
  launch.sampled = memory.has_left_out_output = true;
  for (const auto& [address, allocation] : memory.allocations()) {
    if (allocation->freed || allocation->kind == MemoryKind::kConstant ||
        allocation->kind == MemoryKind::kRegistered)
      continue;
    const std::size_t end = std::min(allocation->size, kMostBytes);
    for (std::size_t at = 0; at + sizeof kLargeWord <= end; at += sizeof kLargeWord)
      std::memcpy(allocation->bytes + at, &kLargeWord, sizeof kLargeWord);
  }
}

}  // namespace gpulab::sim::runtime
