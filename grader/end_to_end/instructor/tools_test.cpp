// handout, new-lab and gradescope.
#include "base/json.hpp"
#include "end_to_end/instructor/fixture.hpp"
#include "instructor/mistakes/mistakes.hpp"

namespace gpulab::classroom {
namespace {

// Works on a copy of the course, in `course/`.
class InstructorsTools : public Classroom {
 protected:
  InstructorsTools() {
    fs::create_directory(at("course"));
    for (const char* name : {"CMakeLists.txt", "common", "gpulab", "grader", "labs", "solutions"}) {
      fs::copy(kit.root / name, at("course") / name, fs::copy_options::recursive);
    }
  }

  Finished gpulab(const std::string& arguments) const {
    return sh("GPULAB_COURSE=course \"$0\" " + arguments);
  }
};

TEST_F(InstructorsTools, AHandoutHoldsNoAnswers) {
  for (const char* name : {"week2/gradebook.csv", ".git/HEAD", "labs/02_vector_add/answers.md",
                           "labs/02_vector_add/add_cuda.cu~"}) {
    write(std::string("course/") + name, "private");
  }
  ASSERT_EQ(gpulab("handout 02 --out handout").exit_code, 0);
  EXPECT_EQ(sh("cd handout; echo */ labs/*; test ! -e .git; grep -rlx private .").output,
            "docs/ labs/ labs/02_vector_add\n");
  EXPECT_THAT(sh("test -x handout/gpulab; GPULAB_COURSE=handout \"$0\" check add_cuda").output,
              HasSubstr("add_cuda: todo"));
  EXPECT_THAT(gpulab("handout --out handout").output, HasSubstr("name a new folder"));

  write("course/labs/02_vector_add/harness/hidden_cases.cpp", "TEST(Hidden, Sizes) {}");
  EXPECT_THAT(gpulab("handout --out second").output, HasSubstr("would not be hidden"));
  fs::remove(at("course/labs/02_vector_add/harness/hidden_cases.cpp"));
  write("course/labs/02_vector_add/harness/mine.cu", right());
  EXPECT_THAT(gpulab("handout --out second").output, HasSubstr("mine.cu is a copy of solutions/"));
  write("course/labs/02_vector_add/add_cuda.cu", partly_right());
  EXPECT_THAT(gpulab("handout --out second").output, HasSubstr("gpulab reset add_cuda"));
  EXPECT_FALSE(fs::exists(at("second")));
}

TEST_F(InstructorsTools, ANewLabIsCompleteAndReplacesNothing) {
  ASSERT_EQ(gpulab("new-lab 90_heat_flow").exit_code, 0);
  const Lab lab = read_lab(at("course"), "90_heat_flow");
  EXPECT_EQ(lab.exercises.at(1).work.name, "heat_flow_kokkos");
  for (const Exercise& exercise : lab.exercises) EXPECT_TRUE(is_untouched(exercise));
  EXPECT_EQ(read_mistakes(at("course"), lab).size(), 2);

  EXPECT_THAT(gpulab("new-lab sieve").output, HasSubstr("labs/91_sieve"));
  for (const char* name :
       {"90_other", "92_heat_flow", "add", "scan", "09_other", "../up", "Two Words", ""})
    EXPECT_EQ(gpulab(std::string("new-lab '") + name + "'").exit_code, 2) << name;
}

TEST_F(InstructorsTools, AChangedSkeletonIsRecordedAndNothingElseChanges) {
  const std::string lab_file = "course/labs/02_vector_add/lab.toml";
  const std::string skeleton = "course/labs/02_vector_add/add_cuda.cu";
  const std::string before = read(lab_file);
  const std::string old_print = code_fingerprint(read(skeleton));
  write(skeleton, right());
  EXPECT_THAT(gpulab("skeletons 02").output, HasSubstr("add_cuda is its solution"));
  EXPECT_EQ(read(lab_file), before);

  write(skeleton, "// Begin here.");
  ASSERT_EQ(gpulab("skeletons 02").exit_code, 0);
  EXPECT_EQ(read(lab_file), replace_once(before, old_print, code_fingerprint(read(skeleton))));

  write(lab_file,
        "schema = 1\ntitle = 'é'\nexercise = [{title = 'é', file = 'add_cuda.cu', groups = [{cases "
        "= 'A.B', points = 1}]}]");
  ASSERT_EQ(gpulab("skeletons 02").exit_code, 0);
  EXPECT_TRUE(is_untouched(read_lab(at("course"), "02_vector_add").exercises.at(0)));
}

TEST_F(InstructorsTools, TheAutograderScoresASubmission) {
  write("course/course.toml", "schema = 1\nweight = [{of = \"add_cuda\", factor = 2}]\n");
  write("autograder/submission/hw/add_cuda.cu", partly_right());
  ASSERT_EQ(gpulab("gradescope add_cuda add_stride --out week2.zip").exit_code, 0);
  // setup.sh would build a second kit. This one stands in for it.
  const Finished ran = sh(R"(mkdir -p autograder/source home/build; cd autograder/source
      cmake -E tar xf ../../week2.zip; test -x setup.sh -a -s Dockerfile; test ! -e course/solutions -a ! -e kit/grader/end_to_end
      test ! -e kit/grader/base/base_test.cpp -a ! -e kit/grader/instructor/authoring/lab_template
      cmake -S kit -B ../../configured -G Ninja; cd ../..
      ln -s "${0%/*}" home/build/kit; ln -s ../course home/course
      cmp autograder/source/course/course.toml course/course.toml
      export GPULAB_HOME=home GPULAB_AUTOGRADER=autograder
      autograder/source/run_autograder)");
  ASSERT_TRUE(ran.succeeded()) << ran.output;
  const Json tests = parse_json(read("autograder/results/results.json")).at("tests");
  ASSERT_EQ(tests.size(), 2);
  EXPECT_EQ(tests[0].at("score"), 6);
  EXPECT_EQ(tests[0].at("max_score"), 20);
  EXPECT_THAT(tests[0].at("output").get<std::string>(), HasSubstr("add_cuda: failed for n = 257"));
  EXPECT_EQ(tests[1].at("score"), 0);
}

}  // namespace
}  // namespace gpulab::classroom
