/// @file
/// `compile_commands.json`, from which an editor learns how each file is compiled.
#pragma once

#include <string>
#include <vector>

namespace gpulab {

/// One entry. It has either `command` or `arguments`, and an empty field is not written.
struct CompileCommand {
  std::string directory;
  std::string file;
  std::string command;
  std::vector<std::string> arguments;
  std::string output;
};

std::vector<CompileCommand> parse_compilation_database(std::string_view text);
std::string compilation_database_text(const std::vector<CompileCommand>& commands);

}  // namespace gpulab
