#include <fmt/format.h>

#include <map>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "cli/colour.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/selection.hpp"
#include "validation/accuracy/card_times.hpp"
#include "validation/accuracy/measured_file.hpp"
#include "validation/accuracy/programs.hpp"
#include "validation/agreement/agreement.hpp"
#include "validation/device/device_checks.hpp"
#include "validation/device/model_error.hpp"
#include "validation/ratios/ratios.hpp"
#include "views/explain.hpp"
#include "views/format.hpp"

namespace gpulab::cli {
namespace {

struct TestOptions {
  Selection selection;
  std::vector<std::string> ctest;
  std::string since;
  std::size_t most_labs = SIZE_MAX;
  bool all = false;
};

// Prose and tests cannot change a verdict, so they are left out.
std::string change_in(const Kit& kit, const Words& folders, const std::string& since) {
  const Finished diff = run_process(
      {.arguments = joined({{"git", "diff", "--unified=0", "--end-of-options", since, "--"},
                            folders,
                            {":!*/mutants.toml", ":!*.md", ":!*_test.cpp"}}),
       .directory = kit.root});
  if (!diff.succeeded())
    throw UsageError("--since needs a commit of this checkout. " + last_lines(diff.output, 1));
  return diff.output;
}

// The labs in which every mistake is planted, and not just the quick ones.
std::vector<std::string> thorough_labs(const Kit& kit, const TestOptions& options) {
  std::vector<std::string> labs;
  std::multimap<std::size_t, std::string, std::greater<>> changed;
  for (const Lab& lab : read_course(kit.root)) {
    if (options.all) labs.push_back(lab.name);
    if (options.since.empty()) continue;
    if (const std::size_t size =
            change_in(kit, {"labs/" + lab.name, "solutions/" + lab.name}, options.since).size())
      changed.emplace(size, lab.name);
  }
  for (const auto& [size, lab] : changed) {
    if (labs.size() < options.most_labs) {
      labs.push_back(lab);
    } else {
      fmt::print(stderr, "gpulab: {0} changed too. Run ./gpulab mistakes {0}\n", lab);
    }
  }
  return labs;
}

int run_own_tests(const TestOptions& options) {
  const Kit kit = find_kit();
  if (kit.is_installed)
    throw UsageError(
        "only a checkout has the project's tests. Here, try: gpulab test --device sim");
  const std::vector<std::string> thorough = thorough_labs(kit, options);
  if (!kit.has_simulator()) {
    throw KitError(
        "the tests need the CUDA Toolkit and the simulator, and this build has not both. ./gpulab "
        "doctor says how to fix it");
  }
  Command ctest{.arguments = {"ctest", "--output-on-failure", "--no-tests=error", "--parallel",
                              std::to_string(core_count())},
                .directory = kit.built,
                .shares_streams = true};
  if (!painter_for(stdout).has_colour)
    ctest.environment["CLICOLOR"] = "0";  // CTest ignores NO_COLOR.
  ctest.environment["GPULAB_THOROUGH_LABS"] = fmt::format("{}", fmt::join(thorough, " "));
  if (!thorough.empty())
    fmt::print(stderr, "gpulab: planting every mistake of {}\n", fmt::join(thorough, ", "));
  // The simulator and the judges decide every lab's verdicts. The change itself chooses the share.
  const std::string change =
      options.since.empty()
          ? ""
          : change_in(kit,
                      {"common/simulator", "common/schema", "grader/harness", "grader/pipeline"},
                      options.since);
  if (!change.empty()) {
    const std::string seed =
        std::to_string(std::stoul(fingerprint(change).substr(0, 6), nullptr, 16));
    ctest.environment["GPULAB_MISTAKES_SEED"] = seed;
    fmt::print(stderr, "gpulab: planting a share of every lab's mistakes, by seed {}\n", seed);
  }
  ctest.arguments.insert(ctest.arguments.end(), options.ctest.begin(), options.ctest.end());
  return run_process(ctest).succeeded() ? kExitOk : kExitKitFailed;
}

// Returns false if it found a mistake.
bool report_sanitizer(const Grading& grading, const Course& course) {
  const fs::path sanitizer = find_sanitizer(grading.kit);
  const bool has_card = grading.backends.has_real_gpu();
  if (!has_card || sanitizer.empty()) {
    fmt::print("compute-sanitizer was skipped: {}.\n",
               has_card ? "it is not on the PATH" : "it needs a real GPU");
    return true;
  }
  const Sanitized outcome = sanitize(grading, course, sanitizer);
  if (!outcome.why_not_run.empty()) {
    fmt::print("compute-sanitizer cannot start: {}.\n", outcome.why_not_run);
    return false;
  }
  for (const ExerciseResult& failure : outcome.failures) fmt::print("{}\n", explain(failure));
  fmt::print(
      "compute-sanitizer: {} of {} runs are clean. racecheck watched only the small cases.\n",
      outcome.runs - outcome.failures.size(), outcome.runs);
  return outcome.failures.empty();
}

void report_card_times(const Grading& grading, const fs::path& file) {
  const fs::path folder = accuracy::accuracy_folder(grading.kit);
  const accuracy::CardTimes measured =
      accuracy::measure_on_card(grading.kit, grading.backends, accuracy::read_published(folder));
  fmt::print("{}", measured.text);
  if (measured.times.empty()) return;
  write_atomically(file, accuracy::measured_csv(measured.times, folder));
  fmt::print("To compare them with the model, run: gpulab accuracy --measured {}\n",
             format_path(file));
}

// Any failure here is the kit's, and so is a back end that was left out.
int test_device(Selection selection) {
  selection.solutions = true;
  Run run = check_selection(selection);
  add_tuned(run.course, run.grading.kit.root);
  const Course tuned = tuned_versions_of(run.course);
  for (const ExerciseResult& result : check_exercises(run.grading, tuned))
    run.results.exercises.push_back(result);
  measure_exercises(run.grading, run.course, run.results);
  run.results.ratios = measure_ratios(run.grading, gpu_ratios_of(run.course), kRatioSeconds);
  bool is_sound = conclude(run) == kExitOk && !any_failed(run.results.ratios);
  const fs::path folder = run.grading.kit.root / "results/device-test";
  write_reports(folder, run.results);
  for (const ExerciseResult& exercise : run.results.exercises) is_sound &= exercise.notes.empty();
  run.course.insert(run.course.end(), tuned.begin(), tuned.end());
  // Against another card's model, the errors would say nothing.
  if (!run.grading.backends.gpus_machine.empty() || !selection.backend.machine.empty())
    fmt::print("{}", to_terminal(model_error_table(run.results.measurements)));
  report_card_times(run.grading, folder / "measured.csv");
  is_sound &= report_sanitizer(run.grading, run.course);
  const agreement::Agreement comparison =
      agreement::compare_with_card(run.grading.kit, run.grading.backends, run.grading.seed);
  is_sound &= comparison.agrees;
  fmt::print("{}", comparison.text);
  fmt::print("The device test {}.\n", is_sound ? "passed" : "FAILED");
  return is_sound ? kExitOk : kExitKitFailed;
}

}  // namespace

Subcommand test_command(CLI::App& app) {
  const auto options = std::make_shared<TestOptions>();
  CLI::App* parser = app.add_subcommand(
      "test", "Run the project's own tests; with --device, every solution on that device");
  parser->footer(
      "Examples:\n  ./gpulab test\n  ./gpulab test -- -R Philox\n  ./gpulab test --device gpu");
  add_device_options(*parser, options->selection.backend);
  add_machine_option(*parser, options->selection.backend);
  parser
      ->add_option("--since", options->since,
                   "Also plant the mistakes that the changes since this commit call for")
      ->type_name("COMMIT")
      ->excludes("--device", "--stand-in");
  parser
      ->add_option("--most-labs", options->most_labs,
                   "Plant every mistake in only so many labs: those that changed most")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber)
      ->needs("--since");
  parser->add_flag("--all", options->all, "Also plant every mistake of every lab")
      ->excludes("--device", "--stand-in", "--since");
  parser->add_option("CTEST_OPTIONS", options->ctest, "For CTest, after --")
      ->excludes("--device", "--stand-in");
  return {parser, [options, parser] {
            const bool names_device = parser->count("--device") + parser->count("--stand-in") > 0;
            return names_device ? test_device(options->selection) : run_own_tests(*options);
          }};
}

}  // namespace gpulab::cli
