// A file is built in the quickest way that serves, and that never shows in its result.
#include "base/tool.hpp"
#include "end_to_end/workspace.hpp"
#include "pipeline/execute/grading.hpp"

namespace gpulab {
namespace {

class QuickBuilds : public Workspace {
 protected:
  // The programs in the cache that were built from add_kokkos for the simulator, with no test of
  // a View's index.
  int optimised_builds() const {
    int count = 0;
    for (const auto& entry : fs::directory_iterator(folder())) {
      if (!entry.path().filename().string().starts_with("add_kokkos-kokkos-sm")) continue;
      const std::string symbols = run_tool({.arguments = {"nm", entry.path() / "program"}});
      count += symbols.find("stop_past_extent") == std::string::npos ? 1 : 0;
    }
    return count;
  }
};

TEST_F(QuickBuilds, ACudaFileMayHaveADeviceLambda) {
  const std::string source =
      edited_solution("add_cuda", "#include \"harness/vector_add.hpp\"",
                      "#include \"harness/vector_add.hpp\"\n"
                      "void unused() { auto one = [] __device__() { return 1; }; (void)one; }");
  const Checked right = check_work("add_cuda", source);
  EXPECT_EQ(right.process.exit_code, 0) << right.process.output;

  const std::string faulty = source + "int slip = nothing;\n";
  const std::vector<Site> errors =
      check_work("add_cuda", faulty).results.exercises.at(0).failure.value().sites;
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].line, line_with(faulty, "slip"));
}

TEST_F(QuickBuilds, LongHostWorkIsTimedOnAnOptimisedBuildEvenIfNoCheckShowedIt) {
  Course course = select_targets(read_course(kit.root), {"add_kokkos"});
  use_solutions(course);
  course[0].baselines.clear();
  Grading grading = prepare_grading(kit, course, {.device = DeviceChoice::kSim}, 1);
  grading.kit.cache = folder();
  grading.backends.by_model.at(Model::kKokkos).resize(1);
  Results results{.exercises = check_exercises(grading, course)};
  EXPECT_GT(results.exercises.at(0).host_seconds, 0);
  EXPECT_EQ(optimised_builds(), 0);

  results.exercises[0].host_seconds = 0;
  measure_exercises(grading, course, results);
  EXPECT_EQ(optimised_builds(), 1);
  EXPECT_TRUE(results.measurements.back().host_seconds);
}

}  // namespace
}  // namespace gpulab
