#include "student/notebook/notebook.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/selection.hpp"
#include "views/format.hpp"

namespace gpulab::cli {
namespace {

struct NotebookOptions {
  Selection selection;
  std::string archive;
  fs::path out;
};

int notebook(const NotebookOptions& options) {
  const Kit kit = find_kit();
  std::map<fs::path, std::string> notebooks;
  for (const Lab& lab : selected_course(kit, options.selection)) {
    const fs::path file = options.out / (lab.name + ".ipynb");
    const std::string& text = notebooks[file] = notebook_of(kit, lab, options.archive);
    if (fs::exists(file) && read_file(file) != text) {
      throw UsageError(fmt::format(
          "{} may hold somebody's work. Move it away, or name another folder", file.string()));
    }
  }
  require_folder(options.out);
  for (const auto& [file, text] : notebooks) {
    write_atomically(file, text);
    fmt::print("Wrote {}\n", format_path(file));
  }
  return kExitOk;
}

}  // namespace

Subcommand notebook_command(CLI::App& app) {
  const auto options = std::make_shared<NotebookOptions>();
  CLI::App* parser =
      app.add_subcommand("notebook", "Write each lab as a notebook, for Colab or JupyterHub");
  parser->footer(
      "Example: ./gpulab notebook 02 03 --out ../notebooks --kit https://example.edu/kit.tar.gz");
  add_targets(*parser, options->selection.targets);
  parser->add_option("--out", options->out, "Where the notebooks go")->type_name("DIR")->required();
  parser
      ->add_option("--kit", options->archive,
                   "Where the notebook finds what `package` wrote (default: it uses this course)")
      ->type_name("URL");
  parser->add_flag("--solutions", options->selection.solutions,
                   "Fill the cells with the solutions, to show in class");
  return {parser, [options] { return notebook(*options); }};
}

}  // namespace gpulab::cli
