#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "cli/commands.hpp"
#include "cli/selection.hpp"
#include "instructor/mistakes/variants.hpp"
#include "views/explain.hpp"
#include "views/table.hpp"

namespace gpulab::cli {
namespace {

struct MistakesOptions {
  Selection selection;
  VariantChoice variants;
  bool verbose = false;
};

int run_mistakes(MistakesOptions options) {
  if (!(options.variants.share > 0 && options.variants.share <= 1))
    throw UsageError("--share takes a number above 0 and up to 1, such as 0.33");
  const Kit kit = find_kit();
  options.selection.solutions = true;
  options.variants.seed = seed_of(options.selection);
  Course course = selected_course(kit, options.selection);
  const std::vector<PlantedMistake> planted = plant_variants(kit, course, options.variants);
  if (planted.empty())
    throw UsageError("no planted mistake matches; see solutions/*/mistakes.toml");
  Grading grading =
      prepare_grading(kit, course, {.device = DeviceChoice::kSim}, options.variants.seed);
  // The first failure is the one that a student is shown, and so the one that is judged.
  grading.stops_at_first_failure = !options.verbose;
  const std::vector<const Exercise*> variants = exercises_of(course);
  std::vector<ExerciseResult> results(variants.size());
  for_each_in_parallel(variants.size(), [&](std::size_t i) {
    show_progress(fmt::format("[{}/{}] checking {}", i, variants.size(), planted[i].name));
    results[i] = check_exercise(grading, *variants[i]);
  });
  show_progress("");

  Table table{.text_columns = 5, .header = {"exercise", "variant", "status", "symptom", ""}};
  std::size_t faults = 0;
  for (std::size_t i = 0; i < planted.size(); ++i) {
    const std::string fault = fault_of(planted[i], results[i]);
    faults += fault.empty() ? 0 : 1;
    if (!fault.empty() || options.verbose)
      fmt::print("--- {}\n{}\n", planted[i].name, explain(results[i]));
    table.rows.push_back({planted[i].exercise, planted[i].name, to_string(results[i].status),
                          results[i].symptom().text(), fault.empty() ? "ok" : fault});
  }
  fmt::print("{}\nSeed {}.\n{} passed, {} failed\n", to_terminal(table), grading.seed,
             planted.size() - faults, faults);
  return faults == 0 ? kExitOk : kExitKitFailed;
}

}  // namespace

Subcommand mistakes_command(CLI::App& app) {
  const auto options = std::make_shared<MistakesOptions>();
  CLI::App* parser = app.add_subcommand(
      "mistakes", "Prove the cases: planted mistakes fail, and second solutions pass");
  parser->footer(
      "Examples:\n  ./gpulab mistakes\n  ./gpulab mistakes add_cuda --only no_bounds_test "
      "--verbose\n  ./gpulab mistakes 15 --share 0.33 --seed 1");
  add_targets(*parser, options->selection.targets);
  add_seed_option(*parser, options->selection);
  auto* only = parser->add_option("--only", options->variants.only, "Just the mistake of this name")
                   ->type_name("NAME");
  auto* quick =
      parser->add_flag("--quick", options->variants.quick, "Just those that ./gpulab test runs");
  parser
      ->add_option("--share", options->variants.share,
                   "The quick ones, and this share of each lab's others, chosen by the seed")
      ->type_name("FRACTION")
      ->excludes(only, quick);
  parser->add_flag("--verbose", options->verbose, "Show what a student would read for each");
  return {parser, [options] { return run_mistakes(*options); }};
}

}  // namespace gpulab::cli
