#include "instructor/mutants/mutants.hpp"

#include <gmock/gmock.h>

#include "instructor/mutants/versions.hpp"

namespace gpulab {
namespace {

std::vector<std::string> mutant_names(const std::string& source) {
  std::vector<std::string> names;
  for (const Mutant& mutant : mutants_of(source)) names.push_back(mutant.name);
  return names;
}

TEST(Mutants, ChangeOneThingOfEachKind) {
  EXPECT_THAT(
      mutant_names("  const std::size_t i = a * 2;  // 3 < 4\n"),
      testing::UnorderedElementsAre("const std::size_t i = a + 2;", "const std::size_t i = a * 3;",
                                    "const int i = a * 2;"));
  EXPECT_THAT(mutant_names("  k<<<b, t>>>(\"1 < 2\");\n"),
              testing::UnorderedElementsAre("k<<<1, t>>>(\"1 < 2\");", "k<<<b, 1>>>(\"1 < 2\");",
                                            "k<<<t, b>>>(\"1 < 2\");",
                                            "k<<<std::min(dim3(b).x, 1024U), t>>>(\"1 < 2\");",
                                            "// k<<<b, t>>>(\"1 < 2\");"));
}

TEST(Mutants, HaveNamesOfTheirOwnAndKeepTheirLines) {
  const std::string source = "#include <a>\n  sync();\n  float x;\n  sync();\n";
  EXPECT_THAT(mutant_names(source), testing::ElementsAre("// sync();", "// sync(); (2)"));
  EXPECT_EQ(mutants_of(source).at(1).source, "#include <a>\n  sync();\n  float x;\n// sync();\n");
  EXPECT_EQ(mutants_of(source).at(1).line, 4);
}

TEST(Mutants, ShareAProgramThatPassesOnOnlyTheContractsCalls) {
  const std::string source = source_of_versions(
      "#include <a>\nint helper(int n) {\n}\nint* sum(const Pair<int>& in,\n         int n) {\n}\n",
      "// helper(n);\nint* sum(const Pair<int>& in, int n);\n", {"first.cu", "second.cu"});
  EXPECT_THAT(source, testing::HasSubstr("namespace version_1 {\n#include \"second.cu\"\n}"));
  EXPECT_THAT(source, testing::HasSubstr("case 1: return version_1::own_sum(in,n);"));
  EXPECT_THAT(source, testing::Not(testing::HasSubstr("helper")));
  EXPECT_LT(source.find("#include <a>"), source.find("namespace"));
}

}  // namespace
}  // namespace gpulab
