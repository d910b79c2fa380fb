#include <gmock/gmock.h>

#include "base/text.hpp"
#include "student/answers.hpp"
#include "student/files.hpp"
#include "student/progress.hpp"
#include "student/quiz/quiz.hpp"

namespace gpulab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

bool marks_right(const Question& question, const std::string& typed,
                 const std::vector<Measurement>& rows = {}) {
  return is_right_answer(question, key_to(question, rows).value(), typed);
}

TEST(Quiz, AChoiceIsItsLetterOrItsText) {
  const Question question{.kind = Question::kChoice, .choices = {"2", "A warp"}, .answer = 2};
  for (const char* typed : {"b", " B ", "b)", "(b)", "B.", "a warp\r"})
    EXPECT_TRUE(marks_right(question, typed)) << typed;
  for (const char* typed : {"a", "2", "", "bb"})
    EXPECT_FALSE(marks_right(question, typed)) << typed;
}

TEST(Quiz, ANumberMayBeTypedInManyWays) {
  const Question question{.kind = Question::kNumber, .answer = 1250.5, .tolerance = 0.001};
  for (const char* typed :
       {"1250.5", "1,250.5", "1250,5", "1 250", "1\u202F250,5", "1.2505e3", "1251 GB/s"}) {
    EXPECT_TRUE(marks_right(question, typed)) << typed;
  }
  for (const char* typed : {"1252", "nan", "inf", "about", "1250 or 7"})
    EXPECT_FALSE(marks_right(question, typed)) << typed;
}

TEST(Quiz, TheFirstWinIsOnAllThreads) {
  const Question question{
      .kind = Question::kResult, .implementation = "mine", .figure = Question::kFirstWin};
  const auto row = [](int threads, const char* size, double speedup) {
    return Measurement{
        .implementation = "mine", .threads = threads, .size = size, .speedup = speedup};
  };
  EXPECT_TRUE(marks_right(question, "64x64",
                          {row(1, "32×32", 1.1), row(2, "32×32", 0.5), row(2, "64×64", 1.5)}));
  EXPECT_TRUE(marks_right(question, "Never", {row(2, "32×32", 0.5)}));
  EXPECT_FALSE(key_to(question, {{.implementation = "mine", .simulated = true}}));
}

TEST(Quiz, ACounterComesFromTheSimulatedRowOfThatSize) {
  const Question question{
      .kind = Question::kResult, .implementation = "mine", .figure = "flops", .size = "8"};
  const std::vector<Measurement> rows{
      {.implementation = "mine", .size = "4", .counters = {{"flops", 1}}},
      {.implementation = "mine", .size = "8", .counters = {{"flops", 4096}}}};
  EXPECT_TRUE(marks_right(question, "4,096", rows));
  EXPECT_FALSE(marks_right(question, "1", rows));
}

class OpenAnswers : public testing::Test {
 protected:
  OpenAnswers() {
    fs::create_directories(file.parent_path());
    add_open_questions(file, lab);
  }

  ScratchFolder root;
  Lab lab{.name = "01_lab",
          .title = "Lab",
          .questions = {{.id = "why", .text = "Why is it so?"},
                        {.id = "n", .kind = Question::kNumber}}};
  const fs::path file = answers_file(root.path(), lab);
};

TEST_F(OpenAnswers, NewQuestionsAreOnlyEverAppended) {
  const std::string answered = replace_all(read_file(file) + "Voilà.\n", "\n", "\r\n");
  lab.questions.push_back({.id = "how", .text = "How, in 2×2?"});
  for (const Encoding& encoding :
       {kUtf8, Encoding{"UTF-16LE"}, Encoding{"UTF-16BE"}, kWindows1252}) {
    const auto saved = [&](const std::string& text) { return recode(text, kUtf8, encoding); };
    write_atomically(file, saved(answered));
    add_open_questions(file, lab);
    EXPECT_THAT(add_open_questions(file, lab),
                ElementsAre(testing::Pair("how", ""), testing::Pair("why", "Voilà.")));
    EXPECT_EQ(read_file(file), saved(answered + "\r\n## how\r\n\r\n> How, in 2×2?\r\n\r\n"));
  }
}

