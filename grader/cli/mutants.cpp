#include <fmt/core.h>

#include <mutex>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/selection.hpp"
#include "instructor/mutants/mutation.hpp"
#include "views/format.hpp"
#include "views/table.hpp"

namespace gpulab::cli {
namespace {

struct MutantsOptions {
  Selection selection;
  std::string only;
};

struct MutantScore {
  int broken = 0;
  int caught = 0;
  int harmless = 0;
  int survived = 0;

  std::vector<std::string> cells(const std::string& name) const {
    return {name, std::to_string(broken), std::to_string(caught), std::to_string(harmless),
            std::to_string(survived)};
  }
};

struct MutantBatch {
  const Exercise* exercise;
  std::vector<Mutant> mutants;
};

using MutantScores = std::map<const Exercise*, MutantScore>;

// Those that are listed as harmless are only counted. Each would cost a whole check.
std::vector<MutantBatch> batches_of(const Kit& kit, const Course& course, const std::string& only,
                                    MutantScores& scores) {
  std::vector<MutantBatch> batches;
  for (const Exercise* exercise : exercises_of(course)) {
    const auto harmless = read_harmless(kit.root, exercise->work.lab);
    std::size_t count = 0;
    for (Mutant& mutant : mutants_of(normalise_text(read_file(exercise->solution)))) {
      if (!contains(mutant.name, only)) continue;
      if (harmless.contains({exercise->work.name, mutant.name})) {
        ++scores[exercise].harmless;
        continue;
      }
      if (count++ % kMutantsInAProgram == 0) batches.push_back({exercise, {}});
      batches.back().mutants.push_back(std::move(mutant));
    }
  }
  return batches;
}

// Prints each survivor as soon as it is known, since a course takes many minutes.
void score_batches(const Grading& grading, const std::vector<MutantBatch>& batches,
                   MutantScores& scores) {
  std::mutex guard;
  for_each_in_parallel(batches.size(), [&](std::size_t i) {
    const auto& [exercise, mutants] = batches[i];
    show_progress(fmt::format("[{}/{}] mutants of {}", i, batches.size(), exercise->work.name));
    const std::vector<MutantOutcome> outcomes = try_mutants(grading, *exercise, mutants);
    const std::lock_guard lock(guard);
    MutantScore& score = scores[exercise];
    for (std::size_t k = 0; k < mutants.size(); ++k) {
      if (outcomes[k] != MutantOutcome::kSurvived) {
        ++(outcomes[k] == MutantOutcome::kCaught ? score.caught : score.broken);
        continue;
      }
      ++score.survived;
      show_progress("");
      fmt::print("{}:{}: survived: {}\n", format_path(exercise->solution), mutants[k].line,
                 printable(mutants[k].name));
    }
    std::fflush(stdout);
  });
  show_progress("");
}

int run_mutants(MutantsOptions options) {
  const Kit kit = find_kit();
  options.selection.solutions = true;
  const Course course = selected_course(kit, options.selection);
  const Grading grading =
      prepare_grading(kit, course, {.device = DeviceChoice::kSim}, seed_of(options.selection));
  MutantScores scores;
  score_batches(grading, batches_of(kit, course, options.only, scores), scores);

  Table table{.header = {"exercise", "do not compile", "caught", "harmless", "survived"}};
  MutantScore all;
  for (const Exercise* exercise : exercises_of(course)) {
    const MutantScore score = scores[exercise];
    table.rows.push_back(score.cells(exercise->work.name));
    all = {all.broken + score.broken, all.caught + score.caught, all.harmless + score.harmless,
           all.survived + score.survived};
  }
  if (all.broken + all.caught + all.harmless + all.survived == 0)
    throw UsageError("no mutant has that text; leave out --only");
  table.rows.push_back(all.cells("all"));
  fmt::print("{}\nSeed {}.\n", to_terminal(table), grading.seed);
  if (all.survived == 0) return kExitOk;
  fmt::print(
      "Give each survivor a case, or say in solutions/LAB/mutants.toml why it is harmless.\n");
  return kExitKitFailed;
}

}  // namespace

Subcommand mutants_command(CLI::App& app) {
  const auto options = std::make_shared<MutantsOptions>();
  CLI::App* parser = app.add_subcommand(
      "mutants", "Find holes in the cases, by changing the solutions in small ways");
  parser->footer("Examples:\n  ./gpulab mutants 02\n  ./gpulab mutants add_cuda --only threads");
  add_targets(*parser, options->selection.targets);
  add_seed_option(*parser, options->selection);
  parser->add_option("--only", options->only, "Just those whose changed line holds this text")
      ->type_name("TEXT");
  return {parser, [options] { return run_mutants(*options); }};
}

}  // namespace gpulab::cli
