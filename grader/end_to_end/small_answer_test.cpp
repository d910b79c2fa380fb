// An answer that is too small to be traced is never taken for the host's work.
#include "end_to_end/workspace.hpp"

namespace gpulab {
namespace {

using SmallAnswer = Workspace;

// With this seed, unusually many of its 700 totals are values that the simulator would trace.
TEST_F(SmallAnswer, PassesWhateverItsValues) {
  const Checked checked = check({"bug_race", "--solutions", "--seed", "2935133"});
  EXPECT_EQ(checked.process.exit_code, 0) << checked.process.output;
}

}  // namespace
}  // namespace gpulab
