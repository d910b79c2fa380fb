#include <algorithm>

#include "simulator/exec/instructions/float_formats.hpp"
#include "simulator/exec/instructions/integer.hpp"
#include "simulator/exec/instructions/opcodes.hpp"

namespace gpulab::sim {
namespace {

enum ConversionFlag : std::uint8_t { kToWholeNumber = 1, kClampsAtZero = 2, kStaysFinite = 4 };

double whole_number(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kNearest:
      return std::nearbyint(value);
    case Rounding::kZero:
      return std::trunc(value);
    case Rounding::kDown:
      return std::floor(value);
    default:
      return std::ceil(value);
  }
}

/// On a conversion, `.ftz` is about single precision only.
U64 flush_single(const Instruction& in, U64 bits, Type type) {
  return (in.flush_subnormals && type == ptx::kF32) ? flush_subnormal(bits, type) : bits;
}

double conversion_source(const Instruction& in, U64 bits) {
  const double value = to_double(flush_single(in, bits, in.source_type), in.source_type);
  return (in.variant & kToWholeNumber) != 0 ? whole_number(value, in.rounding) : value;
}

U64 integer_to_integer(const Instruction& in, const Values& v) {
  return extend(
      in.saturate ? clamp_to(widen(v[0], in.source_type), in.type) : extend(v[0], in.source_type),
      in.type);
}

U64 integer_to_float(const Instruction& in, const Values& v) {
  const S128 value = in.saturate ? std::clamp<S128>(widen(v[0], in.source_type), 0, 1)
                                 : widen(v[0], in.source_type);
  return round_to_format(value < 0, static_cast<U64>(value < 0 ? -value : value), 0, in.type,
                         in.rounding);
}

U64 float_to_integer(const Instruction& in, const Values& v) {
  const double value = conversion_source(in, v[0]);
  // A NaN gives zero, unless either side has 64 bits.
  const bool wide = in.type.bits == 64 || in.source_type.bits == 64;
  if (std::isnan(value)) return wide ? extend(1ULL << (in.type.bits - 1), in.type) : 0;
  if (std::abs(value) < 0x1p62) return clamp_to(static_cast<S64>(value), in.type);  // Sooner.
  return clamp_to(static_cast<S128>(std::clamp(value, -0x1p65, 0x1p65)), in.type);
}

/// With a packed result, the first source goes to the upper element.
U64 float_to_float(const Instruction& in, const Values& v) {
  return for_each_element(in.type, [&](unsigned shift) {
    double value = conversion_source(in, v[in.type.packed == 2 && shift == 0 ? 1 : 0]);
    if (in.saturate) value = value > 0 ? std::min(value, 1.0) : 0;
    if ((in.variant & kClampsAtZero) != 0 && value < 0) value = 0;
    const U64 bits = flush_single(in, from_double(value, in.type, in.rounding), in.type);
    return (in.variant & kStaysFinite) != 0 && std::isinf(to_double(bits, in.type)) ? bits - 1
                                                                                    : bits;
  });
}

template <typename From, typename To>
To cast(From value) {
  return static_cast<To>(value);
}

Halves sign_extended(S32 value) { return {static_cast<U32>(value), static_cast<U32>(value >> 31)}; }
Halves zero_extended(U32 value) { return {value, 0}; }

S32 truncate_to_s32(float value) {
  const float clamped = std::min(std::max(value, -0x1p31F), 0x1.FFFFFEp30F);
  const auto whole = static_cast<S32>(std::isnan(value) ? 0.0F : clamped);
  return value >= 0x1p31F ? INT32_MAX : whole;
}

template <Rounding Mode>
float whole_float(float value) {
  const float whole = Mode == Rounding::kZero ? std::trunc(value) : std::rint(value);
  return std::isnan(value) ? from_bits<float>(0x7FFF'FFFF) : whole;
}

S32 round_to_s32(float value) { return truncate_to_s32(std::rint(value)); }

/// A vector loop for the conversions that expf, sinf and powf begin with, or null.
Handler range_reduction(const Instruction& in) {
  if (in.source_type != ptx::kF32 || in.flush_subnormals || in.destination[0].rows != 1)
    return nullptr;
  const bool is_nearest = in.rounding == Rounding::kNearest;
  if (in.type == Type{Type::kSigned, 32} && is_nearest && in.variant == kToWholeNumber)
    return in_place_of_lane_function<round_to_s32>();
  if (in.type != ptx::kF32) return nullptr;
  if (in.saturate) return in.variant == 0 ? in_place_of_lane_function<saturated>() : nullptr;
  if (in.variant != kToWholeNumber) return nullptr;
  if (is_nearest) return in_place_of_lane_function<whole_float<Rounding::kNearest>>();
  return in.rounding == Rounding::kZero ? in_place_of_lane_function<whole_float<Rounding::kZero>>()
                                        : nullptr;
}

/// A vector loop for the conversions that ordinary kernels are full of, or null.
Handler common_conversion(const Instruction& in) {
  constexpr Type kS32{Type::kSigned, 32};
  const Type to = in.type;
  const Type from = in.source_type;
  if (in.saturate || in.flush_subnormals || in.destination[0].rows != (to.bits == 64 ? 2 : 1))
    return nullptr;
  if (to.is_integer() && from.is_integer()) {
    if (to.bits == 16 && from.bits >= 16)
      return to.is_signed() ? lanewise<cast<S16, U32>>() : lanewise<cast<U16, U32>>();
    if (to.bits <= from.bits) return to.bits >= 32 ? copy_handler(to) : nullptr;
    if (from.bits == 32)
      return from.is_signed() ? lanewise<sign_extended>() : lanewise<zero_extended>();
    if (to.bits != 32) return nullptr;
    if (from.bits == 16)
      return from.is_signed() ? lanewise<cast<S16, U32>>() : lanewise<cast<U16, U32>>();
    return from.is_signed() ? lanewise<cast<std::int8_t, U32>>()
                            : lanewise<cast<std::uint8_t, U32>>();
  }
  if (to == kS32 && from == ptx::kF32 && in.rounding == Rounding::kZero)
    return lanewise<truncate_to_s32>();
  if (in.variant != 0 || in.rounding != Rounding::kNearest || (to != ptx::kF32 && to != ptx::kF64))
    return nullptr;
  if (from == kS32) return by_width<cast<S32, float>, cast<S32, double>>(to);
  if (from == ptx::kU32) return by_width<cast<U32, float>, cast<U32, double>>(to);
  if (from == ptx::kF32 && to == ptx::kF64) return lanewise<cast<float, double>>();
  if (from == ptx::kF64 && to == ptx::kF32) return lanewise<cast<double, float>>();
  return nullptr;
}

/// A float with 10 bits of fraction, for tensor cores. Ties round away from zero.
void decode_to_tf32(Decoder& decoder) {
  decoder.take_one({"rna"});
  decoder.take_one({"f32"});
  decoder.bind(decoder.out.type = ptx::kF32, {ptx::kF32});
  use_lane_function(decoder, [](const Instruction& /*in*/, const Values& v) {
    constexpr U64 kDropped = 0x1FFF;
    return std::isnan(from_bits<float>(v[0])) ? 0x7FFF'E000 : (v[0] + kDropped / 2 + 1) & ~kDropped;
  });
}

void decode_cvt(Decoder& decoder) {
  if (decoder.take("tf32")) return decode_to_tf32(decoder);
  Instruction& out = decoder.out;
  const Type to = out.type = decoder.take_type();
  const Type from = out.source_type = decoder.take_type();
  if (to == ptx::kPred || from == ptx::kPred || from.packed != 1)
    Decoder::refuse("no such conversion");
  decoder.take_float_modifiers();
  if (const auto rounding = decoder.take_any({"rni", "rzi", "rmi", "rpi"})) {
    out.rounding = static_cast<Rounding>(*rounding);
    out.variant |= kToWholeNumber;
  }
  decoder.bind(to, {from});
  if (to.packed == 2) decoder.add_source(decoder.next(), from);
  if (from.is_float() && to.is_float()) {
    out.variant |=
        (decoder.take("relu") ? kClampsAtZero : 0) | (decoder.take("satfinite") ? kStaysFinite : 0);
    use_lane_function(decoder, float_to_float);
  } else if (from.is_float() || to.is_float()) {
    use_lane_function(decoder, to.is_float() ? integer_to_float : float_to_integer);
  } else {
    use_lane_function(decoder, integer_to_integer);
    if (!out.saturate) out.flow = Flow::kCopy;
  }
  if (const Handler common = common_conversion(out)) out.run = common;
  if (const Handler reduction = range_reduction(out)) out.run = reduction;
}

}  // namespace

Opcodes convert_opcodes() {
  return {
      {"cvt", decode_cvt},
  };
}

}  // namespace gpulab::sim
