#include <gtest/gtest.h>

#include <random>

#include "simulator/testing/test_device.hpp"

namespace gpulab::sim::test {
namespace {

/// `r[to] = r[from] * 3 + r[to] + 1`; then a jump, while fuel lasts, if a bit of the result is set.
struct RandomStep {
  unsigned to;
  unsigned from;
  unsigned target;
};

std::uint32_t interpret(const std::vector<RandomStep>& steps, std::uint32_t thread) {
  std::array<std::uint32_t, 6> r{thread, thread * 7};
  int fuel = 20;
  for (std::size_t at = 0; at < steps.size();) {
    const RandomStep& step = steps[at];
    r[step.to] = r[step.from] * 3 + (step.target % 2 == 0 ? r[step.to] : 1);
    at = --fuel > 0 && (r[step.to] & 4) != 0 ? step.target : at + 1;
  }
  return r[0] ^ r[2] ^ r[5];
}

// Jumps go anywhere, so this tries the block layout, the register allocation and divergence.
TEST(Control, RandomJumpsGiveWhatEachThreadWouldAlone) {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    std::vector<RandomStep> steps(1 + random() % 12);
    std::ostringstream code;
    code << "mov.u32 %r0, %t; mul.lo.u32 %r1, %t, 7; mov.u32 %r9, 20;";
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const auto below = [&](std::size_t limit) { return static_cast<unsigned>(random() % limit); };
      const RandomStep step = steps[i] = {below(6), below(6), below(steps.size() + 1)};
      code << "L" << i << ": mad.lo.u32 %r" << step.to << ", %r" << step.from << ", 3, "
           << (step.target % 2 == 0 ? "%r" + std::to_string(step.to) : "1")
           << "; sub.s32 %r9, %r9, 1; and.b32 %r8, %r" << step.to
           << ", 4; setp.gt.s32 %p0, %r9, 0; setp.ne.and.u32 %p1, %r8, 0, %p0; @%p1 bra L"
           << step.target << ";";
    }
    code << "L" << steps.size() << ": lop3.b32 %r7, %r0, %r2, %r5, 0x96; st.u32 [%ai], %r7;";
    TestDevice device;
    ASSERT_EQ(summary(device.run("own " + code.str(), 2, 40)), Summary{}) << code.str();
    ASSERT_EQ(TestDevice::words(*device.a, 80),
              tabulate(80, [&](unsigned i) { return interpret(steps, i % 40); }))
        << code.str();
  }
}

TEST(Control, LanesRejoinAfterColdCodeAndAtTheEndOfALoop) {
  TestDevice device;
  device.run(R"(
      setp.lt.u32 %p1, %t, 5; @%p1 bra cold;
      joined: activemask.b32 %r1; st.u32 [%ai], %r1; mov.u32 %r2, 0; mov.u32 %r3, -1;
      loop: activemask.b32 %r1; and.b32 %r3, %r3, %r1; add.u32 %r2, %r2, 1; st.u32 [%bi], %r3;
      setp.eq.u32 %p2, %r2, 3; @%p2 ret; @%p1 bra loop; bra loop;
      cold: bra joined;)");
  EXPECT_EQ(TestDevice::words(*device.a, 32), Words(32, ~0U));
  EXPECT_EQ(TestDevice::words(*device.b, 32), Words(32, ~0U));
}

TEST(Control, BranchTables) {
  TestDevice device;
  device.run(R"(cases: .branchtargets one, two, one; brx.idx %t, cases;
      one: st.u32 [%ai], 1; exit; two: st.u32 [%ai], 2;)",
             1, 3);
  EXPECT_EQ(TestDevice::words(*device.a, 3), (Words{1, 2, 1}));
}

constexpr const char* kFibonacci = R"(
  .func (.param .b32 out) fib(.param .b32 in) {
    .reg .b32 %n, %m, %u, %v; .reg .pred %small; .local .u32 kept;
    ld.param.u32 %n, [in]; st.local.u32 [kept], %n; setp.lt.u32 %small, %n, 2; @%small bra done;
    { .param .b32 x; .param .b32 y; sub.u32 %m, %n, 1; st.param.b32 [x], %m; call (y), fib, (x); ld.param.b32 %u, [y]; }
    { .param .b32 x; .param .b32 y; ld.local.u32 %m, [kept]; sub.u32 %m, %m, 2; st.param.b32 [x], %m; call (y), fib, (x); ld.param.b32 %v, [y]; }
    @!%small add.u32 %n, %u, %v;
    done: st.param.b32 [out], %n; ret;
  }
  .global .u64 table[2] = {0, fib};)";

