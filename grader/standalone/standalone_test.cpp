#include <gmock/gmock.h>

#include <csignal>

#include "base/errors.hpp"
#include "standalone/sources.hpp"
#include "standalone/summary.hpp"
#include "views/profile/advice.hpp"
#include "views/profile/profile.hpp"

namespace gpulab {
namespace {

using testing::HasSubstr;

class OwnSourcesTest : public testing::Test {
 protected:
  OwnSources find(std::string_view main, std::vector<std::string> definitions = {}) const {
    write_atomically(folder / "a.cu", main);
    return own_sources(
        {folder / "a.cu"},
        {"c++", folder / "kit", {folder / "my headers", folder / "cuda"}, std::move(definitions)});
  }

  const ScratchFolder scratch;
  const fs::path folder = fs::canonical(scratch.path());
};

TEST_F(OwnSourcesTest, AreWhatThePreprocessorReachesOutsideLibraries) {
  write_atomically(folder / "inner/b.h", "#pragma once\n#define NEXT <c.h>\n#include NEXT\n");
  write_atomically(folder / "my headers/c.h", "#include <vector>\n#include <Kokkos_Core.hpp>\n");
  write_atomically(folder / "cuda/cuda_runtime.h", "");
  const OwnSources own = find(
      "#include <cuda_runtime.h>\n#error no version\n#include \"inner/b.h\"\n#include "
      "\"absent.h\"\n");
  EXPECT_THAT(own.files, testing::ElementsAre(folder / "a.cu", folder / "inner/b.h",
                                              folder / "my headers/c.h"));
  EXPECT_TRUE(own.use_kokkos);
}

TEST_F(OwnSourcesTest, UseKokkosOnlyIfItIsReallyIncluded) {
  write_atomically(folder / "kit/views.hpp", "#include <Kokkos_Core.hpp>\n");
  EXPECT_FALSE(find("/*\n#include <Kokkos_Core.hpp>\n*/\n").use_kokkos);
  const char* optional = "#ifdef PORTABLE\n#include <views.hpp>\n#endif\n";
  EXPECT_FALSE(find(optional).use_kokkos);
  EXPECT_TRUE(find(optional, {"PORTABLE"}).use_kokkos);
  EXPECT_THAT(find(optional, {"PORTABLE"}).files, testing::ElementsAre(folder / "a.cu"));
}

SimulatorReport report_with(const std::vector<std::vector<Saving>>& savings_by_launch) {
  SimulatorReport report{.card = sim::cards_of("t4")[0].peaks()};
  for (const std::vector<Saving>& savings : savings_by_launch) {
    report.launches.push_back({.kernel = "k",
                               .lines = {{.file = "k.cu", .line = 4}},
                               .predicted = Prediction{50, 40, 70},
                               .savings = savings,
                               .allocated_bytes = 1000});
  }
  return report;
}

std::vector<Cause> causes_in(const SimulatorReport& report) {
  std::vector<Cause> causes;
  for (const Advice& advice : ranked_advice(report)) causes.push_back(advice.saving.cause);
  return causes;
}

TEST(Advice, IsTheThreeGreatestSavingsOverAllLaunches) {
  const SimulatorReport report =
      report_with({{{Cause::kAtomics, 30, "k.cu", 4}, {Cause::kSlowMath, 25}},
                   {{Cause::kSlowMath, 25}, {Cause::kDivergence, 6}, {Cause::kRegisters, 7}}});
  EXPECT_THAT(causes_in(report),
              testing::ElementsAre(Cause::kSlowMath, Cause::kAtomics, Cause::kRegisters));
  EXPECT_THAT(
      advice_text(report),
      testing::AllOf(HasSubstr("2.0 times as fast. The kernels would take 50.0 s, not 100 s"),
                     HasSubstr("2. atomics   k.cu:4")));
  EXPECT_THAT(advice_text(report_with({{{Cause::kAtomics, 4.9}}, {}})), HasSubstr("No advice"));
}

TEST(Advice, BlamesCopiesOnlyBeyondWhatTheProgramHolds) {
  SimulatorReport report = report_with({{}});
  report.predicted_call = WholeCall{.seconds = 150, .copies = 100, .kernels = 50};
  report.bytes_to_device = report.bytes_to_host = 1000;
  EXPECT_THAT(causes_in(report), testing::IsEmpty());
  report.bytes_to_host = 9000;
  EXPECT_DOUBLE_EQ(ranked_advice(report).at(0).saving.seconds, 80);
  report.predicted_call->seconds = 52;  // They overlap the kernel.
  EXPECT_THAT(causes_in(report), testing::IsEmpty());
}

TEST(Profile, GivesEachLineItsShareOverAllLaunches) {
  const ScratchFolder scratch;
  const std::string file = scratch.path() / "k.cu";
  write_atomically(file, "load();\nadd();\n");
  const auto launch = [&](double first, double second) {
    return Launch{.lines = {{.file = file, .line = 1, .predicted_seconds = first},
                            {.file = file, .line = 2, .predicted_seconds = second}},
                  .predicted = Prediction{5, 4, 6}};
  };
  const std::string text = profile_of(SimulatorReport{.launches = {launch(3, 2), launch(0, 4)}});
  EXPECT_THAT(text, testing::ContainsRegex("30%.* 1 \\| load.*60%.* 2 \\| add"));
  EXPECT_THAT(text, HasSubstr("k.cu:2, with 60% of the kernels' predicted 10.0 s"));
}

TEST(Profile, ShowsWhatTheModelChargedForEachLine) {
  const ScratchFolder scratch;
  const std::string file = scratch.path() / "k.cu";
  write_atomically(file, "load();\nadd();\n");
  const auto line = [&](int number, std::uint64_t wavefronts) {
    return LineCounters{.file = file,
                        .line = number,
                        .counters = {{Counter::kL1Wavefronts, wavefronts}},
                        .predicted_seconds = wavefronts};
  };
  const Launch launch{.kernel = "k",
                      .counters = {{Counter::kL1Wavefronts, 12}},
                      .lines = {line(1, 3), line(2, 7)},
                      .predicted = Prediction{12, 9, 15}};
  EXPECT_THAT(profile_of(SimulatorReport{.launches = {launch}}),
              testing::ContainsRegex("k +in all +line 2 +line 1\n +l1_wavefronts +12 +7 +3\n"));
}

TEST(RunSummary, NamesWhatTheModelIsUnsureOf) {
  StandaloneRun run{.cards = sim::cards_of("t4")};
  run.report.launches = {
      {.kernel = "sure", .predicted = Prediction{}},
      {.kernel = "blur", .predicted = Prediction{.caveats = {Caveat::kTextures}}}};
  EXPECT_THAT(summary_of(run),
              HasSubstr("blur is wider, because the model is unsure of: textures."));
  EXPECT_THAT(summary_of(run), testing::Not(HasSubstr("range of sure")));
}

TEST(RunSummary, GivesTheOccupancyOfTheWholeCard) {
  StandaloneRun run{.cards = sim::cards_of("t4")};
  run.report.launches = {
      {.kernel = "few", .grid = {2, 1, 1}, .block = {1024, 1, 1}, .registers = 8, .occupancy = 1},
      {.kernel = "many",
       .grid = {90, 9, 1},
       .block = {256, 1, 1},
       .registers = 99,
       .occupancy = 0.5}};
  EXPECT_THAT(summary_of(run), testing::ContainsRegex(" 5.0% \\(8 reg.* 50% \\(99 reg"));
}

TEST(RunSummary, ShowsEveryKindAndCountsWhatItHides) {
  StandaloneRun run;
  run.report.findings.assign(7, {.kind = FindingKind::kRace});
  run.report.findings.push_back({.kind = FindingKind::kUninitialized, .message = "The cause."});
  run.report.excused = {{Excuse::kSameValue, "Harmless.", {.message = "Hidden."}}};
  EXPECT_THAT(summary_of(run), testing::ContainsRegex("The cause.*2 more.*excused 1 finding"));
  EXPECT_THAT(summary_of(run), testing::Not(HasSubstr("Hidden.")));
  EXPECT_THAT(summary_of(run, {}, true), testing::ContainsRegex("same-value.*Harmless.*Hidden"));
}

TEST(NvccOptionsTest, AreTakenOutInEverySpelling) {
  Words words{"run",
              "-O2",
              "a.cu",
              "--std",
              "c++20",
              "-lineinfo",
              "-l",
              "cublas",
              "-Llib",
              "-I",
              "inc",
              "--predict",
              "-gencode",
              "arch=compute_86,code=sm_86",
              "-arch=sm_80",
              "-rdc=true",
              "-Xcompiler",
              "-Wall,-g",
              "--use_fast_math",
              "-o",
              "a",
              "--misspelt"};
  const NvccOptions options = take_nvcc_options(words);
  EXPECT_EQ(words, (Words{"run", "a.cu", "-I", "inc", "--predict", "--misspelt"}));
  EXPECT_EQ(options.for_nvcc,
            (Words{"-O2", "-std=c++20", "-Xcompiler=-Wall,-g", "-use_fast_math"}));
  EXPECT_EQ(options.for_host, (Words{"-O2", "-std=c++20", "-Wall", "-g"}));
  EXPECT_EQ(options.for_linker, (Words{"-lcublas", "-Llib"}));
  EXPECT_EQ(options.architecture, 80);
  EXPECT_TRUE(options.links_device_code);
  EXPECT_EQ(options.output, "a");
  words = {"a.cu", "-arch"};
  EXPECT_THROW(take_nvcc_options(words), UsageError);
}

TEST(RunSummary, ExcusesOnlyAFailedCheckOfASamplesResults) {
  StandaloneRun run{.exit_code = 1};
  EXPECT_EQ(run.status(), 1);
  run.report.incomplete = true;
  EXPECT_EQ(run.status(), 1);
  run.report.incomplete_on_host = true;
  EXPECT_EQ(run.status(), 0);
  EXPECT_THAT(summary_of(run), HasSubstr("output is incomplete"));
  for (const int signal : {SIGSEGV, SIGABRT}) {
    run.signal = signal;
    EXPECT_EQ(run.status(), 1);
  }
  run.signal = 0;
  run.report.findings.emplace_back();
  EXPECT_EQ(run.status(), 1);
}

}  // namespace
}  // namespace gpulab
