// The set-up's choice of Kokkos, from a local apt repository. A release there takes no time to
// build, since it only installs links to this machine's own build.
#include <fmt/core.h>

#include "base/errors.hpp"
#include "end_to_end/workspace.hpp"
#include "pipeline/compile/kokkos.hpp"
#include "pipeline/compile/kokkos_choice.hpp"
#include "pipeline/compile/version.hpp"

namespace gpulab {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// release VERSION [SED_SCRIPT] makes a folder; the script edits its Kokkos_Core.hpp.
// offer SUITE PACKAGE VERSION FOLDER adds a source package.
constexpr const char* kRepositoryTools = R"sh(set -e
release() {
  mkdir -p "$1"/{bin,cmake}
  touch "$1/bin/kokkos_launch_compiler"
  echo 'default_arch="sm_35"' >"$1/bin/nvcc_wrapper"
  echo 'check_cuda_arch(TURING75 sm_75)' >"$1/cmake/kokkos_arch.cmake"
  cat >"$1/install.sh" <<END
cp -Rs "$BUILDS/\$1" "\$2"
sed -i '${2:-}' "\$2/include/Kokkos_Core.hpp"
END
  IFS=. read -r major minor patch <<<"$1"
  cat >"$1/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.18)
project(Kokkos NONE)
set(Kokkos_VERSION_MAJOR $major)
set(Kokkos_VERSION_MINOR $minor)
set(Kokkos_VERSION_PATCH $patch)
set(name sm_75)
if(Kokkos_ENABLE_OPENMP)
  set(name openmp)
else() # Some versions of nvcc reject the wrapper's own default.
  execute_process(COMMAND grep -q sm_75 \${CMAKE_SOURCE_DIR}/bin/nvcc_wrapper COMMAND_ERROR_IS_FATAL ANY)
endif()
install(CODE "execute_process(COMMAND bash \${CMAKE_SOURCE_DIR}/install.sh \${name} \${CMAKE_INSTALL_PREFIX})")
END
}
offer() {
  local file=$2_$3.orig.tar.gz list=repository/dists/$1/main/source
  mkdir -p "$list"
  tar -czf "repository/$file" "$4"
  printf 'Package: %s\nBinary: %s\nVersion: %s-1\nDirectory: .\nChecksums-Sha256:\n %s %s %s\n\n' "$2" "$2" "$3" \
    "$(sha256sum <"repository/$file" | cut -c1-64)" "$(stat -c %s "repository/$file")" "$file" >>"$list/Sources"
}
. /etc/os-release
echo "deb file:$PWD/repository $VERSION_CODENAME main" >sources.list
cat >apt.conf <<END
Dir::Etc::sourcelist "$PWD/sources.list";
Dir::Etc::sourceparts "$PWD/none";
Acquire::AllowInsecureRepositories true;
APT::Get::AllowUnauthenticated true;
END
)sh";

class KokkosChoice : public Workspace {
 protected:
  void SetUp() override {
    setenv("APT_CONFIG", (folder() / "apt.conf").c_str(), 1);
    // A kit that came with no Kokkos.
    fresh_.sources = fresh_.root = folder() / "kit";
    fs::create_directory(fresh_.sources);
    for (const char* part : {"common", "grader"})
      fs::create_symlink(kit.sources / part, fresh_.sources / part);
    fresh_.deps = folder() / "deps";
    fresh_.own_kokkos.clear();
  }
  void TearDown() override { unsetenv("APT_CONFIG"); }

  void publish(const std::string& script) const {
    const Finished made = shell(fmt::format(
        "BUILDS='{}'\n{}{}", kokkos_builds_in(kit.deps, kit).string(), kRepositoryTools, script));
    ASSERT_TRUE(made.succeeded()) << made.output;
  }

  // Returns what the user is told.
  std::string provide_sources() {
    testing::internal::CaptureStderr();
    provide_kokkos_sources(fresh_);
    return testing::internal::GetCapturedStderr();
  }

  Version chosen() const { return version_of_sources(kokkos_sources(fresh_)); }

  Kit fresh_ = kit;
};

TEST_F(KokkosChoice, IsTheNewestThatPassesItsTrial) {
  publish(R"(release 5.9.0 '1i #include <broken>'; offer unstable kokkos 5.9.0 5.9.0
             release 5.8.0; offer testing kokkos 5.8.0 5.8.0
             release 5.7.0; offer "$VERSION_CODENAME" kokkos 5.7.0 5.7.0)");
  EXPECT_THAT(provide_sources(),
              AllOf(HasSubstr("Kokkos 5.9.0 fails its trial"), Not(HasSubstr("3.4, from"))));
  EXPECT_EQ(chosen(), (Version{5, 8, 0}));
  EXPECT_TRUE(
      fresh_.toolchains.at("kokkos-sm_75").libraries.at(0).starts_with(fresh_.deps.string()));
}

TEST_F(KokkosChoice, FallsBackOnce) {
  fresh_.cuda.version = "13.0.88";
  publish(R"(release 4.6.01; offer testing kokkos 4.6.01 4.6.01
             offer unstable kokkos 5.2.2 4.6.01; rm repository/kokkos_5.2.2*
             release 3.4.01; mkdir -p trilinos/packages; mv 3.4.01 trilinos/packages/kokkos
             offer "$VERSION_CODENAME" trilinos 13.2.0 trilinos)");
  EXPECT_THAT(provide_sources(), AllOf(HasSubstr("kokkos=5.2.2-1 cannot be downloaded"),
                                       HasSubstr("Kokkos 4.6.01 cannot be built with CUDA 13.0"),
                                       HasSubstr("using Kokkos 3.4"), Not(HasSubstr("building"))));
  EXPECT_EQ(provide_sources(), "");

  for (const char* request : {"4.6.01", "sources.list", "repository", "absent"})
    EXPECT_THROW(choose_kokkos(fresh_, folder() / request), UsageError) << request;
  EXPECT_THROW(choose_kokkos(fresh_, "4.2"), UsageError);
  EXPECT_EQ(chosen(), (Version{3, 4, 1}));

  fs::remove_all(fresh_.deps);
  write_atomically(fresh_.root / kKokkosVersionFile, "3.4.01\n");
  EXPECT_THAT(provide_sources(), Not(HasSubstr("5.2.2")));
  EXPECT_EQ(chosen(), (Version{3, 4, 1}));
}

}  // namespace
}  // namespace gpulab
