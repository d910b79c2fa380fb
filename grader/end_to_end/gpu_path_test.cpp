// What a GPU would run, with the simulator standing in for it.
#include "course/results/store.hpp"
#include "end_to_end/workspace.hpp"
#include "validation/device/device_checks.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;
using GpuPath = Workspace;

TEST_F(GpuPath, AMovedPackageRunsWithNoCompilerAndShowsNoTimeForTheStandIn) {
  const Finished pack = gpulab({"package", "02", "--arch", "sm_75"});
  ASSERT_EQ(pack.exit_code, 0) << pack.output;
  EXPECT_THAT(pack.output, testing::ContainsRegex("driver [0-9]+ or later"));
  ASSERT_TRUE(shell("tar -xzf gpulab-sm_75.tar.gz && mv gpulab 'moved é'").succeeded());
  const fs::path moved = folder() / "moved é/lib/gpulab";
  EXPECT_FALSE(read_kit(moved / "build/kit").can_compile());

  const Finished test = run_process(
      {.arguments = {moved / "gpulab", "test", "--device", "gpu", "--stand-in", "rtx2080ti"}});
  ASSERT_EQ(test.exit_code, 0) << test.output;
  const Results results = read_results(moved / "results/device-test/results.json");
  EXPECT_THAT(results.exercises.at(0).devices, testing::ElementsAre("sim", "simulated gpu"));
  EXPECT_THAT(results.exercises,
              testing::Contains(testing::Field(&ExerciseResult::name, "VectorAdd/add_vectors")));
  EXPECT_THAT(results.measurements,
              testing::Contains(testing::Field(&Measurement::implementation, "thrust")));
  EXPECT_EQ(results.ratios.at(0).peer, "copy");
  for (const Ratio& row : results.ratios) {
    EXPECT_EQ(row.ratio, std::nullopt);
    EXPECT_THAT(row.note, HasSubstr("both sides answered"));
  }
  for (const Measurement& row : results.measurements) EXPECT_NE(row.device, "gpu");
  EXPECT_FALSE(fs::exists(moved / "results/device-test/measured.csv"));

  const Finished other_card =
      run_process({.arguments = {moved / "gpulab", "test", "--stand-in", "h100"}});
  EXPECT_EQ(other_card.exit_code, 3);
  EXPECT_THAT(other_card.output, HasSubstr("package --arch sm_90"));

  const Finished old_driver = shell(R"(
      echo 'extern "C" int cuDriverGetVersion(int* v) { *v = 11040; return 0; }' >driver.cpp
      c++ -shared -fPIC driver.cpp -o libcuda.so.1
      LD_LIBRARY_PATH=$PWD 'moved é/lib/gpulab/gpulab' test --device gpu)");
  EXPECT_EQ(old_driver.exit_code, 3);
  EXPECT_THAT(old_driver.output,
              testing::ContainsRegex("package needs NVIDIA's driver 5[0-9]+ or"));
}

TEST_F(GpuPath, TheStandInRehearsesTheSizesOfACard) {
  const Finished graded = gpulab({"grade", "nbody_cuda", "--solutions", "--device", "gpu",
                                  "--stand-in", "rtx2080ti", "--out", "out"});
  ASSERT_EQ(graded.exit_code, 0) << graded.output;
  const auto is_at_a_cards_size = [](const Measurement& row) {
    return row.implementation == "nbody_cuda" && row.items == 16384;
  };
  const Results results = read_results(folder() / "out/results.json");
  EXPECT_EQ(std::ranges::count_if(results.measurements, is_at_a_cards_size), 1);
}

// The real one needs a card. This one passes on no files, wants the card to itself, and complains
// as racecheck would.
TEST_F(GpuPath, WhatASanitizerFindsIsAFailure) {
  const fs::path sanitizer = folder() / "sanitizer";
  write_atomically(sanitizer, R"(#!/bin/sh
tool=$2; shift 6; flock --nonblock "$0" "$@" 3<&- 4<&- 5<&- || exit
[ "$tool" = memcheck ] || { echo "========= Error: Race reported"; exit 1; }
)");
  fs::permissions(sanitizer, fs::perms::owner_all);
  Course course = select_targets(read_course(kit.root), {"add_cuda", "add_stride"});
  use_solutions(course);
  for (Exercise& exercise : course[0].exercises) exercise.groups.resize(1);
  const Grading grading = prepare_grading(kit, course, {.stand_in = "rtx2080ti"}, 1);
  const Sanitized outcome = sanitize(grading, course, sanitizer);
  EXPECT_EQ(outcome.runs, 4);
  ASSERT_EQ(outcome.failures.size(), 2);
  EXPECT_EQ(outcome.failures[0].name, "add_cuda under racecheck");
  EXPECT_THAT(outcome.failures[0].failure.value().output, HasSubstr("Race reported"));

  write_scratch_file(sanitizer,
                     "#!/bin/sh\necho Failed to initialize WDDM debugger interface; exit 1");
  EXPECT_THAT(sanitize(grading, course, sanitizer).why_not_run, HasSubstr("Windows"));
}

// This one fails when it is given a large case.
TEST_F(GpuPath, RacecheckWatchesOnlyTheSmallCases) {
  const fs::path sanitizer = folder() / "sanitizer";
  write_atomically(sanitizer, R"sh(#!/bin/sh
shift 6; [ "$(stat -L -c %s /dev/fd/3)" -lt 4000000 ] && exec "$@"
)sh");
  fs::permissions(sanitizer, fs::perms::owner_all);
  Course course = select_targets(read_course(kit.root), {"add_stride"});
  use_solutions(course);
  const Grading grading = prepare_grading(kit, course, {.stand_in = "rtx2080ti"}, 1);
  const Sanitized outcome = sanitize(grading, course, sanitizer);
  EXPECT_EQ(outcome.runs, 2);
  EXPECT_THAT(outcome.failures, testing::ElementsAre(testing::Field(&ExerciseResult::name,
                                                                    "add_stride under memcheck")));
}

TEST_F(GpuPath, AskingForAGpuThatIsNotThereIsTheMachinesFault) {
  const Finished check = gpulab({"check", "add_cuda", "--device", "gpu", "--stand-in", "none"});
  EXPECT_EQ(check.exit_code, 3);
  EXPECT_THAT(check.output, HasSubstr("no GPU works here"));
}

}  // namespace
}  // namespace gpulab
