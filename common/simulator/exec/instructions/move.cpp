#include "simulator/exec/addressing.hpp"
#include "simulator/exec/instructions/integer.hpp"
#include "simulator/exec/instructions/opcodes.hpp"

namespace gpulab::sim {
namespace {

template <unsigned Rows>
void copy_rows(const Instruction& in, Warp& warp, Mask mask) {
  for (unsigned i = 0; i < Rows; ++i) {
    assign(warp.rows[in.destination[0].row + i], warp.rows[in.source[0].row + i], mask);
  }
}

void copy_predicate(const Instruction& in, Warp& warp, Mask mask) {
  warp.set_predicate(in.destination[0], warp.predicate(in.source[0]), mask);
}

void pack_elements(const Instruction& in, Warp& warp, Mask mask) {
  const unsigned bits = in.source_type.bits;
  if (bits == 32) {
    for (unsigned half = 0; half < 2; ++half)
      assign(warp.rows[in.destination[0].row + half], warp.rows[in.source[half].row], mask);
    return;
  }
  for (unsigned half = 0, element = 0; element < in.source_count; ++half) {
    Row packed{};
    for (unsigned shift = 0; shift < 32 && element < in.source_count; shift += bits) {
      const Row& part = warp.rows[in.source[element++].row];
      const U32 kept = low_bits(~0U, bits);
      for (unsigned lane = 0; lane < kWarpSize; ++lane)
        packed[lane] |= (part[lane] & kept) << shift;
    }
    assign(warp.rows[in.destination[0].row + half], packed, mask);
  }
}

void unpack_elements(const Instruction& in, Warp& warp, Mask mask) {
  for (unsigned element = 0; element < in.destination_count; ++element) {
    const unsigned position = element * in.source_type.bits;
    const Row& packed = warp.rows[in.source[0].row + position / 32];
    Row part;
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < kWarpSize; ++lane) part[lane] = packed[lane] >> position % 32;
    assign(warp.rows[in.destination[element].row], part, mask);
  }
}

/// Clocks count the block's steps, so that a kernel that waits for one ends, and always alike.
void read_clock(const Instruction& in, Warp& warp, Mask mask) {
  warp.block->steps += 64;
  for (const unsigned lane : Lanes{mask})
    warp.set_value(in.destination[0], lane, warp.block->steps * 16);
}

Type element_type(Type whole, std::size_t elements) {
  if ((elements != 2 && elements != 4) || whole.bytes() < elements)
    Decoder::refuse("a vector of that length");
  return {Type::kBits, static_cast<std::uint8_t>(8 * whole.bytes() / elements)};
}

enum Window : unsigned { kGlobalSpace, kConstantSpace, kLocalSpace, kParameterSpace, kSharedSpace };

Window take_window(Decoder& decoder) {
  if (decoder.take_any({"shared::cta", "shared::cluster"})) return kSharedSpace;
  if (decoder.take("param::entry")) return kParameterSpace;
  return static_cast<Window>(decoder.take_one({"global", "const", "local", "param", "shared"}));
}

void decode_mov(Decoder& decoder) {
  Instruction& out = decoder.out;
  const Type type = out.type = decoder.take_type();
  const std::span<const ptx::Operand> targets = Decoder::elements(decoder.next());
  const std::span<const ptx::Operand> values = Decoder::elements(decoder.next());
  out.flow = Flow::kCopy;
  if (targets.size() != 1 && values.size() == 1) {
    out.source_type = element_type(type, targets.size());
    for (const ptx::Operand& target : targets) decoder.add_destination(target, out.source_type);
    decoder.add_source(values[0], type);
    out.run = fastest<&unpack_elements>();
    return;
  }
  if (targets.size() != 1) Decoder::refuse("a vector is moved to a vector");
  decoder.add_destination(targets[0], type);
  if (values.size() != 1) {
    out.source_type = element_type(type, values.size());
    for (const ptx::Operand& value : values) decoder.add_source(value, out.source_type);
    out.run = fastest<&pack_elements>();
  } else if (values[0].name == "%clock" || values[0].name == "%clock64" ||
             values[0].name == "%globaltimer") {
    out.run = read_clock;
  } else {
    decoder.add_source(values[0], type);
    out.run = copy_handler(type);
  }
}

void decode_cvta(Decoder& decoder) {
  if (take_integer_type(decoder).bits != 64) Decoder::refuse("generic addresses have 64 bits");
  const bool from_generic = decoder.take("to");
  decoder.bind(ptx::kU64, {ptx::kU64});
  decoder.out.flow = Flow::kCopy;
  decoder.out.run = copy_handler(ptx::kU64);
  if (take_window(decoder) != kSharedSpace) return;
  decoder.add_source(decoder.constant(from_generic ? 0 - kSharedWindow : kSharedWindow, ptx::kU64));
  decoder.out.run = wide_sum_handler();
}

void decode_isspacep(Decoder& decoder) {
  decoder.out.variant = take_window(decoder);
  decoder.bind(ptx::kPred, {ptx::kU64});
  decoder.out.run = [](const Instruction& in, Warp& warp, Mask mask) {
    for (const unsigned lane : Lanes{mask}) {
      const Address address = warp.value(in.source[0], lane);
      const Allocation* allocation = warp.block->grid.memory.find(address);
      Window window = allocation != nullptr && allocation->kind == MemoryKind::kConstant
                          ? kConstantSpace
                          : kGlobalSpace;
      if (in_window(address, kLocalWindow)) window = kLocalSpace;
      if (in_window(address, kParameterWindow)) window = kParameterSpace;
      if (in_window(address, kSharedWindow)) window = kSharedSpace;
      warp.set_value(in.destination[0], lane, window == in.variant ? 1 : 0);
    }
  };
}

}  // namespace

Handler copy_handler(Type type) {
  if (type == ptx::kPred) return copy_predicate;
  return type.bytes() == 8 ? fastest<&copy_rows<2>>() : fastest<&copy_rows<1>>();
}

Opcodes move_opcodes() {
  return {
      {"cvta", decode_cvta},
      {"isspacep", decode_isspacep},
      {"mov", decode_mov},
  };
}

}  // namespace gpulab::sim
