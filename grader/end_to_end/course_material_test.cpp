// Every lab is complete, and so is the reference for writing one.
#include "base/escape.hpp"
#include "end_to_end/workspace.hpp"
#include "instructor/mistakes/mistakes.hpp"
#include "instructor/mutants/mutants.hpp"
#include "student/answers.hpp"
#include "student/progress.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;
using CourseMaterial = Workspace;

void expect_complete(const Exercise& exercise, const std::string& handout,
                     const std::vector<PlantedMistake>& mistakes) {
  SCOPED_TRACE(exercise.work.name);
  EXPECT_EQ(exercise.skeleton, code_fingerprint(read_file(exercise.work.source)))
      << "if it is the new skeleton, run ./gpulab skeletons " << exercise.work.name;
  EXPECT_THAT(handout, HasSubstr(exercise.work.name));
  const std::string wrong_kind = exercise.is_core ? "Stretch" : "Core";
  EXPECT_THAT(handout, testing::Not(testing::ContainsRegex("# " + wrong_kind + ":[^\n]*" +
                                                           exercise.work.name + "\\.")));
  EXPECT_THAT(exercise.hints,
              testing::Contains(testing::Field(&Hint::symptoms, testing::IsEmpty())));
  EXPECT_THAT(mistakes,
              testing::Contains(testing::Field(&PlantedMistake::exercise, exercise.work.name)));
  if (exercise.groups.back().is_efficiency) {
    EXPECT_TRUE(fs::exists(exercise.solution.parent_path() / "alternatives" /
                           exercise.solution.filename()));
  }
}

TEST_F(CourseMaterial, EveryLabIsComplete) {
  std::size_t planted = 0;
  for (const Lab& lab : read_course(kit.root)) {
    SCOPED_TRACE(lab.name);
    const std::vector<PlantedMistake> mistakes = read_mistakes(kit.root, lab);
    planted += mistakes.size();
    const std::string handout = read_file(kit.root / "labs" / lab.name / "README.md");
    for (const Exercise& exercise : lab.exercises) expect_complete(exercise, handout, mistakes);

    EXPECT_NO_THROW(read_harmless(kit.root, lab.name));
    EXPECT_NE(lab.lesson, "");
    EXPECT_THAT(read_file(kit.root / "solutions" / lab.name / "teaching.md"),
                testing::ContainsRegex("What to show.*usual mistakes.*## Discussion"));
    EXPECT_FALSE(lab.questions.empty());
    auto model_answers =
        parse_open_answers(read_file(kit.root / "solutions" / lab.name / "answers.md"));
    for (const Question& question : lab.questions) {
      EXPECT_NE(question.kind == Question::kOpen ? model_answers[question.id] : question.why, "")
          << question.id;
    }
  }
  EXPECT_GE(planted, 100);
}

// Their sources are compared line by line, so no wrapper may hide an allocation or a copy.
TEST_F(CourseMaterial, TheFirstFiveLabsMakeTheRawCalls) {
  for (const Lab& lab : select_targets(read_course(kit.root), {"01", "02", "03", "04", "05"})) {
    std::vector<fs::path> files;
    for (const Exercise& exercise : lab.exercises)
      files.insert(files.end(), {exercise.work.source, exercise.solution});
    for (const Implementation& baseline : lab.baselines) {
      if (baseline.library.empty()) files.push_back(baseline.source);
    }
    for (const fs::path& file : files) {
      EXPECT_THAT(read_file(file),
                  testing::Not(testing::ContainsRegex("gpulab/(device_buffer|host_view)")))
          << file;
    }
  }
}

// It goes into every course that `init` lays out, where the headers do not.
TEST_F(CourseMaterial, TheLabApisReferenceNamesEveryFunction) {
  const Finished missing = shell("cd " + shell_word(kit.sources) + R"sh(
      names=$(sed -nE 's/^[a-zA-Z].*[ *&]([a-z_]+)\(.*/\1/p' grader/harness/cases/{cases,cells,exhibits}.hpp)
      test "$(wc -w <<<"$names")" -gt 20 || echo too few
      for name in $names; do grep -q "\`$name[(<]" docs/lab-api.md || echo "$name"; done)sh");
  EXPECT_EQ(missing.output, "");
}

}  // namespace
}  // namespace gpulab
