/// @file
/// Why a launch takes as long as it does, by the time model. docs/tuning.md explains each cause.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "schema/prediction.hpp"

namespace gpulab {

struct CauseWords {
  enum Value : std::uint8_t {
    kUncoalescedAccess,
    kBankConflicts,
    kRepeatedGlobalLoads,
    kRepeatedSharedLoads,
    kAtomics,
    kDoublePrecision,
    kSlowMath,
    kIntegerDivision,
    kDivergence,
    kSmallGrid,
    kTailEffect,
    kSmallBlocks,
    kRegisters,
    kSharedMemorySize,
    kRepeatedCopies,
    kRepeatedWork,
    kUniformLoads
  };
  static constexpr std::array kNames{"uncoalesced access",
                                     "bank conflicts",
                                     "repeated global loads",
                                     "repeated shared loads",
                                     "atomics",
                                     "double precision",
                                     "slow math",
                                     "integer division",
                                     "divergence",
                                     "small grid",
                                     "tail effect",
                                     "small blocks",
                                     "registers",
                                     "shared memory size",
                                     "repeated copies",
                                     "repeated work",
                                     "uniform loads"};
  static constexpr const char* kWhat = "cause";
};
/// Something that costs time, and that a programmer can change.
using Cause = Name<CauseWords>;

/// How much sooner a launch is predicted to end without one cause, on all the lines that have it.
struct Saving {
  Cause cause;
  double seconds = 0;
  std::string file;  ///< With `line`, where it costs most. Empty if it is the launch's as a whole.
  int line = 0;
  /// How often each value is loaded or stored; or how many times as many threads the model tried.
  double factor = 0;
};

/// How long one part of the card would take for its work, at its peak rate.
struct BusyTime {
  Limit unit;
  double seconds = 0;
};

}  // namespace gpulab
