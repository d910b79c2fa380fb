#include "simulator/exec/decode/decoder.hpp"

#include <algorithm>
#include <bit>

#include "simulator/exec/warp.hpp"

namespace gpulab::sim {
namespace {

unsigned rows_for(Type type) { return type.bytes() > 4 ? 2 : 1; }

void check_fits(const Operand& operand, Type type, std::string_view name) {
  if (operand.is_predicate != (type == ptx::kPred) || operand.rows < rows_for(type)) {
    Decoder::refuse(std::string(name) + " has the wrong type");
  }
}

void take_frame_address(const Instruction& instruction, Warp& warp, Mask mask) {
  for (const unsigned lane : Lanes{mask}) {
    warp.set_value(instruction.destination[0], lane,
                   kStackBase + warp.frame_bases[lane] + instruction.offset);
  }
}

}  // namespace

Decoder::Decoder(FunctionBuilder& owner, const ptx::Statement& written, std::uint32_t location)
    : function(owner), statement(written), out{.location = location, .opcode = written.opcode} {
  std::string_view rest = statement.opcode;
  opcode_ = rest.substr(0, rest.find('.'));
  for (rest.remove_prefix(opcode_.size()); !rest.empty();
       rest.remove_prefix(modifiers_.back().size() + 1)) {
    modifiers_.push_back(rest.substr(1, rest.find('.', 1) - 1));
  }
}

void Decoder::decode() {
  if (!statement.guard.empty()) {
    out.guard = resolve({.negated = statement.guard_negated, .name = statement.guard}, ptx::kPred);
  }
  const Decode decode_rest = find_opcode(opcode_);
  if (decode_rest == nullptr) refuse("no such instruction is simulated");
  decode_rest(*this);
  if (!modifiers_.empty()) refuse("." + std::string(modifiers_.front()) + " is not simulated");
  if (next_operand_ != operand_count()) refuse("too many operands");
}

void Decoder::refuse(const std::string& why) { throw ptx::Error(why); }

bool Decoder::has(std::string_view modifier) const {
  return std::find(modifiers_.begin(), modifiers_.end(), modifier) != modifiers_.end();
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<unsigned> Decoder::take_any(std::initializer_list<std::string_view> choices) {
  for (unsigned i = 0; i < choices.size(); ++i) {
    if (take(choices.begin()[i])) return i;
  }
  return std::nullopt;
}

unsigned Decoder::take_one(std::initializer_list<std::string_view> choices) {
  const std::optional<unsigned> choice = take_any(choices);
  if (!choice) refuse("a modifier such as ." + std::string(*choices.begin()) + " is missing");
  return *choice;
}

void Decoder::ignore(std::initializer_list<std::string_view> hints) {
  for (const std::string_view hint : hints) take(hint);
}

Type Decoder::take_type() {
  for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
    const std::optional<Type> type = ptx::find_type(*modifier);
    if (!type || type->bits > 64) continue;
    modifiers_.erase(modifier);
    return *type;
  }
  refuse("its type is not simulated");
}

void Decoder::take_float_modifiers() {
  out.rounding = static_cast<Rounding>(take_any({"rn", "rz", "rm", "rp"}).value_or(0));
  out.flush_subnormals = take("ftz");
  out.saturate = take("sat");
}

const ptx::Operand& Decoder::peek() const {
  if (next_operand_ == operand_count()) refuse("too few operands");
  return statement.operands[next_operand_];
}

const ptx::Operand& Decoder::next() {
  const ptx::Operand& operand = peek();
  ++next_operand_;
  return operand;
}

std::span<const ptx::Operand> Decoder::elements(const ptx::Operand& operand) {
  const bool several = operand.kind == ptx::Operand::kList || operand.kind == ptx::Operand::kPair;
  return several ? std::span(operand.items) : std::span(&operand, 1);
}

Operand Decoder::constant(std::uint64_t value, Type type) {
  if (type != ptx::kPred) return function.shared.constant(value, rows_for(type));
  Operand predicate = function.shared.constant(value != 0 ? kAllLanes : 0, 1);
  predicate.is_predicate = true;
  return predicate;
}

Operand Decoder::resolve(const ptx::Operand& operand, Type type) {
  if (operand.kind >= ptx::Operand::kAddress) refuse("an operand has the wrong form");
  if (operand.kind != ptx::Operand::kName) return constant(literal_bits(operand, type), type);
  const Symbol symbol = lookup(operand.name);
  Operand resolved = symbol.operand;
  if (symbol.kind != Symbol::kRegister) {
    resolved = address_of(symbol, operand.value, rows_for(type));
  } else if (operand.value != 0) {
    refuse("an offset is added to a register");
  }
  check_fits(resolved, type, operand.name);
  if (operand.negated && !resolved.is_predicate) refuse("only a predicate can be negated");
  resolved.negated = operand.negated;
  return resolved;
}

Operand Decoder::address_of(const Symbol& symbol, std::uint64_t displacement, unsigned rows) {
  ProgramBuilder& shared = function.shared;
  if (symbol.kind == Symbol::kShared)
    return shared.shared_variable(*symbol.variable, displacement, rows);
  if (rows != 2) refuse("only shared memory has 32-bit addresses");
  if (symbol.kind == Symbol::kAddress) return shared.constant(symbol.address + displacement, 2);
  const std::uint64_t offset = symbol.slot.offset + displacement;
  if (symbol.kind == Symbol::kKernelParameter) return shared.constant(kParameterBase + offset, 2);
  if (function.syntax.is_kernel) return shared.constant(kStackBase + offset, 2);
  const Operand address = function.new_register(ptx::kU64);
  function.code.push_back({.run = take_frame_address,
                           .destination_count = 1,
                           .offset = offset,
                           .location = out.location,
                           .is_synthetic = true,
                           .destination = {address}});
  return address;
}

void Decoder::add_source(const Operand& operand) {
  if (out.source_count == out.source.size()) refuse("too many operands");
  out.source[out.source_count++] = operand;
}

void Decoder::add_destination(const ptx::Operand& operand, Type type) {
  if (out.destination_count == out.destination.size()) refuse("too many operands");
  if (operand.kind != ptx::Operand::kName || operand.negated)
    refuse("a destination is no register");
  Operand target{kSinkRow, static_cast<std::uint8_t>(rows_for(type)), type == ptx::kPred, false,
                 true};
  if (operand.name != "_") {
    const Symbol symbol = lookup(operand.name);
    if (symbol.kind != Symbol::kRegister || symbol.operand.is_fixed)
      refuse("a destination is no register");
    target = symbol.operand;
    check_fits(target, type, operand.name);
  }
  out.destination[out.destination_count++] = target;
}

void Decoder::bind(Type result, std::initializer_list<Type> sources) {
  add_destination(next(), result);
  for (const Type type : sources) add_source(next(), type);
}

void Decoder::add_address(const ptx::Operand& address) {
  if (address.kind != ptx::Operand::kAddress || !address.items.empty())
    refuse("an address is missing");
  out.offset = address.value;
  Operand base = constant(0, ptx::kU64);
  if (!address.name.empty()) {
    const Symbol symbol = lookup(address.name);
    base = symbol.kind == Symbol::kRegister ? symbol.operand : address_of(symbol, 0, 2);
    if (symbol.kind == Symbol::kShared && out.space == Space::kGeneric) out.space = Space::kShared;
  }
  check_fits(base, out.space == Space::kShared ? ptx::kU32 : ptx::kU64, address.name);
  if (out.space == Space::kShared) out.offset += kSharedWindow;
  add_source(base);
}

std::uint64_t literal_bits(const ptx::Operand& literal, Type type) {
  const bool wants_single = type == ptx::kF32 && literal.kind != ptx::Operand::kFloat32;
  const bool wants_double = type == ptx::kF64 && literal.kind != ptx::Operand::kFloat64;
  if (!wants_single && !wants_double) return literal.value;
  auto value = static_cast<double>(static_cast<std::int64_t>(literal.value));
  if (literal.kind == ptx::Operand::kFloat64) value = std::bit_cast<double>(literal.value);
  if (literal.kind == ptx::Operand::kFloat32) {
    value = std::bit_cast<float>(static_cast<std::uint32_t>(literal.value));
  }
  return wants_double ? std::bit_cast<std::uint64_t>(value)
                      : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace gpulab::sim
