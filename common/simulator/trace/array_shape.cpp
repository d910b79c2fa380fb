#include "simulator/trace/array_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

namespace gpulab::sim::trace {
namespace {

using Tokens = std::vector<std::string_view>;
using Token = Tokens::const_iterator;

/// Words, numbers and single signs. A directive's line ends in ";", and so does the text.
Tokens tokens_of(std::string_view code) {
  const auto is_in_word = [&](std::size_t at) {
    return at < code.size() &&
           (std::isalnum(static_cast<unsigned char>(code[at])) != 0 || code[at] == '_');
  };
  Tokens tokens{";", ";"};
  bool in_directive = false;
  for (std::size_t at = 0, end = 1; at < code.size(); at = end++) {
    while (is_in_word(at) && is_in_word(end)) ++end;
    in_directive |= code[at] == '#';
    if (code[at] == '\n' && std::exchange(in_directive, false)) tokens.emplace_back(";");
    if (std::isspace(static_cast<unsigned char>(code[at])) == 0)
      tokens.push_back(code.substr(at, end - at));
  }
  tokens.insert(tokens.end(), 2, ";");
  return tokens;
}

/// Works out sums and products of numbers, and of names that are set just once. Anything else is 0.
class ConstantReader {
 public:
  explicit ConstantReader(const Tokens& tokens) : tokens_(tokens) {}

  std::size_t sum(Token& at) {
    std::size_t total = product(at);
    while (total != 0 && *at == "+") {
      const std::size_t term = product(++at);
      total = term != 0 ? total + term : 0;
    }
    return total;
  }

  /// Macros that `-D` may have changed. An array's size vouches for one of them, but not for two.
  std::set<std::string_view> defaults;

 private:
  std::size_t product(Token& at) {
    std::size_t total = factor(at);
    while (total != 0 && *at == "*") total *= factor(++at);
    return total;
  }

  std::size_t factor(Token& at) {
    constexpr int kMostFactors = 200;  // Names may stand for each other.
    const std::string_view word = *at;
    if (word == ";" || ++factors_ > kMostFactors) return 0;
    ++at;
    if (word == "(") {
      const std::size_t inner = sum(at);
      return *at == ")" ? (++at, inner) : 0;
    }
    std::size_t number = 0;
    const bool is_number = std::from_chars(word.begin(), word.end(), number).ec == std::errc{};
    return is_number ? number : value_of(word);
  }

  std::size_t value_of(std::string_view name) {
    std::optional<Token> value;
    bool is_macro = false;
    for (auto at = tokens_.begin();
         (at = std::find(at + 1, tokens_.end(), name)) != tokens_.end();) {
      if (at[-1] == "ifndef" || at[-1] == "defined" || at[-2] == "defined") defaults.insert(name);
      if (at[-1] != "define" && (at[1] != "=" || at[2] == "=")) continue;
      if (value) return 0;
      is_macro = at[-1] == "define";
      value = at + (is_macro ? 1 : 2);
    }
    // A macro is text, so `2 * SIDE` is not twice `#define SIDE 16 + 2`.
    const std::size_t number = !value ? 0 : is_macro ? product(*value) : sum(*value);
    return number != 0 && (**value == ";" || **value == ",") ? number : 0;
  }

  const Tokens& tokens_;
  int factors_ = 0;
};

bool is_device_declaration(Token name) {
  for (; *name != ";" && *name != "{" && *name != "="; --name) {
    if (*name == "__shared__" || *name == "__device__" || *name == "__constant__") return true;
  }
  return false;
}

}  // namespace

std::string ArrayShape::element(std::size_t position) const {
  std::vector<std::size_t> indices(std::max<std::size_t>(extents.size(), 1));
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::size_t axis = first_index_is_fastest ? i : indices.size() - 1 - i;
    const bool is_slowest = i + 1 == indices.size();
    indices[axis] = is_slowest ? position : position % extents[axis];
    if (!is_slowest) position /= extents[axis];
  }
  return has_parentheses ? fmt::format("{}({})", name, fmt::join(indices, ","))
                         : fmt::format("{}[{}]", name, fmt::join(indices, "]["));
}

std::vector<std::size_t> declared_extents(std::string_view code, std::string_view name,
                                          std::size_t elements) {
  const Tokens tokens = tokens_of(code);
  std::set<std::vector<std::size_t>> shapes;
  for (auto at = tokens.begin(); (at = std::find(at + 1, tokens.end(), name)) != tokens.end();) {
    if (at[1] != "[" || !is_device_declaration(at)) continue;
    ConstantReader reader(tokens);
    std::vector<std::size_t> extents;
    std::size_t declared = 1;
    for (auto next = at + 1; *next == "["; ++next) {
      declared *= extents.emplace_back(reader.sum(++next));
      // It may be the very array, in a shape that cannot be read.
      if (declared == 0 || *next != "]" || reader.defaults.size() > 1) return {};
    }
    if (declared == elements) shapes.insert(extents);
  }
  return shapes.size() == 1 ? *shapes.begin() : std::vector<std::size_t>{};
}

}  // namespace gpulab::sim::trace
