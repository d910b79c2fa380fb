#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/colour.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/selection.hpp"
#include "course/results/store.hpp"
#include "pipeline/check/one_case.hpp"
#include "pipeline/check/scoring.hpp"
#include "student/attempts.hpp"
#include "student/sweep.hpp"
#include "views/explain.hpp"
#include "views/profile/profile.hpp"
#include "views/ptx_line.hpp"
#include "views/table.hpp"

namespace gpulab::cli {
namespace {

struct CheckOptions {
  Selection selection;
  fs::path json;
  bool profile = false;
  bool shows_output = false;
  std::vector<int> size;
  Words definitions;
  Words sweeps;
  int ptx_line = 0;
};

void print_profile(const std::string& name, const ExercisePrediction& prediction) {
  if (!prediction.why_none.empty()) {
    fmt::print("\n{} has no profile: {}.\n", printable(name), printable(prediction.why_none));
    return;
  }
  fmt::print("\nThe profile of {}, at size {}\n{}", printable(name), printable(prediction.size),
             profile_of(prediction.report));
}

void print_output(const std::string& name, const std::string& printed) {
  fmt::print("\n{}: {}", printable(name),
             printed.empty() ? "It printed nothing.\n" : printable(printed));
}

int check_size(const CheckOptions& options) {
  const Selection& selection = options.selection;
  const std::vector<int>& size = options.size;
  const Kit kit = find_kit();
  const Course course = selected_course(kit, selection);
  Exercise exercise = only_exercise(course, "--size");
  exercise.work.definitions = trial_definitions(options.definitions, {})[0];
  OneCase tried =
      try_size(prepare_grading(kit, course, selection.backend, seed_of(selection)), exercise, size);
  if (tried.verdict.passed()) tried.verdict.input = fmt::format("size {}", fmt::join(size, "×"));
  if (options.shows_output) tried.verdict.output.clear();
  fmt::print("{}", explain(exercise.work.name, tried.verdict, painter_for(stdout)));
  if (options.shows_output) print_output(exercise.work.name, tried.printed);
  fmt::print("\nOne size earns no points: for those, leave out --size.\n");
  return tried.status();
}

int show_ptx(const CheckOptions& options) {
  const Kit kit = find_kit();
  const Course course = selected_course(kit, options.selection);
  Implementation work = only_exercise(course, "--ptx").work;
  work.definitions = trial_definitions(options.definitions, {})[0];
  const Grading grading = prepare_grading(kit, course, options.selection.backend, 0);
  const std::vector<Backend>& backends = grading.backends.by_model.at(work.model);
  if (backends.empty() || backends[0].subject.device != Device::kSim)
    throw UsageError(work.name + " is not built for the simulator, so it has no PTX to show");
  const Built built = build_driver(
      grading.kit, for_timing(grading.kit, grading.backends, backends[0]).target, work);
  if (built.failure) {
    fmt::print("{}", explain(work.name, *built.failure, painter_for(stdout)));
    return OneCase{*built.failure}.status();
  }
  const int line = options.ptx_line;
  const std::string ptx = ptx_of_line(read_file(built.program), work.source, line);
  if (ptx.empty()) {
    fmt::print(
        "Line {} of {} has no PTX: it is no device code, or the compiler merged it into "
        "another line.\n",
        line, printable(work.source.filename().string()));
  } else {
    fmt::print("{}", printable(fmt::format("{:>4} | {}\n{}", line, source_line({work.source, line}),
                                           ptx)));
  }
  return kExitOk;
}

// Each trial is a copy of the exercise, so that they are all built and checked side by side.
int check_trials(const CheckOptions& options) {
  const std::vector<Words> trials = trial_definitions(options.definitions, options.sweeps);
  const Kit kit = find_kit();
  Course course = selected_course(kit, options.selection);
  const Exercise exercise = only_exercise(course, options.sweeps.empty() ? "-D" : "--sweep");
  std::erase_if(course, [](const Lab& lab) { return lab.exercises.empty(); });
  course[0].exercises.assign(trials.size(), exercise);
  for (std::size_t i = 0; i < trials.size(); ++i)
    course[0].exercises[i].work.definitions = trials[i];
  const Grading grading =
      prepare_grading(kit, course, options.selection.backend, seed_of(options.selection));
  const Results results{.exercises = check_exercises(grading, course)};
  const auto predictions = predict_exercises(grading, course, results.exercises);

  const Painter painter = painter_for(stdout);
  const std::size_t named = options.sweeps.empty() ? trials[0].size() : options.sweeps.size();
  fmt::print("{}",
             to_terminal(sweep_table(trials, named, results.exercises, predictions), painter));
  // One explanation is enough, and that of a wrong answer matters most.
  auto shown = std::ranges::find(results.exercises, false, &ExerciseResult::is_right);
  if (trials.size() == 1) shown = results.exercises.begin();
  if (shown != results.exercises.end()) {
    if (const std::string explanation = explain(*shown, painter); !explanation.empty()) {
      fmt::print("\nWith {}:\n{}", fmt::join(trials[shown - results.exercises.begin()], " "),
                 explanation);
    }
  }
  if (options.shows_output) print_output(exercise.work.name, results.exercises[0].printed);
  if (options.profile) print_profile(exercise.work.name, predictions[0]);
  fmt::print("\nA trial earns no points: for those, put the value in your file (seed {}).\n",
             grading.seed);
  return exit_code_of(results);
}

int check_for_points(const CheckOptions& options) {
  if (!options.json.empty()) require_json_file(options.json);
  const Run run = check_selection(options.selection);
  if (!options.json.empty()) write_results(options.json, run.results);
  const int status = conclude(run);
  const std::vector<ExerciseResult>& exercises = run.results.exercises;
  for (const ExerciseResult& exercise : exercises) {
    if (options.shows_output) print_output(exercise.name, exercise.printed);
  }
  std::fflush(stdout);  // The verdict does not wait for a prediction.
  std::vector<ExercisePrediction> predictions;
  if (options.profile) predictions = predict_exercises(run.grading, run.course, exercises);
  for (std::size_t i = 0; i < predictions.size(); ++i)
    print_profile(exercises[i].name, predictions[i]);
  fmt::print("{}", keep_attempts(run.grading, run.course, run.results, std::move(predictions)));
  return status;
}

}  // namespace

Subcommand check_command(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App* parser = app.add_subcommand("check", "Check and score exercises, with no benchmark");
  parser->footer(
      "Examples:\n  ./gpulab check add_cuda\n  ./gpulab check matmul_tiled --profile\n  ./gpulab "
      "check matmul_cuda --size 3x2x4 --show-output\n  ./gpulab check nbody_cuda --sweep "
      "BLOCK=64,128,256");
  add_targets(*parser, options->selection.targets);
  add_selection_options(*parser, options->selection);
  add_machine_option(*parser, options->selection.backend);
  parser
      ->add_flag("--baselines", options->selection.baselines,
                 "Check the labs' baselines and tuned versions instead")
      ->excludes("--solutions", "--work");
  parser
      ->add_flag("--profile", options->profile,
                 "Show where the predicted time goes, and what to change first")
      ->excludes("--baselines");
  parser->add_option("--json", options->json, "Also write the results to this file")
      ->type_name("FILE");
  add_size_option(*parser, options->size)->excludes("--baselines", "--profile", "--json");
  parser->add_flag("--show-output", options->shows_output,
                   "Show what the first case to print did, even if it passes");
  parser->add_option("-D", options->definitions, "Try it with this macro; that earns no points")
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false)
      ->excludes("--baselines", "--json");
  parser->add_option("--sweep", options->sweeps, "Try each value of a macro, in one table")
      ->type_name("NAME=A,B,C")
      ->allow_extra_args(false)
      ->excludes("--baselines", "--json", "--size", "--profile", "--show-output");
  parser->add_option("--ptx", options->ptx_line, "Only show the PTX that this line compiles to")
      ->type_name("LINE")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->excludes("--baselines", "--json", "--size", "--profile", "--show-output", "--sweep");
  return {parser, [options] {
            const bool is_a_trial = !options->definitions.empty() || !options->sweeps.empty();
            if (is_a_trial && !find_kit().can_compile())
              throw UsageError("this package compiles nothing; leave out -D and --sweep");
            if (options->ptx_line != 0) return show_ptx(*options);
            if (!options->size.empty()) return check_size(*options);
            return is_a_trial ? check_trials(*options) : check_for_points(*options);
          }};
}

}  // namespace gpulab::cli