TEST(Calls, RecurseThroughAPointer) {
  TestDevice device;
  device.prelude = kFibonacci;
  const auto call = [&](const std::string& slot, const std::string& argument) {
    return summary(device.run(".param .b32 x; .param .b32 y; st.param.b32 [x], " + argument +
                                  "; ld.global.u64 %x1, [table+" + slot +
                                  "]; p: .callprototype (.param .b32 _) _ (.param .b32 _); call "
                                  "(y), %x1, (x), p; ld.param.b32 %r1, [y]; st.u32 [%ai], %r1;",
                              1, 10));
  };
  EXPECT_EQ(call("8", "%t"), Summary{});
  EXPECT_EQ(TestDevice::words(*device.a, 10), (Words{0, 1, 1, 2, 3, 5, 8, 13, 21, 34}));
  EXPECT_EQ(call("8", "100000"), Summary{"stack-overflow 1"});
  EXPECT_EQ(call("0", "1"), Summary{"bad-call 1"});
}

TEST(Calls, PassArgumentsOfAnySizeAndMayExit) {
  TestDevice device;
  device.prelude = R"(.func (.param .b64 out) pick(.param .b8 three[3], .param .b64 wide) {
    .reg .b64 %w, %y; .reg .pred %q; ld.param.u8 %y, [three+2]; setp.eq.u64 %q, %y, 2; @%q exit;
    mov.u64 %w, wide; ld.local.u64 %w, [%w]; add.u64 %w, %w, %y; st.param.b64 [out], %w; ret; })";
  EXPECT_EQ(summary(device.run(R"(.param .b8 x[3]; .param .b64 y; .param .b64 z;
      st.param.b8 [x+2], %t; st.param.b64 [y], 0x500000010; call (z), pick, (x, y);
      ld.param.v2.u32 {%r1, %r2}, [z]; add.u32 %r1, %r1, %r2; st.u32 [%ai], %r1;)",
                               2, 4)),
            Summary{});
  EXPECT_EQ(TestDevice::words(*device.a, 8), (Words{21, 22, 0, 24, 21, 22, 0, 24}));
}

std::string string_variable(const std::string& name, const std::string& text) {
  std::string declaration = ".global .b8 " + name + "[] = {";
  for (const char c : text) declaration += std::to_string(c) + ",";
  return declaration + "0};";
}

TEST(Calls, PrintfAndAssert) {
  TestDevice device;
  device.prelude = string_variable("form", "%02d %.*f %s %lld%% %n|") +
                   string_variable("word", "i < n") +
                   ".extern .func (.param .b32 n) vprintf(.param .b64 f, .param .b64 a); .extern "
                   ".func __assertfail();";
  const LaunchResult result = device.run(R"(
      .local .align 8 .b8 l[32]; st.local.v2.u32 [l], {%i, 1}; st.local.f64 [l+8], 2.5; st.local.u64 [l+16], word; st.local.u64 [l+24], -5;
      .param .b64 f; .param .b64 a; .param .b32 n; st.param.b64 [f], form; st.param.b64 [a], l; call (n), vprintf, (f, a);
      setp.eq.u32 %p1, %i, 1; st.param.b64 [f], word; @%p1 call __assertfail, (f, f, n, f, f);)",
                                         3, 1);
  EXPECT_EQ(result.output, "00 2.5 i < n -5% %n|01 2.5 i < n -5% %n|");
  ASSERT_EQ(summary(result), Summary{"assertion 3"});
  EXPECT_EQ(result.findings[0].text, "i < n");
}

