#include "end_to_end/claims.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "course/toml_table.hpp"
#include "instructor/mistakes/mistakes.hpp"

namespace gpulab {
namespace {

constexpr int kClaimsSchema = 1;

void require_quotation(const TomlTable& claim, const fs::path& root, const std::string& lab) {
  fs::path page = root / "solutions" / lab / claim.text("page");
  if (!fs::exists(page)) page = root / "labs" / lab / claim.text("page");
  const std::string text = read_file(page);
  const std::string words = claim.text("says");
  try {
    replace_once(text, words, "");
  } catch (const UsageError&) {
    claim.refuse("says", "must occur once in " + page.string());
  }
}

// With a prefix, each key falls back on the one without it. A measured row differs from machine to
// machine, so only the simulator's are searched.
Json claimed_figure(const TomlTable& claim, const std::string& prefix, const Json& results) {
  const auto text = [&](const std::string& key) {
    return claim.text(prefix + key, claim.text(key));
  };
  std::vector<Json> rows;
  for (const Json& row : results.at("measurements")) {
    if (row.at("simulated") == true && row.at("implementation") == text("row") &&
        row.at("size") == text("size") &&
        (!claim.has("benchmark") || row.at("benchmark") == claim.text("benchmark")))
      rows.push_back(row);
  }
  if (rows.size() != 1) {
    claim.refuse(prefix + "row", fmt::format("must name one simulated row at {}, and names {}",
                                             text("size"), rows.size()));
  }
  const Json::json_pointer path("/" + text("figure"));
  if (!rows[0].contains(path)) claim.refuse(prefix + "figure", "is not in that row");
  return rows[0].at(path);
}

// The extents of a block or a grid stand for their product.
double claimed_number(const TomlTable& claim, const std::string& prefix, const Json& results) {
  const Json figure = claimed_figure(claim, prefix, results);
  double product = 1;
  for (const Json& factor : figure.is_array() ? figure : Json::array({figure})) {
    if (!factor.is_number()) claim.refuse(prefix + "figure", "is not a number");
    product *= factor.get<double>();
  }
  return product;
}

void require_figure(const TomlTable& claim, const Json& results) {
  if (claim.has("word")) {
    const Json word = claimed_figure(claim, "", results);
    if (word != claim.text("word")) claim.refuse("word", "is false: the run gives " + word.dump());
    return;
  }
  double figure = claimed_number(claim, "", results);
  if (claim.has("over_row") || claim.has("over_size") || claim.has("over_figure"))
    figure /= claimed_number(claim, "over_", results);
  const bool is_exact = claim.has("is");
  const double least = claim.number(is_exact ? "is" : "min");
  const double most = claim.number(is_exact ? "is" : "max");
  if (!(figure >= least && figure <= most))
    claim.refuse("says", fmt::format("is false: the run gives {}", figure));
}

}  // namespace

std::vector<std::string> false_claims(const fs::path& root, const std::string& lab,
                                      const Json& results) {
  const fs::path path = root / "solutions" / lab / "claims.toml";
  if (!fs::exists(path)) return {};
  const toml::table file = parse_toml(path, kClaimsSchema);
  std::vector<std::string> messages;
  for (const TomlTable& claim :
       TomlTable(file, {"schema", "claim"})
           .tables("claim", {"page", "says", "benchmark", "row", "size", "figure", "over_row",
                             "over_size", "over_figure", "is", "min", "max", "word"})) {
    try {
      require_quotation(claim, root, lab);
      require_figure(claim, results);
    } catch (const UsageError& error) {
      messages.emplace_back(error.what());
    }
  }
  return messages;
}

}  // namespace gpulab
