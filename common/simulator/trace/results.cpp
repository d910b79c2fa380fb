#include "simulator/trace/results.hpp"

#include <utility>

#include "simulator/exec/block.hpp"
#include "text/bare_code.hpp"
#include "text/pattern.hpp"

namespace gpulab::sim::trace {
namespace {

/// Whether `user` is on the line of `maker`, or in a function that this line calls.
bool is_within_line(const KernelProgram& program, const Instruction& user,
                    const Instruction& maker) {
  const Location& line = program.locations[program.locations[maker.location].blamed];
  for (std::uint32_t at = user.location; at != 0; at = program.locations[at].caller) {
    if (program.locations[at].file == line.file && program.locations[at].line == line.line)
      return true;
  }
  return false;
}

bool is_plain_copy(const Instruction& in) {
  return in.flow == Flow::kCopy && in.source_count == 1 && in.destination_count == 1;
}

void erase_loop_header(std::string& line) {
  static const Pattern header(R"(\b(for *\(.*)$)");
  const std::size_t start = line.size() - header.search(line).value_or("").size();
  int depth = 0;
  for (std::size_t at = start; at < line.size(); ++at) {
    depth += line[at] == '(' ? 1 : 0;
    if (line[at] != ')' || --depth != 0) continue;
    line.replace(start, at + 1 - start, ";");
    return;
  }
}

}  // namespace

std::string assigned_variable(std::string line) {
  static const Pattern two_assignments("[^=!<>]=([^=]|[^=].*[^=!<>])=[^=]");
  static const Pattern statement(R"([]A-Za-z_0-9;{)>] +([A-Za-z_]\w*) *[-+*/]?=[^=].*;[ }]*$)");
  erase_loop_header(line);
  std::ranges::replace_if(
      line, [](char each) { return each == '\t' || each == '\r'; }, ' ');
  return two_assignments.search(line) ? "" : statement.search("; " + line).value_or("");
}

void LineResults::note_written(const Instruction& done, const Warp& warp, unsigned lane) {
  Held held;
  if (is_plain_copy(done) || done.flow == Flow::kShuffle) {
    held = rows_[done.source[done.flow == Flow::kShuffle ? 1 : 0].row];
    if (done.type.is_float()) held.type = done.type;
    if (done.flow == Flow::kShuffle) held.result = nullptr;
  } else if (done.flow == Flow::kCopy) {
    // Halves that were parted for a shuffle are joined again.
    const std::optional<Half> joined =
        done.source_count == 2 ? half_in(done.source[0]) : std::nullopt;
    held.type = joined ? std::optional(joined->whole) : std::nullopt;
  } else {
    held.type = element_type(warp.block->program, done);
    const bool computes = done.flow == Flow::kCompute || done.flow == Flow::kSelect;
    if (computes && done.type.is_float() && !done.destination[0].is_predicate &&
        warp.block->program.reached_from_student(done.pc)) {
      held.result = std::make_shared<Result>(
          Result{done.pc, warp.value(done.destination[0], lane), pending_time_});
    }
  }
  const bool splits =
      done.flow == Flow::kCopy && done.destination_count == 2 && done.type.bits == 64;
  const Type whole = splits ? rows_[done.source[0].row].type.value_or(ptx::kU32) : ptx::kU32;
  ++splits_;
  for (const Operand& destination : done.destinations()) {
    if (whole.bytes() == 8) held.half = {whole, &destination != done.destination.data(), splits_};
    rows_[destination.row] = held;
  }
}

std::vector<LineResults::Result> LineResults::step(const Instruction& next, const Warp& warp,
                                                   unsigned lane, std::uint64_t time) {
  if (pending_ != nullptr) note_written(*std::exchange(pending_, nullptr), warp, lane);
  if (warp.guarded(next, lane_bit(lane)) == 0) return {};
  if (next.destination_count != 0) pending_ = &next;
  pending_time_ = time;
  std::vector<Result> used;
  if (is_plain_copy(next)) return used;
  const KernelProgram& program = warp.block->program;
  for (const Operand& source : next.sources()) {
    Result* result = rows_[source.row].result.get();
    if (result == nullptr || std::exchange(result->is_used, true)) continue;
    // A selection may discard it: the compiler computes both sides of a short `if`.
    if (next.flow != Flow::kSelect && !is_within_line(program, next, program.code[result->pc]))
      used.push_back(*result);
  }
  return used;
}

std::optional<Type> LineResults::type_in(const Operand& operand) const {
  const auto held = rows_.find(operand.row);
  const std::optional<Type> type = held != rows_.end() ? held->second.type : ptx::kU32;
  return type && type->bytes() <= 4 ? type : std::nullopt;
}

std::optional<LineResults::Half> LineResults::half_in(const Operand& operand) const {
  const auto held = rows_.find(operand.row);
  return held != rows_.end() ? held->second.half : std::nullopt;
}

std::string LineResults::describe(const KernelProgram& program, const Result& result) {
  const Site site = line_at(program, result.pc);
  const auto [source, is_new] = sources_.try_emplace(site.file);
  std::istringstream code(is_new ? bare_code_in(site.file) : "");
  for (std::string line; std::getline(code, line);) source->second.push_back(line);
  const std::string name = site.line <= std::ssize(source->second)
                               ? assigned_variable(source->second[site.line - 1])
                               : "";
  const std::string value = value_text(result.bits, program.code[result.pc].type);
  return name.empty() ? "computes " + value : fmt::format("sets {} = {}", name, value);
}

}  // namespace gpulab::sim::trace
