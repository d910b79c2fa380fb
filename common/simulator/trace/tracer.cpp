#include "simulator/trace/tracer.hpp"

#include <utility>

#include "simulator/exec/addressing.hpp"
#include "simulator/report/names.hpp"
#include "simulator/trace/values.hpp"
#include "text/bare_code.hpp"

namespace gpulab::sim::trace {
namespace {

/// Of the steps that a loop repeats, so many of the first are shown, and the last.
constexpr std::size_t kRepeatsShown = 3;
constexpr std::size_t kStepsBetweenFolds = 4096;

std::string_view verb_of(const Instruction& in) {
  if (in.access == AccessKind::kAtomic) return "atomically updates";
  return in.access == AccessKind::kRead ? "loads" : "stores";
}

unsigned elements_of(const Instruction& in) { return in.access_bytes / in.type.bytes(); }

}  // namespace

Tracer::Tracer(std::uint64_t block, std::uint32_t thread, const Writers& writers, ShapeOf shape_of,
               Trace& result)
    : block_(block),
      thread_(thread),
      writers_(writers),
      launch_(writers.launches.back()),
      shape_of_(std::move(shape_of)),
      result_(result) {
  result.title = launch_.who(block, thread);
  result.block = {launch_.block.x, launch_.block.y, launch_.block.z};
  result.thread = thread;
}

std::vector<Topic> Tracer::topics() const {
  return {Topic::kBeginBlock,   Topic::kInstruction, Topic::kGlobalAccess, Topic::kConstantAccess,
          Topic::kSharedAccess, Topic::kShuffle,     Topic::kScale};
}

bool Tracer::has_thread(const Warp& warp, Mask lanes) const {
  return warp.index == thread_ / kWarpSize && has_lane(lanes, thread_ % kWarpSize);
}

void Tracer::begin_block(Block& block) {
  if (block.index != block_) return;
  for (Warp& warp : block.warps) warp.watched = warp.traced = true;
}

void Tracer::instruction(const Instruction& instruction, Warp& warp, Mask lanes) {
  if (warp.block->index != block_) return;
  const KernelProgram& program = warp.block->program;
  const bool is_followed = has_thread(warp, lanes);
  if (const auto birth = is_followed
                             ? births_.step(instruction, warp, lane_bit(thread_ % kWarpSize))
                             : std::nullopt)
    add_step({line_at(program, birth->pc).noted(birth->text)}, "birth");
  if (is_followed) {
    for (const auto& result : results_.step(instruction, warp, thread_ % kWarpSize, time_))
      add_result(program, result);
  }
  // Arguments are fetched at the kernel's first line, where nothing of the student's happens.
  if (!program.reached_from_student(instruction.pc) || instruction.space == Space::kParameter ||
      instruction.is_synthetic || instruction.flow == Flow::kCopy ||
      instruction.operation() == "cvta")
    return;
  const Site line = line_at(program, instruction.pc);
  const Mask active =
      instruction.control == Control::kNone ? warp.guarded(instruction, lanes) : lanes;
  if (line.line == 0 || active == 0) return;
  block_steps_.note(line, "", warp, active);
  if (!has_thread(warp, active)) return;
  if (instruction.control == Control::kBarrier) {
    add_step({line.noted("waits for its block")}, "barrier");
  } else if (!lines_run_.contains({line.file, line.line})) {
    add_step({line}, "");
  }
}

void Tracer::add_step(TraceStep step, const std::string& repeats) {
  lines_run_.emplace(step.site.file, step.site.line);
  if (!steps_.empty() && steps_.back().step.site.note.empty() &&
      steps_.back().step.site.line == step.site.line) {
    step.folded = steps_.back().step.folded;
    steps_.pop_back();
  }
  std::string key = fmt::format("{}:{}:{}", step.site.file, step.site.line, repeats);
  steps_.push_back({std::move(step), std::move(key), ++time_});
  if (time_ % kStepsBetweenFolds == 0) fold();
}

void Tracer::add_result(const KernelProgram& program, const LineResults::Result& result) {
  const Site line = line_at(program, result.pc);
  auto at = std::ranges::upper_bound(steps_, result.time, {}, &KeyedStep::time);
  // Its line may have had no step until then.
  if (at != steps_.end() && at->step.site.line == line.line && at->step.site.note.empty()) ++at;
  const std::uint64_t time = at != steps_.begin() ? std::prev(at)->time : 0;
  steps_.insert(at, {{line.noted(results_.describe(program, result))},
                     fmt::format("{}:{}:result", line.file, line.line),
                     time});
  if (++time_ % kStepsBetweenFolds == 0) fold();
}

// A plain copy does not show the type, but another access to the same array may have.
Type Tracer::type_of(const Access& access, const ArrayShape& shape) {
  const std::string& array = shape.name;
  const Type type = element_type(access.warp->block->program, *access.instruction);
  if (shape.holds_floats) return {Type::kFloat, type.bits};
  if (type.is_float()) return float_arrays_[array] = type;
  const auto known = float_arrays_.find(array);
  const bool is_half = known != float_arrays_.end() && known->second.is_half();
  return is_half && known->second.bytes() == type.bytes() ? known->second : type;
}

void Tracer::fold() {
  std::map<std::string, std::size_t> totals;
  for (const KeyedStep& each : steps_) ++totals[each.repeats];
  std::map<std::string, std::size_t> seen;
  std::vector<KeyedStep> kept;
  std::uint64_t folded = 0;
  for (KeyedStep& each : steps_) {
    const std::size_t round = ++seen[each.repeats];
    if (round > kRepeatsShown && round < totals[each.repeats]) {
      folded += each.step.folded + 1;
      continue;
    }
    each.step.folded += std::exchange(folded, 0);
    kept.push_back(std::move(each));
  }
  steps_ = std::move(kept);
}

const ArrayShape& Tracer::declared_shape(const Access& access, const std::string& symbol,
                                         std::size_t bytes) {
  const unsigned size = access.instruction->type.bytes();
  const auto [known, is_new] = declared_shapes_.try_emplace({symbol, size});
  if (!is_new) return known->second;
  std::string code;
  for (const SourceFile& file : access.warp->block->program.files)
    code += file.student ? bare_code_in(file.path) + '\n' : "";
  const std::string name = symbol.empty() ? "shared" : report::plain_name(symbol);
  return known->second = {name, declared_extents(code, name, bytes / size)};
}

const ArrayShape& Tracer::allocated_shape(const Access& access) {
  const Allocation& allocation = *access.allocation;
  if (!allocation.name.empty())  // A module's variable.
    return declared_shape(access, allocation.name, allocation.size);
  const unsigned size = access.instruction->type.bytes();
  const auto [known, is_new] = allocated_shapes_.try_emplace({allocation.id, size});
  if (is_new) known->second = shape_of_(allocation, size);
  return known->second;
}

BlockSteps::Found Tracer::note_access(const Access& access, const ArrayShape& shape,
                                      std::size_t first_byte, const Site& writer) {
  const std::string& array = shape.name;
  const Instruction& in = *access.instruction;
  const Site line = line_at(access.warp->block->program, in.pc);
  if (line.line == 0) return {};
  const std::string kind = fmt::format("{} {}", verb_of(in), array);
  const BlockSteps::Found found = block_steps_.note(line, kind, *access.warp, access.mask);
  if (!has_thread(*access.warp, access.mask)) return found;

  const unsigned lane = thread_ % kWarpSize;
  std::vector<std::string> values(elements_of(in));
  const Type type = type_of(access, shape);
  for (unsigned i = 0; i < values.size(); ++i) values[i] = value_text(access, lane, i, type);
  std::string text = fmt::format(
      "{} {}", verb_of(in), shape.element((access.offsets[lane] - first_byte) / in.type.bytes()));
  if (in.access == AccessKind::kAtomic) {
    text += fmt::format(", which held {}, with {}", values[0],
                        value_text(access.warp->value(in.source[1], lane), in.type));
  } else {
    text += values.size() == 1 ? " = " + values[0]
                               : fmt::format(" and on = {}", fmt::join(values, ", "));
  }
  if (found.step != nullptr && !found.is_folded) found.step->site.note += text + "; ";
  // The first of a loop's odd values is shown, in whichever round it comes.
  const bool is_odd = values[0] == "unset" || values[0] == "NaN" || values[0].ends_with("inf");
  add_step({line.noted(text), in.access == AccessKind::kWrite ? Site{} : writer},
           is_odd ? kind + " odd" : kind);
  return found;
}

void Tracer::global_access(const Access& access) {
  const Allocation& allocation = *access.allocation;
  if (access.warp->block->index != block_ || allocation.library_scratch) return;
  const Write* write = has_thread(*access.warp, access.mask)
                           ? writers_.find(allocation, access.offsets[thread_ % kWarpSize])
                           : nullptr;
  const ArrayShape& shape = allocated_shape(access);
  const std::string& name = shape.name;
  const BlockSteps::Found found = note_access(
      access, shape, allocation.first_valid, write != nullptr ? writers_.describe(*write) : Site{});
  if (found.step == nullptr || found.is_folded || access.warp->index != thread_ / kWarpSize) return;

  const Instruction& in = *access.instruction;
  const auto element_at = [&](std::size_t offset) {
    return static_cast<unsigned>((offset - allocation.first_valid) / in.type.bytes());
  };
  const auto [number, is_new] = global_numbers_.try_emplace(allocation.id, result_.global.size());
  if (is_new) result_.global.push_back({name, element_at(allocation.size)});
  const Type type = type_of(access, shape);
  for (const unsigned lane : Lanes{access.mask}) {
    for (unsigned i = 0; i < elements_of(in); ++i) {
      found.step->global_cells.push_back(
          {.array = number->second,
           .element = element_at(access.offsets[lane]) + i,
           .value = in.access == AccessKind::kAtomic ? "…" : value_text(access, lane, i, type),
           .store = in.access != AccessKind::kRead,
           .thread = access.warp->thread(lane)});
    }
  }
}

void Tracer::shared_access(const Access& access) {
  const Instruction& in = *access.instruction;
  const Warp& warp = *access.warp;
  if (warp.block->index != block_) return;
  const unsigned leader = first_lane(access.mask);
  const Place place =
      describe_place(in, warp, leader, generic_address(access, access.offsets[leader]));
  const ArrayShape& shape = declared_shape(access, place.name, place.size);
  const std::string& name = shape.name;
  const std::size_t first_byte = access.offsets[leader] - place.offset;

  Site writer;
  const auto write = shared_writes_.find(access.offsets[thread_ % kWarpSize]);
  if (write != shared_writes_.end())
    writer =
        line_at(warp.block->program, write->second.pc).noted(launch_.thread(write->second.thread));
  const BlockSteps::Found found = note_access(access, shape, first_byte, writer);

  const bool stores = in.access != AccessKind::kRead;
  const bool is_drawn = found.step != nullptr && (stores || !found.is_folded);
  if (!stores && !is_drawn) return;
  if (is_drawn && shared_numbers_.try_emplace(name, result_.shared.size()).second)
    result_.shared.push_back({name, static_cast<unsigned>(place.size / in.type.bytes())});
  const Type type = type_of(access, shape);
  for (const unsigned lane : Lanes{access.mask}) {
    for (unsigned i = 0; i < elements_of(in); ++i) {
      const std::uint32_t offset = access.offsets[lane] + i * in.type.bytes();
      if (stores) shared_writes_[offset] = {in.pc, warp.thread(lane)};
      if (!is_drawn) continue;
      std::vector<SharedCell>& cells = found.step->cells;
      // Of all that the rounds which are left out store in a cell, only the last is kept.
      const std::size_t at =
          found.is_folded
              ? folded_cells_.try_emplace({found.step, offset}, cells.size()).first->second
              : cells.size();
      if (at == cells.size()) cells.emplace_back();
      cells[at] = {shared_numbers_[name],
                   static_cast<unsigned>((offset - first_byte) / in.type.bytes()),
                   in.access == AccessKind::kAtomic ? "…" : value_text(access, lane, i, type),
                   stores,
                   found.is_folded,
                   warp.thread(lane)};
    }
  }
}

// A 64-bit value is shuffled as two halves, which make one step.
void Tracer::shuffle(const Instruction& instruction, Warp& warp, Mask lanes, const Row& from,
                     Mask /*undefined*/) {
  const KernelProgram& program = warp.block->program;
  if (warp.block->index != block_ || !has_thread(warp, lanes) ||
      !program.reached_from_student(instruction.pc))
    return;
  const unsigned source = from[thread_ % kWarpSize];
  const std::optional<Type> type = results_.type_in(instruction.source[1]);
  const std::optional<LineResults::Half> half = results_.half_in(instruction.source[1]);
  const std::uint64_t bits = std::uint64_t{warp.offered[0][source]}
                             << (half && half->is_upper ? 32 : 0);
  const auto note = [&](const std::string& value) {
    return fmt::format("takes {} from {}", value, launch_.thread(warp.thread(source)));
  };
  const bool follows_a_half = !steps_.empty() && steps_.back().step.site.note == note("a value");
  const std::optional<ShuffledHalf> other = std::exchange(first_half_, std::nullopt);
  if (half) first_half_ = {*half, source, bits};
  if (follows_a_half && half && other && other->source == source &&
      other->half.split == half->split && other->half.is_upper != half->is_upper) {
    steps_.back().step.site.note = note(value_text(other->bits | bits, half->whole));
  } else if (type || !follows_a_half) {
    add_step(
        {line_at(program, instruction.pc).noted(note(type ? value_text(bits, *type) : "a value"))},
        "shuffle");
  }
}

void Tracer::scale(double /*weight*/) {
  fold();
  result_.steps.clear();
  for (const KeyedStep& each : steps_) result_.steps.push_back(each.step);
  block_steps_.write_to(result_);
}

}  // namespace gpulab::sim::trace
