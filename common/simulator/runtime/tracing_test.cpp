#include <gtest/gtest.h>

#include "simulator/trace/array_shape.hpp"
#include "simulator/trace/results.hpp"

namespace gpulab::sim::trace {
namespace {

TEST(Tracing, NamesAResultOnlyIfItsLineAssignsToOneVariable) {
  for (const char* line : {"const float sum = a * b;", "sum += a[i];", "\tif (i <= n) sum = 1;\r",
                           "for (int i = f(0); i < n; i += 2) sum = x == y ? a : b;"})
    EXPECT_EQ(assigned_variable(line), "sum") << line;
  for (const char* line : {"float x = a, y = b;", "x = y = 2;", "a[i] = x;", "*p = x;", "p->x = 1;",
                           "body.x = 1;", "float sum = a * b +", "return a == b;", ""})
    EXPECT_EQ(assigned_variable(line), "") << line;
}

TEST(Tracing, TakesAnArraysExtentsFromItsDeclarationOnlyIfTheSizeAgrees) {
  using Extents = std::vector<std::size_t>;
  const std::string constants =
      "#ifndef A\n#define A 4\n#endif\n#ifndef B\n#define B 4\n#endif\n#define LOOSE 1 + 1\n"
      "#define SELF SELF\nconstexpr int kHalo = 1, kSide = A + 2 * kHalo;\n";
  const auto extents = [&](const std::string& code, std::size_t elements) {
    return declared_extents(constants + code, "tile", elements);
  };
  EXPECT_EQ(extents("__shared__ float other[2], tile[kSide][(A + 1)]; x = tile[5][6];", 30),
            (Extents{6, 5}));
  EXPECT_EQ(extents("__shared__ int tile[2][8]; __shared__ int tile[3][4][2];", 24),
            (Extents{3, 4, 2}));
  for (const char* code :
       {"__shared__ float4 tile[2][2];", "__shared__ int tile[A][B];", "float tile[4][4];",
        "__shared__ int tile[2][8]; __shared__ int tile[8][2];", "__shared__ int tile[4][T];",
        "__shared__ int tile[2][8]; __shared__ int tile[32 / 4][2];",
        "__shared__ int tile[2 * LOOSE][4];", "__shared__ int tile[SELF][4];",
        "__shared__ int tile[("})
    EXPECT_EQ(extents(code, 16), Extents{}) << code;
}

TEST(Tracing, WritesAnElementAsTheProgramDoes) {
  EXPECT_EQ((ArrayShape{"a"}).element(53), "a[53]");
  EXPECT_EQ((ArrayShape{"tile", {4, 16}}).element(53), "tile[3][5]");
  EXPECT_EQ((ArrayShape{"table", {4, 3, 5}, true, true}).element(53), "table(1,1,4)");
}

}  // namespace
}  // namespace gpulab::sim::trace
