#include <gtest/gtest.h>

#include <cstring>

#include "simulator/testing/test_device.hpp"

namespace gpulab::sim::test {
namespace {

TEST(DeviceMemory, FreshMemoryIsNotZeroAndCopiesStayUnwritten) {
  TestDevice device;
  Allocation& fresh = *device.memory.allocate(200);
  EXPECT_NE(TestDevice::words(fresh, 1)[0], 0);
  fill_bytes(fresh, 0, 1, 70);
  copy_bytes(*device.a, 3, fresh, 0, 200);
  EXPECT_EQ(first_unwritten(*device.a, 0, 1024), 73);
  EXPECT_EQ(first_unwritten(*device.a, 203, 821), 1024);
}

TEST(DeviceMemory, OnlyLargeDeviceMemoryIsLeftUnfilled) {
  DeviceMemory memory;
  memory.leave_unfilled_from(1024);
  EXPECT_EQ(TestDevice::words(*memory.allocate(1024), 1)[0], 0);
  EXPECT_NE(TestDevice::words(*memory.allocate(1020), 1)[0], 0);
  EXPECT_NE(TestDevice::words(*memory.allocate(1024, MemoryKind::kManaged), 1)[0], 0);
}

TEST(DeviceMemory, RecognisesTheHostsStoresToManagedMemory) {
  DeviceMemory memory;
  const Allocation& managed = *memory.allocate(64, MemoryKind::kManaged);
  std::memset(reinterpret_cast<void*>(managed.address), 0, 32);
  EXPECT_EQ(first_unwritten(managed, 0, 64), 32);
}

TEST(DeviceMemory, TracesStrayAddressesAndSurvivesManyAllocations) {
  DeviceMemory memory;
  Allocation* kept = memory.allocate(16);
  EXPECT_EQ(memory.find(kept->address + 16), nullptr);
  EXPECT_EQ(memory.allocate(DeviceMemory::kMaxAllocation + 1), nullptr);
  for (int i = 0; i < 120'000; ++i) memory.release(*memory.allocate(16));  // past a wrap-around
  EXPECT_EQ(memory.allocations().size(), DeviceMemory::kQuarantine + 1);
  EXPECT_EQ(memory.nearest(kept->address + 100'000'000), kept);
  EXPECT_EQ(memory.nearest(kept->address - 4), kept);
}

TEST(Access, LoadsFollowEveryPatternOfAddresses) {
  TestDevice device;
  const Words data = tabulate(256, [](unsigned i) { return 1000 + i; });
  write_bytes(*device.a, 0, data.data(), 1024);
  for (const unsigned divisor : {1, 3, 8, 32}) {
    for (const unsigned stride : {1, 5}) {
      device.run("div.u32 %r1, %t, " + std::to_string(divisor) + "; mad.wide.u32 %x1, %r1, " +
                     std::to_string(4 * stride) +
                     ", %a; ld.global.u32 %r2, [%x1+4]; st.global.u32 [%bi], %r2;",
                 1, 45);
      EXPECT_EQ(TestDevice::words(*device.b, 45),
                tabulate(45, [&](unsigned i) { return 1001 + i / divisor * stride; }));
    }
  }
}

TEST(Access, RowsOfATileMayLieInAnyOrderAndEachIsChecked) {
  TestDevice device;
  const Words data = tabulate(256, [](unsigned i) { return 1000 + i; });
  write_bytes(*device.a, 0, data.data(), 1024);
  const auto load_rows = [&](int first, int pitch) {
    return summary(device.run("shr.u32 %r1, %t, 3; and.b32 %r2, %t, 7; mad.lo.s32 %r1, %r1, " +
                              std::to_string(pitch) + ", " + std::to_string(first) +
                              "; mad.lo.s32 %r1, %r2, 4, %r1; mad.wide.s32 %x1, %r1, 1, %a;"
                              "ld.global.u32 %r2, [%x1]; st.global.u32 [%bi], %r2;"));
  };
  EXPECT_EQ(load_rows(300, -100), Summary{});
  EXPECT_EQ(TestDevice::words(*device.b, 32),
            tabulate(32, [](unsigned i) { return 1075 - i / 8 * 25 + i % 8; }));
  EXPECT_EQ(load_rows(296, -100), Summary{"out-of-bounds 1"});
  EXPECT_EQ(load_rows(696, 100), Summary{"out-of-bounds 1"});
  EXPECT_EQ(load_rows(0, 102), Summary{"misaligned 1"});
}

TEST(Access, LocalMemoryHoldsItsBytesInOrderForAnyWidth) {
  TestDevice device;
  EXPECT_EQ(summary(device.run(R"(.local .align 16 .b8 l[32]; and.b32 %r1, %t, 1;
      mad.wide.u32 %x1, %r1, 16, l; st.local.v4.u32 [%x1], {0x04030201, 0xFFFFFFFF, %t, 7};
      ld.local.v2.u16 {%h1, %h2}, [%x1]; st.local.v4.u16 [%x1], {%h2, 0xFFFF, 1, %h1};
      atom.add.u64 %x2, [%x1], 0x10000; st.local.u8 [%x1+9], 9;
      ld.local.v2.u64 {%x2, %x3}, [%x1]; mad.wide.u32 %x4, %t, 16, %a; st.v2.u64 [%x4], {%x2, %x3};)")),
            Summary{});
  EXPECT_EQ(TestDevice::words(*device.a, 128), tabulate(128, [](unsigned i) {
              return Words{0x0403, 0x0201'0002, 0x900 + i / 4, 7}[i % 4];
            }));
}

TEST(Access, NarrowLoadsExtendAndVectorsKeepTheirOrder) {
  TestDevice device;
  EXPECT_EQ(summary(device.run(R"(
      st.v4.u8 [%a], {0x81, 2, 3, 0x84}; ld.s8 %x1, [%a]; ld.u16 %r1, [%a+2]; ld.v2.s16 {%r2, %r3}, [%a];
      st.u64 [%b], %x1; st.v2.u32 [%b+8], {%r1, %r3};)",
                               1, 1)),
            Summary{});
  EXPECT_EQ(TestDevice::words(*device.b, 4),
            (Words{0xFFFF'FF81, 0xFFFF'FFFF, 0x8403, 0xFFFF'8403}));
}

TEST(Access, OneGenericLoadReachesEverySpace) {
  TestDevice device;
  device.prelude = ".const .u32 c = 40;";
  EXPECT_EQ(summary(device.run(R"(
      .local .u32 l; st.local.u32 [l], 10; st.shared.u32 [%st], 20; st.global.u32 [%ai], 30;
      cvta.local.u64 %x1, l; cvt.u64.u32 %x2, %st; cvta.shared.u64 %x2, %x2; cvta.const.u64 %x3, c;
      setp.eq.u32 %p1, %t, 1; selp.b64 %x1, %x2, %x1, %p1; setp.eq.u32 %p1, %t, 2; selp.b64 %x1, %ai, %x1, %p1;
      setp.eq.u32 %p1, %t, 3; selp.b64 %x1, %x3, %x1, %p1; prefetch.global.L2 [%a];
      ld.u32 %r1, [%x1]; isspacep.shared %p2, %x1; @%p2 add.u32 %r1, %r1, 1; st.u32 [%bi], %r1;)",
                               1, 5)),
            Summary{});
  EXPECT_EQ(TestDevice::words(*device.b, 5), (Words{10, 21, 30, 40, 10}));
}

TEST(Access, AsynchronousCopiesArrive) {
  TestDevice device;
  EXPECT_EQ(summary(device.run(R"(
      griddepcontrol.wait; st.u32 [%ai], %t; cp.async.ca.shared.global [%st], [%ai], 4, 4;
      cp.async.commit_group; cp.async.wait_group 0; ld.shared.u32 %r1, [%st]; st.u32 [%bi], %r1;)")),
            Summary{});
  EXPECT_EQ(TestDevice::words(*device.b, 3), (Words{0, 1, 2}));
}

TEST(Access, AnOverrunIsDescribedAndDropped) {
  for (const bool checks : {true, false}) {
    TestDevice device(40);
    device.options.checks = checks;
    const LaunchResult result = device.run("\n\nlib st.global.u32 [%ai], 7;", 2);
    ASSERT_EQ(summary(result), Summary{"out-of-bounds 2"});
    const DeviceFinding& finding = result.findings[0];
    EXPECT_EQ(finding.count, 24);
    EXPECT_EQ(finding.site.block.x, 1);
    EXPECT_EQ(finding.site.thread.x, 8);
    EXPECT_EQ(finding.site.frames.size(), 2);
    EXPECT_EQ(finding.place->allocation, device.a->id);
    EXPECT_EQ(finding.place->offset, 160);
    EXPECT_EQ(TestDevice::words(*device.a, 40), Words(40, 7));
    EXPECT_EQ(TestDevice::words(*device.b, 40), Words(40, 0));
  }
}

TEST(Access, EachBadAddressHasItsOwnName) {
  TestDevice device;
  device.prelude = ".const .u32 c; .extern .shared .b8 rest[];";
  device.memory.release(*device.b);
  device.a->first_valid = 16;
  int on_host = 0;
  EXPECT_EQ(summary(device.run(R"(
      ld.u32 %r1, [%b];
      ld.u32 %r1, [%a+18];
      ld.u32 %r1, [%a+12];
      own ld.u32 %r1, [%a+12];
      ld.u32 %r1, [64];
      st.u32 [c], 1;
      .shared .u32 next; st.shared.u32 [next], 1; st.shared.u32 [s+1024], 1;
      st.shared.u8 [rest], 1;
      .local .b8 l[6]; st.local.u8 [l+5], 1;
      st.local.u8 [l+6], 1;
      atom.add.u32 %r1, [)" + std::to_string(reinterpret_cast<Address>(&on_host)) +
                               "], 1;")),
            (Summary{"use-after-free 1", "misaligned 2", "out-of-bounds 3", "null 5", "read-only 6",
                     "out-of-bounds 7", "out-of-bounds 8", "out-of-bounds 10", "host-pointer 11"}));
  EXPECT_EQ(on_host, 0);
}

TEST(Access, AtomicsApplyLaneByLane) {
  const auto after = [](const std::string& operation, std::uint32_t start) {
    TestDevice device;
    write_bytes(*device.a, 0, &start, 4);
    device.run("sub.u32 %r2, %t, 1; atom.global." + operation + "; st.u32 [%bi], %r1;", 1, 4);
    Words seen = TestDevice::words(*device.b, 4);
    seen.push_back(TestDevice::words(*device.a, 1)[0]);
    return seen;
  };
  EXPECT_EQ(after("add.u32 %r1, [%a], %t", 5), (Words{5, 5, 6, 8, 11}));
  EXPECT_EQ(after("inc.u32 %r1, [%a], 2", 1), (Words{1, 2, 0, 1, 2}));
  EXPECT_EQ(after("dec.u32 %r1, [%a], 2", 9), (Words{9, 2, 1, 0, 2}));
  EXPECT_EQ(after("min.s32 %r1, [%a], %r2", 1), (Words{1, ~0U, ~0U, ~0U, ~0U}));
  EXPECT_EQ(after("min.u32 %r1, [%a], %r2", 1), (Words{1, 1, 0, 0, 0}));
  EXPECT_EQ(after("max.s32 %r1, [%a], %r2", 0), (Words{0, 0, 0, 1, 2}));
  EXPECT_EQ(after("and.b32 %r1, [%a], %r2", 7), (Words{7, 7, 0, 0, 0}));
  EXPECT_EQ(after("or.b32 %r1, [%a], %t", 4), (Words{4, 4, 5, 7, 7}));
  EXPECT_EQ(after("xor.b32 %r1, [%a], %t", 4), (Words{4, 4, 5, 7, 4}));
  EXPECT_EQ(after("exch.b32 %r1, [%a], %t", 9), (Words{9, 0, 1, 2, 3}));
  EXPECT_EQ(after("cas.b32 %r1, [%a], %t, 8", 2), (Words{2, 2, 2, 8, 8}));
  EXPECT_EQ(after("add.f32 %r1, [%a], 0.5", 1),
            (Words{1, 0x3F00'0000, 0x3F80'0000, 0x3FC0'0000, 0x4000'0000}));
  EXPECT_EQ(after("add.f32 %r1, [%a], 0f00000001", 1), (Words{1, 0, 0, 0, 0}));
  EXPECT_EQ(after("add.noftz.f16x2 %r1, [%a], 0x3C000001", 0).back(), 0x4400'0004);
}

}  // namespace
}  // namespace gpulab::sim::test
