// Each rule by itself. end_to_end/ opens the files that the releases wrote.
#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "course/results/store.hpp"
#include "instructor/mistakes/mistakes.hpp"

namespace gpulab {
namespace {

TEST(Migrations, ALabThatListsNoSymptomsHasThoseThatItUses) {
  const ScratchFolder root;
  const fs::path lab_file = root.path() / "labs/01_lab/lab.toml";
  const fs::path mistakes_file = root.path() / "solutions/01_lab/mistakes.toml";
  const std::string text = R"(schema = 1
      title = 'T'
      [[exercise]]
      file = 'a.cu'
      title = 'E'
      groups = [{cases = 'A.B', points = 4}]
      hint = [{when = 'Greedy', stages = 'H'}, {when = ['lazy'], stages = 'H'}])";
  write_atomically(lab_file, text);
  write_atomically(root.path() / "solutions/01_lab/a.cu", "right");
  write_atomically(mistakes_file, R"(schema = 1
      mistake = [{exercise = 'a', name = 'm', edits = [{from = 'right', to = ''}], expect = 'idle'}])");
  const Lab lab = read_lab(root.path(), "01_lab");
  EXPECT_THAT(lab.own_symptoms, testing::ElementsAre("greedy", "lazy", "idle"));
  EXPECT_THAT(read_mistakes(root.path(), lab).at(0).symptoms, testing::ElementsAre("idle"));

  write_atomically(mistakes_file, "damaged");
  EXPECT_EQ(read_lab(root.path(), "01_lab").own_symptoms.size(), 2);
  write_atomically(lab_file, "symptoms = ['lazy']\n" + text);
  EXPECT_THROW(read_lab(root.path(), "01_lab"), UsageError);
}

TEST(Migrations, ARowWithOnlyAWideSpreadIsNoisy) {
  const ScratchFolder folder;
  write_atomically(folder.path() / "results.json", R"({"schema": 1, "exercises": [],
      "measurements": [{"spread": 0.3}, {"spread": 0.2}, {"spread": null}, {"spread": 0.1, "noisy": true}]})");
  std::vector<bool> noisy;
  for (const Measurement& row : read_results(folder.path() / "results.json").measurements)
    noisy.push_back(row.noisy);
  EXPECT_THAT(noisy, testing::ElementsAre(true, false, false, true));
}

}  // namespace
}  // namespace gpulab
