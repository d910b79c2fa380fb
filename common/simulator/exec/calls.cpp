#include <algorithm>

#include "simulator/exec/fresh_pattern.hpp"
#include "simulator/exec/scheduler.hpp"

namespace gpulab::sim {
namespace {

constexpr std::size_t kMaxCallDepth = 1024;
constexpr std::uint64_t kCallSteps = 8;

/// A slot starts at a word, and shares its last word with no other variable.
void copy_slots(Warp& warp, Mask lanes, std::uint32_t to, const std::vector<FrameSlot>& to_slots,
                std::uint32_t from, const std::vector<FrameSlot>& from_slots) {
  for (std::size_t i = 0; i < std::min(to_slots.size(), from_slots.size()); ++i) {
    Row* target = warp.stacks + (to + to_slots[i].offset) / 4;
    const Row* source = warp.stacks + (from + from_slots[i].offset) / 4;
    const std::uint32_t words = (std::min(to_slots[i].size, from_slots[i].size) + 3) / 4;
    for (std::uint32_t word = 0; word < words; ++word) assign(target[word], source[word], lanes);
  }
}

/// Narrows `lanes` to those that are in the same call as the first. Returns that call, if any.
const CallFrame* innermost_call(const Warp& warp, Mask& lanes) {
  const unsigned leader = first_lane(lanes);
  for (auto frame = warp.calls.rbegin(); frame != warp.calls.rend(); ++frame) {
    const bool is_leaders = has_lane(frame->lanes, leader);
    lanes &= is_leaders ? frame->lanes : ~frame->lanes;
    if (is_leaders) return &*frame;
  }
  return nullptr;
}

/// A function has one set of rows, so a recursive call puts the lanes' values aside.
void save_registers(CallFrame& frame, const Warp& warp) {
  const Function& function = *frame.function;
  frame.saved.resize(std::size_t{function.row_count} * std::popcount(frame.callers));
  auto saved = frame.saved.begin();
  for (const unsigned lane : Lanes{frame.callers}) {
    for (std::uint32_t i = 0; i < function.row_count; ++i)
      *saved++ = warp.rows[function.first_row + i][function.holds_predicate(i) ? 0 : lane];
  }
}

void restore_registers(const CallFrame& frame, Warp& warp, Mask lanes) {
  const Function& function = *frame.function;
  for (const unsigned lane : Lanes{lanes}) {
    const std::size_t before = std::popcount(frame.callers & (lane_bit(lane) - 1));
    const std::uint32_t* saved = &frame.saved[before * function.row_count];
    for (std::uint32_t i = 0; i < function.row_count; ++i) {
      if (function.holds_predicate(i)) {
        warp.set_predicate({function.first_row + i}, saved[i], lane_bit(lane));
      } else {
        warp.rows[function.first_row + i][lane] = saved[i];
      }
    }
  }
}

/// `outer` is the call that the lanes are in, or null.
void enter(const Instruction& call, const Function& callee, const CallFrame* outer, Warp& warp,
           Mask lanes) {
  Block& block = *warp.block;
  const KernelProgram& program = block.program;
  const Function& caller = outer ? *outer->function : program.functions.at(program.kernel);
  const std::uint32_t callers_base = outer ? outer->base : 0;
  CallFrame frame{.function = &callee,
                  .call_pc = call.pc,
                  .base = callers_base + caller.frame_stride(),
                  .callers_base = callers_base,
                  .depth = outer ? outer->depth + 1 : 1,
                  .callers = lanes,
                  .lanes = lanes};
  if (frame.depth > kMaxCallDepth || frame.base + callee.frame_bytes > program.stack_bytes)
    block.stop(Problem::kStackOverflow, call.pc, warp.thread(first_lane(lanes)));
  if (std::any_of(warp.calls.rbegin(), warp.calls.rend(), [&](const CallFrame& earlier) {
        return earlier.function == &callee && (earlier.lanes & lanes) != 0;
      }))
    save_registers(frame, warp);
  for (const std::uint32_t row : callee.rows_to_clear) {
    if (callee.holds_predicate(row - callee.first_row)) {
      warp.rows[row][0] &= ~lanes;
    } else {
      assign(warp.rows[row], 0, lanes);
    }
  }
  clear_frame(warp, lanes, callee, frame.base);
  copy_slots(warp, lanes, frame.base, callee.parameters, callers_base,
             program.calls[call.target].arguments);
  assign(warp.frame_bases, frame.base, lanes);
  warp.in_call |= lanes;
  warp.calls.push_back(std::move(frame));
  block.steps += kCallSteps * std::popcount(lanes);
}

}  // namespace

void clear_frame(Warp& warp, Mask lanes, const Function& function, std::uint32_t base) {
  Row fresh;
  assign(fresh, static_cast<std::uint32_t>(kFreshPattern));
  for (std::uint32_t offset = 0; offset < function.frame_bytes; offset += 4)
    assign(warp.stacks[(base + offset) / 4], fresh, lanes);
}

void abandon_calls(Warp& warp, Mask lanes) {
  for (CallFrame& frame : warp.calls) frame.lanes &= ~lanes;
  std::erase_if(warp.calls, [](const CallFrame& frame) { return frame.lanes == 0; });
  assign(warp.frame_bases, 0, lanes);
  warp.in_call &= ~lanes;
}

void call_function(const Instruction& call, Warp& warp, Mask lanes) {
  const KernelProgram& program = warp.block->program;
  const Address direct = program.calls[call.target].callee;
  while (lanes != 0) {
    const Address target = direct != 0 ? direct : warp.value(call.source[0], first_lane(lanes));
    const auto callee = program.functions.find(target);
    if (callee == program.functions.end() || target == program.kernel)
      warp.block->stop(Problem::kBadCall, call.pc, warp.thread(first_lane(lanes)));
    Mask together = lanes;
    for (const unsigned lane : Lanes{direct != 0 ? 0 : lanes}) {
      if (warp.value(call.source[0], lane) != target) together &= ~lane_bit(lane);
    }
    const CallFrame* outer = innermost_call(warp, together);
    enter(call, callee->second, outer, warp, together);
    make_ready(warp, callee->second.entry, together);
    lanes &= ~together;
  }
}

void return_from_function(Warp& warp, Mask lanes) {
  const KernelProgram& program = warp.block->program;
  for (auto frame = warp.calls.end(); lanes != 0;) {
    const Mask leaving = (--frame)->lanes & lanes;
    if (leaving == 0) continue;
    const Instruction& call = program.code[frame->call_pc];
    copy_slots(warp, leaving, frame->callers_base, program.calls[call.target].results, frame->base,
               frame->function->results);
    if (!frame->saved.empty()) restore_registers(*frame, warp, leaving);
    assign(warp.frame_bases, frame->callers_base, leaving);
    if (frame->depth == 1) warp.in_call &= ~leaving;
    make_ready(warp, call.next, leaving);
    lanes &= ~leaving;
    frame->lanes &= ~leaving;
    if (frame->lanes == 0) frame = warp.calls.erase(frame);
  }
}

}  // namespace gpulab::sim
