#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/colour.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/selection.hpp"
#include "course/results/store.hpp"
#include "pipeline/check/scoring.hpp"
#include "views/compare/compare_page.hpp"
#include "views/compare/discussion.hpp"
#include "views/compare/slides_page.hpp"
#include "views/compare/terminal.hpp"
#include "views/explain.hpp"
#include "views/format.hpp"
#include "views/runs.hpp"

namespace gpulab::cli {
namespace {

struct CompareOptions {
  Selection selection;
  fs::path out;
  fs::path slides;
  bool figures_only = false;
};

using PairsByLab = std::map<std::string, std::vector<Pair>>;

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 120;
}

fs::path page_of(const CompareOptions& options, const std::string& lab) {
  return options.out / fmt::format("compare-{}.html", lab);
}

bool is_started(const Exercise& exercise) {
  return fs::exists(exercise.work.source) && !is_untouched(exercise);
}

// Takes out each pair that has one of `unfinished` in it, and adds those to `left_out`.
void leave_out(PairsByLab& by_lab, const std::set<std::string>& unfinished,
               std::set<std::string>& left_out) {
  for (auto& [lab, pairs] : by_lab) {
    std::erase_if(pairs, [&](const Pair& pair) {
      for (const std::string& side : {pair.left, pair.right}) {
        if (unfinished.contains(side)) left_out.insert(side);
      }
      return unfinished.contains(pair.left) || unfinished.contains(pair.right);
    });
  }
}

// The pairs' exercises. The slides need the best version too, and a pair of two references is
// measured only beside an exercise: both take all of the benchmark's exercises.
void select_exercises(CompareOptions& options, const Course& course, const PairsByLab& by_lab) {
  Selection& selection = options.selection;
  selection.targets.clear();
  for (const Lab& lab : course) {
    for (const Pair& pair : by_lab.at(lab.name)) {
      const bool takes_all = !options.slides.empty() || (find_exercise(lab, pair.left) == nullptr &&
                                                         find_exercise(lab, pair.right) == nullptr);
      selection.also_kokkos |= lab.find(pair.benchmark, pair.right)->model == Model::kKokkos;
      for (const Exercise& exercise : lab.exercises) {
        const Implementation& work = exercise.work;
        if (work.name == pair.left || work.name == pair.right ||
            (takes_all && work.benchmark == pair.benchmark && is_started(exercise)))
          selection.targets.push_back(work.name);
      }
    }
  }
}

Run check_and_measure(const CompareOptions& options) {
  Run run = check_selection(options.selection);
  if (options.slides.empty()) {
    // Only the slides ask for the best version on each side.
    drop_libraries(run.course);
  } else if (options.selection.solutions) {
    add_tuned(run.course, run.grading.kit.root);
  }
  count_registers(run.grading);
  measure_exercises(run.grading, run.course, run.results);
  quote_source_lines(run.results);
  return run;
}

LabSlides gather_lab(const Run& run, const Lab& lab, const std::vector<Pair>& pairs) {
  LabSlides slides{lab.name, lab.title, lab.lesson};
  const fs::path notes = run.grading.kit.root / "solutions" / lab.name / "teaching.md";
  if (fs::exists(notes)) slides.discussion = discussion_in(normalise_text(read_file(notes)));
  for (const Pair& pair : pairs)
    slides.comparisons.push_back(gather_comparison(run.grading, lab, run.results, pair));
  return slides;
}

void print_details(const CompareOptions& options, const Run& run,
                   const std::vector<LabSlides>& labs) {
  for (const LabSlides& lab : labs) {
    for (const Comparison& comparison : lab.comparisons) {
      fmt::print("{}: {} beside {}\n\n", lab.name, comparison.right.name, comparison.left.name);
      if (!options.figures_only)
        fmt::print("{}\n", steps_to_terminal(comparison, terminal_columns()));
      fmt::print("{}", figures_to_terminal(comparison));
    }
  }
  bool are_right = true;
  for (const ExerciseResult& exercise : run.results.exercises) {
    if (exercise.is_right() || exercise.status == Status::kTodo) continue;
    fmt::print("{}\n", explain(exercise, painter_for(stdout)));
    are_right = false;
  }
  if (!are_right)
    fmt::print("Counts and times need exercises that pass. --solutions shows the kit's own.\n");
}

void write_pages(const CompareOptions& options, const Run& run,
                 const std::vector<LabSlides>& labs) {
  const auto write = [](const fs::path& file, const std::string& html) {
    write_atomically(file, html);
    fmt::print("Wrote {}\n", format_path(file));
  };
  for (const LabSlides& lab : labs) {
    if (!lab.comparisons.empty())
      write(page_of(options, lab.name), comparison_page(lab.comparisons, run.results));
  }
  if (!options.slides.empty()) write(options.slides, slides_page(labs, run.results));
}

void print_left_out(const std::set<std::string>& names) {
  if (names.empty()) return;
  fmt::print("Left out, as still to do: {}. --solutions shows the kit's own.\n",
             fmt::join(names, ", "));
}

int compare(CompareOptions options) {
  const Kit kit = find_kit();
  Selection whole_labs = options.selection;
  PairsByLab by_lab =
      choose_pairs(read_course(kit.root), whole_labs.targets, options.selection.solutions);
  if (options.out.empty()) options.out = kit.root / "results";
  if (!options.slides.empty()) require_page_file(options.slides);
  whole_labs.targets.clear();
  for (const auto& [lab, pairs] : by_lab) {
    require_page_file(page_of(options, lab));
    whole_labs.targets.push_back(lab);
  }
  const Course course = selected_course(kit, whole_labs);

  std::set<std::string> unfinished;
  std::set<std::string> left_out;
  for (const Exercise* exercise : exercises_of(course)) {
    if (!is_started(*exercise)) unfinished.insert(exercise->work.name);
  }
  leave_out(by_lab, unfinished, left_out);
  select_exercises(options, course, by_lab);
  if (options.selection.targets.empty()) {
    print_left_out(left_out);
    return kExitFallsShort;
  }

  const Run run = check_and_measure(options);
  for (const ExerciseResult& exercise : run.results.exercises) {
    if (exercise.status == Status::kTodo) unfinished.insert(exercise.name);
  }
  leave_out(by_lab, unfinished, left_out);
  std::vector<LabSlides> labs;
  labs.reserve(course.size());
  for (const Lab& lab : course) labs.push_back(gather_lab(run, lab, by_lab.at(lab.name)));

  print_details(options, run, labs);
  print_left_out(left_out);
  write_pages(options, run, labs);
  add_to_history(run.grading.kit.history(), run.results);
  for (const LabSlides& lab : labs) {
    for (const Comparison& comparison : lab.comparisons)
      fmt::print("{}", verdict_to_terminal(comparison));
  }
  return exit_code_of(run.results);
}

}  // namespace

Subcommand compare_command(CLI::App& app) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App* parser = app.add_subcommand("compare", "Show Kokkos beside CUDA: sources and figures");
  parser->footer(
      "Examples:\n  ./gpulab compare 02 --solutions\n  ./gpulab compare matmul_cuda matmul_tiled\n"
      "  ./gpulab compare 02 03 --solutions --slides lecture.html");
  parser
      ->add_option("TARGET", options->selection.targets,
                   "Labs (02, vector_add), or one or two exercises")
      ->required();
  add_selection_options(*parser, options->selection);
  add_machine_option(*parser, options->selection.backend);
  parser->add_flag("--figures", options->figures_only, "Print only the figures, not the sources");
  parser->add_option("--out", options->out, "Where the page goes (default: results/)")
      ->type_name("DIR");
  parser
      ->add_option("--slides", options->slides, "Also write the class discussion, for a projector")
      ->type_name("FILE.html");
  return {parser, [options] { return compare(*options); }};
}

}  // namespace gpulab::cli
