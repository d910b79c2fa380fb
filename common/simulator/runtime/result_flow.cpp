#include "simulator/runtime/result_flow.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "schema/black_and_white.hpp"

namespace gpulab::sim::runtime {
namespace {

template <class Value, class WordOf>
void choose_words(const Allocation& allocation, const AccessedRange& range, WordOf word_of,
                  std::set<std::uint32_t>& chosen) {
  constexpr std::size_t kSize = sizeof(Value);
  for (std::size_t at = range.begin / kSize * kSize; at + kSize <= range.end; at += kSize) {
    Value value{};
    std::memcpy(&value, allocation.bytes + at, kSize);
    const std::uint32_t word = word_of(value);
    if (DataFlow::is_chosen(word) || is_black_and_white(word)) chosen.insert(word);
  }
}

// A kernel may keep doubles, which the host only rounds to the floats of the answer.
std::uint32_t rounded_to_float(double value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace

void ResultFlow::note_launch(const LaunchResult& launch) {
  std::optional<DataFlow>& flow = report_.data_flow;
  note_migration();
  if (flow && !launch.lines.empty()) flow->bytes_midway = flow->bytes_to_host;
  // A library's kernel passes on the results that it reads, as when it changes a View's layout.
  if (launch.lines.empty() && !launch.sampled &&
      std::ranges::none_of(launch.footprints, [&](const Footprint& used) {
        return used.read.bytes != 0 && holders_.contains(used.allocation);
      }))
    return;
  for (const Footprint& used : launch.footprints) {
    const Allocation* allocation = heap_.memory.find(used.address);
    if (used.written.bytes == 0 || allocation == nullptr || allocation->freed) continue;
    // A library's scratch holds the result of a reduction, which it fetches unseen.
    if (allocation->host_visible() || allocation->library_scratch) note_arrival(0);
    if (allocation->library_scratch) continue;
    holders_.insert(allocation->id);
    if (allocation->host_visible() && allocation->kind != MemoryKind::kManaged)
      note_arrival(std::min(used.written.bytes, used.written.end - used.written.begin));
    // A small array is no traced answer, but may share a value with it: a scan's grand total.
    if (!flow || allocation->size < 4096) continue;
    choose_words<std::uint32_t>(*allocation, used.written, std::identity(), flow->stored_words);
    choose_words<double>(*allocation, used.written, rounded_to_float, flow->stored_words);
  }
}

void ResultFlow::note_copy(const Endpoint& to, const Endpoint& from) {
  if (from.allocation == nullptr) return;
  const bool stays =
      to.on_device() || (to.allocation && to.allocation->kind == MemoryKind::kManaged);
  if (!holders_.contains(from.allocation->id)) {
    if (!stays) note_arrival(0);  // Blocks that did not run may have been its only writers.
  } else if (stays) {
    holders_.insert(to.allocation->id);
  } else if (from.on_device() || from.allocation->kind == MemoryKind::kManaged) {
    note_arrival(from.extent.width * from.row_count());
  }
}

void ResultFlow::note_migration() {
  if (const std::size_t bytes = std::exchange(heap_.managed.bytes_to_host, 0)) note_arrival(bytes);
}

void ResultFlow::note_arrival(std::size_t bytes) {
  report_.incomplete_on_host = report_.incomplete;
  if (report_.data_flow) report_.data_flow->bytes_to_host += bytes;
}

}  // namespace gpulab::sim::runtime
