#pragma once

#include <map>
#include <memory>
#include <optional>

#include "simulator/trace/values.hpp"

namespace gpulab::sim::trace {

/// Follows what one thread keeps in registers. PTX does not name variables, so a line's result is
/// told from the values on the way to it by its use: another line reads it first.
///
/// Only floating-point results count. The compiler rearranges integer arithmetic too freely.
class LineResults {
 public:
  struct Result {
    std::uint32_t pc = 0;
    std::uint64_t bits = 0;
    std::uint64_t time = 0;  ///< As step() was told when it was computed.
    bool is_used = false;
  };

  /// One word of a 64-bit value.
  struct Half {
    Type whole;
    bool is_upper = false;
    std::uint64_t split = 0;  ///< The same for both.
  };

  /// Hears of the thread's next instruction. Returns the results that it is the first to use.
  std::vector<Result> step(const Instruction& next, const Warp& warp, unsigned lane,
                           std::uint64_t time);
  /// What a register holds. Nothing for one half of a wider value.
  [[nodiscard]] std::optional<Type> type_in(const Operand& operand) const;
  [[nodiscard]] std::optional<Half> half_in(const Operand& operand) const;
  /// "sets sum = 0.25"; or "computes 0.25", unless its line assigns to just one variable.
  std::string describe(const KernelProgram& program, const Result& result);

 private:
  struct Held {
    std::optional<Type> type = ptx::kU32;
    std::shared_ptr<Result> result;
    std::optional<Half> half;
  };

  void note_written(const Instruction& done, const Warp& warp, unsigned lane);

  std::map<std::uint32_t, Held> rows_;
  const Instruction* pending_ = nullptr;  // An observer hears of it before it has a result.
  std::uint64_t pending_time_ = 0;
  std::uint64_t splits_ = 0;
  std::map<std::string, std::vector<std::string>> sources_;
};

/// The plain variable that a whole statement on one line assigns to. Empty if there is none, or if
/// the line has several assignments.
std::string assigned_variable(std::string line);

}  // namespace gpulab::sim::trace
