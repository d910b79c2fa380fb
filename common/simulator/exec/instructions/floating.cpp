#include <cfenv>

#include "simulator/exec/block.hpp"
#include "simulator/exec/instructions/estimates.hpp"
#include "simulator/exec/instructions/float_formats.hpp"
#include "simulator/exec/instructions/opcodes.hpp"

namespace gpulab::sim {
namespace {

enum class Elementary : std::uint8_t { kSqrt, kRcp, kRsqrt, kSin, kCos, kLg2, kEx2, kTanh };

template <typename T>
T float_sum(T a, T b) {
  return canonical(a + b);
}
template <typename T>
T float_difference(T a, T b) {
  return canonical(a - b);
}
template <typename T>
T float_product(T a, T b) {
  return canonical(a * b);
}
template <typename T>
T float_quotient(T a, T b) {
  return canonical(a / b);
}
template <typename T>
T fused(T a, T b, T c) {
  return canonical(std::fma(a, b, c));
}
template <typename T>
T smaller(T a, T b) {
  return canonical(float_minimum(a, b));
}
template <typename T>
T larger(T a, T b) {
  return canonical(float_maximum(a, b));
}
template <typename T>
T opposite(T a) {
  return -a;
}
template <typename T>
T magnitude(T a) {
  return std::abs(a);
}
template <typename T>
T square_root(T a) {
  return canonical(std::sqrt(a));
}
template <typename T>
T reciprocal(T a) {
  return canonical(1 / a);
}

/// `div.approx` multiplies by a reciprocal, which underflows for a huge divisor.
float approximate_quotient(float a, float b) {
  return canonical(std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b);
}

template <float (*Change)(float)>
void change_row(Row& to, const Row& from, Mask mask) {
  Row changed;
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    changed[lane] = to_bits(Change(from_bits<float>(from[lane])));
  assign(to, changed, mask);
}

bool has_subnormal_source(const Instruction& in, const Warp& warp, Mask mask) {
  Mask lanes = 0;
  for (const Operand& source : in.sources()) {
    const Row& row = warp.rows[source.row];
    lanes |= lanes_where([&](unsigned lane) { return (row[lane] << 1) - 1 < 0x00FF'FFFF; });
  }
  return (lanes & mask) != 0;
}

[[gnu::noinline]] void run_on_flushed_sources(Instruction in, Warp& warp, Mask mask) {
  for (unsigned i = 0; i < in.source_count; ++i) {
    change_row<flushed>(warp.rows[kScratchRow + i], warp.rows[in.source[i].row], kAllLanes);
    in.source[i].row = kScratchRow + i;
  }
  in.inner(in, warp, mask);
}

/// Wraps a plain handler in `.ftz`, a directed rounding and `.sat`.
void run_with_modifiers(const Instruction& in, Warp& warp, Mask mask) {
  static constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const bool directed = in.rounding != Rounding::kNearest;
  if (directed) std::fesetround(kModes[static_cast<int>(in.rounding)]);
  if (in.flush_subnormals && has_subnormal_source(in, warp, mask)) {
    run_on_flushed_sources(in, warp, mask);
  } else {
    in.inner(in, warp, mask);
  }
  if (directed) std::fesetround(FE_TONEAREST);
  warp.block->steps += 8;
  Row& result = warp.rows[in.destination[0].row];
  if (in.flush_subnormals) change_row<flushed>(result, result, mask);
  if (in.saturate) change_row<saturated>(result, result, mask);
}

void use_float_handler(Decoder& decoder, Handler handler, unsigned sources, unsigned flops) {
  Instruction& out = decoder.out;
  decoder.add_destination(decoder.next(), out.type);
  for (unsigned i = 0; i < sources; ++i) decoder.add_source(decoder.next(), out.type);
  decoder.take_float_modifiers();
  if (out.type == ptx::kF64 && (out.flush_subnormals || out.saturate)) {
    Decoder::refuse(".ftz and .sat are for single precision");
  }
  const bool modified = out.flush_subnormals || out.saturate || out.rounding != Rounding::kNearest;
  out.run = modified ? fastest<&run_with_modifiers>() : handler;
  out.inner = handler;
  out.flops = flops;
}

double elementary(const Instruction& in, double x) {
  switch (static_cast<Elementary>(in.variant)) {
    case Elementary::kSqrt:
      return std::sqrt(x);
    case Elementary::kRcp:
      return 1 / x;
    case Elementary::kRsqrt:
      return 1 / std::sqrt(x);
    case Elementary::kSin:
      return std::sin(x);
    case Elementary::kCos:
      return std::cos(x);
    case Elementary::kLg2:
      return std::log2(x);
    case Elementary::kEx2:
      return std::exp2(x);
    default:
      return std::tanh(x);
  }
}

/// An `.approx` instruction gives the correctly rounded result, which is within the ISA's bounds.
U64 approximate(const Instruction& in, const Values& v) {
  return for_each_element(in.type, [&](unsigned shift) {
    return float_result(in, elementary(in, float_source(in, v[0] >> shift, in.type)));
  });
}

/// approximate() for floats.
[[gnu::noinline]] void approximate_floats(const Instruction& in, Warp& warp, Mask mask) {
  const auto flush = [&](float value) { return in.flush_subnormals ? flushed(value) : value; };
  for (const unsigned lane : Lanes{mask}) {
    const double result =
        elementary(in, flush(from_bits<float>(warp.rows[in.source[0].row][lane])));
    warp.rows[in.destination[0].row][lane] = to_bits(flush(canonical(static_cast<float>(result))));
  }
}

/// Calls the library only for the lanes that the estimate is not sure of.
template <float (*Estimate)(float)>
void estimate_floats(const Instruction& in, Warp& warp, Mask mask) {
  const Source<float> source{warp.rows + in.source[0].row};
  Row results;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) results[lane] = to_bits(Estimate(source[lane]));
  const Mask unsure = mask & lanes_where([&](unsigned lane) {
                        return std::isnan(from_bits<float>(results[lane]));
                      });
  assign(warp.rows[in.destination[0].row], results, mask & ~unsure);
  if (unsure != 0) approximate_floats(in, warp, unsure);
}

template <float (*Estimate)(float)>
Handler by_estimate() {
  return fastest<&run_for_lane_function<estimate_floats<Estimate>>,
                 &run_for_lane_function<approximate_floats>>();
}

Handler float_approximation(Elementary function) {
  switch (function) {
    case Elementary::kRsqrt:
      return by_estimate<estimate::inverse_root>();
    case Elementary::kSin:
      return by_estimate<estimate::sine<false>>();
    case Elementary::kCos:
      return by_estimate<estimate::sine<true>>();
    case Elementary::kLg2:
      return by_estimate<estimate::log2>();
    case Elementary::kEx2:
      return by_estimate<estimate::exp2>();
    default:
      return run_for_lane_function<approximate_floats>;
  }
}

/// The `.approx.ftz.f64` forms see and give only the upper 32 bits.
template <Elementary Function>
double approximate_coarsely(double value) {
  const auto coarse = [](double x) {
    const U64 kept = std::abs(x) < 0x1p-1022 ? 0x8000'0000 : 0xFFFF'FFFF;
    return from_bits<double>(to_bits(x) & kept << 32);
  };
  const double result =
      1 / (Function == Elementary::kRcp ? coarse(value) : std::sqrt(coarse(value)));
  return std::isnan(result) ? from_bits<double>(0x7FFF'FFFF'0000'0000) : coarse(result);
}

Type take_float_type(Decoder& decoder) {
  const Type type = decoder.out.type = decoder.take_type();
  if (type != ptx::kF32 && type != ptx::kF64) Decoder::refuse("it needs .f32 or .f64");
  return type;
}

void decode_elementary(Decoder& decoder, Elementary function) {
  Instruction& out = decoder.out;
  const Type type = out.type = decoder.take_type();
  if (!type.is_float()) Decoder::refuse("it needs a floating-point type");
  const bool approximates = decoder.take("approx");
  if (function <= Elementary::kRcp && (type == ptx::kF32 || (type == ptx::kF64 && !approximates))) {
    return use_float_handler(decoder,
                             function == Elementary::kSqrt
                                 ? by_width<square_root<float>, square_root<double>>(type)
                                 : by_width<reciprocal<float>, reciprocal<double>>(type),
                             1, 1);
  }
  out.variant = static_cast<std::uint8_t>(function);
  out.flush_subnormals = decoder.take("ftz");
  out.flops = type.packed;
  decoder.bind(type, {type});
  use_lane_function(decoder, approximate);
  if (type == ptx::kF32) out.run = float_approximation(function);
  if (type != ptx::kF64 || !out.flush_subnormals) return;
  if (function != Elementary::kRcp && function != Elementary::kRsqrt)
    Decoder::refuse("no such instruction in double precision");
  out.run = function == Elementary::kRcp
                ? in_place_of_lane_function<approximate_coarsely<Elementary::kRcp>>()
                : in_place_of_lane_function<approximate_coarsely<Elementary::kRsqrt>>();
}

float with_sign_of(float sign, float value) { return std::copysign(value, sign); }

void decode_copysign(Decoder& decoder) {
  const Type type = take_float_type(decoder);
  decoder.bind(type, {type, type});
  use_lane_function(decoder, [](const Instruction& in, const Values& v) {
    const U64 sign = 1ULL << (in.type.bits - 1);
    return (v[0] & sign) | (v[1] & ~sign);
  });
  if (type == ptx::kF32) decoder.out.run = in_place_of_lane_function<with_sign_of>();
}

void decode_testp(Decoder& decoder) {
  decoder.bind(ptx::kPred, {take_float_type(decoder)});
  decoder.out.variant =
      decoder.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  use_lane_function(decoder, [](const Instruction& in, const Values& v) -> U64 {
    const double x = to_double(v[0], in.type);
    const bool subnormal = flush_subnormal(v[0], in.type) != v[0];
    // The ISA counts zero as normal.
    const std::array answers{std::isfinite(x),
                             std::isinf(x),
                             !std::isnan(x),
                             std::isnan(x),
                             std::isfinite(x) && !subnormal,
                             subnormal};
    return answers[in.variant] ? 1 : 0;
  });
}

}  // namespace

void decode_float_arithmetic(Decoder& decoder, Arithmetic operation) {
  const Type type = decoder.out.type;
  switch (operation) {
    case Arithmetic::kAdd:
      return use_float_handler(decoder, by_width<float_sum<float>, float_sum<double>>(type), 2, 1);
    case Arithmetic::kSubtract:
      return use_float_handler(
          decoder, by_width<float_difference<float>, float_difference<double>>(type), 2, 1);
    case Arithmetic::kMultiply:
      return use_float_handler(decoder, by_width<float_product<float>, float_product<double>>(type),
                               2, 1);
    case Arithmetic::kMultiplyAdd:
      return use_float_handler(decoder, by_width<fused<float>, fused<double>>(type), 3, 2);
    case Arithmetic::kDivide:
      if (type == ptx::kF32 && decoder.take("approx")) {
        return use_float_handler(decoder, lanewise<approximate_quotient>(), 2, 1);
      }
      decoder.ignore({"full"});
      return use_float_handler(decoder,
                               by_width<float_quotient<float>, float_quotient<double>>(type), 2, 1);
    case Arithmetic::kMinimum:
    case Arithmetic::kMaximum:
      if (decoder.has("NaN")) return decode_half_arithmetic(decoder, operation);
      return use_float_handler(decoder,
                               operation == Arithmetic::kMinimum
                                   ? by_width<smaller<float>, smaller<double>>(type)
                                   : by_width<larger<float>, larger<double>>(type),
                               2, 0);
    case Arithmetic::kNegate:
      return use_float_handler(decoder, by_width<opposite<float>, opposite<double>>(type), 1, 0);
    case Arithmetic::kAbsolute:
      return use_float_handler(decoder, by_width<magnitude<float>, magnitude<double>>(type), 1, 0);
  }
}

Opcodes float_opcodes() {
  return {
      {"copysign", decode_copysign},
      {"cos", with<decode_elementary, Elementary::kCos>},
      {"ex2", with<decode_elementary, Elementary::kEx2>},
      {"lg2", with<decode_elementary, Elementary::kLg2>},
      {"rcp", with<decode_elementary, Elementary::kRcp>},
      {"rsqrt", with<decode_elementary, Elementary::kRsqrt>},
      {"sin", with<decode_elementary, Elementary::kSin>},
      {"sqrt", with<decode_elementary, Elementary::kSqrt>},
      {"tanh", with<decode_elementary, Elementary::kTanh>},
      {"testp", decode_testp},
  };
}

}  // namespace gpulab::sim
