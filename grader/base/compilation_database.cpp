#include "base/compilation_database.hpp"

#include "base/json.hpp"
#include "schema/json_fields.hpp"

namespace gpulab {

GPULAB_JSON_WITH_DEFAULTS(CompileCommand, directory, file, command, arguments, output)

std::vector<CompileCommand> parse_compilation_database(std::string_view text) {
  std::vector<CompileCommand> commands;
  json_fields::read_value(parse_json(text), commands);
  return commands;
}

std::string compilation_database_text(const std::vector<CompileCommand>& commands) {
  Json entries = Json::array();
  for (const CompileCommand& command : commands) {
    Json& entry = entries.emplace_back();
    to_json(entry, command);
    entry.erase(command.command.empty() ? "command" : "arguments");
    if (command.output.empty()) entry.erase("output");
  }
  return to_text(entries);
}

}  // namespace gpulab
