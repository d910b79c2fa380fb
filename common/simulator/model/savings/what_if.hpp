/// @file
/// A launch as it would be without one cause of its time. Nothing runs again: each function here
/// edits a copy of what the model recorded.
#pragma once

#include <functional>
#include <optional>

#include "simulator/model/modelled_launch.hpp"

namespace gpulab::sim::model {

struct WhatIf {
  WhatIf(const ModelledLaunch& launch, const Dim3& shape, const Card& usual);

  [[nodiscard]] double seconds() const;
  [[nodiscard]] double warps_in_block() const {
    return std::ceil(static_cast<double>(block.count()) / kWarpSize);
  }
  /// Makes the warps run each basic block, and its accesses, `times(first pc)` times as often.
  void repeat(const std::function<double(std::uint32_t)>& times);

  const ModelledLaunch& real;
  const Card& card;
  std::vector<double> runs;  ///< By pc: how often warps really ran it.
  KernelProgram program;
  Dim3 block;
  Residency residency;
  Workload workload;
  std::vector<LevelBytes> levels;
  double arithmetic = 1;  ///< How many independent ones each floating-point instruction stands for.
  std::vector<UnitCycles> added;  ///< By pc: the work of new instructions that run beside it.

  std::map<std::uint32_t, double> blame;  ///< By pc: how much of the cause each instruction has.
  double factor = 0;                      ///< As in Saving.
};

// Each answers with the cause that it removed, or with nothing if the launch is free of it.
using Removed = std::optional<Cause>;

inline Removed if_blamed(const WhatIf& launch, Cause cause) {
  return launch.blame.empty() ? std::nullopt : Removed(cause);
}

inline bool is_plain(const Stream& stream) { return stream.reads != stream.writes; }

/// A request that starts in mid-sector, or that spans two rows of a block, takes up to two more.
inline bool is_uncoalesced(const StreamTraffic& traffic) {
  return traffic.bytes - traffic.ideal_bytes > 2 * kSectorBytes * traffic.requests;
}

inline void drop_conflicts(BankTraffic& banks) {
  banks.wavefronts -= std::exchange(banks.conflicts, 0);
  banks.fused_wavefronts -= std::exchange(banks.fused_conflicts, 0);
}

Removed coalesce(WhatIf& launch);
Removed remove_bank_conflicts(WhatIf& launch);
Removed use_constant_memory(WhatIf& launch);
Removed tile_global_loads(WhatIf& launch);
Removed reuse_shared_loads(WhatIf& launch);
Removed share_out_work(WhatIf& launch);
Removed combine_atomics(WhatIf& launch);

Removed use_single_precision(WhatIf& launch);
Removed use_fast_math(WhatIf& launch);
Removed remove_integer_divisions(WhatIf& launch);

Removed fill_warps(WhatIf& launch);
Removed add_threads(WhatIf& launch);
Removed raise_occupancy(WhatIf& launch);

}  // namespace gpulab::sim::model
