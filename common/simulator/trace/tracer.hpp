#pragma once

#include <functional>
#include <set>

#include "simulator/trace/array_shape.hpp"
#include "simulator/trace/births.hpp"
#include "simulator/trace/block_steps.hpp"
#include "simulator/trace/results.hpp"

namespace gpulab::sim::trace {

/// Follows one thread of the latest of the writers' launches, and its block.
class Tracer final : public Observer {
 public:
  using ShapeOf = std::function<ArrayShape(const Allocation&, std::size_t element_bytes)>;

  /// `result` is complete when the launch ends.
  Tracer(std::uint64_t block, std::uint32_t thread, const Writers& writers, ShapeOf shape_of,
         Trace& result);

  [[nodiscard]] std::vector<Topic> topics() const override;
  void begin_block(Block& block) override;
  void instruction(const Instruction& instruction, Warp& warp, Mask lanes) override;
  void global_access(const Access& access) override;
  void constant_access(const Access& access) override { global_access(access); }
  void shared_access(const Access& access) override;
  void shuffle(const Instruction& instruction, Warp& warp, Mask lanes, const Row& from,
               Mask undefined) override;
  void scale(double weight) override;

 private:
  struct KeyedStep {
    TraceStep step;
    std::string repeats;  ///< What the steps have in common that a loop repeats.
    std::uint64_t time = 0;
  };
  struct SharedWrite {
    std::uint32_t pc, thread;
  };

  struct ShuffledHalf {
    LineResults::Half half;
    unsigned source = 0;
    std::uint64_t bits = 0;
  };

  [[nodiscard]] bool has_thread(const Warp& warp, Mask lanes) const;
  void add_step(TraceStep step, const std::string& repeats);
  /// Puts it among the steps, where it was computed.
  void add_result(const KernelProgram& program, const LineResults::Result& result);
  void fold();
  Type type_of(const Access& access, const ArrayShape& shape);
  /// The shape of a variable with that symbol and size.
  const ArrayShape& declared_shape(const Access& access, const std::string& symbol,
                                   std::size_t bytes);
  const ArrayShape& allocated_shape(const Access& access);
  /// `first_byte` is where the array starts among the access's offsets.
  BlockSteps::Found note_access(const Access& access, const ArrayShape& shape,
                                std::size_t first_byte, const Site& writer);

  const std::uint64_t block_;
  const std::uint32_t thread_;
  const Writers& writers_;
  const LaunchNames& launch_;
  ShapeOf shape_of_;
  Trace& result_;

  std::vector<KeyedStep> steps_;
  std::uint64_t time_ = 0;  // How many steps were ever added.
  std::map<std::string, Type> float_arrays_;
  std::set<std::pair<std::string, int>> lines_run_;
  // By the size of an element too.
  std::map<std::pair<std::uint64_t, unsigned>, ArrayShape> allocated_shapes_;
  std::map<std::pair<std::string, unsigned>, ArrayShape> declared_shapes_;
  std::optional<ShuffledHalf> first_half_;
  std::map<std::uint32_t, SharedWrite> shared_writes_;
  std::map<std::string, unsigned> shared_numbers_;
  std::map<std::uint64_t, unsigned> global_numbers_;
  std::map<std::pair<const BlockStep*, std::uint32_t>, std::size_t> folded_cells_;
  BirthWatch births_;
  LineResults results_;
  BlockSteps block_steps_;
};

}  // namespace gpulab::sim::trace
