#include <cstring>

#include "simulator/exec/instructions/access.hpp"
#include "simulator/exec/instructions/float_formats.hpp"
#include "simulator/exec/instructions/integer.hpp"
#include "simulator/exec/instructions/opcodes.hpp"

namespace gpulab::sim {
namespace {

enum AtomicOperation : std::uint8_t {
  kAtomicAdd,
  kAtomicAnd,
  kAtomicOr,
  kAtomicXor,
  kAtomicInc,
  kAtomicDec,
  kAtomicExch,
  kAtomicCas,
  kAtomicMin,
  kAtomicMax
};

U64 atomic_float_sum(Type type, U64 old, U64 value, Space space) {
  if (type == ptx::kF32) {
    // Only a single-precision sum in global memory flushes subnormals.
    const auto flush = [&](float each) { return space == Space::kGlobal ? flushed(each) : each; };
    return to_bits(canonical(flush(flush(from_bits<float>(old)) + flush(from_bits<float>(value)))));
  }
  return for_each_element(type, [&](unsigned shift) {
    return from_double(to_double(old >> shift, type) + to_double(value >> shift, type), type);
  });
}

[[gnu::noinline]] U64 atomic_result(const Instruction& in, U64 old, U64 b, U64 c, Space space) {
  switch (in.variant) {
    case kAtomicAdd:
      return in.type.is_float() ? atomic_float_sum(in.type, old, b, space) : old + b;
    case kAtomicAnd:
      return old & b;
    case kAtomicOr:
      return old | b;
    case kAtomicXor:
      return old ^ b;
    case kAtomicInc:
      return old >= b ? 0 : old + 1;
    case kAtomicDec:
      return old == 0 || old > b ? b : old - 1;
    case kAtomicExch:
      return b;
    case kAtomicCas:
      return old == b ? c : old;
    case kAtomicMin:
      return widen(b, in.type) < widen(old, in.type) ? b : old;
    default:
      return widen(b, in.type) > widen(old, in.type) ? b : old;
  }
}

// Plain loads and stores will do, as a block has its turn before it touches global memory so.
template <typename T, typename Update>
void update_each_lane(const Access& access, const Update& update) {
  constexpr std::size_t kFirstBytes = std::min<std::size_t>(sizeof(T), 4);
  const Instruction& in = *access.instruction;
  Warp& warp = *access.warp;
  const Source<T> operands{warp.rows + in.source[1].row};
  const std::array words{access.bytes, access.bytes_at(4)};
  const bool returns = in.destination_count != 0;
  const Operand destination = in.destination[0];
  unsigned changes = 0;
  for (const unsigned lane : Lanes{access.mask}) {
    const std::uint32_t offset = access.offsets[lane];
    std::array<U32, 2> halves{};
    std::memcpy(halves.data(), words[0] + offset, kFirstBytes);
    if (sizeof(T) == 8) std::memcpy(&halves[1], words[1] + offset, 4);
    const auto old = static_cast<T>(halves[0] | U64{halves[1]} << 32);
    const U64 result = static_cast<T>(update(old, operands[lane], lane));
    halves = {static_cast<U32>(result), static_cast<U32>(result >> 32)};
    std::memcpy(words[0] + offset, halves.data(), kFirstBytes);
    if (sizeof(T) == 8) std::memcpy(words[1] + offset, &halves[1], 4);
    if (returns) warp.set_value(destination, lane, old);
    changes += result != old ? 1 : 0;
  }
  warp.block->steps += 8 * std::popcount(access.mask);
  warp.block->atomic_changes += changes;
}

void update_memory(const Access& access) {
  const Instruction& in = *access.instruction;
  const auto any = [&](U64 old, U64 b, unsigned lane) {
    return atomic_result(in, old, b, access.warp->value(in.source[2], lane), access.space);
  };
  if (in.access_bytes == 2) return update_each_lane<U16>(access, any);
  if (in.access_bytes == 8) return update_each_lane<U64>(access, any);
  if (in.variant != kAtomicAdd || in.type.is_float()) return update_each_lane<U32>(access, any);
  update_each_lane<U32>(access, [](U32 old, U32 b, unsigned /*lane*/) { return old + b; });
}

void run_atomic(const Instruction& in, Warp& warp, Mask mask) {
  const Mask refused = for_each_access<update_memory>(in, warp, mask);
  if (in.destination_count == 0) return;
  for (const unsigned lane : Lanes{refused}) warp.set_value(in.destination[0], lane, 0);
}

void decode_atomic(Decoder& decoder, bool returns_old_value) {
  Instruction& out = decoder.out;
  out.semantics = Semantics::kRelaxed;
  take_memory_modifiers(decoder);
  decoder.ignore({"noftz"});
  out.variant =
      decoder.take_one({"add", "and", "or", "xor", "inc", "dec", "exch", "cas", "min", "max"});
  out.type = decoder.take_type();
  if (out.type.bytes() < 2 || (out.type.is_float() && out.variant != kAtomicAdd) ||
      out.semantics < Semantics::kRelaxed) {
    Decoder::refuse("no such atomic");
  }
  out.access = AccessKind::kAtomic;
  out.access_bytes = out.type.bytes();
  out.flow = Flow::kConsume;
  out.retries = out.variant >= kAtomicCas;
  out.overwrites = out.variant == kAtomicExch;
  out.run = fastest<&run_atomic>();
  if (returns_old_value) decoder.add_destination(decoder.next(), out.type);
  decoder.add_address(decoder.next());
  decoder.add_source(decoder.next(), out.type);
  if (out.variant == kAtomicCas) decoder.add_source(decoder.next(), out.type);
}

}  // namespace

Opcodes atomic_opcodes() {
  return {
      {"atom", with<decode_atomic, true>},
      {"red", with<decode_atomic, false>},
  };
}

}  // namespace gpulab::sim
