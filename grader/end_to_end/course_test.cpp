// The course as it ships: solutions pass, skeletons earn nothing, and the figures are honest.
#include <set>

#include "base/escape.hpp"
#include "base/text.hpp"
#include "course/results/benchmark_rows.hpp"
#include "course/results/same_work.hpp"
#include "course/results/store.hpp"
#include "end_to_end/claims.hpp"
#include "end_to_end/workspace.hpp"
#include "image/image.hpp"
#include "student/quiz/quiz.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;

// The course is tested lab by lab, so that the tests spread over the cores and one lab can be run.
class EachLab : public Workspace, public testing::WithParamInterface<std::string> {
 protected:
  Course lab_alone() const { return {read_lab(kit.root, GetParam())}; }
};

std::vector<std::string> lab_names() {
  std::vector<std::string> names;
  for (const Lab& lab : read_course(read_kit(GPULAB_BUILT).root)) names.push_back(lab.name);
  return names;
}

void expect_honest(const Measurement& row, const BenchmarkRows& benchmark) {
  SCOPED_TRACE(row.implementation + " on " + row.device + " at " + row.size);
  EXPECT_EQ(row.simulated, row.device == Device::kSim);
  EXPECT_EQ(row.seconds.has_value(), !row.simulated);
  EXPECT_EQ(row.predicted.has_value(), row.simulated);
  // The serial loop leaves out the sizes that would take it seconds.
  const bool has_serial = benchmark.find("serial", Device::kCpu, row.size) != nullptr;
  EXPECT_EQ(row.speedup.has_value(), has_serial && !row.simulated);
  EXPECT_EQ(row.predicted && row.predicted->speedup > 0 && row.predicted->total_speedup > 0,
            has_serial && row.simulated);
  EXPECT_EQ(count_of(row.counters, "warp_instructions") > 0, row.simulated);
  if (row.implementation == "serial") {
    EXPECT_EQ(row.speedup, 1.0);
  }
}

// At the largest size that both sides reached.
void expect_same_work(const DeclaredPair& pair, const BenchmarkRows& benchmark) {
  SCOPED_TRACE(pair.cuda + " and " + pair.kokkos);
  const std::vector<std::string> sizes = benchmark.sizes();
  for (auto size = sizes.rbegin(); size != sizes.rend(); ++size) {
    const Measurement* cuda = benchmark.find(pair.cuda, Device::kSim, *size);
    const Measurement* kokkos = benchmark.find(pair.kokkos, Device::kSim, *size);
    if (cuda == nullptr || kokkos == nullptr) continue;
    if (const auto difference = work_difference(*cuda, *kokkos)) {
      ADD_FAILURE() << "At " << *size << " they differ in " << difference->what << ": "
                    << difference->left << " against " << difference->right;
    }
    return;
  }
  ADD_FAILURE() << "No size was simulated for both.";
}

void expect_like_for_like(const Lab& lab, const Results& results) {
  const std::vector<BenchmarkRows> benchmarks = by_benchmark(results.measurements);
  ASSERT_EQ(results.comparisons.size(), benchmarks.size());
  for (std::size_t i = 0; i < benchmarks.size(); ++i) {
    const ComparedRows& compared = results.comparisons[i];
    SCOPED_TRACE(compared.benchmark + " at " + compared.size);
    EXPECT_TRUE(compared.cuda && compared.kokkos) << "It needs a [[pair]] that does the same work.";
    EXPECT_TRUE(compared.best_cpu && compared.best_gpu);
    for (const DeclaredPair& pair : lab.pairs) {
      if (pair.benchmark == compared.benchmark) expect_same_work(pair, benchmarks[i]);
    }
  }
}

// Every baseline and library has rows, and so has every figure that a question asks about.
void expect_every_figure(const Course& course, const Results& results) {
  for (const Lab& lab : course) {
    SCOPED_TRACE(lab.name);
    std::vector<Measurement> rows = results.measurements;
    std::erase_if(rows, [&](const Measurement& row) { return row.lab != lab.name; });
    // Tests share the machine, and a question would rightly refuse their noisy rows.
    for (Measurement& row : rows) {
      row.noisy = row.noisy_baseline = false;
      row.spread.reset();
    }
    for (const Implementation& baseline : lab.baselines) {
      const auto is_its_row = [&](const Measurement& row) {
        return row.benchmark == baseline.benchmark && row.implementation.starts_with(baseline.name);
      };
      EXPECT_EQ(std::any_of(rows.begin(), rows.end(), is_its_row), !baseline.needs_gpu)
          << baseline.name;
    }
    for (const Question& question : lab.questions) {
      EXPECT_EQ(key_to(question, rows).has_value(), question.kind != Question::kOpen)
          << question.id;
    }
  }
}

