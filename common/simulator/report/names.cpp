#include "simulator/report/names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <memory>

namespace gpulab::sim::report {
namespace {

constexpr std::size_t kLongestName = 60;

bool in_identifier(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

}  // namespace

std::string demangled(const std::string& mangled) {
  if (!mangled.starts_with("_Z")) return mangled;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : mangled;
}

std::string plain_name(const std::string& mangled) {
  std::string name;
  int depth = 0;
  bool after_parameters = false;
  for (const char c : demangled(mangled)) {
    if (depth == 0 && after_parameters && c == ':') {
      name.clear();  // What came before is the enclosing function, or an anonymous namespace.
      continue;
    }
    if (depth == 0) after_parameters = c == '(';
    if (c == '(' || c == '<') ++depth;
    if (depth == 0 && c == ' ') {
      name.clear();  // The return type.
    } else if (!after_parameters) {
      name += c;
    }
    if (c == ')' || c == '>') --depth;
  }
  if (name.size() > kLongestName) name.erase(std::min(name.find('<'), name.size()));
  if (const auto scope = name.rfind("::"); name.size() > kLongestName && scope != name.npos) {
    name.erase(0, scope + 2);
  }
  return name.empty() ? mangled : name;
}

bool takes_reference(const std::string& mangled) {
  const std::string name = demangled(mangled);
  int depth = 0;
  for (auto c = name.rbegin(); c != name.rend() && (depth > 0 || c == name.rbegin()); ++c) {
    if (*c == ')' || *c == '>') ++depth;
    if (*c == '(' || *c == '<') --depth;
    if (*c == '&' && depth == 1) return true;
  }
  return false;
}

std::string source_line(const std::string& file, int line) {
  std::ifstream source(file);
  std::string text;
  for (int number = 0; number < line; ++number) {
    if (!std::getline(source, text)) return {};
  }
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::string allocated_name(std::string_view statement) {
  const auto next_call = [statement](std::size_t from) {
    return std::min(statement.find("cudaMalloc", from), statement.find("cudaHostAlloc", from));
  };
  const auto call = next_call(0);
  // Of two calls on one line, either could be meant.
  if (call == statement.npos || next_call(call + 1) != statement.npos) return {};
  const auto argument = statement.substr(call, statement.find(',', call) - call);
  const auto ampersand = argument.rfind('&');
  if (ampersand == argument.npos) return {};
  std::string name;
  for (const char c : argument.substr(ampersand + 1)) {
    if (c != '(' && c != ')' && c != ' ') name += c;
  }
  return name;
}

std::string buffer_name(std::string_view line) {
  const std::size_t type = line.find("DeviceBuffer");
  if (type == line.npos) return {};
  const std::string_view declared = line.substr(0, line.find_first_of("({", type));
  // Of two on one line, either could be meant.
  if (line.find("), ", type) != line.npos || line.rfind("DeviceBuffer") != type) return {};
  const std::string name(std::find_if_not(declared.rbegin(), declared.rend(), in_identifier).base(),
                         declared.end());
  return name.empty() || name == "DeviceBuffer" ? assigned_name("", line) : name;
}

std::string assigned_name(std::string_view line_before, std::string_view line) {
  const auto trimmed = [](std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t\r") + 1);
  };
  const std::string_view statement = trimmed(line_before).ends_with('=') ? line_before : line;
  const std::size_t sign = statement.find('=');
  if (sign == statement.npos || statement.find_first_of("([") < sign) return {};
  const std::string_view left = trimmed(statement.substr(0, sign));
  return {std::find_if_not(left.rbegin(), left.rend(), in_identifier).base(), left.end()};
}

std::vector<std::string> applied_names(std::string_view statement) {
  std::vector<std::string> names;
  std::string name;
  for (const char c : statement) {
    if (in_identifier(c)) {
      name += c;
      continue;
    }
    if (!name.empty() && (c == '(' || c == '[')) names.push_back(name);
    name.clear();
  }
  return names;
}

}  // namespace gpulab::sim::report
