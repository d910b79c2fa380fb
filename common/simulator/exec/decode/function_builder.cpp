#include "simulator/exec/decode/function_builder.hpp"

#include <algorithm>
#include <charconv>

#include "simulator/exec/block.hpp"
#include "simulator/exec/decode/decoder.hpp"
#include "simulator/ptx/parser.hpp"

namespace gpulab::sim {
namespace {

FrameSlot place_variable(const ptx::Variable& variable, std::uint32_t& end, std::uint32_t limit) {
  const std::uint64_t offset = align_up(end, variable.alignment);
  if (offset + variable.bytes > limit) {
    throw ptx::Error(std::string(variable.name) + " lies past the limit of " +
                     std::to_string(limit) + " bytes of parameters or local memory");
  }
  end = offset + variable.bytes;
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.bytes)};
}

/// An argument or a result has whole words, so that a call copies rows.
FrameSlot place_argument(const ptx::Variable& variable, std::uint32_t& end) {
  const FrameSlot slot = place_variable(variable, end, FunctionBuilder::kMaxFrameBytes);
  end = align_up(end, 4);
  return slot;
}

bool declares_register(const ptx::Variable& variable, std::string_view name) {
  if (variable.space != ptx::StateSpace::kRegister || !name.starts_with(variable.name))
    return false;
  const std::string_view suffix = name.substr(variable.name.size());
  if (variable.range == 0) return suffix.empty();
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(suffix.data(), suffix.data() + suffix.size(), number);
  return error == std::errc{} && end == suffix.data() + suffix.size() && number < variable.range;
}

void refuse_when_reached(const Instruction& instruction, Warp& warp, Mask mask) {
  const Block& block = *warp.block;
  block.grid.require_one_thread();
  block.grid.unsupported = block.program.refusals[instruction.target];
  block.grid.unsupported_site = block.site(instruction.pc, warp.thread(first_lane(mask)));
  throw Stopped();
}

}  // namespace

FunctionBuilder::FunctionBuilder(ProgramBuilder& builder, ptx::Units::In<ptx::Function> declared,
                                 std::uint32_t caller)
    : shared(builder),
      syntax(*declared.syntax),
      unit(*declared.unit),
      body(ptx::parse_body(syntax.body)),
      symbols_(body.scopes.size()) {
  lay_out_frame();
  decode(caller);
}

void FunctionBuilder::lay_out_frame() {
  // The arguments of calls are declared in scopes of their own, which can share space.
  std::vector<std::uint32_t> scope_end(body.scopes.size());
  std::uint32_t end = 0;
  for (std::uint32_t scope = 0; scope < body.scopes.size(); ++scope) {
    scope_end[scope] = scope_end[body.scopes[scope].parent];
    for (const ptx::Variable& variable : body.scopes[scope].variables) {
      if (variable.space != ptx::StateSpace::kParameter) continue;
      symbols_[scope][variable.name] = {.kind = Symbol::kFrame,
                                        .slot = place_argument(variable, scope_end[scope])};
    }
    end = std::max(end, scope_end[scope]);
  }
  function.addressable_from = end = align_up(end, 16);

  std::uint32_t parameters_end = 0;
  for (const ptx::Variable& variable : syntax.parameters) {
    const FrameSlot slot = syntax.is_kernel
                               ? place_variable(variable, parameters_end, kMaxParameterBytes)
                               : place_argument(variable, end);
    function.parameters.push_back(slot);
    symbols_[0][variable.name] = {
        .kind = syntax.is_kernel ? Symbol::kKernelParameter : Symbol::kFrame, .slot = slot};
  }
  for (const ptx::Variable& variable : syntax.results) {
    function.results.push_back(place_argument(variable, end));
    symbols_[0][variable.name] = {.kind = Symbol::kFrame, .slot = function.results.back()};
  }
  for (std::uint32_t scope = 0; scope < body.scopes.size(); ++scope) {
    for (const ptx::Variable& variable : body.scopes[scope].variables) {
      if (variable.space == ptx::StateSpace::kLocal) {
        symbols_[scope][variable.name] = {.kind = Symbol::kFrame,
                                          .slot = place_variable(variable, end, kMaxFrameBytes)};
      } else if (variable.space == ptx::StateSpace::kShared) {
        symbols_[scope][variable.name] = {.kind = Symbol::kShared, .variable = &variable};
      }
    }
  }
  function.frame_bytes = end;
}

