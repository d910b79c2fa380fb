#include <fmt/core.h>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/selection.hpp"
#include "course/results/store.hpp"
#include "validation/ratios/ratios.hpp"
#include "views/ratios.hpp"

namespace gpulab::cli {
namespace {

struct BenchOptions {
  Selection selection;
  int seconds = kRatioSeconds;
  fs::path json;
};

int bench(const BenchOptions& options) {
  if (!options.json.empty()) require_json_file(options.json);
  const Kit kit = find_kit();
  Course course = read_course(kit.root);
  add_tuned(course, kit.root);
  course = select_ratios(course, options.selection.targets);
  if (course.empty()) {
    throw UsageError(
        "no solutions/LAB/tuned.toml names a ratio for that, and a student's copy of the course "
        "has none; ./gpulab grade times your own files");
  }
  use_solutions(course);

  const Grading grading =
      prepare_grading(kit, course, options.selection.backend, seed_of(options.selection));
  Results results = begin_results(grading, "solutions");
  results.ratios = measure_ratios(grading, course, options.seconds);
  const Machine& machine = results.machine;
  fmt::print("{}Run on {} cores of {}{} (seed {}).\n", terminal_ratios(results.ratios),
             machine.cores, machine.cpu, machine.gpus.empty() ? "" : ", and " + machine.gpus[0],
             results.seed);
  if (!options.json.empty()) write_results(options.json, results);
  return any_failed(results.ratios) ? kExitKitFailed : kExitOk;
}

}  // namespace

Subcommand bench_command(CLI::App& app) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App* parser =
      app.add_subcommand("bench", "Time the tuned solutions beside the vendors' libraries");
  parser->footer("Examples:\n  ./gpulab bench\n  ./gpulab bench 03 --device gpu --json h100.json");
  parser->add_option("TARGET", options->selection.targets,
                     "Labs (03) or the names in the table's first column; none means all");
  add_device_options(*parser, options->selection.backend);
  add_seed_option(*parser, options->selection);
  parser
      ->add_option("--seconds", options->seconds,
                   fmt::format("How long to time each size for (default: {})", kRatioSeconds))
      ->check(CLI::Range(0, 600));
  parser->add_option("--json", options->json, "Also write the ratios to this file")
      ->type_name("FILE");
  return {parser, [options] { return bench(*options); }};
}

}  // namespace gpulab::cli
