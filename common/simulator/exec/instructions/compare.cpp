#include <compare>

#include "simulator/exec/instructions/float_formats.hpp"
#include "simulator/exec/instructions/integer.hpp"
#include "simulator/exec/instructions/opcodes.hpp"

namespace gpulab::sim {
namespace {

/// A comparison is the set of outcomes for which it holds. Above them, how a third source joins in.
enum Comparison : std::uint8_t {
  kLess = 1,
  kEqual = 2,
  kGreater = 4,
  kUnordered = 8,
  kAnyOutcome = 15
};
constexpr unsigned kJoinShift = 4;

void take_comparison(Decoder& decoder, Type& type) {
  if (const auto unsigned_name = decoder.take_any({"lo", "ls", "hi", "hs"})) {
    decoder.out.variant = std::array{1, 3, 4, 6}[*unsigned_name];
    if (type.is_signed()) type.kind = Type::kUnsigned;
  } else {
    decoder.out.variant = 1 + decoder.take_one({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan",
                                                "ltu", "equ", "leu", "gtu", "neu", "geu"});
  }
  if (!type.is_float() && (!type.is_integer() || type.bits < 16))
    Decoder::refuse("it cannot be compared");
  decoder.out.flush_subnormals = decoder.take("ftz");
  decoder.add_source(decoder.next(), type);
  decoder.add_source(decoder.next(), type);
  if (const auto join = decoder.take_any({"and", "or", "xor"})) {
    decoder.out.variant |= (*join + 1) << kJoinShift;
    decoder.add_source(decoder.next(), ptx::kPred);
  }
}

bool holds(const Instruction& in, U64 a, U64 b) {
  const Type type = in.source_type;
  const std::partial_ordering order = type.is_float()
                                          ? float_source(in, a, type) <=> float_source(in, b, type)
                                          : widen(a, type) <=> widen(b, type);
  if (order == std::partial_ordering::unordered) return (in.variant & kUnordered) != 0;
  return (in.variant & (std::is_lt(order) ? kLess : std::is_gt(order) ? kGreater : kEqual)) != 0;
}

bool join_with(const Instruction& in, bool result, bool other) {
  return std::array{result, result && other, result || other,
                    result != other}[in.variant >> kJoinShift];
}

/// Any `setp`. A second destination gets the upper element's result, or else the opposite.
void compare_any(const Instruction& in, Warp& warp, Mask mask) {
  for (const unsigned lane : Lanes{mask}) {
    const U64 a = warp.value(in.source[0], lane);
    const U64 b = warp.value(in.source[1], lane);
    const bool other = warp.value(in.source[2], lane) != 0;
    const bool first = holds(in, a, b);
    const bool second = in.source_type.packed == 2 ? holds(in, a >> 16, b >> 16) : !first;
    warp.set_value(in.destination[0], lane, join_with(in, first, other) ? 1 : 0);
    if (in.destination_count == 2)
      warp.set_value(in.destination[1], lane, join_with(in, second, other) ? 1 : 0);
  }
}

template <typename T>
bool is_less(T a, T b) {
  return a < b;
}
template <typename T>
bool is_at_most(T a, T b) {
  return a <= b;
}
template <typename T>
bool is_equal(T a, T b) {
  return a == b;
}

/// Makes a common comparison from <, <= or ==, by swapping the sources and negating the result.
template <typename T>
Handler simple_comparison(Instruction& out) {
  constexpr bool kIsFloat = std::is_floating_point_v<T>;
  unsigned outcomes = out.variant;
  const bool negates = kIsFloat ? (outcomes & kUnordered) != 0 : std::popcount(outcomes) == 2;
  if (negates) outcomes ^= kIsFloat ? kAnyOutcome : kLess | kEqual | kGreater;
  if ((outcomes & (kLess | kGreater)) == (kLess | kGreater) || outcomes >= kUnordered)
    return compare_any;
  out.destination[0].negated = negates;
  if constexpr (kIsFloat) {
    if (outcomes == kEqual) return lanewise<is_equal<T>>();
  } else if (outcomes == kEqual) {
    return lanewise<is_equal<std::make_unsigned_t<T>>>();
  }
  if ((outcomes & kGreater) != 0) std::swap(out.source[0], out.source[1]);
  if constexpr (kIsFloat) {
    if ((outcomes & kEqual) != 0) return lanewise<is_at_most<T>>();
  }
  return lanewise<is_less<T>>();
}

void select_rows(const Instruction& in, Warp& warp, Mask mask) {
  const Mask first = warp.predicate(in.source[2]);
  for (unsigned half = 0; half * 4 < in.type.bytes(); ++half) {
    Row chosen;
    assign(chosen, warp.rows[in.source[1].row + half], kAllLanes);
    assign(chosen, warp.rows[in.source[0].row + half], first);
    assign(warp.rows[in.destination[0].row + half], chosen, mask);
  }
}

void decode_setp(Decoder& decoder) {
  Instruction& out = decoder.out;
  out.source_type = decoder.take_type();
  for (const ptx::Operand& result : Decoder::elements(decoder.next()))
    decoder.add_destination(result, ptx::kPred);
  if (out.destination_count == 0) Decoder::refuse("a destination is missing");
  take_comparison(decoder, out.source_type);
  const Type type = out.source_type;
  if (out.destination_count > 1 || out.source_count > 2 || out.flush_subnormals || type.is_half()) {
    out.run = compare_any;
  } else if (type.is_float()) {
    out.run = type == ptx::kF32 ? simple_comparison<float>(out) : simple_comparison<double>(out);
  } else {
    out.run = by_integer_type(type, [&]<typename T>(T) { return simple_comparison<T>(out); });
  }
}

void decode_set(Decoder& decoder) {
  Instruction& out = decoder.out;
  out.type = decoder.take_type();
  out.source_type = decoder.take_type();
  decoder.add_destination(decoder.next(), out.type);
  take_comparison(decoder, out.source_type);
  use_lane_function(decoder, [](const Instruction& in, const Values& v) {
    return for_each_element(in.source_type, [&](unsigned shift) -> U64 {
      if (!join_with(in, holds(in, v[0] >> shift, v[1] >> shift), v[2] != 0)) return 0;
      return in.type.is_float() ? from_double(1, in.type) : ~0ULL;
    });
  });
}

void decode_selp(Decoder& decoder) {
  const Type type = decoder.out.type = decoder.take_type();
  decoder.bind(type, {type, type, ptx::kPred});
  decoder.out.flow = Flow::kSelect;
  decoder.out.run = fastest<&select_rows>();
}

void decode_slct(Decoder& decoder) {
  Instruction& out = decoder.out;
  out.type = decoder.take_type();
  out.source_type = decoder.take_type();
  out.flush_subnormals = decoder.take("ftz");
  out.variant = kGreater | kEqual;
  decoder.bind(out.type, {out.type, out.type, out.source_type});
  use_lane_function(decoder, [](const Instruction& in, const Values& v) {
    return holds(in, v[2], 0) ? v[0] : v[1];
  });
}

}  // namespace

Opcodes compare_opcodes() {
  return {
      {"selp", decode_selp},
      {"set", decode_set},
      {"setp", decode_setp},
      {"slct", decode_slct},
  };
}

}  // namespace gpulab::sim
