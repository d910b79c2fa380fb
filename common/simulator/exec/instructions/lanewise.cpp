#include "simulator/exec/instructions/lanewise.hpp"

#include "simulator/exec/block.hpp"

namespace gpulab::sim {
namespace {

void run_lane_function(const Instruction& instruction, Warp& warp, Mask mask) {
  Values values{};
  for (const unsigned lane : Lanes{mask}) {
    for (unsigned i = 0; i < instruction.source_count; ++i)
      values[i] = warp.value(instruction.source[i], lane);
    warp.set_value(instruction.destination[0], lane,
                   instruction.lane_function(instruction, values));
  }
  count_lane_steps(warp, mask);
}

}  // namespace

[[gnu::noinline]] void assign_rows(Row* to, const Row* from, unsigned count, Mask mask) {
  for (unsigned i = 0; i < count; ++i) assign(to[i], from[i], mask);
}

void count_lane_steps(Warp& warp, Mask mask) { warp.block->steps += 2 * std::popcount(mask); }

void use_lane_function(Decoder& decoder, LaneFunction function) {
  decoder.out.run = run_lane_function;
  decoder.out.lane_function = function;
}

Type take_integer_type(Decoder& decoder) {
  const Type type = decoder.out.type = decoder.take_type();
  if (!type.is_integer() || type.bits < 16 || type.packed != 1)
    Decoder::refuse("it needs an integer type");
  return type;
}

}  // namespace gpulab::sim
