#include "simulator/model/cache_recorder.hpp"

#include <utility>

#include "simulator/checks/access_shape.hpp"
#include "simulator/exec/block.hpp"
#include "simulator/exec/dispatch.hpp"

namespace gpulab::sim::model {
namespace {

/// What is kept of a block between two barriers. The rest is taken to behave alike.
constexpr std::size_t kMaxTracedLines = 1 << 19;

/// The lanes that are in another sector than the lane before. Those outside the mask add none.
Mask sector_changes(const Access& access) {
  Mask changes = 1;
  for (unsigned lane = 1; lane < kWarpSize; ++lane) {
    const bool differs = (access.offsets[lane] ^ access.offsets[lane - 1]) >= kSectorBytes;
    changes |= kLaneBits[lane] & (0 - Mask{differs});
  }
  return changes;
}

/// Appends the lines of a request, each once.
void add_lines(const Access& access, std::uint32_t stream, std::vector<LineAccess>& trace) {
  static const auto changes_of = fastest<&sector_changes>();
  const std::size_t first = trace.size();
  std::uint32_t highest = 0;
  for (const unsigned lane : Lanes{changes_of(access)}) {
    const std::uint32_t line = access.offsets[lane] / kLineBytes;
    const unsigned sector = 1U << access.offsets[lane] % kLineBytes / kSectorBytes;
    std::size_t at = line > highest ? first : trace.size();
    while (at > first && trace[at - 1].line != line) --at;
    if (at != first) {
      trace[at - 1].sectors |= sector;
    } else {
      trace.push_back(
          {.line = line, .stream = stream, .sectors = static_cast<std::uint8_t>(sector)});
      highest = std::max(highest, line);
    }
  }
  trace[first].starts_request = true;
}

}  // namespace

CacheRecorder::CacheRecorder(const KernelProgram& program,
                             const std::vector<InstructionCost>& costs, const Residency& residency,
                             Neighbours& neighbours, Workload& workload)
    : residency_(residency),
      workload_(workload),
      neighbours_(neighbours),
      recent_(program.code.size()) {
  std::uint32_t step = 0;
  for (const Instruction& in : program.code) {
    step_of_.push_back(step);
    if (in.control != Control::kNone || costs[in.pc].blocks_warp) ++step;
  }
}

void CacheRecorder::begin_block(Block& block) {
  if (block.slot == blocks_.size())
    blocks_.push_back(
        {BlockCache(residency_), std::vector<std::vector<LineAccess>>(block.warps.size())});
  blocks_[block.slot].cache.clear();
}

std::uint32_t CacheRecorder::stream_of(const Access& access) {
  auto& [allocation, stream] = recent_[access.instruction->pc];
  if (std::exchange(allocation, access.allocation->id) != access.allocation->id)
    stream = add_stream(access);
  return stream;
}

std::uint32_t CacheRecorder::add_stream(const Access& access) {
  const Instruction& in = *access.instruction;
  const Allocation& allocation = *access.allocation;
  const auto [stream, is_new] = streams_.try_emplace({in.pc, allocation.id}, routes_.size());
  if (!is_new) return stream->second;
  const auto [buffer, is_new_buffer] =
      buffers_.try_emplace(allocation.id, workload_.buffers.size());
  if (is_new_buffer) {
    workload_.buffers.push_back(
        {.allocation = allocation.id,
         .host_writes = allocation.host_writes,
         .size = allocation.size,
         .on_host = allocation.host_visible() && allocation.kind != MemoryKind::kManaged});
  }
  const bool is_plain_load = in.access == AccessKind::kRead && in.semantics == Semantics::kWeak;
  routes_.push_back({.buffer = buffer->second,
                     .uses_l1 = is_plain_load && !has_modifier(in, "cg") && !has_modifier(in, "cv"),
                     .reads = in.access != AccessKind::kWrite,
                     .writes = in.access != AccessKind::kRead});
  workload_.streams.push_back({in.pc, buffer->second, routes_.back().reads, routes_.back().writes});
  return stream->second;
}

void CacheRecorder::global_access(const Access& access) {
  const Instruction& in = *access.instruction;
  const std::uint32_t stream = stream_of(access);
  StreamRoute& route = routes_[stream];
  ++route.traffic.requests;
  route.traffic.uniform_requests += access.low == access.high ? 1 : 0;
  const Sectors sectors = count_sectors(access);
  route.traffic.bytes += sectors.touched * kSectorBytes;
  route.traffic.ideal_bytes += sectors.ideal * kSectorBytes;
  route.traffic.lane_bytes += access.lanes * in.access_bytes;
  const auto widen = [&](BufferSide& side) {
    side.begin = std::min<std::size_t>(side.begin, access.low / kBurstBytes * kBurstBytes);
    side.end = std::max<std::size_t>(side.end, (access.high / kBurstBytes + 1) * kBurstBytes);
  };
  if (route.reads) widen(workload_.buffers[route.buffer].read);
  if (route.writes) widen(workload_.buffers[route.buffer].written);

  BlockTrace& block = blocks_[access.warp->block->slot];
  std::vector<LineAccess>& trace = block.warps[access.warp->index];
  const std::size_t first = trace.size();
  if (first * block.warps.size() >= kMaxTracedLines) return;
  add_lines(access, stream, trace);
  const std::uint32_t before = std::exchange(block.latest_pc[access.warp->index], in.pc);
  const bool same_step = first != 0 && before < in.pc && step_of_[before] == step_of_[in.pc];
  trace[first].starts_step = !same_step;
}

void CacheRecorder::replay(BlockTrace& trace) {
  trace.cache.replay(trace.warps, routes_);
  for (std::vector<LineAccess>& accesses : trace.warps) accesses.clear();
}

void CacheRecorder::block_barrier(const Block& block, Mask /*warps*/) {
  replay(blocks_[block.slot]);
}

void CacheRecorder::end_block(const Block& block) {
  BlockTrace& trace = blocks_[block.slot];
  replay(trace);
  workload_.saw_last_block |= block.index + 1 == block.grid.launch.grid.count();
  neighbours_.note(block.index, trace.cache);
}

void CacheRecorder::scale(double weight) {
  using T = StreamTraffic;
  for (std::size_t i = 0; i < routes_.size(); ++i) {
    const StreamTraffic counted = std::exchange(routes_[i].traffic, {});
    StreamTraffic& total = workload_.streams[i].traffic;
    for (const auto field : {&T::requests, &T::uniform_requests, &T::bytes, &T::lane_bytes,
                             &T::ideal_bytes, &T::replayed_bytes})
      total.*field += weight * counted.*field;
    for (const auto field : kReplayedFields) total.*field += weight * counted.*field;
  }
}

}  // namespace gpulab::sim::model
