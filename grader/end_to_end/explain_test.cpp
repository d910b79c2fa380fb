#include "base/json.hpp"
#include "base/text.hpp"
#include "end_to_end/workspace.hpp"

namespace gpulab {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kAddition = R"(#include <cstdio>
#include "gpulab/device_buffer.hpp"
#include "harness/vector_add.hpp"
__global__ void add(const float* a, const float* b, float* sum, size_t n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 2) printf("two of %d\n", int(n));
  if (i >= n || i >= 90) return;
  sum[i] = i == 40 ? a[i] / (n - 50) - b[i] : a[i] + b[i];
}
void vector_add(const float* a, const float* b, float* sum, size_t n) {
  if (n == 0) return;
  const gpulab::DeviceBuffer<float> left(a, n);
  const gpulab::DeviceBuffer<float> right(b, n);
  const gpulab::DeviceBuffer<float> result(n);
  add<<<(n + 31) / 32, 32>>>(left.data(), right.data(), result.data(), n);
  result.copy_to(sum);
}
)";

class Explain : public Workspace {
 protected:
  Finished on_work(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--work", "."});
    return gpulab(arguments);
  }
};

TEST_F(Explain, TellsWhoWroteTheFirstWrongElementAndWithWhat) {
  write_work("add_cuda", std::string(kAddition));
  const Finished wrong = on_work({"explain", "add_cuda"});
  EXPECT_EQ(wrong.exit_code, 1);
  EXPECT_THAT(wrong.output,
              AllOf(HasSubstr("failed for n = 127"),
                    HasSubstr("written by thread 8 of block 1, in kernel add"),
                    ContainsRegex("loads left\\[40\\] = [-.0-9e]+ +from cudaMemcpy, line 12"),
                    HasSubstr("stores result[40]"), Not(HasSubstr("NaN or infinity"))));
  EXPECT_THAT(
      on_work({"explain", "add_cuda", "--size", "50"}).output,
      ContainsRegex("born where thread 8 of block 1, in kernel add, gets -?inf from\\s+div"));

  const Finished right = on_work({"explain", "add_cuda", "--size", "40"});
  EXPECT_EQ(right.exit_code, 0);
  EXPECT_THAT(right.output, HasSubstr("no wrong one"));

  const Finished printed = on_work({"check", "add_cuda", "--size", "7", "--show-output"});
  EXPECT_EQ(printed.exit_code, 0);
  EXPECT_THAT(printed.output, AllOf(HasSubstr("passed for size 7"), HasSubstr("two of 7")));
  for (const char* size : {"3x4", "99999999", "0", "big"})
    EXPECT_EQ(on_work({"check", "add_cuda", "--size", size}).exit_code, 2) << size;
}

TEST_F(Explain, SaysThatNoThreadWroteIt) {
  write_work("add_cuda", replace_all(std::string(kAddition), "i == 40", "false"));
  EXPECT_THAT(on_work({"explain", "add_cuda", "--size", "100"}).output,
              AllOf(HasSubstr("No thread wrote it."), HasSubstr("stores result[89]")));
}

TEST_F(Explain, FindsAPixelInPaddedRowsAndFollowsShuffles) {
  write_work("threshold_cuda", edited_solution("threshold_cuda", "in[y * in_pitch + x]", "in[x]"));
  EXPECT_THAT(on_work({"explain", "threshold_cuda", "--size", "10x4"}).output,
              ContainsRegex("It was written by thread \\([0-9],[1-3]\\)"));
  write_work("pi_reduce", edited_solution("pi_reduce", "d = 16", "d = 8"));
  EXPECT_THAT(on_work({"explain", "pi_reduce"}).output,
              AllOf(ContainsRegex("takes [0-9]+ from thread 8"), Not(HasSubstr("from thread 16"))));
}

TEST_F(Explain, GivesAViewItsOwnIndices) {
  write_work("matmul_kokkos", edited_solution("matmul_kokkos", "device_c(row, col) = sum",
                                              "device_c(row, col) = sum + (row == 2 && col == 1)"));
  EXPECT_THAT(on_work({"explain", "matmul_kokkos", "--size", "3x2x4"}).output,
              HasSubstr("stores c(2,1) = "));
}

