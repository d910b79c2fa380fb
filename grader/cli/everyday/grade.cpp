#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/lab_options.hpp"
#include "cli/outputs.hpp"
#include "cli/selection.hpp"
#include "image/image.hpp"
#include "pipeline/check/scoring.hpp"
#include "pipeline/measure/roofline.hpp"
#include "views/format.hpp"
#include "views/runs.hpp"

namespace gpulab::cli {
namespace {

struct GradeOptions {
  Selection selection;
  fs::path out;
  fs::path image;
  bool tuned = false;
};

// Refuses a bad picture at once, and hands the cases a plain grey one.
fs::path prepare_picture(const GradeOptions& options, const fs::path& scratch) {
  bool is_wanted = false;
  for (const Lab& lab : selected_course(find_kit(), options.selection)) {
    for (const Exercise& exercise : lab.exercises) is_wanted |= !exercise.picture.empty();
  }
  if (!is_wanted)
    throw UsageError(
        "none of these exercises takes a picture; name no target, or leave out --image");
  try {
    write_atomically(scratch / "grey.png",
                     image::encode_png(image::decode(read_file(options.image, 512 * kMiB))));
  } catch (const image::BadImage& error) {
    throw UsageError(fmt::format("{}: {}", options.image.string(), error.what()));
  }
  return scratch / "grey.png";
}

// Returns the files written.
std::vector<fs::path> process_pictures(Run& run, const GradeOptions& options,
                                       const fs::path& grey) {
  std::vector<fs::path> written;
  auto result = run.results.exercises.begin();
  for (const Lab& lab : run.course) {
    for (const Exercise& exercise : lab.exercises) {
      ExerciseResult& own = *result++;
      if (exercise.picture.empty() || !own.is_right()) continue;
      const fs::path out =
          options.out / fmt::format("{}.{}.png", options.image.stem().string(), own.name);
      const Verdict verdict =
          process_picture(run.grading, exercise, grey, out, settings_for(lab, run.grading.options));
      if (verdict.passed()) {
        written.push_back(out);
      } else {
        fail_at_scale(own, verdict);
      }
    }
  }
  return written;
}

// Kokkos takes minutes to build, so grading one CUDA exercise of a lab does not ask for it.
bool needs_kokkos_for_a_pair(const Selection& selection) {
  const Course whole = read_course(find_kit().root);
  for (const Lab& lab : select_targets(whole, selection.targets)) {
    if (lab.exercises.size() < std::ranges::find(whole, lab.name, &Lab::name)->exercises.size())
      continue;
    for (const DeclaredPair& pair : lab.pairs) {
      if (fs::exists(lab.find(pair.benchmark, pair.kokkos)->source)) return true;
    }
  }
  return false;
}

int grade(GradeOptions options, const CLI::App& parser) {
  if (options.out.empty()) {
    require_folder(options.out = find_kit().root / "results");  // All that is in it is ours.
  } else {
    require_report_folder(options.out);
    require_json_file(options.out / "results.json");
  }
  const ScratchFolder scratch;
  const fs::path grey =
      options.image.empty() ? fs::path() : prepare_picture(options, scratch.path());
  const GivenOptions given = checked_lab_options(parser, options.selection);

  options.selection.also_kokkos = needs_kokkos_for_a_pair(options.selection);
  Run run = check_selection(options.selection);
  run.grading.options = given;
  const auto pictures =
      grey.empty() ? std::vector<fs::path>() : process_pictures(run, options, grey);
  if (options.tuned) {
    add_tuned(run.course, run.grading.kit.root);
  } else if (drop_libraries(run.course)) {
    run.results.unmeasured.emplace_back("For rows of libraries and tuned versions, add --tuned.");
  }
  measure_exercises(run.grading, run.course, run.results);
  measure_roofs(run.grading, run.results);
  quote_source_lines(run.results);
  const int status = conclude(run);
  write_reports(options.out, run.results);
  for (const fs::path& picture : pictures) fmt::print("Wrote {}\n", format_path(picture));
  if (!grey.empty() && pictures.empty())
    fmt::print("No picture was written: an exercise must pass first.\n");
  return status;
}

}  // namespace

Subcommand grade_command(CLI::App& app) {
  const auto options = std::make_shared<GradeOptions>();
  CLI::App* parser = app.add_subcommand("grade", "Check, score and benchmark; write the results");
  parser->footer("Examples:\n  ./gpulab grade --solutions\n  ./gpulab grade 05 --image photo.jpg");
  add_targets(*parser, options->selection.targets);
  add_selection_options(*parser, options->selection);
  add_machine_option(*parser, options->selection.backend);
  parser->add_flag("--tuned", options->tuned,
                   "Also measure the libraries and the tuned versions in solutions/");
  parser->add_option("--out", options->out, "Where the results go (default: results/)")
      ->type_name("DIR");
  parser
      ->add_option("--image", options->image,
                   "Send this PNG, JPEG or PGM through the exercises that take a picture")
      ->type_name("FILE");
  parser->preparse_callback([parser](std::size_t /*words*/) { declare_lab_options(*parser); });
  return {parser, [options, parser] { return grade(*options, *parser); }};
}

}  // namespace gpulab::cli
