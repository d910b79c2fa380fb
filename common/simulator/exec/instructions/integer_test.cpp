#include <gtest/gtest.h>

#include <algorithm>

#include "simulator/testing/isa_reference.hpp"

// The expected values follow the ISA's pseudo-code: on unbounded integers, or a bit at a time.
namespace gpulab::sim::test {
namespace {

using Big = __int128_t;

const BitsList kIntegerEdges{0,
                             1,
                             2,
                             7,
                             0x7F,
                             0x80,
                             0x7FFF,
                             0x8000,
                             0xFFFF,
                             0x80'0000,
                             0x7FFF'FFFF,
                             0x8000'0000,
                             0xFFFF'FFFF,
                             0x1'0000'0000,
                             0x7FFF'FFFF'FFFF'FFFF,
                             0x8000'0000'0000'0000,
                             0xDEAD'BEEF'C0DE'F00D,
                             ~Bits{6},
                             ~Bits{0}};
const BitsList kFewEdges{0, 1, 0x7FFF'FFFF, 0x8000'0000, 0xDEAD'BEEF'C0DE'F00D, ~Bits{0}};
const BitsList kCounts{0, 1, 7, 15, 16, 31, 32, 33, 63, 64, 255, 256, 0xFFFF'FFFF};

bool bit(Bits value, Bits position) { return position < 64 && (value >> position & 1) != 0; }

Bits from_each_bit(unsigned width, const std::function<bool(Bits)>& value_of) {
  Bits result = 0;
  for (Bits i = 0; i < width; ++i) result |= Bits{value_of(i)} << i;
  return result;
}

struct Integer {
  unsigned width;
  bool is_signed;

  [[nodiscard]] std::string name() const { return (is_signed ? "s" : "u") + std::to_string(width); }
  [[nodiscard]] std::string reg() const { return width == 64 ? "%x" : width == 32 ? "%r" : "%h"; }
  [[nodiscard]] Big range() const { return Big{1} << width; }
  [[nodiscard]] Big operator()(Bits bits) const {
    const Big value = bits % range();
    return is_signed && value >= range() / 2 ? value - range() : value;
  }
  [[nodiscard]] Big clamp(Big value) const {
    return is_signed ? std::clamp(value, -range() / 2, range() / 2 - 1)
                     : std::clamp<Big>(value, 0, range() - 1);
  }
  [[nodiscard]] Bits high(Bits a, Bits b) const {
    return static_cast<__uint128_t>((*this)(a)) * static_cast<__uint128_t>((*this)(b)) >> width;
  }
  /// Fills in T (the type), B (bits of its width) and # (registers of its width).
  [[nodiscard]] std::string fill(const std::string& pattern) const {
    std::string code;
    for (const char c : pattern)
      code += c == 'T'   ? name()
              : c == 'B' ? "b" + std::to_string(width)
              : c == '#' ? reg()
                         : std::string(1, c);
    return code;
  }
};

const std::vector<Integer> kIntegers{{16, false}, {16, true},  {32, false},
                                     {32, true},  {64, false}, {64, true}};
constexpr Integer kSigned32{32, true};
constexpr Integer kUnsigned32{32, false};

TEST(IntegerIsa, Arithmetic) {
  const auto pairs = combinations(kIntegerEdges, kIntegerEdges, {0x7FFF'FFFF'7FFF'FFF0});
  for (const Integer& t : kIntegers) {
    const auto check = [&](const char* code, const std::function<Bits(const Sources&)>& expected) {
      check_instruction(t.fill(code), pairs, expected);
    };
    check("add.T #d, #a, #b", [&](auto s) { return t(s.a) + t(s.b); });
    check("sub.T #d, #a, #b", [&](auto s) { return t(s.a) - t(s.b); });
    check("mul.lo.T #d, #a, #b", [&](auto s) { return s.a * s.b; });
    check("mul.hi.T #d, #a, #b", [&](auto s) { return t.high(s.a, s.b); });
    check("mad.lo.T #d, #a, #b, #c", [&](auto s) { return s.a * s.b + s.c; });
    check("mad.hi.T #d, #a, #b, #c", [&](auto s) { return t.high(s.a, s.b) + s.c; });
    check("div.T #d, #a, #b", [&](auto s) { return t(s.b) == 0 ? -1 : t(s.a) / t(s.b); });
    check("rem.T #d, #a, #b", [&](auto s) { return t(s.b) == 0 ? -1 : t(s.a) % t(s.b); });
    check("min.T #d, #a, #b", [&](auto s) { return std::min(t(s.a), t(s.b)); });
    check("max.T #d, #a, #b", [&](auto s) { return std::max(t(s.a), t(s.b)); });
    check("sad.T #d, #a, #b, #c",
          [&](auto s) { return s.c + std::max(t(s.a) - t(s.b), t(s.b) - t(s.a)); });
    if (t.is_signed) {
      check("neg.T #d, #a", [&](auto s) { return -t(s.a); });
      check("abs.T #d, #a", [&](auto s) { return std::max(t(s.a), -t(s.a)); });
    }
    if (t.width == 64) continue;
    check(t.width == 16 ? "mul.wide.T %rd, #a, #b" : "mul.wide.T %xd, #a, #b",
          [&](auto s) { return t(s.a) * t(s.b); });
    check(t.width == 16 ? "mad.wide.T %rd, #a, #b, %rc" : "mad.wide.T %xd, #a, #b, %xc",
          [&](auto s) { return t(s.a) * t(s.b) + s.c; });
  }
}

TEST(IntegerIsa, SaturatingAndNarrowProducts) {
  const auto triples = combinations(kIntegerEdges, kIntegerEdges, {0, 0x7FFF'FFF0, 0x8000'0001});
  const Integer& w = kSigned32;
  check_instruction("add.sat.s32 %rd, %ra, %rb", triples,
                    [&](auto s) { return w.clamp(w(s.a) + w(s.b)); });
  check_instruction("sub.sat.s32 %rd, %ra, %rb", triples,
                    [&](auto s) { return w.clamp(w(s.a) - w(s.b)); });
  check_instruction("mad.hi.sat.s32 %rd, %ra, %rb, %rc", triples,
                    [&](auto s) { return w.clamp((w(s.a) * w(s.b) >> 32) + w(s.c)); });
  for (const Integer& t : {kSigned32, kUnsigned32}) {
    const Integer n{24, t.is_signed};
    check_instruction(t.fill("mul24.lo.T #d, #a, #b"), triples,
                      [&](auto s) { return n(s.a) * n(s.b); });
    check_instruction(t.fill("mad24.hi.T #d, #a, #b, #c"), triples,
                      [&](auto s) { return (n(s.a) * n(s.b) >> 16) + s.c; });
  }
}

TEST(IntegerIsa, CarryChainsMakeWiderArithmetic) {
  const auto triples = combinations(kIntegerEdges, kIntegerEdges, kFewEdges);
  const auto by_halves = [](const std::string& chain) {
    return "mov.b64 {%r1, %r2}, %xa; mov.b64 {%r3, %r4}, %xb; mov.b64 {%r7, %r8}, %xc;" + chain +
           "; mov.b64 %xd, {%r5, %r6}";
  };
  check_instruction(by_halves("add.cc.u32 %r5, %r1, %r3; addc.u32 %r6, %r2, %r4"), triples,
                    [](auto s) { return s.a + s.b; });
  check_instruction(by_halves("sub.cc.u32 %r5, %r1, %r3; subc.u32 %r6, %r2, %r4"), triples,
                    [](auto s) { return s.a - s.b; });
  check_instruction(by_halves("mad.lo.cc.u32 %r5, %r1, %r3, %r7; madc.hi.u32 %r6, %r1, %r3, %r8"),
                    triples, [](auto s) { return kUnsigned32(s.a) * kUnsigned32(s.b) + s.c; });
  check_instruction("add.cc.u64 %x1, %xa, %xb; addc.cc.u64 %x1, %xc, 0; addc.u64 %xd, 0, 0",
                    triples, [](auto s) { return (((Big{s.a} + s.b) >> 64) + s.c) >> 64; });
}

TEST(IntegerIsa, LogicAndShifts) {
  const auto pairs = combinations(kIntegerEdges, kFewEdges);
  const auto shifts = combinations(kIntegerEdges, kCounts);
  for (const Integer& t : kIntegers) {
    check_instruction(t.fill("shr.T #d, #a, %rb"), shifts,
                      [&](auto s) { return t(s.a) >> std::min<Bits>(s.b, 64); });
    if (t.is_signed) continue;
    check_instruction(t.fill("shl.B #d, #a, %rb"), shifts, [&](auto s) {
      return from_each_bit(64, [&](Bits i) { return bit(s.a, i - s.b); });
    });
    check_instruction(t.fill("and.B #d, #a, #b"), pairs, [](auto s) { return s.a & s.b; });
    check_instruction(t.fill("or.B #d, #a, #b"), pairs, [](auto s) { return s.a | s.b; });
    check_instruction(t.fill("xor.B #d, #a, #b"), pairs, [](auto s) { return s.a ^ s.b; });
    check_instruction(t.fill("not.B #d, #a"), pairs, [](auto s) { return ~s.a; });
    check_instruction(t.fill("cnot.B #d, #a"), pairs, [&](auto s) { return t(s.a) == 0; });
    check_instruction(t.fill("selp.B #d, #a, #b, %pb"), pairs,
                      [](auto s) { return bit(s.b, 0) ? s.a : s.b; });
    check_instruction(t.fill("slct.B.s32 #d, #a, #b, %ra"), pairs,
                      [](auto s) { return kSigned32(s.a) >= 0 ? s.a : s.b; });
  }
  check_instruction(
      "and.pred %p1, %pa, !%pb; not.pred %p2, %pa; or.pred %p1, %p1, %p2; xor.pred %pd, %p1, 1",
      pairs, [](auto s) { return s.a & s.b; });
  check_instruction("lop3.b32 %rd, %ra, %rb, %rc, 0x1A",
                    combinations(kFewEdges, kFewEdges, kFewEdges),
                    [](auto s) { return ((s.a & s.b) | s.c) ^ s.a; });
  for (const bool clamps : {false, true}) {
    const std::string rest = std::string(clamps ? "clamp" : "wrap") + ".b32 %rd, %ra, %rb, %rc";
    const auto joined = [](const Sources& s) { return kUnsigned32(s.b) << 32 | kUnsigned32(s.a); };
    const auto count = [&](const Sources& s) {
      return clamps ? std::min<Bits>(s.c, 32) : s.c & 31;
    };
    const auto funnels = combinations(kFewEdges, kFewEdges, kCounts);
    check_instruction("shf.l." + rest, funnels,
                      [&](auto s) { return joined(s) << count(s) >> 32; });
    check_instruction("shf.r." + rest, funnels, [&](auto s) { return joined(s) >> count(s); });
  }
}

TEST(IntegerIsa, BitFields) {
  const auto values = combinations(kIntegerEdges);
  for (const Integer& t : {kIntegers[2], kIntegers[3], kIntegers[4], kIntegers[5]}) {
    const Bits msb = t.width - 1;
    const auto highest = [&](Bits value) {
      int found = -1;
      for (int i = 0; i <= static_cast<int>(msb); ++i) found = bit(value, i) ? i : found;
      return found;
    };
    const auto significant = [&](Bits value) { return highest(t(value) < 0 ? ~value : value); };
    check_instruction(t.fill("bfind.T %rd, #a"), values, [&](auto s) { return significant(s.a); });
    check_instruction(t.fill("bfind.shiftamt.T %rd, #a"), values, [&](auto s) {
      return significant(s.a) < 0 ? ~Bits{0} : msb - significant(s.a);
    });
    check_instruction(
        t.fill("bfe.T #d, #a, %rb, %rc"), combinations(kFewEdges, kCounts, kCounts), [&](auto s) {
          const Bits position = s.b & 0xFF;
          const Bits length = s.c & 0xFF;
          const bool sign =
              t.is_signed && length != 0 && bit(s.a, std::min(position + length - 1, msb));
          return from_each_bit(t.width, [&](Bits i) {
            return i < length && position + i <= msb ? bit(s.a, position + i) : sign;
          });
        });
    if (t.is_signed) continue;
    check_instruction(t.fill("clz.B %rd, #a"), values, [&](auto s) { return msb - highest(s.a); });
    check_instruction(t.fill("popc.B %rd, #a"), values,
                      [&](auto s) { return __builtin_popcountll(t(s.a)); });
    check_instruction(t.fill("brev.B #d, #a"), values, [&](auto s) {
      return from_each_bit(t.width, [&](Bits i) { return bit(s.a, msb - i); });
    });
    check_instruction(t.fill("bfi.B #d, #a, #b, %rc, %re"),
                      combinations({kFewEdges[4]}, kFewEdges, kCounts, kCounts), [&](auto s) {
                        return from_each_bit(t.width, [&](Bits i) {
                          return i - (s.c & 0xFF) < (s.e & 0xFF) ? bit(s.a, i - (s.c & 0xFF))
                                                                 : bit(s.b, i);
                        });
                      });
  }
}

TEST(IntegerIsa, Comparisons) {
  const auto pairs = combinations(kIntegerEdges, kIntegerEdges, {0, 1});
  using Relation = std::function<bool(Big, Big)>;
  const std::vector<std::pair<std::string, Relation>> relations{
      {"eq", std::equal_to()},   {"ne", std::not_equal_to()}, {"lt", std::less()},
      {"le", std::less_equal()}, {"gt", std::greater()},      {"ge", std::greater_equal()}};
  for (const Integer& t : kIntegers) {
    for (const auto& relation : relations) {
      const auto holds = [&](const Sources& s) { return relation.second(t(s.a), t(s.b)); };
      check_instruction(t.fill("setp." + relation.first + ".T %pd, #a, #b"), pairs, holds);
      check_instruction(t.fill("setp." + relation.first + ".and.T %p1|%pd, #a, #b, !%pc"), pairs,
                        [&](auto s) { return !holds(s) && s.c == 0; });
    }
    check_instruction(t.fill("set.lt.xor.u32.T %rd, #a, #b, %pc"), pairs,
                      [&](auto s) { return (t(s.a) < t(s.b)) != (s.c == 1) ? ~0U : 0; });
    if (!t.is_signed)
      check_instruction(t.fill("setp.hs.T %pd, #a, #b"), pairs,
                        [&](auto s) { return t(s.a) >= t(s.b); });
  }
}

TEST(IntegerIsa, Conversions) {
  std::vector<Integer> types = kIntegers;
  types.insert(types.end(), {{8, false}, {8, true}});
  const auto values = combinations(kIntegerEdges);
  for (const Integer& to : types) {
    for (const Integer& from : types) {
      const std::string types_named = to.name() + "." + from.name() + " ";
      check_instruction("cvt." + types_named + to.reg() + "d, %xa", values,
                        [&](auto s) { return to(from(s.a)); });
      check_instruction("cvt." + types_named + "%xd, " + from.reg() + "a", values,
                        [&](auto s) { return to(from(s.a)); });
      check_instruction("cvt.sat." + types_named + "%xd, %xa", values,
                        [&](auto s) { return to.clamp(from(s.a)); });
    }
  }
}

TEST(IntegerIsa, WorkedExamples) {
  const auto permute = [](const std::string& mode, Bits selector, Bits expected) {
    check_example("prmt.b32" + mode + " %rd, %ra, %rb, %rc", {0x3322'1100, 0xF766'5544, selector},
                  expected);
  };
  permute("", 0x7140, 0xF711'4400);
  permute("", 0xF9E2, 0xFF00'0022);
  permute(".f4e", 1, 0x4433'2211);
  permute(".b4e", 1, 0x66F7'0011);
  permute(".rc8", 2, 0x2222'2222);
  permute(".ecl", 1, 0x3322'1111);
  permute(".ecr", 1, 0x1111'1100);
  permute(".rc16", 3, 0x3322'3322);
  check_example("fns.b32 %rd, 0xAAAAAAAA, 3, 1", {}, 3);
  check_example("fns.b32 %rd, 0xAAAAAAAA, 2, -1", {}, 1);
  check_example("fns.b32 %rd, 0xAAAAAAAA, 2, 0", {}, 0xFFFF'FFFF);
  check_example("fns.b32 %rd, 0xAAAAAAAA, 28, 3", {}, 0xFFFF'FFFF);
  check_example("bmsk.wrap.b32 %rd, 33, 2", {}, 6);
  check_example("bmsk.clamp.b32 %rd, 28, 40", {}, 0xF000'0000);
  check_example("bmsk.clamp.b32 %rd, 32, 1", {}, 0);
  check_example("szext.wrap.s32 %rd, 0x1F8, 36", {}, 0xFFFF'FFF8);
  check_example("szext.wrap.u32 %rd, -1, 0", {}, 0);
  check_example("szext.clamp.u32 %rd, -1, 40", {}, 0xFFFF'FFFF);
  check_example("dp4a.s32.u32 %rd, %ra, %rb, 1000", {0x80FF'0102, 0xFF02'0304},
                1000 - 128 * 255 - 2 + 3 + 8);
  check_example("dp2a.hi.u32.s32 %rd, %ra, %rb, 1", {0xFFFF'0002, 0xFF03'0000}, 1 + 6 - 65535);
  check_example("vabsdiff4.u32.u32.u32 %rd, %ra, %rb, 9", {0x00FF'0510, 0xFF00'0701}, 0xFFFF'020F);
  check_example("vabsdiff2.u32.s32.s32.add %rd, %ra, %rb, 9", {0x8000'0001, 0x7FFF'FFFF},
                9 + 65535 + 2);
  check_example("add.u16x2 %rd, %ra, %rb", {0x0001'FFFF, 0x0001'0002}, 0x0002'0001);
  check_example("min.s16x2 %rd, %ra, %rb", {0x0001'FFFF, 0x8000'0002}, 0x8000'FFFF);
  check_example("max.relu.s32 %rd, -4, -7", {}, 0);
  check_example("mov.b64 %xd, {%ha, %hb, %hc, %he}", {0xF'0001, 0xF'0002, 3, 4},
                0x0004'0003'0002'0001);
  check_example("mov.b64 {_, _, %hd, _}, %xa", {0x0004'0003'0002'0001}, 3);
}

TEST(IntegerIsa, WholeWarpsOfSmallNumbersDivideExactly) {
  for (const Bits top : {(1U << 23) - 1, (1U << 24) - 1, (1U << 25) - 1}) {
    std::vector<Sources> pairs;
    for (Bits b = 1; b <= top; b += 1 + b / 16) {
      for (const Bits a : {top, top / b * b, top / b * b - 1, b - 1}) pairs.push_back({a, b});
    }
    check_instruction("div.u32 %rd, %ra, %rb", pairs, [](auto s) { return s.a / s.b; });
    check_instruction("rem.s32 %rd, %ra, %rb", pairs, [](auto s) { return s.a % s.b; });
  }
}

}  // namespace
}  // namespace gpulab::sim::test
