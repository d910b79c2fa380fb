// The installed kit, the courses that it lays out, and its packages.
#include "base/escape.hpp"
#include "end_to_end/workspace.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;

// Installs the kit, and then moves it, as unpacking the archive anywhere does.
class InstalledKit : public Workspace {
 protected:
  void SetUp() override {
    const Finished installed = sh(R"(cmake --install "$BUILT" --prefix first >/dev/null
        mv first 'the kït'; gpulab init 'mön cours')");
    ASSERT_TRUE(installed.succeeded()) << installed.output;
  }

  Finished sh(const std::string& script) const {
    return run_process(
        {.arguments = {"bash", "-ec",
                       "PATH=$PWD/'the kït'/bin:$PATH; unset GPULAB_COURSE\n" + script},
         .environment = {{"BUILT", kit.built}, {"XDG_CACHE_HOME", folder() / "cache"}},
         .directory = folder()});
  }
};

TEST_F(InstalledKit, GradesItsCourseWithNothingOfTheCheckout) {
  write_atomically(folder() / "mön cours/labs/02_vector_add/add_cuda.cu",
                   edited_solution("add_cuda", "if (i < n) ", ""));
  const Finished ran = sh(R"sh(touch before; cd 'mön cours/labs'
      gpulab grade query_kokkos --solutions --device sim; test -s ../results/report.html; cd ..
      ./gpulab check add_cuda --device sim || echo "exit $?"
      ./gpulab reset add_cuda; ./gpulab handout 02 --out ../handout; cd ..
      handout/gpulab check add_cuda || echo "exit $?"
      test -z "$(find 'the kït' -newer before)")sh");
  EXPECT_TRUE(ran.succeeded()) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr("sim, openmp"));
  EXPECT_THAT(ran.output, HasSubstr("out-of-bounds   labs/02_vector_add/add_cuda.cu:"));
  EXPECT_THAT(ran.output, HasSubstr("exit 1"));
  EXPECT_THAT(ran.output, HasSubstr("add_cuda: todo"));
  EXPECT_THAT(ran.output, testing::Not(HasSubstr("building Kokkos")));
  const Finished headers = sh("cat 'mön cours'/.gpulab/{cache,deps/harness}/*/stamp");
  EXPECT_THAT(headers.output, HasSubstr("the kït/lib/gpulab/common/include"));
  EXPECT_THAT(headers.output, testing::Not(HasSubstr(kit.sources.string() + "/")));
}

TEST_F(InstalledKit, OtherUsersCannotReadTheSolutions) {
  const fs::path home = folder() / "the kït/lib/gpulab";
  for (const fs::path& top : {home, folder() / "mön cours"})
    EXPECT_EQ(fs::status(top / "solutions").permissions(), fs::perms::owner_all) << top;
  EXPECT_EQ(sh("find 'the kït' -name '*_test.cpp' -o -name end_to_end").output, "");

  fs::remove_all(home / "solutions");
  const Finished made =
      sh("gpulab init students; test -e students/labs -a ! -e students/solutions");
  EXPECT_TRUE(made.succeeded());
  EXPECT_THAT(made.output, HasSubstr("This course has no solutions/"));
}

TEST_F(InstalledKit, ItsCMakePackageBuildsALab) {
  write_atomically(folder() / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
      project(mine CXX)
      find_package(gpulab CONFIG REQUIRED)
      gpulab_add_lab("${PROJECT_SOURCE_DIR}/mön cours/labs/02_vector_add" "${PROJECT_BINARY_DIR}"))");
  const Finished ran =
      sh(R"(cmake -S . -B made -G Ninja -Dgpulab_DIR="$PWD/the kït/lib/gpulab/build/kit/cmake"
      ninja -C made; test -s made/driver.a; made/cases)");
  EXPECT_THAT(ran.output, HasSubstr("the grader starts this program"));
}

TEST_F(InstalledKit, OutsideACourseItSaysHowToMakeOne) {
  EXPECT_THAT(sh("gpulab --version").output, HasSubstr("gpulab " GPULAB_VERSION));
  const Finished lost = sh("gpulab grade");
  EXPECT_EQ(lost.exit_code, 2);
  EXPECT_THAT(lost.output, HasSubstr("gpulab init DIR"));

  const Finished again = sh("echo mine >'mön cours/README.md'; gpulab init 'mön cours'");
  EXPECT_EQ(again.exit_code, 2);
  EXPECT_EQ(read_file(folder() / "mön cours/README.md"), "mine\n");
}

