// That `bench` measures, verifies and admits what it could not measure. No speed is asserted.
#include "course/results/store.hpp"
#include "end_to_end/workspace.hpp"
#include "instructor/mistakes/mistakes.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;

// A course that has only lab 03's solutions, and a tuned version of its own.
class Bench : public Workspace {
 protected:
  Finished bench_version(const std::string& source) {
    const fs::path lab = "03_matrix_multiply";
    copy_labs();
    fs::create_directories(folder() / "solutions");
    fs::copy(kit.root / "solutions" / lab, folder() / "solutions" / lab,
             fs::copy_options::recursive);
    write_atomically(folder() / "solutions" / lab / "tuned/mine.cpp", source);
    write_atomically(folder() / "solutions" / lab / "tuned.toml", R"(schema = 1
version = [{file = "tuned/mine.cpp", benchmark = "Matmul"}]
ratio = [
  {benchmark = "Matmul", work = "mine", peer = "serial", device = "cpu", sizes = [70]},
  {benchmark = "Matmul", work = "matmul_tiled", peer = "cublas", device = "gpu", sizes = [70]}]
)");
    return gpulab({"bench", "--device", "sim", "--seconds", "0", "--json", "bench.json"});
  }

  const std::string plain = read_file(kit.root / "labs/03_matrix_multiply/harness/serial.cpp");
};

TEST_F(Bench, TimesTheCpuAndLeavesTheGpuUnmeasured) {
  const Finished bench = bench_version(plain);
  ASSERT_EQ(bench.exit_code, 0) << bench.output;
  const std::vector<Ratio> ratios = read_results(folder() / "bench.json").ratios;
  ASSERT_EQ(ratios.size(), 2);
  EXPECT_EQ(ratios[0].size, "70³");
  EXPECT_EQ(ratios[0].rounds, 3);
  EXPECT_GT(ratios[0].ratio, 0);
  EXPECT_EQ(ratios[1].ratio, std::nullopt);
  EXPECT_THAT(bench.output, testing::ContainsRegex("cublas +gpu[-0-9 ]+not measured"));
}

TEST_F(Bench, OneElementThatIsOffByOneFailsIt) {
  const Finished bench =
      bench_version(replace_once(plain, "col] = sum;", "col] = sum - (row == 41 && col == 7);"));
  EXPECT_EQ(bench.exit_code, 3);
  EXPECT_THAT(bench.output, HasSubstr("Row 41 of c is wrong"));
}

}  // namespace
}  // namespace gpulab
