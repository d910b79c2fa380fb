#include "instructor/mutants/versions.hpp"

#include <fmt/format.h>

#include <regex>

#include "base/text.hpp"

namespace gpulab {
namespace {

struct ContractFunction {
  std::string name;
  std::string signature;
  std::string arguments;  // Its parameters' names.
};

std::vector<ContractFunction> contract_functions(const std::string& source,
                                                 const std::string& contracts) {
  static const std::regex definition(R"(\n([a-zA-Z][^\n(]* (\w+)\(([^()]*)\)) \{)");
  static const std::regex parameter(R"([^,]*\b(\w+)(,|$))");
  std::vector<ContractFunction> functions;
  for (std::sregex_iterator match(source.begin(), source.end(), definition);
       match != std::sregex_iterator(); ++match) {
    const std::regex declaration(R"(\n\w[^\n(]* )" + match->str(2) + R"(\([^()]*\);)");
    if (!std::regex_search(contracts, declaration)) continue;
    functions.push_back(
        {match->str(2), match->str(1), std::regex_replace(match->str(3), parameter, "$1$2")});
  }
  return functions;
}

}  // namespace

std::string source_of_versions(const std::string& original, const std::string& contracts,
                               const std::vector<std::string>& files) {
  // The headers come first, so that their guards keep them out of the namespaces.
  std::string source = "#include <cstdlib>\n";
  for (const std::string& line : split_lines(original)) {
    if (line.starts_with("#include")) source += line + '\n';
  }
  const std::vector<ContractFunction> functions = contract_functions(original, contracts);
  // Under the contract's own names, a call within a version could mean either function.
  for (const ContractFunction& function : functions)
    source += fmt::format("#define {0} own_{0}\n", function.name);
  for (std::size_t i = 0; i < files.size(); ++i)
    source += fmt::format("namespace version_{} {{\n#include \"{}\"\n}}\n", i, files[i]);
  for (const auto& [name, signature, arguments] : functions) {
    source += fmt::format("#undef {}\n{} {{\n  switch (std::atoi(std::getenv(\"{}\"))) {{\n", name,
                          signature, kVersionVariable);
    for (std::size_t i = 0; i < files.size(); ++i)
      source +=
          fmt::format("    case {0}: return version_{0}::own_{1}({2});\n", i, name, arguments);
    source += "  }\n  std::abort();\n}\n";
  }
  return source;
}

}  // namespace gpulab