TEST_P(EachLab, SolutionsPassAndAreMeasured) {
  const Finished grade =
      gpulab({"grade", GetParam(), "--solutions", "--tuned", "--device", "sim", "--out", "out"});
  ASSERT_EQ(grade.exit_code, 0) << grade.output;
  const Results results = read_results(folder() / "out/results.json");
  EXPECT_EQ(results.points(), results.max_points());
  std::map<std::pair<std::string, std::string>, std::set<std::string>> sizes;
  for (const BenchmarkRows& benchmark : by_benchmark(results.measurements)) {
    for (const Measurement& row : benchmark.rows) {
      expect_honest(row, benchmark);
      sizes[{row.implementation, row.device}].insert(row.size);
    }
  }
  for (const ExerciseResult& result : results.exercises) {
    SCOPED_TRACE(result.name);
    EXPECT_THAT(result.findings, testing::IsEmpty());
    EXPECT_THAT(result.notes, testing::IsEmpty());
    for (const Site& warning : result.compiler_warnings)
      ADD_FAILURE() << warning.line << ": " << warning.note;
    const Implementation work = exercise_named(result.name).work;
    if (work.benchmark.empty()) continue;
    if (work.model != Model::kOpenMP) {
      EXPECT_GE((sizes[{result.name, "sim"}].size()), 5);
    }
    if (work.model != Model::kCuda) {
      EXPECT_GE((sizes[{result.name, "openmp"}].size()), 5);
    }
  }
  Course course = lab_alone();
  add_tuned(course, kit.root);
  expect_every_figure(course, results);
  expect_like_for_like(course.at(0), results);
  EXPECT_THAT(
      false_claims(kit.root, GetParam(), parse_json(read_file(folder() / "out/results.json"))),
      testing::IsEmpty());
  const std::string csv = read_file(folder() / "out/results.csv");
  const std::string page = read_file(folder() / "out/report.html");
  for (const Measurement& row : results.measurements) {
    EXPECT_THAT(csv, HasSubstr(fmt::format("{},{},{},{},", row.lab, row.benchmark,
                                           csv_text(row.implementation), row.device)));
    EXPECT_THAT(page, HasSubstr("<td>" + html_text(row.implementation) + "</td>"));
  }
  EXPECT_EQ(history_files(folder() / "history").size(), 1);
}

TEST_P(EachLab, SkeletonsAreTodo) {
  const Checked checked = check({GetParam()});
  EXPECT_EQ(checked.process.exit_code, 1);
  EXPECT_EQ(checked.results.points(), 0);
  for (const ExerciseResult& result : checked.results.exercises) {
    EXPECT_EQ(result.status, Status::kTodo) << result.name << '\n' << checked.process.output;
    // A bug hunt shows its symptom; any other skeleton says what is left to do.
    EXPECT_EQ(result.symptom() != Symptom::kTodo, exercise_named(result.name).is_broken)
        << result.name;
  }
  EXPECT_THAT(gpulab({"list", GetParam()}).output,
              testing::AllOf(HasSubstr("todo"),
                             HasSubstr("check " + checked.results.exercises.at(0).name)));
}

TEST_P(EachLab, BaselinesAndTunedVersionsPassTheSameCases) {
  const Checked checked = check({GetParam(), "--baselines"});
  EXPECT_EQ(checked.process.exit_code, 0) << checked.process.output;
  EXPECT_EQ(checked.results.exercises.empty(), lab_alone().at(0).baselines.empty());
  std::set<fs::path> sources;
  for (const ExerciseResult& result : checked.results.exercises) {
    EXPECT_THAT(result.findings, testing::IsEmpty()) << result.name;
    EXPECT_THAT(result.compiler_warnings, testing::IsEmpty()) << result.name;
    sources.insert(fs::path(result.source).filename());
  }
  for (const auto& entry : fs::recursive_directory_iterator(kit.root / "solutions" / GetParam())) {
    const fs::path& file = entry.path();
    if (file.parent_path().filename() != "tuned") continue;
    EXPECT_TRUE(sources.contains(file.filename()) || file.extension() == ".hpp" ||
                file.extension() == ".cuh")
        << file << " is not in tuned.toml";
  }
}