TEST_F(InstalledKit, ANewLabIsBuiltAloneAndPasses) {
  const Finished ran = sh(R"(cd 'mön cours'; sed -i 's/$/\r/' labs/02_vector_add/harness/cases.cpp
      ./gpulab new-lab 90_sieve; test -s docs/lab-api.md
      ./gpulab grade 90 --solutions --device sim; ./gpulab check add_cuda --solutions --device sim
      cat .gpulab/deps/harness/cases-*/stamp)");
  ASSERT_TRUE(ran.succeeded()) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr("2 of 2 exercises pass"));
  EXPECT_THAT(ran.output, HasSubstr("kernels of one design and launch shape"));
  EXPECT_THAT(ran.output, HasSubstr("the kït/lib/gpulab/grader/harness/cases/cases.hpp"));
  EXPECT_EQ(sh("ls -d 'mön cours'/.gpulab/deps/harness/cases-* | wc -l").output, "1\n");

  const Finished broken = sh(R"(cd 'mön cours'; echo 'slip;' >>labs/90_sieve/harness/driver.cpp
      ./gpulab check add_cuda --solutions --device sim; ./gpulab check 90 --solutions)");
  EXPECT_EQ(broken.exit_code, 3);
  EXPECT_THAT(broken.output, HasSubstr("1 of 1 exercises pass"));
  EXPECT_THAT(broken.output, HasSubstr("90_sieve/harness/driver.cpp:8:"));
}

TEST_F(InstalledKit, SaysSoWhenItHasNoSimulatorForTheMachinesToolkit) {
  const Finished ran = sh(R"(cd 'the kït'/lib/gpulab/build/kit; mv simulator-* simulator-11
      cd "$OLDPWD/mön cours"; ./gpulab check add_cuda --solutions)");
  EXPECT_EQ(ran.exit_code, 3);
  EXPECT_THAT(ran.output, HasSubstr("this kit has no simulator for it"));
}

using Packages = Workspace;

TEST_F(Packages, HoldTheKitAndNameWhatItNeeds) {
  const Finished packed = run_process({.arguments = {"bash", "-ec", R"(
      cpack --config "$0/CPackConfig.cmake" -B . >/dev/null
      dpkg-deb --field gpulab_*.deb Depends; dpkg-deb --extract gpulab_*.deb root
      root/usr/bin/gpulab init from-deb; tar -xzf gpulab-*.tar.gz; gpulab-*/bin/gpulab init from-tar
      test -s root/usr/share/bash-completion/completions/gpulab
      test $(stat -c %a root/usr/lib/gpulab/solutions) = 700
      cmp from-{deb,tar}/labs/02_vector_add/add_cuda.cu)",
                                                     kit.built},
                                       .directory = folder()});
  EXPECT_TRUE(packed.succeeded()) << packed.output;
  EXPECT_THAT(packed.output, HasSubstr("g++"));
}

using Launcher = Workspace;

// CMake and Ninja only say what they were asked.
TEST_F(Launcher, ConfiguresABuildThatWasCopiedAndBuildsOnlyWhatIsAskedFor) {
  const Finished ran =
      shell("from=" + shell_word(kit.sources) + " built=" + shell_word(kit.built) + R"(
      set -e; mkdir -p bin build/kit grader; cp -R "$from"/{gpulab,common} .; cp -R "$from/grader/cli" grader
      cp "$built"/{CMakeCache.txt,build.ninja,cmake_install.cmake} build/kit
      for tool in bin/{cmake,ninja} build/kit/gpulab{,-everyday,-student}; do
        echo 'echo "${0##*/} ${*: -1}" >>asked' >$tool; chmod +x $tool
      done
      PATH=$PWD/bin:$PATH; for words in 'check x' 'run y' 'class z'; do ./gpulab $words 2>/dev/null; done; cat asked)");
  EXPECT_THAT(ran.output,
              testing::MatchesRegex("cmake .*\nninja gpulab-everyday\ngpulab-everyday x\n"
                                    "cmake .*\nninja gpulab-student\ngpulab-student y\n"
                                    "cmake .*\nninja gpulab\ngpulab z\n"));
}

TEST_F(Launcher, RefusesAPathThatTheCompilersWouldSplit) {
  const Finished refused = shell("mkdir 'week 1, GPU'; cd 'week 1, GPU'; cp -R " +
                                 shell_word(kit.sources) + "/{gpulab,common} .; ./gpulab list");
  EXPECT_EQ(refused.exit_code, 3);
  EXPECT_THAT(refused.output, HasSubstr("Move this folder"));
  EXPECT_FALSE(fs::exists(folder() / "week 1, GPU/build"));
}

}  // namespace
}  // namespace gpulab