void FunctionBuilder::decode(std::uint32_t caller) {
  const std::uint32_t shift = shared.add_locations(body, unit, caller);
  std::vector<std::uint32_t> starts;
  code.reserve(body.statements.size() + 1);
  for (const ptx::Statement& statement : body.statements) {
    starts.push_back(code.size());
    const std::uint32_t location = statement.location != 0 ? statement.location + shift : caller;
    Decoder decoder(*this, statement, location);
    try {
      decoder.decode();
      code.push_back(decoder.out);
    } catch (const ptx::Error& error) {
      code.resize(starts.back());
      code.push_back({.run = refuse_when_reached,
                      .guard = decoder.out.guard,
                      .target = static_cast<std::uint32_t>(shared.program.refusals.size()),
                      .location = location});
      shared.program.refusals.push_back(std::string(statement.opcode) + " (" + error.what() + ")");
    }
  }
  starts.push_back(code.size());
  code.push_back(
      {.control = syntax.is_kernel ? Control::kExit : Control::kReturn, .is_synthetic = true});

  for (Instruction& instruction : code) {
    if (instruction.control == Control::kBranch) instruction.target = starts[instruction.target];
    if (instruction.control != Control::kBranchIndexed) continue;
    for (std::uint32_t& target : shared.program.branch_tables[instruction.target])
      target = starts[target];
  }
}

Operand FunctionBuilder::new_register(Type type) {
  registers.push_back({.row = static_cast<std::uint32_t>(registers.size()),
                       .rows = static_cast<std::uint8_t>(type.bytes() > 4 ? 2 : 1),
                       .is_predicate = type.kind == Type::kPredicate});
  return registers.back();
}

std::optional<Symbol> FunctionBuilder::find_declared(std::string_view name, std::uint32_t scope) {
  for (;; scope = body.scopes[scope].parent) {
    const auto known = symbols_[scope].find(name);
    if (known != symbols_[scope].end()) return known->second;
    for (const ptx::Variable& variable : body.scopes[scope].variables) {
      if (!declares_register(variable, name)) continue;
      if (variable.bytes > 8 || variable.bytes > std::max(variable.type.bytes(), 1U)) {
        throw ptx::Error("a vector or 128-bit register");
      }
      return symbols_[scope][name] = {.operand = new_register(variable.type)};
    }
    if (scope == 0) return std::nullopt;
  }
}

Symbol FunctionBuilder::lookup(std::string_view name, std::uint32_t scope) {
  if (const auto symbol = find_declared(name, scope)) return *symbol;
  if (const auto special = shared.special_register(name)) return {.operand = *special};
  const ptx::Variable* variable = shared.module.units.variable(name, &unit).syntax;
  if (variable != nullptr && variable->space == ptx::StateSpace::kShared)
    return {.kind = Symbol::kShared, .variable = variable};
  if (const auto address = shared.module.address_of(name, unit))
    return {.kind = Symbol::kAddress, .address = *address};
  throw ptx::Error(std::string(name) + " is unknown");
}

std::uint32_t FunctionBuilder::label(std::string_view name, std::uint32_t scope) const {
  for (;; scope = body.scopes[scope].parent) {
    const auto found = body.scopes[scope].labels.find(name);
    if (found != body.scopes[scope].labels.end()) return found->second;
    if (scope == 0) throw ptx::Error("the label " + std::string(name) + " is unknown");
  }
}

std::vector<std::uint32_t> FunctionBuilder::branch_table(std::string_view name,
                                                         std::uint32_t scope) const {
  for (;; scope = body.scopes[scope].parent) {
    const auto found = body.scopes[scope].branch_targets.find(name);
    if (found != body.scopes[scope].branch_targets.end()) {
      std::vector<std::uint32_t> table;
      for (const std::string_view target : found->second) table.push_back(label(target, scope));
      return table;
    }
    if (scope == 0) throw ptx::Error("the table " + std::string(name) + " is unknown");
  }
}

}  // namespace gpulab::sim
