#include "simulator/testing/predicting.hpp"

namespace gpulab::sim::test {
namespace {

/// Each test holds a promised gain against the model's time for the code with that change made.
struct Savings : Predicting {
  /// The greatest saving, with the time that it leaves in place of its `seconds`.
  Saving first_advice(const std::string& body, Dim3 grid, Dim3 block = {256}) {
    const double seconds = cold(body, grid, block);
    if (latest.savings.empty()) return {.seconds = seconds, .line = -1};
    Saving first = std::ranges::max(latest.savings, {}, &Saving::seconds);
    first.seconds = seconds - first.seconds;
    return first;
  }

  double cold(const std::string& body, Dim3 grid, Dim3 block = {256}) {
    use_card("t4");
    return predict(body, grid, block).seconds;
  }

  void expect_advice(Cause cause, const std::string& slow, const std::string& fixed,
                     Dim3 grid = {1600}) {
    const Saving first = first_advice(slow, grid);
    EXPECT_EQ(first.cause, cause);
    EXPECT_NEAR(first.seconds / cold(fixed, grid), 1, 0.1) << cause;
  }
};

TEST_F(Savings, AStreamingCopyHasNone) {
  predict(kCopyKernel, {4 * kMillion / 256});
  EXPECT_TRUE(latest.savings.empty());
  const auto memory = std::ranges::find(latest.busy, Limit(Limit::kMemory), &BusyTime::unit);
  EXPECT_NEAR(memory->seconds / latest.time.seconds, 0.95, 0.05);
}

TEST_F(Savings, OfArithmetic) {
  expect_advice(Cause::kDoublePrecision, loop(kDoubleStep, 8),
                loop("fma.rn.f32 %r1, %r1, %r2, %r3;", 8));
  expect_advice(Cause::kSlowMath, loop("div.rn.f32 %r1, %r2, %r3;", 8),
                loop("div.approx.f32 %r1, %r2, %r3;", 8));
  expect_advice(Cause::kIntegerDivision, loop("rem.u32 %r1, %t, %i;", 8),
                loop("mul.hi.u32 %r1, %t, %i;", 8));
}

TEST_F(Savings, ALibrarysPolynomialIsSlowMathAndTheProgrammersOwnIsNot) {
  std::string polynomial;
  for (int term = 1; term < 10; ++term)
    polynomial += "fma.rn.f32 %r1, %r1, %r2, 0f3F00000" + std::to_string(term) + ";";
  EXPECT_EQ(first_advice(loop(polynomial), {1600}).line, -1);
  const Saving first = first_advice(loop("cvt.rn.f32.s32 %r2, %t;" + polynomial), {1600});
  EXPECT_EQ(first.cause, Cause::kSlowMath);
  EXPECT_EQ(first.line, 2);
}

TEST_F(Savings, OfMemory) {
  const std::string loads = loop("ld.shared.u32 %r2, [%r1];", 4);
  expect_advice(Cause::kBankConflicts, "mad.lo.u32 %r1, %lane, 32, s;" + loads,
                "mad.lo.u32 %r1, %lane, 4, s;" + loads);
  expect_advice(Cause::kUncoalescedAccess,
                "mad.wide.u32 %x1, %i, 16, %a; ld.global.u32 %r1, [%x1]; st.global.u32 [%bi], %r1;",
                kCopyKernel, {kMillion / 256});
  EXPECT_EQ(first_advice("red.global.add.f32 [%a], 0f3F800000;", {1600}).cause, Cause::kAtomics);
}

TEST_F(Savings, ASmallTableBecomesConstant) {
  device.prelude = ".global .u32 slow[512]; .const .u32 fast[512]; .global .u32 large[4096];";
  const auto reading = [](const std::string& space, const std::string& table) {
    return loop("mad.wide.u32 %x1, %r9, 4, " + table + "; ld." + space + ".u32 %r1, [%x1];", 4);
  };
  expect_advice(Cause::kUniformLoads, reading("global", "slow"), reading("const", "fast"));
  EXPECT_NE(first_advice(reading("global", "large"), {1600}).cause, Cause::kUniformLoads);
}

TEST_F(Savings, WorkThatSeveralBlocksRepeatIsSharedOut) {
  const auto copying = [](const std::string& first, const std::string& stride) {
    return "mov.u32 %r1, " + first + R"(;
        again: mad.wide.u32 %x1, %r1, 4, %a; mad.wide.u32 %x2, %r1, 4, %b;
        ld.global.u32 %r2, [%x1]; st.global.u32 [%x2], %r2;
        add.u32 %r1, %r1, )" +
           stride + "; setp.lt.u32 %p1, %r1, 4194304; @%p1 bra again;";
  };
  const std::string sixteen_times = "and.b32 %r3, %i, 65535;" + copying("%r3", "65536");
  expect_advice(Cause::kRepeatedWork, sixteen_times, copying("%i", "1048576"), {4096});
  EXPECT_NEAR(first_advice(sixteen_times, {4096}).factor, 16, 0.1);
  const std::string few_blocks_work =
      "setp.ge.u32 %p2, %blk, 64; @%p2 exit;" + copying("%i", "16384");
  EXPECT_NE(first_advice(few_blocks_work, {4096}).cause, Cause::kRepeatedWork);
}

TEST_F(Savings, IdleLanesArePackedIntoWarps) {
  const std::string work = loop("fma.rn.f32 %r1, %r2, %r2, %r3;", 32) + "skip:";
  expect_advice(Cause::kDivergence, "setp.ge.u32 %p1, %lane, 16; @%p1 bra skip;" + work,
                "setp.ge.u32 %p1, %t, 128; @%p1 bra skip;" + work);
}

TEST_F(Savings, ASmallGridSharesItsLoop) {
  const std::string work = loop("fma.rn.f32 %r1, %r2, %r2, %r3;", 32);
  const Saving first = first_advice(work, {5});
  EXPECT_EQ(first.cause, Cause::kSmallGrid);
  EXPECT_EQ(first.line, 3);
  const auto parts = static_cast<unsigned>(first.factor);
  std::string shorter = work;
  shorter.replace(shorter.find("256"), 3, std::to_string(256 / parts));
  EXPECT_NEAR(first.seconds / cold(shorter, {5 * parts}), 1, 0.1);
}

TEST_F(Savings, SmallBlocksAreMerged) {
  const Saving first = first_advice(kCopyKernel, {4 * kMillion / 32}, {32});
  EXPECT_EQ(first.cause, Cause::kSmallBlocks);
  EXPECT_NEAR(first.seconds / cold(kCopyKernel, {4 * kMillion / 256}), 1, 0.1);
}

TEST_F(Savings, FewResidentBlocksAreBlamedOnWhatLimitsThem) {
  const auto cause_with = [&](std::size_t shared_bytes) {
    device.launch.resident_blocks = card.multiprocessors;
    device.launch.dynamic_shared_bytes = shared_bytes;
    device.run(kCopyKernel, Dim3{4 * kMillion / 256}, Dim3{256});
    return latest.savings.at(0).cause;
  };
  EXPECT_EQ(cause_with(0), Cause::kRegisters);
  EXPECT_EQ(cause_with(40'000), Cause::kSharedMemorySize);
}

}  // namespace
}  // namespace gpulab::sim::test
