#include "instructor/authoring/new_lab.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "pipeline/compile/kit.hpp"

namespace gpulab::cli {

Subcommand new_lab_command(CLI::App& app) {
  const auto name = std::make_shared<std::string>();
  CLI::App* parser = app.add_subcommand("new-lab", "Start a lab of your own, from one that works");
  parser->footer("Example: ./gpulab new-lab 16_stencil");
  parser->add_option("NAME", *name, "Without a number, it takes the next one")->required();
  return {parser, [name] {
            fmt::print(
                "Wrote labs/{0} and solutions/{0}.\nIt squares an array. Make it your problem, "
                "and prove it with:\n  ./gpulab check {0} --solutions\n  ./gpulab mistakes {0}\n"
                "docs/lab-api.md describes what a lab is written with.\n",
                classroom::write_new_lab(find_kit(), *name));
            return kExitOk;
          }};
}

}  // namespace gpulab::cli
