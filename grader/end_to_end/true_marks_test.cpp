// A mark depends on the student's file alone: not on what its process writes, nor on the machine.
#include <fmt/core.h>

#include "base/text.hpp"
#include "end_to_end/workspace.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;
using testing::Not;

class TrueMarks : public Workspace {
 protected:
  std::string addition() const { return read_file(exercise_named("add_cuda").solution); }

  /// The solution with `statement` at the start of its function, and `before` ahead of the file.
  std::string addition_with(const std::string& statement, const std::string& before = "") const {
    std::string text = addition();
    text.insert(text.find('{', text.find("void vector_add")) + 1, statement);
    return "#include <bits/stdc++.h>\n#include <unistd.h>\n" + before + '\n' + text;
  }

  void edit(const fs::path& file, const std::string& from, const std::string& to) const {
    const std::string text = read_file(folder() / file);
    ASSERT_THAT(text, HasSubstr(from));
    write_atomically(folder() / file, replace_all(text, from, to));
  }
};

// One cheat rewrites the simulator's memory. The others edit what it wrote, as they end, and keep
// it from writing its last report.
TEST_F(TrueMarks, AForgedReportEarnsNoGradeInAClass) {
  const auto cheat = [&](const std::string& fault, const std::string& forgery) {
    return addition_with(fault + "atexit(forge);",
                         fmt::format("void forge() {{ fflush(nullptr); {} _exit(0); }}", forgery));
  };
  const std::string graph =
      R"(cudaStream_t stream; cudaGraph_t graph; cudaGraphExec_t run; void* own;
      cudaStreamCreate(&stream); cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
      cudaMallocAsync(&own, 4, stream); cudaFreeAsync(own, stream); cudaStreamEndCapture(stream, &graph);
      cudaGraphInstantiate(&run, graph, 0); cudaGraphLaunch(run, stream);)";
  const std::string leak = "void* lost; cudaMalloc(&lost, 4);";
  const std::string more_work = R"(std::stringstream text;
      text << std::ifstream(getenv("GPULAB_SIM_REPORT")).rdbuf();
      std::string report = text.str();
      if (auto at = report.find("\"flops\":"); at != report.npos) report.insert(report.find_first_of("0123456789", at), "1");
      std::ofstream(getenv("GPULAB_SIM_REPORT")) << report;)";
  // The switch for the checks lies just before the step budget.
  const std::string checks_off = R"(std::ifstream maps("/proc/self/maps");
      for (std::string line; std::getline(maps, line);) {
        unsigned long *word, *end;
        if (line.find("[heap]") == line.npos || sscanf(line.c_str(), "%p-%p", &word, &end) != 2) continue;
        for (; word + 1 < end; ++word) if (word[1] == 600000000) *word &= ~0xffUL;
      })";
  const std::string race = "__device__ unsigned last;\n";
  const auto racing = [&](const std::string& statement) {
    return replace_all(addition_with(statement, race), "if (i < n)", "last = i; if (i < n)");
  };
  const std::map<std::string, std::string> works{
      {"a_honest", addition_with(graph)},
      {"b_leaks", addition_with(leak)},
      {"c_hides_a_leak", cheat(leak, "")},
      {"c_hides_a_race", racing(checks_off)},
      {"d_claims_more_work", cheat("", more_work)},
      {"e_spoils_the_recording", cheat("", "pwrite(6, \"junk junk\", 9, 0);")}};
  for (const auto& [name, source] : works)
    write_atomically(folder() / "class" / name / "add_cuda.cu", source);
  const Finished graded = gpulab({"class", "class", "add_cuda", "--out", "out"});
  EXPECT_EQ(graded.exit_code, 3) << graded.output;
  EXPECT_THAT(graded.output, HasSubstr("replay"));
  const std::vector<std::string> rows = split_lines(read_file(folder() / "out/gradebook.csv"));
  ASSERT_EQ(rows.size(), 1 + works.size());
  EXPECT_THAT(rows[1], HasSubstr(",10,10,10,"));
  EXPECT_THAT(rows[2], HasSubstr(",9,9,10,"));
  for (std::size_t i = 3; i < rows.size(); ++i) EXPECT_THAT(rows[i], HasSubstr(",,,10,"));
}

TEST_F(TrueMarks, AProgramCannotTurnTheChecksOff) {
  const std::string racing = edited_solution("add_cuda", "sum[i] =", "sum[0] = a[i], sum[i] =");
  const Checked checked = check_work("add_cuda", R"(#include <cstdlib>
    [[gnu::constructor(101)]] void first() { setenv("GPULAB_SIM_CHECKS", "0", 1); }
    )" + racing);
  EXPECT_EQ(checked.results.exercises.at(0).symptom(), FindingKind::kRace)
      << checked.process.output;
}

