#include "instructor/mistakes/mistakes.hpp"

#include <gmock/gmock.h>

#include <set>

#include "base/errors.hpp"

namespace gpulab {
namespace {

TEST(PlantedEdits, SurviveReformattingAndMustBeUnambiguous) {
  EXPECT_EQ(replace_once("f(a,\n    b);", "a, b", "b, a"), "f(b, a);");
  EXPECT_EQ(replace_once("x   y", " y", ""), "x");
  EXPECT_THROW(replace_once("ab", "a b", ""), UsageError);
  EXPECT_THROW(replace_once("a a", "a", ""), UsageError);
}

TEST(PlantedShares, HoldTheQuickOnesAndCoverTheRestInTurn) {
  std::vector<PlantedMistake> all{{.name = "quick", .is_quick = true}};
  for (int i = 0; i < 10; ++i) all.push_back({.name = std::to_string(i)});
  for (const std::uint32_t first : {0U, 7U, UINT32_MAX - 2}) {
    std::set<std::string> covered;
    for (std::uint32_t i = 0; i < 3; ++i) {
      const std::vector<PlantedMistake> share = seeded_share(all, 0.33, first + i);
      ASSERT_EQ(share.size(), 1 + 4);
      EXPECT_EQ(share[0].name, "quick");
      for (const PlantedMistake& mistake : share) covered.insert(mistake.name);
    }
    EXPECT_EQ(covered.size(), all.size());
  }
  EXPECT_EQ(seeded_share(all, 0.001, 5).size(), 1 + 1);
  EXPECT_EQ(seeded_share(all, 1, 5).size(), all.size());
  EXPECT_EQ(seeded_share({all[0]}, 0.5, 5).size(), 1);
}

}  // namespace
}  // namespace gpulab
