// What the first release stored opens whole in every later one. Never edit a file in schema_1/:
// a new schema gets a folder of its own.
#include "base/errors.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "course/results/store.hpp"
#include "end_to_end/instructor/fixture.hpp"
#include "instructor/grading/slurm.hpp"
#include "instructor/mistakes/mistakes.hpp"
#include "instructor/sheets/marks.hpp"
#include "student/answers.hpp"

namespace gpulab::classroom {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::Pair;

// The samples, laid out as a course with a class.
class SchemaOne : public Classroom {
 protected:
  SchemaOne() {
    for (const auto& [name, place] : places) write(place, sample(name));
    write("solutions/01_sample/sum.cpp", "return a + b;");
    write("solutions/01_sample/tuned/sum_wide.cpp", "");
  }

  std::string sample(const std::string& name) const {
    return read_file(kit.sources / "grader/end_to_end/released/schema_1" / name);
  }
  Course course() const {
    Course whole = read_course(at(""));
    add_tuned(whole, at(""));
    return whole;
  }
  Student student() const { return take_in_one(at("ann"), at(""), {at("out")}); }

  const std::map<std::string, std::string> places{
      {"lab.toml", "labs/01_sample/lab.toml"},
      {"mistakes.toml", "solutions/01_sample/mistakes.toml"},
      {"tuned.toml", "solutions/01_sample/tuned.toml"},
      {"course.toml", "course.toml"},
      {"results.json", "history/run.json"},
      {"submission.toml", "ann/submission.toml"},
      {"answers.md.txt", "ann/answers.md"},
      {"class.toml", "out/class.toml"},
      {"marks.csv", "out/marks.csv"},
      {"part-0", "out/slurm/part-0"}};
};

TEST_F(SchemaOne, ResultsKeepEveryField) {
  write_results(at("again.json"), read_results(at("history/run.json")));
  for (const Json& change :
       Json::diff(parse_json(sample("results.json")), parse_json(read("again.json"))))
    EXPECT_EQ(change.at("op"), "add") << change.dump();
  EXPECT_EQ(latest_results(at("history")).at("add_cuda").symptom(), "out-of-bounds");
}

TEST_F(SchemaOne, ALabOpensWhole) {
  const Lab lab = course().at(0);
  const Exercise& sum = lab.exercises.at(0);
  EXPECT_TRUE(sum.is_core && sum.is_broken && sum.work.scales);
  EXPECT_EQ(sum.work.model, Model::kOpenMP);
  EXPECT_THAT(
      (std::array{sum.title, sum.work.driver, sum.work.benchmark, sum.picture, sum.skeleton}),
      ElementsAre("Sum", "sum_driver", "Sum", "Grey", code_fingerprint("foo bar")));
  EXPECT_THAT(sum.groups,
              ElementsAre(FieldsAre("Sum.Small", 4, false), FieldsAre("Sum.Lean", 3, true)));
  EXPECT_THAT(sum.hints,
              ElementsAre(FieldsAre(ElementsAre("race"), ElementsAre("First.", "Second."))));
  EXPECT_EQ(lab.baselines.at(1).source, at("solutions/01_sample/libraries/sum.cu"));
  EXPECT_TRUE(lab.baselines.at(1).needs_gpu && lab.baselines.at(2).is_cpu_only);
  EXPECT_THAT(lab.baselines.at(2).more_cases, ElementsAre("Sum.Wide"));
  EXPECT_THAT(lab.ratios,
              ElementsAre(FieldsAre("Sum", "sum_wide", "serial", false, ElementsAre(4096), 0.9)));
  const testing::Matcher<const std::vector<std::string>&> none = testing::IsEmpty();
  EXPECT_THAT(
      lab.questions,
      ElementsAre(FieldsAre("which", Question::kChoice, "Which?", "Because.",
                            ElementsAre("This", "That"), 2, 0, "", "", ""),
                  FieldsAre("many", Question::kNumber, "How many?", "", none, 1.5, 0.1, "", "", ""),
                  FieldsAre("fast", Question::kResult, "How fast?", "", none, 0, 0, "sum",
                            "speedup", "4096"),
                  FieldsAre("why", Question::kOpen, "Why?", "", none, 0, 0, "", "", "")));
  EXPECT_THAT(read_mistakes(at(""), lab),
              ElementsAre(FieldsAre("sum", "subtracts", "return a - b;",
                                    ElementsAre("wrong", "zero"), "a - b", true)));
}

TEST_F(SchemaOne, AClassOpensWhole) {
  const Policy policy = policy_for(at(""), {}, course());
  EXPECT_THAT(policy, FieldsAre(at("course.toml"), "Week 2", ElementsAre("01"),
                                ElementsAre(Pair("sum", 2)), ElementsAre(FieldsAre("oral", 10)), 10,
                                50, false, ElementsAre("/opt/modules"), testing::IsEmpty()));
  EXPECT_EQ(open_class_folder({at("out")}, std::nullopt), 4000000000);
  ActionList actions;
  EXPECT_THAT(
      read_marks(at("out/marks.csv"), {{"Ann", "ann"}}, policy, course(), kWindows1252, actions)
          .by_id.at("ann"),
      FieldsAre(ElementsAre(Pair("late_days", 2), Pair("oral", 7.5), Pair("sum", 6)),
                testing::IsEmpty(), "Was ill", false));
  EXPECT_THAT(read_tasks(at("out/slurm/part-0")),
              ElementsAre(FieldsAre("Ann Lee_12", "sum", "85944171f73967e8")));
  EXPECT_THAT(student().notes, testing::IsEmpty());
  EXPECT_THAT(parse_open_answers(read("out/students/student/01_sample.md"), course().at(0)),
              ElementsAre(Pair("why", "Two memories.")));
}

TEST_F(SchemaOne, ANewerOneIsRefusedAndLeftAlone) {
  const auto open_all = [&] {
    read_mistakes(at(""), course().at(0));
    policy_for(at(""), {}, course());
    read_results(at("history/run.json"));
    open_class_folder({at("out")}, 4000000000);
    read_tasks(at("out/slurm/part-0"));
    if (const Student ann = student(); ann.is_refused) throw UsageError(ann.notes.at(0));
  };
  for (const auto& [name, place] : places) {
    std::string newer = sample(name);
    if (name == "marks.csv") continue;  // It goes by its folder's class.toml.
    newer.at(newer.find('1', newer.find("schema"))) = name == "lab.toml" ? '3' : '2';
    write(place, newer);
    EXPECT_THAT(open_all, testing::ThrowsMessage<UsageError>(HasSubstr("newer gpulab"))) << name;
    EXPECT_EQ(read(place), newer);
    write(place, sample(name));
  }
  EXPECT_NO_THROW(open_all());
}

}  // namespace
}  // namespace gpulab::classroom