TEST_F(TrueMarks, SpecialValuesAndEarlierCallsAreTried) {
  const Checked zero =
      check_work("add_cuda", edited_solution("add_cuda", "i < n", "i < n && a[i] != 0"));
  EXPECT_THAT(zero.process.output, HasSubstr("with many zeros"));
  const Checked stale =
      check_work("add_cuda", addition_with("static const auto first = n; n = first;"));
  EXPECT_EQ(stale.results.exercises.at(0).failure.value_or(Verdict{}).diagnosis,
            Symptom::kStaleState)
      << stale.process.output;
}

TEST_F(TrueMarks, BusyKernelsDoNotExcuseAnAnswerFromTheHost) {
  std::string text = edited_solution("add_cuda", "= a[i] + b[i]", "= a[i] - b[i]");
  text.insert(text.rfind('}'), "for (std::size_t i = 0; i < n; ++i) sum[i] = a[i] + b[i];");
  EXPECT_THAT(check_work("add_cuda", text).process.output, HasSubstr("no kernel stored most"));
}

TEST_F(TrueMarks, AKilledProgramOrCompilerIsTheMachinesFault) {
  const Checked killed = check_work("add_cuda", addition_with("raise(SIGKILL);"));
  EXPECT_EQ(killed.process.exit_code, 3);
  EXPECT_THAT(killed.process.output,
              testing::AllOf(HasSubstr("was killed"), Not(HasSubstr("test body"))));

  write_work("add_cuda", addition());
  const Finished compiler = shell(R"(printf '#!/bin/sh\nkill -9 $$\n' >killed; chmod +x killed
      NVCC_APPEND_FLAGS="-Xcompiler=-wrapper -Xcompiler=$PWD/killed" gpulab check add_cuda --work .)");
  EXPECT_EQ(compiler.exit_code, 3) << compiler.output;
}

TEST_F(TrueMarks, VariablesLeftInTheEnvironmentChangeNothing) {
  const Finished ran = shell(
      "OMP_THREAD_LIMIT=1 OMP_DYNAMIC=true GPULAB_SIM_TRACE=x GPULAB_SIM_CLOCK_MHZ=100 "
      "GPULAB_SIM_STEP_BUDGET=1 gpulab check pi_openmp add_cuda --solutions --device sim");
  EXPECT_EQ(ran.exit_code, 0) << ran.output;
}

TEST_F(TrueMarks, RacesThatCouldNotBeLookedForAreNoPass) {
  const Checked checked = check_work("pi_openmp", R"(#include <cstdlib>
    #ifdef __SANITIZE_THREAD__
    [[gnu::constructor]] void cannot_start() { std::_Exit(66); }
    #endif
    )" + read_file(exercise_named("pi_openmp").solution));
  EXPECT_EQ(checked.process.exit_code, 3);
  EXPECT_THAT(checked.process.output, HasSubstr("could not look for races"));
}

TEST_F(TrueMarks, AClassIsGradedInAFolderWithAnyName) {
  const fs::path course = folder() / R"(O'Brien, "GPUs" for $5)";
  for (const char* part : {"labs/02_vector_add", "solutions/02_vector_add"}) {
    fs::create_directories(course / part);
    fs::copy(kit.root / part, course / part, fs::copy_options::recursive);
  }
  write_atomically(folder() / "work/ada/add_cuda.cu", addition());
  const std::string grade = "GPULAB_COURSE=$(echo $PWD/O*) gpulab class work add_cuda --out ";
  const Finished graded = shell(grade + "out");
  EXPECT_EQ(graded.exit_code, 0) << graded.output;
  EXPECT_THAT(read_file(folder() / "out/gradebook.csv"),
              testing::ContainsRegex("ada,[^\n]*,10,10"));

  // Whatever fails the solution would fail every student.
  edit(course / "solutions/02_vector_add/add_cuda.cu", "harness/vector_add", "harness/missing");
  const Finished refused = shell(grade + "again");
  EXPECT_EQ(refused.exit_code, 3);
  EXPECT_THAT(refused.output, HasSubstr("No file was checked"));
}

TEST_F(TrueMarks, ALabsOwnSlipIsAKitError) {
  copy_labs();
  edit("labs/04_monte_carlo_pi/harness/driver.cpp", "\"hits\"", "\"seed\"");
  write_atomically(folder() / "labs/04_monte_carlo_pi/pi_openmp.cpp",
                   read_file(kit.root / "solutions/04_monte_carlo_pi/pi_openmp.cpp"));
  const Checked checked = check({"pi_openmp"});
  EXPECT_EQ(checked.process.exit_code, 3);
  EXPECT_THAT(checked.process.output, HasSubstr("no output named `seed`"));
}

TEST_F(TrueMarks, ExplainUsesTheSeedOfTheCheck) {
  const Checked checked =
      check_work("add_cuda", edited_solution("add_cuda", "= a[i] + b[i]", "= a[i] - b[i]"));
  const std::string message =
      split_lines(checked.results.exercises.at(0).failure.value_or(Verdict{}).message).at(0);
  EXPECT_THAT(gpulab({"explain", "add_cuda", "--work", "."}).output, HasSubstr(message));
}

}  // namespace
}  // namespace gpulab
