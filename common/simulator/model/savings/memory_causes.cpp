// These make the same accesses in a better way.
#include "simulator/model/savings/what_if.hpp"

namespace gpulab::sim::model {

Removed coalesce(WhatIf& launch) {
  // The loads of an unrolled loop fetch for each other, so a buffer's loads are taken together.
  struct Side {
    double ideal_bytes = 0;
    LevelBytes moved;
  };
  constexpr std::array kMoved{&LevelBytes::l2_read, &LevelBytes::l2_written, &LevelBytes::dram_read,
                              &LevelBytes::dram_written, &LevelBytes::link};
  std::map<std::pair<std::uint32_t, bool>, Side> sides;
  std::vector<std::size_t> uncoalesced;
  for (std::size_t i = 0; i < launch.levels.size(); ++i) {
    const Stream& stream = launch.workload.streams[i];
    if (!is_plain(stream) || !is_uncoalesced(stream.traffic)) continue;
    uncoalesced.push_back(i);
    Side& side = sides[{stream.buffer, stream.reads}];
    side.ideal_bytes += stream.traffic.ideal_bytes;
    for (const auto field : kMoved) side.moved.*field += launch.levels[i].*field;
  }
  for (const std::size_t i : uncoalesced) {
    const Stream& stream = launch.workload.streams[i];
    const StreamTraffic& traffic = stream.traffic;
    const Side& side = sides[{stream.buffer, stream.reads}];
    launch.blame[stream.pc] += traffic.bytes - traffic.ideal_bytes;
    drop_conflicts(launch.workload.banks[stream.pc]);
    LevelBytes& level = launch.levels[i] = {};
    for (const auto field : kMoved)
      level.*field = traffic.ideal_bytes * std::min(side.moved.*field / side.ideal_bytes, 1.0);
    if (stream.writes) level.dram_read = 0;  // Whole sectors need not be read first.
    level.l2_read_requests = level.l2_read / launch.card.l2_slice_bytes;
    level.waits = traffic.requests * level.l2_read / traffic.ideal_bytes;
  }
  return if_blamed(launch, Cause::kUncoalescedAccess);
}

Removed remove_bank_conflicts(WhatIf& launch) {
  for (std::uint32_t pc = 0; pc < launch.runs.size(); ++pc) {
    BankTraffic& banks = launch.workload.banks[pc];
    if (banks.global_requests != 0 || banks.conflicts == 0) continue;
    launch.blame[pc] = banks.conflicts;
    drop_conflicts(banks);
  }
  return if_blamed(launch, Cause::kBankConflicts);
}

// Each becomes an access to shared memory that waits for no other.
Removed combine_atomics(WhatIf& launch) {
  Workload& workload = launch.workload;
  for (const Instruction& in : launch.program.code) {
    BankTraffic& banks = workload.banks[in.pc];
    const double requests = banks.global_requests + banks.shared_requests;
    if (in.access != AccessKind::kAtomic || requests == 0) continue;
    launch.blame[in.pc] = banks.atomic_cycles + banks.wavefronts + banks.swaps + banks.swap_retries;
    banks = {.shared_requests = requests, .wavefronts = requests};
  }
  for (std::size_t i = 0; i < launch.levels.size(); ++i) {
    if (!is_plain(workload.streams[i])) launch.levels[i] = {};
  }
  workload.hottest_atomic_cycles = workload.hottest_global_swaps = 0;
  workload.hottest_shared_swaps = 0;
  return if_blamed(launch, Cause::kAtomics);
}

}  // namespace gpulab::sim::model
