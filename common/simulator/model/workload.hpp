/// @file
/// What a launch asks of a card, scaled to the whole grid. The recorder fills it in, and the rest
/// of the model reads it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "simulator/checks/access_shape.hpp"
#include "simulator/exec/launch.hpp"
#include "simulator/exec/program.hpp"

namespace gpulab::sim::model {

inline constexpr unsigned kBurstBytes = 64;  ///< What L2 fetches from DRAM at once.

/// How a grid lies on a card.
struct Residency {
  double blocks = 0;
  double per_multiprocessor = 0;  ///< At once, on the fullest.
  double at_once = 0;             ///< On the whole card.
  double l1_bytes = 0;            ///< What shared memory leaves of a multiprocessor's L1.
  double l2_bytes = 0;            ///< What fits, given that each partition keeps a copy.
  double all_l2_bytes = 0;
  bool l2_reads_bursts = false;  ///< A slice of L2 takes as long for one sector as for two.
  double fit = 0;                ///< How many blocks a multiprocessor could hold.
  double shared_bytes = 0;       ///< Of one block.

  /// Lays another number of blocks on the card, of which another number fit.
  void lay_out(double all, double that_fit, int multiprocessors) {
    blocks = all;
    fit = that_fit;
    per_multiprocessor = std::min(fit, std::ceil(blocks / multiprocessors));
    at_once = std::min(blocks, fit * multiprocessors);
  }
};

/// What one memory instruction asked of L1 and shared memory.
struct BankTraffic {
  double global_requests = 0;
  double shared_requests = 0;
  double wavefronts = 0;
  double fused_wavefronts = 0;  ///< Of the wide access that it would lead.
  double conflicts = 0;         ///< Of `wavefronts`, those that a better layout would save.
  double fused_conflicts = 0;
  double constant_replays = 0;  ///< One for each address after a request's first.
  double atomic_cycles = 0;     ///< In L2.
  // Of a compare-and-swap, or of an atomic that the compiler makes a loop round one:
  double swaps = 0;         ///< Those that succeeded.
  double swap_rounds = 0;   ///< Of that loop, if no other warp disturbs it.
  double swap_retries = 0;  ///< More rounds, because other warps of the block were first.
  bool misaligned = false;  ///< It cannot lead a wide access.
};

inline constexpr std::array kBankCounts{
    &BankTraffic::global_requests,  &BankTraffic::shared_requests, &BankTraffic::wavefronts,
    &BankTraffic::fused_wavefronts, &BankTraffic::conflicts,       &BankTraffic::fused_conflicts,
    &BankTraffic::constant_replays, &BankTraffic::atomic_cycles,   &BankTraffic::swaps,
    &BankTraffic::swap_rounds,      &BankTraffic::swap_retries};

/// Moves what was counted, by pc, into `total`. Each count stands for `weight` of the grid's.
inline void move_scaled(std::vector<BankTraffic>& counted, double weight,
                        std::vector<BankTraffic>& total) {
  for (std::size_t pc = 0; pc < counted.size(); ++pc) {
    for (const auto field : kBankCounts)
      total[pc].*field += weight * std::exchange(counted[pc].*field, 0);
  }
}

/// One instruction's traffic with one allocation. The bytes are those of whole sectors or bursts.
struct StreamTraffic {
  double requests = 0;
  double uniform_requests = 0;  ///< Those in which all lanes have one address.
  double bytes = 0;
  double lane_bytes = 0;   ///< What the threads themselves asked for.
  double ideal_bytes = 0;  ///< If the distinct bytes of each request lay side by side.
  // Of the requests that were replayed through the caches:
  double replayed_bytes = 0;
  double waits = 0;          ///< Requests that waited for L2.
  double l2_bytes = 0;       ///< Past L1.
  double fetched = 0;        ///< Read by a block for the first time.
  double fetched_again = 0;  ///< After the block's share of L2 had lost it.
  double dirtied = 0;        ///< Written by a block for the first time.
  double l2_requests = 0;    ///< The cycles of a slice that its reads take.
  double fetch_runs = 0;     ///< Stretches of neighbouring bytes that are fetched together.
  double dirty_runs = 0;
};

/// The fields that only the replayed requests add to.
inline constexpr std::array kReplayedFields{
    &StreamTraffic::waits,         &StreamTraffic::l2_bytes,  &StreamTraffic::fetched,
    &StreamTraffic::fetched_again, &StreamTraffic::dirtied,   &StreamTraffic::l2_requests,
    &StreamTraffic::fetch_runs,    &StreamTraffic::dirty_runs};

struct Stream {
  std::uint32_t pc = 0;
  std::uint32_t buffer = 0;  ///< An index into Workload::buffers.
  bool reads = false;
  bool writes = false;  ///< An atomic does both.
  StreamTraffic traffic;
};

/// The part of an allocation that is read, or written.
struct BufferSide {
  std::size_t begin = SIZE_MAX;
  std::size_t end = 0;
  /// The share of a block's part that the block before it in x, y and z uses too.
  std::array<double, 3> overlap{};
  /// How many of a block's runs of bytes only continue one of the block that started before it.
  double continued_runs = 0;

  [[nodiscard]] double span() const { return static_cast<double>(end - std::min(begin, end)); }
};

struct BufferUse {
  std::uint64_t allocation = 0;   ///< Allocation::id.
  std::uint64_t host_writes = 0;  ///< Allocation::host_writes.
  std::size_t size = 0;
  bool on_host = false;  ///< Reached across the link.
  BufferSide read;
  BufferSide written;
};

/// The stretches of a block's life that end at one barrier, or at the block's end. Both maps count
/// runs of basic blocks, by their first pc.
struct Phase {
  double count = 0;
  std::map<std::uint32_t, double> all_warps;
  std::map<std::uint32_t, double> slowest_warp;
};

/// Blocks that wait for what an earlier block writes, and then write what a later one waits for.
struct Handovers {
  double relays = 0;      ///< Blocks that give the next one nothing until their own wait is over.
  double look_backs = 0;  ///< Blocks that first write a partial result.
  double words = 0;       ///< How many words each of them reads at once, summed.
  std::uint32_t pc = 0;   ///< Of the read.
  std::map<std::uint32_t, double> relay_runs;  ///< Of basic blocks, from the read to the write.
};

struct Workload {
  std::vector<BankTraffic> banks;  ///< By pc.
  std::vector<Stream> streams;
  std::vector<BufferUse> buffers;
  std::map<std::uint32_t, Phase> phases;  ///< By the barrier's pc.
  double hottest_atomic_cycles = 0;       ///< Of the place in L2 that takes the most atomics.
  double hottest_global_swaps = 0;        ///< On the word of global memory that takes the most.
  double hottest_shared_swaps = 0;        ///< Likewise for each block's own memory, summed.
  Handovers handovers;
  bool saw_last_block = false;

  // In steps, which depend on no card: see PhaseRecorder.
  double block_lives = 0;
  double longest_block_life = 0;
  double warp_lives = 0;

  /// How many times as long as the average block the longest takes.
  [[nodiscard]] double unevenness(const Residency& residency) const {
    return longest_block_life * residency.blocks / std::max(block_lives, 1.0);
  }
};

}  // namespace gpulab::sim::model