TEST(Calls, TheDeviceHeapIsChecked) {
  TestDevice device;
  device.prelude =
      ".extern .func (.param .b64 p) malloc(.param .b64 n); .extern .func free(.param .b64 p);";
  EXPECT_EQ(summary(device.run(R"(
      red.add.u32 [%a], 1; .param .b64 n; .param .b64 p; st.param.b64 [n], 8; call (p), malloc, (n); ld.param.b64 %x1, [p];
      st.u64 [%x1], 1; call free, (p);
      st.u64 [%x1], 1;
      call free, (p);)")),
            (Summary{"use-after-free 3", "bad-free 4"}));
  EXPECT_EQ(TestDevice::words(*device.a, 1), Words{32});
}

TEST(Control, WhatIsLackingIsRefusedByNameWhenReached) {
  TestDevice device;
  device.prelude = ".extern .func cudaLaunchDevice();";
  EXPECT_EQ(
      summary(device.run("setp.eq.u32 %p1, %t, 99; @%p1 tex.1d.v4.f32.s32 {%r1}, [%x1, {%r2}];")),
      Summary{});
  EXPECT_EQ(summary(device.run("suld.b %r1;")),
            Summary{"suld.b (no such instruction is simulated)"});
  EXPECT_EQ(summary(device.run("add.odd.u32 %r1, 1, 2;")),
            Summary{"add.odd.u32 (.odd is not simulated)"});
  EXPECT_EQ(summary(device.run("add.u64 %r1, 1, 2;")), Summary{"add.u64 (%r1 has the wrong type)"});
  EXPECT_EQ(summary(device.run("call cudaLaunchDevice;")),
            Summary{"call (the function cudaLaunchDevice is not simulated)"});
  EXPECT_EQ(summary(device.run("trap;")), Summary{"trap 1"});
}

TEST(Budget, BlamesTheEndlessLoopAndNotOneInsideIt) {
  TestDevice device;
  device.options = {.threads = 4, .step_budget = 50'000};
  EXPECT_EQ(summary(device.run(R"(
      setp.lt.u32 %p2, %blk, 5000; @%p2 ret;
      outer: mov.u32 %r1, 0;
      inner: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 500; @%p1 bra inner;
      bra outer;)",
                               1'000'000'000)),
            Summary{"step-budget 4"});
}

TEST(Budget, IsForEachBlockAndLetsClocksRun) {
  TestDevice device;
  device.options.step_budget = 2000;
  EXPECT_EQ(summary(device.run(
                "wait: mov.u64 %x1, %clock64; setp.lt.u64 %p1, %x1, 10000; @%p1 bra wait;", 500)),
            Summary{});
}

TEST(Budget, EndsBlocksThatAllWaitForEachOther) {
  TestDevice device;
  device.options.step_budget = 200'000;
  EXPECT_EQ(summary(device.run("spin: nanosleep.u32 9; ld.volatile.u32 %r1, [%a]; setp.eq.u32 %p1, "
                               "%r1, 0; @%p1 bra spin;",
                               100'000)),
            Summary{"step-budget 1"});
}

TEST(Budget, IsNotSharedByBlocksThatKeepTakingLocks) {
  const auto with_locks = [](const std::string& go_on) {
    TestDevice device;
    device.options.step_budget = 500'000;
    return summary(device.run(R"(mov.u32 %r2, 0;
        lock: atom.cas.b32 %r1, [%a], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra lock;
        atom.exch.b32 %r1, [%a], 0; add.u32 %r2, %r2, 1; )" +
                                  go_on,
                              8, 1));
  };
  EXPECT_EQ(with_locks("setp.lt.u32 %p1, %r2, 5000; @%p1 bra lock;"), Summary{});
  EXPECT_EQ(with_locks("bra lock;"), Summary{"step-budget 3"});
}

TEST(LinkedUnits, ShareWhatIsVisibleAndKeepWhatIsNot) {
  const std::string head = ".version 8.0\n.target sm_75\n.address_size 64\n";
  const std::string first = head + R"(.global .u32 own = 1; .visible .global .u32 total;
      .extern .func add_own();
      .visible .entry k() { .reg .b32 %r; ld.global.u32 %r, [own]; st.global.u32 [total], %r;
      call add_own; })";
  const std::string second = head + R"(.global .u32 own = 20; .extern .global .u32 total;
      .visible .func add_own() { .reg .b32 %r; ld.global.u32 %r, [own];
      red.global.add.u32 [total], %r; })";
  DeviceMemory memory;
  Module module(std::array<std::string_view, 2>{second, first}, memory, nullptr);
  EXPECT_EQ(summary(simulate(*module.kernel("k"), {}, memory)), Summary{});
  EXPECT_EQ(TestDevice::words(*module.variable("total"), 1), Words{21});
  EXPECT_EQ(module.text_of("k"), 1);
}

}  // namespace
}  // namespace gpulab::sim::test