TEST_F(Explain, FoldsLoopsAndStepsThroughABlockOnAPage) {
  write_atomically(folder() / "sum.cu", R"(__global__ void sum(int* total) {
  __shared__ int parts[64];
  parts[threadIdx.x] = threadIdx.x;  // <b>
  __syncthreads();
  if (threadIdx.x != 33) return;
  int all = 0;
  for (int i = 0; i < 64; ++i) all += static_cast<volatile int*>(parts)[i];
  *total = all;
}
#include <cuda_fp16.h>
__global__ void halve(half* halves) {
  const float own = threadIdx.x * 0.5F + 1;
  const float next = __shfl_down_sync(~0U, own, 1);
  halves[threadIdx.x] = own + next;
}
__global__ void turn(double* out) {
  __shared__ double tile[4][16];
  tile[threadIdx.x / 16][threadIdx.x % 16] = __shfl_xor_sync(~0U, threadIdx.x * 0.1, 1);
  __syncthreads();
  if (threadIdx.x == 33) *out = tile[3][5];
}
int main() {
  int* total;
  cudaMalloc(&total, 64 * sizeof(half));
  sum<<<1, 64>>>(total);
  halve<<<1, 64>>>(reinterpret_cast<half*>(total));
  turn<<<1, 64>>>(reinterpret_cast<double*>(total));
  cudaFree(total);
})");
  const Finished traced =
      gpulab({"run", "sum.cu", "--trace", "0,33", "--page", "sum.html", "--json", "out.json"});
  EXPECT_EQ(traced.exit_code, 0);
  EXPECT_THAT(traced.output, AllOf(ContainsRegex("loads parts\\[2\\] = 2 +from thread 2, line 3"),
                                   HasSubstr("60 more steps"), HasSubstr("loads parts[63] = 63"),
                                   HasSubstr("stores total[0] = 2016")));
  EXPECT_THAT(traced.output,
              AllOf(HasSubstr("sets own = 17.5"), HasSubstr("takes 18 from thread 34"),
                    HasSubstr("stores total[33] = 35.5")));
  EXPECT_THAT(traced.output,
              AllOf(HasSubstr("takes 3.2 from thread 32"), HasSubstr("stores tile[2][1] = 3.2"),
                    HasSubstr("loads tile[3][5] = 5.2")));
  const Json steps =
      parse_json(read_file(folder() / "out.json")).at("traces").at(0).at("block_steps");
  EXPECT_EQ(steps.front().at("lanes").dump(), "[4294967295,4294967295]");
  EXPECT_THAT(read_file(folder() / "sum.html"),
              AllOf(HasSubstr("1 of 64 threads run this line"),
                    HasSubstr("<td class=\"stored\" title=\"thread 63\">63"), HasSubstr("&lt;b"),
                    HasSubstr("<td class=\"stored own\" title=\"thread 33\">2016")));

  EXPECT_THAT(gpulab({"run", "sum.cu", "--trace", "1,0"}).output, HasSubstr("No launch has"));
  EXPECT_EQ(gpulab({"run", "sum.cu", "--trace", "0"}).exit_code, 2);
  EXPECT_EQ(gpulab({"run", "sum.cu", "--trace", "0,0", "--page", "sum.cu"}).exit_code, 2);
}

TEST_F(Explain, TheEvidenceChoosesTheHint) {
  copy_labs();
  const std::vector<std::tuple<std::string, std::string, std::string, std::string>> mistakes{
      {"matmul_cuda", "a[row * inner + k]", "a[row * cols + k]", "row width of its own"},
      {"matmul_teams", "gpulab::team_size", "", "Kokkos::AUTO"}};
  for (const auto& [exercise, from, to, hint] : mistakes) {
    write_atomically(
        folder() / "labs/03_matrix_multiply" / exercise_named(exercise).solution.filename(),
        edited_solution(exercise, from, to));
    EXPECT_EQ(gpulab({"check", exercise, "--device", "sim"}).exit_code, 1);
    EXPECT_THAT(gpulab({"hint", exercise, "--stage", "2"}).output, HasSubstr(hint));
  }
}

}  // namespace
}  // namespace gpulab
