// The archive, built with conda-forge's compilers and used with this machine's.
#include "base/escape.hpp"
#include "end_to_end/workspace.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;
using testing::Not;

class Archive : public Workspace {
 protected:
  // With nothing of the checkout: its folder is empty there, and no gpulab is on the PATH.
  Finished elsewhere(const std::string& script) const {
    return run_process({.arguments = {"bwrap", "--dev-bind", "/", "/", "--tmpfs", kit.sources,
                                      "bash", "-ec", script},
                        .environment = {{"XDG_CACHE_HOME", folder() / "cache"}},
                        .directory = folder()});
  }
};

TEST_F(Archive, GradesALabAndBuildsAChangedOne) {
  copy_labs();
  fs::copy(kit.root / "solutions", folder() / "solutions", fs::copy_options::recursive);
  write_atomically(folder() / "solutions/02_vector_add/hidden_cases.cpp", "TEST(Hidden, Sizes) {}");
  const Finished packed = gpulab({"package", "02", "--out", "kit.tar.gz"});
  ASSERT_EQ(packed.exit_code, 0) << packed.output;
  EXPECT_THAT(packed.output, HasSubstr("It holds the solutions"));
  EXPECT_LT(fs::file_size(folder() / "kit.tar.gz"), 60'000'000);

  const Finished ran = elsewhere(R"sh(tar -xzf kit.tar.gz; mv gpulab 'the kït'
      test "$(stat -c %a 'the kït'/lib/gpulab/solutions)" = 700
      test ! -e 'the kït'/lib/gpulab/solutions/02_vector_add/hidden_cases.cpp
      ls -d 'the kït'/lib/gpulab/build/kit/simulator-1{2,3}
      'the kït'/bin/gpulab init course; cd course
      ./gpulab check 02 --solutions --device sim; test ! -e .gpulab/deps/harness/cases-*
      sed -i 's/"n = {}"/"length {}"/' labs/02_vector_add/harness/cases.cpp
      sed 's/if (i < n) //' solutions/02_vector_add/add_cuda.cu >labs/02_vector_add/add_cuda.cu
      ./gpulab grade add_cuda --device sim)sh");
  EXPECT_THAT(ran.output, HasSubstr("3 of 3 exercises pass"));
  EXPECT_THAT(ran.output, HasSubstr("sim, openmp"));
  EXPECT_THAT(ran.output, HasSubstr("add_cuda: failed for length 1"));
  EXPECT_TRUE(fs::exists(folder() / "course/results/report.html"));
}

// Packing has fetched that toolkit.
TEST_F(Archive, BuildsKokkosWithCuda12) {
  ASSERT_EQ(gpulab({"package", "01", "--out", "kit.tar.gz"}).exit_code, 0);
  const Finished ran =
      shell("export CUDAToolkit_ROOT=" + shell_word(kit.deps / "package/deps/cuda-12.9") + R"(
      export XDG_CACHE_HOME=$PWD/cache; tar -xzf kit.tar.gz; gpulab/bin/gpulab init course
      course/gpulab check query_kokkos --solutions --device sim; ls course/.gpulab/deps/kokkos)");
  EXPECT_THAT(ran.output, testing::ContainsRegex("passed +sim, openmp.*-cuda-12\\.9"));
}

TEST_F(Archive, InAHandoutItStartsAtOnceAndHoldsNoSolutions) {
  ASSERT_EQ(gpulab({"handout", "02", "--out", "handout"}).exit_code, 0);
  const Finished alone = elsewhere("handout/gpulab list");
  EXPECT_EQ(alone.exit_code, 3);
  EXPECT_THAT(alone.output, HasSubstr("this course needs the kit"));

  const Finished packed = gpulab({"handout", "--update", "handout", "--with-kit"});
  ASSERT_EQ(packed.exit_code, 0) << packed.output;
  const std::string names = shell("tar -tzf handout/kit.tar.gz").output;
  EXPECT_THAT(names, HasSubstr("labs/02_vector_add/add_cuda.cu"));
  for (const char* part : {"/solutions", "labs/03", "end_to_end"})
    EXPECT_THAT(names, Not(HasSubstr(part)));

  const Finished ran =
      elsewhere(R"(cd handout; ./gpulab list; ./gpulab check add_cuda || echo "exit $?"
      echo damaged >kit.tar.gz; ./gpulab list)");
  EXPECT_THAT(ran.output,
              testing::ContainsRegex("^gpulab: unpacking kit.tar.gz\n.*add_cuda: todo.*exit 1\n"
                                     ".*kit.tar.gz is damaged"));
  EXPECT_THAT(ran.output, Not(HasSubstr("building")));
  EXPECT_EQ(ran.exit_code, 3);
}

}  // namespace
}  // namespace gpulab
