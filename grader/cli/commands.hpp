/// @file
/// The subcommands. Each file declares its options and says what to run. To add one, declare it
/// here, name it in `everyday/command_line.cpp`, and give its footer an example, which a test
/// parses.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

namespace gpulab::cli {

struct Subcommand {
  CLI::App* parser;
  std::function<int()> run;                       ///< Returns the exit status.
  std::vector<std::string>* passed_on = nullptr;  ///< If set, it gets the words after `--`.
  /// If set, it takes out the words before that which CLI11 could not parse.
  std::function<void(std::vector<std::string>&)> take_own_words;
};

// These lie in everyday/. The launcher builds a program of them alone, so that a student starts
// sooner.
Subcommand grade_command(CLI::App& app);
Subcommand check_command(CLI::App& app);
Subcommand list_command(CLI::App& app);
Subcommand watch_command(CLI::App& app);
Subcommand hint_command(CLI::App& app);
Subcommand explain_command(CLI::App& app);
Subcommand reset_command(CLI::App& app);
Subcommand setup_command(CLI::App& app);
Subcommand doctor_command(CLI::App& app);

// The rest are weak, so that they are null in a program without them. These lie in student/, and
// make the next program.
[[gnu::weak]] Subcommand run_command(CLI::App& app);
[[gnu::weak]] Subcommand compare_command(CLI::App& app);
[[gnu::weak]] Subcommand notebook_command(CLI::App& app);
[[gnu::weak]] Subcommand quiz_command(CLI::App& app);

[[gnu::weak]] Subcommand submit_command(CLI::App& app);
[[gnu::weak]] Subcommand export_command(CLI::App& app);
[[gnu::weak]] Subcommand mistakes_command(CLI::App& app);
[[gnu::weak]] Subcommand mutants_command(CLI::App& app);
[[gnu::weak]] Subcommand bench_command(CLI::App& app);
[[gnu::weak]] Subcommand accuracy_command(CLI::App& app);
[[gnu::weak]] Subcommand class_command(CLI::App& app);
[[gnu::weak]] Subcommand term_command(CLI::App& app);
[[gnu::weak]] Subcommand handout_command(CLI::App& app);
[[gnu::weak]] Subcommand new_lab_command(CLI::App& app);
[[gnu::weak]] Subcommand skeletons_command(CLI::App& app);
[[gnu::weak]] Subcommand gradescope_command(CLI::App& app);
[[gnu::weak]] Subcommand report_command(CLI::App& app);
[[gnu::weak]] Subcommand init_command(CLI::App& app);
[[gnu::weak]] Subcommand manual_command(CLI::App& app);
[[gnu::weak]] Subcommand completion_command(CLI::App& app);
[[gnu::weak]] Subcommand test_command(CLI::App& app);
[[gnu::weak]] Subcommand package_command(CLI::App& app);

}  // namespace gpulab::cli
