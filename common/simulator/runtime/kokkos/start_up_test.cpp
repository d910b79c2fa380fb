#include "simulator/runtime/kokkos/start_up.hpp"

#include <gmock/gmock.h>

#include <cstdio>
#include <cstring>

#include "simulator/runtime/runtime.hpp"

namespace gpulab::sim::runtime::kokkos {
namespace {

TEST(KokkosStartUp, IsStatedOnlyForItsOwnKernels) {
  EXPECT_EQ(start_up_ptx({{"_Z3addPi"}, {{"table", 8}}}, 75), "");
}

TEST(KokkosStartUp, NamesTheArchitectureAndOpensTheLocks) {
  const std::string text = start_up_ptx(
      {{"query_cuda_kernel_arch", "init_lock_arrays_cuda_kernel"}, {{"ATOMIC_LOCKS_NODE", 8}}}, 75);
  DeviceMemory memory;
  Module module(text, memory, nullptr);
  Allocation& words = *memory.allocate(2 * sizeof(int));
  write_bytes(*module.variable("ATOMIC_LOCKS_NODE"), 0, &words.address, sizeof words.address);
  LaunchConfig launch{.grid = {2}, .block = {1}};
  launch.parameters.resize(sizeof words.address);
  std::memcpy(launch.parameters.data(), &words.address, sizeof words.address);
  for (const char* kernel : {"init_lock_arrays_cuda_kernel", "query_cuda_kernel_arch"}) {
    EXPECT_TRUE(simulate(*module.kernel(kernel), launch, memory).findings.empty());
  }
  std::array<int, 2> values{};
  read_bytes(words, 0, values.data(), sizeof values);
  EXPECT_THAT(values, testing::ElementsAre(750, 0));
}

// It is stricter than the simulator, and is asked for these kernels' registers like any other's.
TEST(KokkosStartUp, IsAcceptedByPtxas) {
  const std::string text = start_up_ptx(
      {{"query_cuda_kernel_arch", "init_lock_arrays_cuda_kernel"}, {{"ATOMIC_LOCKS_NODE", 8}}}, 75);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
  std::FILE* ptxas = popen("'" GPULAB_PTXAS "' -arch=sm_75 -o /dev/null -", "w");
  ASSERT_NE(ptxas, nullptr);
  std::fputs(text.c_str(), ptxas);
  EXPECT_EQ(pclose(ptxas), 0);
}

TEST(KokkosHeaders, AreNotTheStudents) {
  EXPECT_FALSE(the_runtime().reporter.is_student_file("/opt/kokkos/Kokkos_View.hpp"));
  EXPECT_TRUE(the_runtime().reporter.is_student_file("/home/ann/add_kokkos.cpp"));
}

}  // namespace
}  // namespace gpulab::sim::runtime::kokkos
