#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "simulator/testing/isa_reference.hpp"

// A result is found by searching the format's values for the two around the exact one.
namespace gpulab::sim::test {
namespace {

using Real = long double;

/// A number and the sign of what it lacks, which is enough to round it again.
struct Exact {
  Real value;
  Real rest = 0;
};

Exact exact_sum(Real a, Real b) {
  const Real sum = a + b;
  return {sum,
          std::isfinite(sum) ? (std::abs(a) > std::abs(b) ? (a - sum) + b : (b - sum) + a) : 0};
}

struct FloatFormat {
  std::string name;
  std::string reg;
  int exponent_bits;
  int fraction_bits;

  [[nodiscard]] Bits sign() const { return Bits{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] Bits unit() const { return Bits{1} << fraction_bits; }
  [[nodiscard]] Bits infinity() const { return sign() - unit(); }
  [[nodiscard]] Bits one() const { return (infinity() >> 1) & infinity(); }

  /// Takes infinity for the power of two that it would be.
  [[nodiscard]] Real magnitude(Bits bits) const {
    const int exponent =
        std::max<int>(bits >> fraction_bits, 1) - static_cast<int>(one() >> fraction_bits);
    return std::ldexp(static_cast<Real>(bits % unit() + (bits >= unit() ? unit() : 0)),
                      exponent - fraction_bits);
  }

  [[nodiscard]] Real operator()(Bits bits) const {
    const Bits size = bits % sign();
    const Real value = size < infinity() ? magnitude(size) : size == infinity() ? INFINITY : NAN;
    return (bits & sign()) != 0 ? -value : value;
  }

  /// `mode` is the letter after the r of a rounding modifier.
  [[nodiscard]] Bits round(Exact exact, char mode = 'n') const {
    if (std::isnan(exact.value)) return sign() - 1;
    const bool negative = std::signbit(exact.value);
    const Bits minus = negative ? sign() : 0;
    if (std::isinf(exact.value)) return minus | infinity();
    const std::pair size(std::abs(exact.value), negative ? -exact.rest : exact.rest);
    Bits below = 0;
    for (Bits step = sign() / 2; step > 0; step /= 2) {
      if (below + step < infinity() && std::pair(magnitude(below + step), 0.0L) <= size)
        below += step;
    }
    const std::pair middle((magnitude(below) + magnitude(below + 1)) / 2, 0.0L);
    const bool inexact = size != std::pair(magnitude(below), 0.0L);
    const bool up = mode == 'n' ? size > middle || (size == middle && below % 2 == 1)
                                : inexact && mode == (negative ? 'm' : 'p');
    return minus | (below + (up ? 1 : 0));
  }

  [[nodiscard]] BitsList edges() const {
    return {0,
            sign(),
            1,
            sign() + unit() - 1,
            unit(),
            one(),
            one() + 1,
            sign() + one() - 1,
            one() - unit(),
            one() + unit() + unit() / 4,
            sign() + one() + unit() + unit() / 2,
            one() - (fraction_bits + 1) * unit(),
            infinity() - 1,
            infinity(),
            sign() + infinity(),
            infinity() + unit() / 2};
  }

  /// Fills in T and #. Which NaN a double gives is left open, so it is made the usual one.
  [[nodiscard]] std::string fill(const std::string& pattern) const {
    std::string code;
    for (const char c : pattern) code += c == 'T' ? name : c == '#' ? reg : std::string(1, c);
    if (name != "f64" || pattern.find("#d") == std::string::npos) return code;
    return code + "; testp.notanumber.f64 %p1, %xd; selp.b64 %xd, 0x7FFFFFFFFFFFFFFF, %xd, %p1";
  }
};

const FloatFormat kSingle{"f32", "%r", 8, 23};
const FloatFormat kDouble{"f64", "%x", 11, 52};
const std::vector<FloatFormat> kFormats{
    kSingle, kDouble, {"f16", "%h", 5, 10}, {"bf16", "%h", 8, 7}};

/// An exact zero from opposite signs is negative only when rounding down.
Bits rounded_sum(const FloatFormat& f, Real a, Real b, char mode) {
  if (a + b == 0 && std::signbit(a) != std::signbit(b)) return mode == 'm' ? f.sign() : 0;
  return f.round(exact_sum(a, b), mode);
}

TEST(FloatIsa, ArithmeticInEveryRoundingMode) {
  for (const FloatFormat& f : kFormats) {
    const auto pairs = combinations(f.edges(), f.edges());
    for (const char mode : std::string(f.reg == "%h" ? "n" : "nzmp")) {
      const auto code = [&](const std::string& opcode, const std::string& sources) {
        return f.fill((opcode + ".r" + mode + ".T #d, ").append(sources));
      };
      const auto round = [&](Real value, Real rest) {
        return f.round({value, std::isfinite(rest) ? rest : 0}, mode);
      };
      check_instruction(code("add", "#a, #b"), pairs,
                        [&](auto s) { return rounded_sum(f, f(s.a), f(s.b), mode); });
      check_instruction(code("sub", "#a, #b"), pairs,
                        [&](auto s) { return rounded_sum(f, f(s.a), -f(s.b), mode); });
      check_instruction(code("mul", "#a, #b"), pairs, [&](auto s) {
        return round(f(s.a) * f(s.b), std::fma(f(s.a), f(s.b), -(f(s.a) * f(s.b))));
      });
      // A product of doubles is exact here only if one factor is short.
      const BitsList factors =
          f.name == "f64" ? BitsList{0, f.edges()[9], f.edges()[10], f.infinity()} : f.edges();
      check_instruction(code("fma", "#a, #b, #c"),
                        combinations(f.edges(), factors, {f.sign(), 1, f.sign() + f.one()}),
                        [&](auto s) { return rounded_sum(f, f(s.a) * f(s.b), f(s.c), mode); });
      if (f.reg == "%h") continue;
      const auto quotient = [&](Real a, Real b) {
        return round(a / b, std::fma(-(a / b), b, a) / b);
      };
      check_instruction(code("div", "#a, #b"), pairs,
                        [&](auto s) { return quotient(f(s.a), f(s.b)); });
      check_instruction(code("rcp", "#a"), combinations(f.edges()),
                        [&](auto s) { return quotient(1, f(s.a)); });
      check_instruction(code("sqrt", "#a"), combinations(f.edges()), [&](auto s) {
        const Real root = std::sqrt(f(s.a));
        return round(root, std::fma(-root, root, f(s.a)));
      });
    }
  }
}

TEST(FloatIsa, FlushAndSaturate) {
  for (const FloatFormat& f : {kFormats[0], kFormats[2]}) {
    const auto pairs = combinations(f.edges(), f.edges());
    const auto flush = [&](Bits bits) {
      return bits % f.sign() < f.unit() ? bits & f.sign() : bits;
    };
    check_instruction(f.fill("mul.ftz.T #d, #a, #b"), pairs,
                      [&](auto s) { return flush(f.round({f(flush(s.a)) * f(flush(s.b))})); });
    check_instruction(f.fill("setp.eq.ftz.T %pd, #a, #b"), pairs,
                      [&](auto s) { return f(flush(s.a)) == f(flush(s.b)); });
    check_instruction(f.fill("add.sat.T #d, #a, #b"), pairs, [&](auto s) {
      return f(s.a) + f(s.b) > 0 ? std::min(rounded_sum(f, f(s.a), f(s.b), 'n'), f.one()) : 0;
    });
  }
}

TEST(FloatIsa, ComparisonsAndSigns) {
  using Relation = std::function<bool(Real, Real)>;
  const std::vector<std::pair<std::string, Relation>> relations{
      {"eq", std::equal_to()},   {"ne", std::not_equal_to()}, {"lt", std::less()},
      {"le", std::less_equal()}, {"gt", std::greater()},      {"ge", std::greater_equal()}};
  for (const FloatFormat& f : kFormats) {
    const auto pairs = combinations(f.edges(), f.edges());
    const auto unordered = [&](const Sources& s) {
      return std::isnan(f(s.a)) || std::isnan(f(s.b));
    };
    for (const auto& relation : relations) {
      const auto holds = [&](const Sources& s) { return relation.second(f(s.a), f(s.b)); };
      check_instruction(f.fill("setp." + relation.first + ".T %pd, #a, #b"), pairs,
                        [&](auto s) { return !unordered(s) && holds(s); });
      check_instruction(f.fill("setp." + relation.first + "u.T %pd, #a, #b"), pairs,
                        [&](auto s) { return unordered(s) || holds(s); });
    }
    check_instruction(f.fill("setp.nan.T %pd, #a, #b"), pairs, unordered);
    check_instruction(f.fill("setp.num.T %pd, #a, #b"), pairs, std::not_fn(unordered));
    const auto pick = [&](const Sources& s, bool least) {
      if (unordered(s)) return f.round({std::isnan(f(s.a)) ? f(s.b) : f(s.a)});
      return (std::pair(f(s.a), !std::signbit(f(s.a))) <
              std::pair(f(s.b), !std::signbit(f(s.b)))) == least
                 ? s.a
                 : s.b;
    };
    check_instruction(f.fill("min.T #d, #a, #b"), pairs, [&](auto s) { return pick(s, true); });
    check_instruction(f.fill("max.T #d, #a, #b"), pairs, [&](auto s) { return pick(s, false); });
    check_instruction(f.fill("max.NaN.T #d, #a, #b"), pairs,
                      [&](auto s) { return unordered(s) ? f.sign() - 1 : pick(s, false); });
    BitsList numbers = f.edges();
    numbers.pop_back();
    check_instruction(f.fill("neg.T #d, #a"), combinations(numbers),
                      [&](auto s) { return s.a ^ f.sign(); });
    check_instruction(f.fill("abs.T #d, #a"), combinations(numbers),
                      [&](auto s) { return s.a % f.sign(); });
    if (f.reg == "%h") continue;
    check_instruction(f.fill("copysign.T #d, #a, #b"), combinations(f.edges(), numbers),
                      [&](auto s) { return f.round({std::copysign(f(s.b), f(s.a))}); });
    const auto subnormal = [&](const Sources& s) {
      return f(s.a) != 0 && std::abs(f(s.a)) < f(f.unit());
    };
    check_instruction(f.fill("testp.subnormal.T %pd, #a"), pairs, subnormal);
    check_instruction(f.fill("testp.normal.T %pd, #a"), pairs,
                      [&](auto s) { return std::isfinite(f(s.a)) && !subnormal(s); });
    check_instruction(f.fill("testp.infinite.T %pd, #a"), pairs,
                      [&](auto s) { return std::isinf(f(s.a)); });
  }
}

Real whole(Real value, char mode) {
  return mode == 'n'   ? std::rint(value)
         : mode == 'z' ? std::trunc(value)
         : mode == 'm' ? std::floor(value)
                       : std::ceil(value);
}

void check_integer_conversions(const FloatFormat& f, const BitsList& values, char mode) {
  const BitsList integers{0,
                          1,
                          2049,
                          0x7FFF,
                          0x100'0001,
                          0x100'0003,
                          0x7FFF'FFFF,
                          0x8000'0000,
                          0x20'0000'0000'0001,
                          0x8000'0000'0000'0000,
                          0x8000'0080'0000'0001,
                          ~Bits{0}};
  for (const int width : {16, 32, 64}) {
    for (const bool is_signed : {false, true}) {
      const std::string type = (is_signed ? ".s" : ".u") + std::to_string(width);
      const std::string reg = width == 64 ? "%x" : width == 32 ? "%r" : "%h";
      const Real least = is_signed ? -std::ldexp(1.0L, width - 1) : 0;
      const Real most = least + (std::ldexp(1.0L, width) - 1);
      std::string to_integer = std::string("cvt.r") + mode + "i";
      to_integer.append(type).append(".T ").append(reg).append("d, #a");
      check_instruction(f.fill(to_integer), combinations(values), [&](auto s) -> Bits {
        if (std::isnan(f(s.a))) return f.name == "f64" || width == 64 ? Bits{1} << (width - 1) : 0;
        return static_cast<__int128_t>(std::clamp(whole(f(s.a), mode), least, most));
      });
      std::string from_integer = std::string("cvt.r") + mode + ".T";
      from_integer.append(type).append(" #d, ").append(reg).append("a");
      check_instruction(f.fill(from_integer), combinations(integers), [&](auto s) {
        const Real value = s.a << (64 - width) >> (64 - width);
        return f.round({value > most ? value - std::ldexp(1.0L, width) : value}, mode);
      });
    }
  }
}

TEST(FloatIsa, Conversions) {
  for (const FloatFormat& from : kFormats) {
    BitsList values = from.edges();
    for (const Real value :
         {65519.0L, 65520.0L, 0x1p-25L, -0x1.8p-24L, 0x1.002p0L, 0x1.006p0L, 0x1.000001p0L, 0x1p31L,
          -0x1p31L, 0x1p32L, 0x1p63L, 0x1p64L, 0x1p-150L}) {
      values.push_back(from.round({value}));
    }
    for (const char mode : std::string("nzmp")) {
      check_integer_conversions(from, values, mode);
      check_instruction(from.fill(std::string("cvt.r") + mode + "i.T.T #d, #a"),
                        combinations(values),
                        [&](auto s) { return from.round({whole(from(s.a), mode)}); });
      for (const FloatFormat& to : kFormats) {
        // Which NaN a double becomes is left open too.
        BitsList numbers = values;
        std::erase_if(numbers,
                      [&](Bits bits) { return from.name == "f64" && std::isnan(from(bits)); });
        check_instruction(
            to.fill(std::string("cvt.r") + mode + ".T." + from.name + " #d, " + from.reg + "a"),
            combinations(numbers), [&](auto s) { return to.round({from(s.a)}, mode); });
      }
    }
  }
}

TEST(FloatIsa, ApproximationsAreCorrectlyRounded) {
  const FloatFormat& f = kSingle;
  const std::vector<std::pair<std::string, Real (*)(Real)>> functions{
      {"sin", sinl},
      {"cos", cosl},
      {"lg2", log2l},
      {"ex2", exp2l},
      {"tanh", tanhl},
      {"sqrt", sqrtl},
      {"rsqrt", [](Real x) { return 1 / std::sqrt(x); }},
      {"rcp", [](Real x) { return 1 / x; }}};
  BitsList numbers = f.edges();
  // Some of every size, and many from 1/16 to 4096. Those near a multiple of pi/2 are the hardest.
  for (Bits bits = 1; bits < 1ULL << 32; bits += 4'194'301) numbers.push_back(bits);
  for (Bits bits = 0x3D80'0000; bits < 0x4580'0000; bits += 65'521) numbers.push_back(bits);
  for (int i = 1; i < 2600; i += 7) numbers.push_back(f.round({i * std::acos(Real{0})}));
  for (const auto& function : functions) {
    check_instruction(function.first + ".approx.f32 %rd, %ra", combinations(numbers),
                      [&](auto s) { return f.round({function.second(f(s.a))}); });
  }
}

TEST(FloatIsa, WorkedExamples) {
  check_example("div.approx.f32 %rd, 0f7F000000, 0f7F000000", {}, 0);
  check_example("div.full.f32 %rd, 0f7F000000, 0f7F000000", {}, 0x3F80'0000);
  check_example("ex2.approx.ftz.f32 %rd, -130.0", {}, 0);
  check_example("rcp.approx.ftz.f64 %xd, 3.0", {}, 0x3FD5'5555'0000'0000);
  check_example("rsqrt.approx.ftz.f64 %xd, 9.0", {}, 0x3FD5'5555'0000'0000);
  check_example("rcp.approx.ftz.f64 %xd, %xa", {0x8000'0001'0000'0000}, 0xFFF0'0000'0000'0000);
  check_example("rsqrt.approx.f64 %xd, 4.0", {}, 0x3FE0'0000'0000'0000);
  check_example("ex2.approx.f16x2 %rd, %ra", {0x4000'BC00}, 0x4400'3800);
  check_example("fma.rn.relu.f16x2 %rd, %ra, %rb, %rc", {0x4000'4000, 0x4200'C200, 0x3C00'3C00},
                0x4700'0000);
  check_example("set.gt.f16x2.f16x2 %rd, %ra, %rb", {0x4000'0000, 0x3C00'3C00}, 0x3C00'0000);
  check_example("set.gt.u32.f16x2 %rd, %ra, %rb", {0x4000'0000, 0x3C00'3C00}, 0xFFFF'0000);
  check_example("setp.gt.f16x2 %p1|%pd, %ra, %rb", {0x4000'0000, 0x3C00'3C00}, 1);
  check_example("set.le.f32.f64 %rd, 1.0, 1.0", {}, 0x3F80'0000);
  check_example("slct.b32.f32 %rd, 5, 6, 0f80000000", {}, 5);
  check_example("slct.b32.f32 %rd, 5, 6, 0f7FC00000", {}, 6);
  check_example("cvt.rn.f16x2.f32 %rd, 2.0, 1.0", {}, 0x4000'3C00);
  check_example("cvt.rn.satfinite.f16.f32 %hd, -1e9", {}, 0xFBFF);
  check_example("cvt.sat.f32.f32 %rd, 0f7FC00000", {}, 0);
  check_example("cvt.rpi.ftz.s32.f32 %rd, 0f00000001", {}, 0);
}

}  // namespace
}  // namespace gpulab::sim::test