TEST_F(OpenAnswers, AreHandedInWhereverTheyWereWritten) {
  const std::string blank = read_file(file);
  EXPECT_THAT(students_files(root.path(), {lab}), testing::IsEmpty());
  struct Way {
    std::string from, to, heading, answer;
  };
  for (const Way& way : std::vector<Way>{{"so?\n", "so?\n> Потому что.\n", "why", "> Потому что."},
                                         {"it so?\n", "it\n> so?\nMine.", "why", "Mine."},
                                         {"## why", " ### Why\nMine.", "why", "Mine."},
                                         {"## why", "##why\nMine.", "why", "Mine."},
                                         {"## why", "Mine.", "", "Mine."}}) {
    write_atomically(file, replace_all(blank, way.from, way.to));
    EXPECT_THAT(parse_open_answers(read_file(file), lab),
                ElementsAre(testing::Pair(way.heading, way.answer)));
    EXPECT_THAT(students_files(root.path(), {lab}), ElementsAre("labs/01_lab/answers.md"));
  }
}

TEST_F(OpenAnswers, AnOpenCodeFenceHidesNoLaterAnswer) {
  EXPECT_THAT(parse_open_answers("## how\n```\nf();\n## why\nMine.\n", lab),
              ElementsAre(testing::Pair("how", "```\nf();"), testing::Pair("why", "Mine.")));
}

TEST(Hints, GoFromTheExercisesOwnToTheGeneral) {
  const Exercise exercise{
      .hints = {{{}, {"begin"}}, {{Symptom::kTail, FindingKind::kRace}, {"own"}}}};
  EXPECT_THAT(hint_for(exercise, FindingKind::kRace).stages, ElementsAre("own"));
  EXPECT_THAT(hint_for(exercise, FindingKind::kLeak).stages.at(0), HasSubstr("cudaFree"));
  EXPECT_THAT(hint_for(exercise, Symptom::kTodo).stages, ElementsAre("begin"));
}

TEST(Progress, AResultCountsOnlyForTheFileThatEarnedIt) {
  const ScratchFolder scratch;
  const Exercise exercise{.work = {.name = "add", .source = scratch.path() / "add.cu"},
                          .skeleton = code_fingerprint("a b\n")};
  const LatestResults latest{
      {"add", {.status = Status::kPassed, .fingerprint = fingerprint("done")}}};
  EXPECT_EQ(standing_of(exercise, latest).status, "missing");
  for (const auto& [text, status] :
       {std::pair{"\xEF\xBB\xBF a  b\r\n", "todo"}, {"done", "passed"}, {"more", "edited"}}) {
    write_atomically(exercise.work.source, text);
    EXPECT_EQ(standing_of(exercise, latest).status, status);
  }
}

TEST(Progress, ALabWithNoCoreComesInItsTurnAndOtherStretchesComeLast) {
  const ScratchFolder scratch;
  const fs::path source = scratch.path() / "work.cu";
  write_atomically(source, "done");
  const auto exercise = [&](const char* name, bool is_core) {
    return Exercise{.work = {.name = name, .source = source}, .is_core = is_core};
  };
  const Course course{{.exercises = {exercise("stretch", false), exercise("first", true)}},
                      {.exercises = {exercise("middle", false)}},
                      {.exercises = {exercise("last", true)}}};
  LatestResults latest;
  std::vector<std::string> order;
  while (const Exercise* next = next_exercise(course, latest)) {
    order.push_back(next->work.name);
    latest[order.back()] = {.status = Status::kPassed, .fingerprint = fingerprint("done")};
  }
  EXPECT_THAT(order, ElementsAre("first", "middle", "last", "stretch"));
}

}  // namespace
}  // namespace gpulab
