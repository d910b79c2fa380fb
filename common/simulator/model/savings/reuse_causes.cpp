// These make fewer accesses, or keep their values nearer.
#include "simulator/model/savings/what_if.hpp"

namespace gpulab::sim::model {
namespace {

/// Below this many loads of each value, keeping it nearer gains too little for the trouble.
constexpr double kLeastReuse = 4;
/// What the first level of the constant cache holds. The model knows nothing of its misses.
constexpr std::size_t kLargestTable = 2048;

void lower_to(double& value, double most) { value = std::min(value, most); }

/// Scales a count of the replayed requests to all of them.
double of_all_requests(const StreamTraffic& traffic, double replayed) {
  return traffic.replayed_bytes > 0 ? replayed * traffic.bytes / traffic.replayed_bytes
                                    : traffic.bytes;
}

/// What the blocks fetch of a stream's bytes for the first time.
double first_fetches(const StreamTraffic& traffic) {
  return of_all_requests(traffic, traffic.fetched);
}

/// Leaves `share` of the reads, or of the writes. Each byte must still pass DRAM once, if it did.
void thin_out(WhatIf& launch, double share, bool writes) {
  const Workload& workload = launch.workload;
  const auto in_l2 = writes ? &LevelBytes::l2_written : &LevelBytes::l2_read;
  const auto in_dram = writes ? &LevelBytes::dram_written : &LevelBytes::dram_read;
  std::vector<double> moved(workload.buffers.size(), 1);
  for (std::size_t i = 0; i < launch.levels.size(); ++i)
    moved[workload.streams[i].buffer] += launch.levels[i].*in_dram;
  for (std::size_t i = 0; i < launch.levels.size(); ++i) {
    const Stream& stream = workload.streams[i];
    LevelBytes& level = launch.levels[i];
    if (stream.writes != writes || level.*in_l2 == 0) continue;
    const BufferUse& buffer = workload.buffers[stream.buffer];
    const double span = (writes ? buffer.written : buffer.read).span();
    const double kept_in_dram = std::clamp(span / moved[stream.buffer], share, 1.0);
    level.*in_dram *= kept_in_dram;
    level.dram_activations *= kept_in_dram;
    const double kept_in_l2 = std::clamp(level.*in_dram / level.*in_l2, share, 1.0);
    level.*in_l2 *= kept_in_l2;
    level.l2_read_requests *= kept_in_l2;
    level.l2_partly_written *= kept_in_l2;
  }
}

/// A tile is filled by a global load and a shared store for each value. They are charged to the end
/// of the load's basic block, since the load itself may become part of a wider one.
void fill_tile(WhatIf& launch, const Instruction& load, double requests, double reuse) {
  const MultiprocessorSpeeds& speeds = launch.card.multiprocessor;
  const std::span<const Instruction> code = launch.program.code;
  const auto is_control = [](const Instruction& in) { return in.control != Control::kNone; };
  const Instruction& last = *std::find_if(code.begin() + load.pc, code.end(), is_control);
  const double accesses = 2 / reuse * requests / launch.runs[load.pc];
  UnitCycles& added = launch.added[last.pc];
  added[kIssueUnit] += accesses / kSchedulers;
  added[kLoadStoreUnit] += accesses * kWarpSize / speeds.load_store_lanes;
  added[kL1DataUnit] += accesses * kLineBytes / speeds.l1_bytes_per_cycle;
}

}  // namespace

Removed use_constant_memory(WhatIf& launch) {
  Workload& workload = launch.workload;
  std::vector<bool> is_table(workload.buffers.size(), true);
  for (const Stream& stream : workload.streams) {
    const StreamTraffic& traffic = stream.traffic;
    // A View cannot lie in constant memory.
    if (stream.writes || workload.buffers[stream.buffer].size > kLargestTable ||
        traffic.uniform_requests < traffic.requests || launch.program.is_library_code(stream.pc) ||
        launch.program.code[stream.pc].semantics != Semantics::kWeak)
      is_table[stream.buffer] = false;
  }
  for (std::size_t i = 0; i < launch.levels.size(); ++i) {
    const Stream& stream = workload.streams[i];
    if (!is_table[stream.buffer]) continue;
    launch.blame[stream.pc] += stream.traffic.requests;
    launch.program.code[stream.pc].space = Space::kConstant;
    workload.banks[stream.pc] = {};
    launch.levels[i] = {};
  }
  return if_blamed(launch, Cause::kUniformLoads);
}

Removed tile_global_loads(WhatIf& launch) {
  Workload& workload = launch.workload;
  const auto is_candidate = [&](const Stream& stream) {
    return !stream.writes && !is_uncoalesced(stream.traffic) &&
           launch.program.code[stream.pc].semantics == Semantics::kWeak;
  };
  std::vector<double> loaded(workload.buffers.size());
  std::vector<double> fetched(workload.buffers.size());
  for (const Stream& stream : workload.streams) {
    loaded[stream.buffer] += is_candidate(stream) ? stream.traffic.lane_bytes : 0;
    fetched[stream.buffer] += stream.reads ? first_fetches(stream.traffic) : 0;
  }
  const double warps = launch.warps_in_block();
  double most_requests = 0;
  for (std::size_t i = 0; i < launch.levels.size(); ++i) {
    const Stream& stream = workload.streams[i];
    const StreamTraffic& traffic = stream.traffic;
    const double reuse_now = loaded[stream.buffer] / std::max(fetched[stream.buffer], 1.0);
    // Many blocks load it, and none twice. In blocks of another shape, the warps could share it.
    const bool is_unshared =
        reuse_now < 2 &&
        fetched[stream.buffer] > 2 * kLeastReuse * workload.buffers[stream.buffer].size;
    const double reuse = is_unshared ? reuse_now * warps : reuse_now;
    // A load that few warps make is not worth a tile.
    if (!is_candidate(stream) || reuse < kLeastReuse ||
        traffic.requests < 0.5 * warps * launch.residency.blocks)
      continue;
    launch.blame[stream.pc] += traffic.requests;
    if (!is_unshared && traffic.requests > most_requests) {
      launch.factor = reuse;
      most_requests = traffic.requests;
    }

    fill_tile(launch, launch.program.code[stream.pc], traffic.requests, reuse);
    BankTraffic& banks = workload.banks[stream.pc];
    drop_conflicts(banks);
    banks.shared_requests += std::exchange(banks.global_requests, 0);
    // Lanes that share their addresses can load 16 bytes at once, in two passes.
    banks.misaligned = traffic.lane_bytes < 2 * traffic.ideal_bytes;
    banks.fused_wavefronts = 2 * banks.shared_requests;
    launch.program.code[stream.pc].space = Space::kShared;
    LevelBytes& level = launch.levels[i];
    const double first = first_fetches(traffic) * reuse_now / reuse;
    if (level.l2_read > first) level.l2_read_requests *= first / level.l2_read;
    lower_to(level.l2_read, first);
    lower_to(level.waits, traffic.requests / reuse);
  }
  return if_blamed(launch, Cause::kRepeatedGlobalLoads);
}

Removed reuse_shared_loads(WhatIf& launch) {
  double loads = 0;
  double loaded = 0;
  double stored = 0;
  double flops = 0;
  for (const Instruction& in : launch.program.code) {
    const BankTraffic& banks = launch.workload.banks[in.pc];
    flops += launch.runs[in.pc] * in.flops;
    if (in.access == AccessKind::kWrite) stored += banks.shared_requests * in.access_bytes;
    if (in.access != AccessKind::kRead || banks.shared_requests == 0) continue;
    loads += launch.blame[in.pc] = banks.shared_requests;
    loaded += banks.shared_requests * in.access_bytes;
  }
  if (stored == 0 || flops == 0 || loaded < 2 * kLeastReuse * stored) return {};
  launch.factor = loaded / stored;
  // A thread has the registers for a patch of 4 by 4. If it has a patch, it can at most double
  // that.
  const double share = 2 * loads >= flops ? 0.25 : 0.5;
  // Then each load, barrier and index serves that much more arithmetic.
  launch.repeat([&](std::uint32_t /*start*/) { return share; });
  for (auto& [barrier, phase] : launch.workload.phases) {
    phase.count *= share;
    for (auto& [start, runs] : phase.slowest_warp) runs *= share;
  }
  thin_out(launch, share, false);
  launch.arithmetic = 1 / share;
  return Cause::kRepeatedSharedLoads;
}

// Several blocks store each result, so each could do a part of what it does.
Removed share_out_work(WhatIf& launch) {
  Workload& workload = launch.workload;
  // One long block of a sample may stand for many that do nothing, and seem to be repeated by them.
  if (launch.real.result.sampled && workload.unevenness(launch.residency) > 2) return {};
  std::map<std::uint32_t, double> stored;  // By buffer: the bytes that each block stores, summed.
  for (const Stream& stream : workload.streams) {
    const StreamTraffic& traffic = stream.traffic;
    if (!stream.writes) continue;
    // Any block may add to a sum, or raise a flag.
    if (stream.reads || traffic.uniform_requests == traffic.requests) return {};
    stored[stream.buffer] +=
        std::min(of_all_requests(traffic, traffic.dirtied), traffic.lane_bytes);
    launch.blame[stream.pc] += traffic.requests;
  }
  if (stored.empty()) return {};
  double copies = launch.residency.blocks;
  for (const auto& [buffer, bytes] : stored)
    lower_to(copies, bytes / workload.buffers[buffer].size);
  if (copies < kLeastReuse) return {};
  launch.factor = copies;
  const double warps = launch.warps_in_block() * launch.residency.blocks;
  const auto times = [&](std::uint32_t start) {
    return std::clamp(warps / launch.runs[start], 1 / copies, 1.0);
  };
  launch.repeat(times);
  for (auto& [barrier, phase] : workload.phases) {
    phase.count = std::max(phase.count / copies, std::min(phase.count, launch.residency.blocks));
    for (auto& [start, runs] : phase.slowest_warp) runs *= times(start);
  }
  for (const bool writes : {false, true}) thin_out(launch, 1 / copies, writes);
  return Cause::kRepeatedWork;
}

}  // namespace gpulab::sim::model