// `./gpulab test --since` and `--all` name the labs whose every mistake is planted. With a seed,
// each other lab runs a third of its mistakes.
TEST_P(EachLab, PlantedMistakesFailForTheRightReason) {
  const char* thorough = std::getenv("GPULAB_THOROUGH_LABS");
  const char* seed = std::getenv("GPULAB_MISTAKES_SEED");
  const bool has_seed = seed != nullptr && *seed != '\0';
  std::vector<std::string> arguments{"mistakes", GetParam()};
  if (has_seed) arguments.insert(arguments.end(), {"--seed", seed});
  if (thorough == nullptr || !contains(thorough, GetParam()))
    arguments.emplace_back(has_seed ? "--share=0.33" : "--quick");
  const Finished mistakes = gpulab(arguments);
  EXPECT_EQ(mistakes.exit_code, 0) << mistakes.output;
}

INSTANTIATE_TEST_SUITE_P(Course, EachLab, testing::ValuesIn(lab_names()));

using Pictures = Workspace;

TEST_F(Pictures, APictureIsThresholded) {
  write_atomically(folder() / "my photo.pgm", "P2 3 2 255  0 99 100  101 200 7");
  const Finished grade = gpulab({"grade", "threshold_cuda", "--solutions", "--device", "sim",
                                 "--out", ".", "--image", "my photo.pgm", "--level", "100"});
  ASSERT_EQ(grade.exit_code, 0) << grade.output;
  const image::Grey out = image::decode(read_file(folder() / "my photo.threshold_cuda.png"));
  EXPECT_EQ(out.width, 3);
  EXPECT_THAT(out.pixels, testing::ElementsAre(0, 0, 0, 255, 255, 0));
}

using LibraryRows = Workspace;

TEST_F(LibraryRows, AreSaidToBeMissingFromACopyWithNoSolutions) {
  copy_labs();
  const Finished grade =
      shell("cp " + shell_word(kit.root / "solutions/02_vector_add/add_cuda.cu") +
            " labs/02_vector_add; gpulab grade add_cuda --tuned --device sim");
  EXPECT_THAT(grade.output, HasSubstr("No rows for libraries"));
}

using Compare = Workspace;

TEST_F(Compare, LeavesOutSkeletonsAndEndsOnItsVerdict) {
  copy_labs();
  const Finished none = shell("gpulab compare 02 --device sim");
  EXPECT_EQ(none.exit_code, 1);
  EXPECT_THAT(none.output, testing::StartsWith("Left out, as still to do: add_cuda, add_kokkos."));

  const Finished two =
      shell("cp " + shell_word(kit.root / "solutions/02_vector_add") + "/add_{cuda,stride}.cu " +
            "labs/02_vector_add; gpulab compare add_stride 03 --device sim");
  EXPECT_EQ(two.exit_code, 0) << two.output;
  EXPECT_THAT(two.output, HasSubstr("Left out, as still to do: matmul_cuda, matmul_kokkos,"));
  EXPECT_THAT(two.output, testing::Not(HasSubstr("gpulab::todo")));
  EXPECT_THAT(last_lines(two.output, 4), HasSubstr("Predicted for the Tesla T4 at"));
}

using ModelAnswers = Workspace;

TEST_F(ModelAnswers, ComeOnlyAfterAnAnswerOfOnesOwn) {
  copy_labs();
  const std::string show = "gpulab quiz 09 --model-answers";
  EXPECT_THAT(shell(show).output, HasSubstr("no model answers"));

  ASSERT_TRUE(shell("cp -r " + shell_word(kit.root / "solutions") + " .").succeeded());
  EXPECT_THAT(shell(show).output, testing::Not(HasSubstr("Sounds like")));
  const Finished one = shell("echo 'Swap them.' >>labs/09_transpose/answers.md; " + show);
  EXPECT_THAT(one.output, testing::ContainsRegex("First give.*Swap them.*Swap the indices"));
  EXPECT_THAT(one.output, testing::Not(HasSubstr("The tile is there")));
  EXPECT_EQ(one.exit_code, 1);
}

}  // namespace
}  // namespace gpulab
