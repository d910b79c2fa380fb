#include "simulator/exec/instructions/integer.hpp"

#include <algorithm>

#include "simulator/exec/instructions/opcodes.hpp"

namespace gpulab::sim {
namespace {

enum ProductPart : unsigned { kLowHalf, kHighHalf, kWholeProduct };

U32 wrapping_add(U32 a, U32 b) { return a + b; }

Halves wide_sum(Halves a, Halves b) {
  const U32 low = a.low + b.low;
  return {low, a.high + b.high + U32{low < a.low}};
}

template <typename T>
T wrapping_subtract(T a, T b) {
  return a - b;
}
template <typename T>
T wrapping_negate(T a) {
  return 0 - a;
}
template <typename T>
T wrapping_multiply(T a, T b) {
  return a * b;
}
template <typename T>
T wrapping_multiply_add(T a, T b, T c) {
  return a * b + c;
}
template <typename T>
T least(T a, T b) {
  return a < b ? a : b;
}
template <typename T>
T greatest(T a, T b) {
  return a < b ? b : a;
}

template <typename T>
U32 upper_product(T a, T b) {
  return static_cast<U64>(a) * static_cast<U64>(b) >> 32;
}
template <typename T>
Halves whole_product(T a, T b) {
  return {static_cast<U32>(a) * static_cast<U32>(b), upper_product(a, b)};
}
Halves wide_product(Halves a, Halves b) {
  return {a.low * b.low, upper_product(a.low, b.low) + a.low * b.high + a.high * b.low};
}
Halves wide_multiply_add(Halves a, Halves b, Halves c) { return wide_sum(wide_product(a, b), c); }

S32 absolute32(S32 a) { return a < 0 ? 0 - static_cast<U32>(a) : a; }

// The ISA leaves division by zero unspecified; here it sets every bit. A double holds any 32-bit
// quotient closely enough to truncate it, and unlike integer division it vectorises.
U32 unsigned_quotient(U32 a, U32 b) {
  const U32 quotient =
      static_cast<U32>(static_cast<double>(a) / static_cast<double>(b | U32{b == 0}));
  return quotient | (0 - U32{b == 0});
}
U32 signed_quotient(S32 a, S32 b) {
  const U32 quotient = unsigned_quotient(absolute32(a), absolute32(b));
  return (a ^ b) < 0 && b != 0 ? 0 - quotient : quotient;
}
U32 unsigned_remainder(U32 a, U32 b) {
  return (a - unsigned_quotient(a, b) * b) | (0 - U32{b == 0});
}
U32 signed_remainder(S32 a, S32 b) { return (a - signed_quotient(a, b) * b) | (0 - U32{b == 0}); }

/// Up to here a float is close enough too, and it divides three times as fast.
constexpr U32 kLargestSmall = (1U << 23) - 1;

template <bool Remainder>
U32 divide_small(U32 a, U32 b) {
  const auto dividend = static_cast<float>(static_cast<S32>(a & kLargestSmall));
  const auto divisor = static_cast<float>(static_cast<S32>(((b - 1) & kLargestSmall) + 1));
  const U32 quotient = static_cast<S32>(dividend / divisor);
  return Remainder ? a - quotient * b : quotient;
}

template <Handler DivideSmall>
void divide_words(const Instruction& in, Warp& warp, Mask mask) {
  const Octet* a = octets(warp.rows[in.source[0].row]);
  const Octet* b = octets(warp.rows[in.source[1].row]);
  Octet bits{};
#pragma GCC unroll 4
  for (unsigned i = 0; i < kOctets; ++i) bits |= (a[i] | (b[i] - 1)) & widened(mask, i);
  if (any_lane(bits & ~kLargestSmall)) return in.inner(in, warp, mask);
  DivideSmall(in, warp, mask);
}

template <bool Remainder>
U64 divide_any(const Instruction& in, const Values& v) {
  const U64 a = extend(v[0], in.type);
  const U64 b = extend(v[1], in.type);
  if (b == 0) return ~0ULL;
  if (!in.type.is_signed()) return Remainder ? a % b : a / b;
  if (b == ~0ULL) return Remainder ? 0 : 0 - a;
  return Remainder ? static_cast<S64>(a) % static_cast<S64>(b)
                   : static_cast<S64>(a) / static_cast<S64>(b);
}

/// Any `mul` or `mad`; a `mul` has no third source, which reads as zero.
U64 product_any(const Instruction& in, const Values& v) {
  if (in.variant != kHighHalf) return extend(v[0], in.type) * extend(v[1], in.type) + v[2];
  const U64 high = high_product(v[0], v[1], in.type);
  return in.saturate ? clamp_to(widen(high, in.type) + widen(v[2], in.type), in.type) : high + v[2];
}

void decode_product(Decoder& decoder, bool adds) {
  Instruction& out = decoder.out;
  const Type type = out.type;
  const unsigned part = out.variant = decoder.take_one({"lo", "hi", "wide"});
  if (part == kWholeProduct && type.bits == 64) Decoder::refuse("a 128-bit product");
  const Type result =
      part == kWholeProduct ? Type{type.kind, static_cast<std::uint8_t>(2 * type.bits)} : type;
  out.saturate = adds && part == kHighHalf && decoder.take("sat");
  decoder.bind(result, {type, type});
  if (adds) decoder.add_source(decoder.next(), result);
  if (part == kLowHalf) {
    out.run = adds ? by_width<wrapping_multiply_add<U32>, wide_multiply_add>(type)
                   : by_width<wrapping_multiply<U32>, wide_product>(type);
  } else if (adds || type.bits != 32) {
    use_lane_function(decoder, product_any);
  } else if (part == kHighHalf) {
    out.run = type.is_signed() ? lanewise<upper_product<S32>>() : lanewise<upper_product<U32>>();
  } else {
    out.run = type.is_signed() ? lanewise<whole_product<S32>>() : lanewise<whole_product<U32>>();
  }
}

void decode_sum(Decoder& decoder, bool subtracts) {
  const Type type = decoder.out.type;
  decoder.bind(type, {type, type});
  decoder.out.variant = subtracts ? 1 : 0;
  decoder.out.run = type.bits == 64 ? wide_sum_handler() : lanewise<wrapping_add>();
  if (subtracts) decoder.out.run = by_width<wrapping_subtract<U32>, wrapping_subtract<U64>>(type);
  if (!decoder.take("sat")) return;
  use_lane_function(decoder, [](const Instruction& in, const Values& v) {
    const S128 b = widen(v[1], in.type);
    return clamp_to(widen(v[0], in.type) + (in.variant != 0 ? -b : b), in.type);
  });
}

template <bool Remainder>
void decode_division(Decoder& decoder) {
  const Type type = decoder.out.type;
  decoder.bind(type, {type, type});
  if (type.bits != 32) return use_lane_function(decoder, divide_any<Remainder>);
  constexpr auto kSigned = Remainder ? signed_remainder : signed_quotient;
  constexpr auto kUnsigned = Remainder ? unsigned_remainder : unsigned_quotient;
  using Small = Lanewise<divide_small<Remainder>>;
  decoder.out.inner = type.is_signed() ? lanewise<kSigned>() : lanewise<kUnsigned>();
  decoder.out.run = fastest<&divide_words<Small::run>, &divide_words<Small::run_compactly>>();
}

void decode_rem(Decoder& decoder) {
  take_integer_type(decoder);
  decode_division<true>(decoder);
}

void decode_sad(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  decoder.bind(type, {type, type, type});
  use_lane_function(decoder, [](const Instruction& in, const Values& v) {
    return v[2] + (widen(v[0], in.type) < widen(v[1], in.type) ? v[1] - v[0] : v[0] - v[1]);
  });
}

void decode_24_bit(Decoder& decoder, bool adds) {
  const Type type = take_integer_type(decoder);
  decoder.out.variant = decoder.take_one({"lo", "hi"});
  decoder.out.saturate = adds && decoder.take("sat");
  decoder.bind(type, {type, type});
  if (adds) decoder.add_source(decoder.next(), type);
  use_lane_function(decoder, [](const Instruction& in, const Values& v) {
    const Type factor{in.type.kind, 24};
    const U64 part =
        extend(v[0], factor) * extend(v[1], factor) >> (in.variant == kHighHalf ? 16 : 0);
    return in.saturate ? clamp_to(widen(part, in.type) + widen(v[2], in.type), in.type)
                       : part + v[2];
  });
}

void decode_dot_product(Decoder& decoder, unsigned elements) {
  Instruction& out = decoder.out;
  out.type = {decoder.take_type().kind, static_cast<std::uint8_t>(32 / elements)};
  out.source_type = {decoder.take_type().kind, 8};
  out.variant = elements == 2 ? 16 * decoder.take_one({"lo", "hi"}) : 0;
  decoder.bind(ptx::kU32, {ptx::kU32, ptx::kU32, ptx::kU32});
  use_lane_function(decoder, [](const Instruction& in, const Values& v) {
    U64 sum = v[2];
    for (unsigned i = 0; i * in.type.bits < 32; ++i) {
      sum += extend(v[0] >> i * in.type.bits, in.type) *
             extend(v[1] >> (in.variant + 8 * i), in.source_type);
    }
    return sum;
  });
}

}  // namespace

Handler wide_sum_handler() { return lanewise<wide_sum>(); }

void decode_integer_arithmetic(Decoder& decoder, Arithmetic operation) {
  Instruction& out = decoder.out;
  const Type type = out.type;
  if (!type.is_integer() || type.bits < 16) Decoder::refuse("it needs an integer type");
  if (type.packed == 2 || decoder.has("relu")) return decode_packed_arithmetic(decoder, operation);
  switch (operation) {
    case Arithmetic::kAdd:
    case Arithmetic::kSubtract:
      return decode_sum(decoder, operation == Arithmetic::kSubtract);
    case Arithmetic::kMultiply:
    case Arithmetic::kMultiplyAdd:
      return decode_product(decoder, operation == Arithmetic::kMultiplyAdd);
    case Arithmetic::kDivide:
      return decode_division<false>(decoder);
    case Arithmetic::kMinimum:
      out.run = by_integer_type(type, []<typename T>(T) { return lanewise<least<T>>(); });
      return decoder.bind(type, {type, type});
    case Arithmetic::kMaximum:
      out.run = by_integer_type(type, []<typename T>(T) { return lanewise<greatest<T>>(); });
      return decoder.bind(type, {type, type});
    case Arithmetic::kNegate:
      out.run = by_width<wrapping_negate<U32>, wrapping_negate<U64>>(type);
      return decoder.bind(type, {type});
    case Arithmetic::kAbsolute:
      decoder.bind(type, {type});
      out.run = lanewise<absolute32>();
      if (type.bits == 32) return;
      use_lane_function(decoder, [](const Instruction& in, const Values& v) {
        return sign_extend(v[0], in.type.bits) < 0 ? 0 - v[0] : v[0];
      });
  }
}

Opcodes integer_opcodes() {
  return {
      {"dp2a", with<decode_dot_product, 2U>},
      {"dp4a", with<decode_dot_product, 4U>},
      {"mad24", with<decode_24_bit, true>},
      {"mul24", with<decode_24_bit, false>},
      {"rem", decode_rem},
      {"sad", decode_sad},
  };
}

}  // namespace gpulab::sim
