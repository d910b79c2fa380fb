#include "student/quiz/quiz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "views/format.hpp"

namespace gpulab {
namespace {

std::string canonical(const std::string& text) { return replace_all(comparable(text), "×", "x"); }

// "1,250" is a thousand and more to some, and one and a quarter to others.
std::vector<double> readings_of(const std::string& typed) {
  std::string grouped = typed;
  std::erase(grouped, ',');
  std::string decimal = typed;
  std::replace(decimal.begin(), decimal.end(), ',', '.');
  std::vector<double> readings;
  for (const std::string& text : {grouped, decimal}) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    const bool ends_in_a_unit =
        std::string_view(end).find_first_of("0123456789") == std::string_view::npos;
    if (end != text.c_str() && ends_in_a_unit) readings.push_back(number);
  }
  return readings;
}

// The student reads the table, so the fastest place where it ran is the one that counts.
std::vector<Measurement> timed_rows(const Question& question, std::vector<Measurement> rows) {
  std::erase_if(rows, [&](const Measurement& row) {
    return row.implementation != question.implementation || !row.speedup;
  });
  const auto rank = [](const Measurement& row) {
    return std::pair(row.device == Device::kGpu, row.threads);
  };
  std::pair<bool, int> best;
  for (const Measurement& row : rows) best = std::max(best, rank(row));
  std::erase_if(rows, [&](const Measurement& row) { return rank(row) != best; });
  return rows;
}

std::optional<AnswerKey> first_win(const std::vector<Measurement>& rows) {
  if (rows.empty()) return std::nullopt;
  for (const Measurement& row : rows) {
    if (row.has_noisy_speedup()) return std::nullopt;
    if (*row.speedup > 1) return AnswerKey{row.size, row.items, {row.size}};
  }
  return AnswerKey{"never", std::nullopt, {"never", "none"}};
}

std::optional<AnswerKey> figure_in(const Question& question, const std::vector<Measurement>& rows) {
  const std::vector<Measurement> timed = timed_rows(question, rows);
  if (question.figure == Question::kFirstWin) return first_win(timed);
  for (const Measurement& row : timed) {
    const std::map<std::string, std::optional<double>> figures{{"speedup", row.speedup},
                                                               {"total_speedup", row.total_speedup},
                                                               {"throughput", row.throughput}};
    if (row.size != question.size || !figures.contains(question.figure)) continue;
    if (row.has_noisy_speedup()) return std::nullopt;
    const double figure = figures.at(question.figure).value_or(0);
    return AnswerKey{format_number(figure), figure, {format_number(figure)}};
  }
  const Counter counter = Counter::find(question.figure).value_or(Counter::kNone);
  for (const Measurement& row : rows) {
    if (row.implementation != question.implementation || row.size != question.size ||
        !row.counters.contains(counter)) {
      continue;
    }
    const std::uint64_t count = row.counters.at(counter);
    return AnswerKey{format_count(count), static_cast<double>(count)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<AnswerKey> key_to(const Question& question, const std::vector<Measurement>& rows) {
  switch (question.kind) {
    case Question::kChoice: {
      const auto index = static_cast<std::size_t>(question.answer) - 1;
      const std::string letter(1, static_cast<char>('a' + index));
      return AnswerKey{
          letter + ") " + question.choices.at(index),
          std::nullopt,
          {letter, letter + ")", letter + ".", "(" + letter + ")", question.choices.at(index)}};
    }
    case Question::kNumber:
      return AnswerKey{fmt::format("{:.10g}", question.answer), question.answer};
    case Question::kResult:
      return figure_in(question, rows);
    default:
      return std::nullopt;
  }
}

bool is_right_answer(const Question& question, const AnswerKey& key, const std::string& typed) {
  const std::string answer = canonical(typed);
  const std::vector<double> readings = readings_of(answer);
  return std::any_of(key.words.begin(), key.words.end(),
                     [&](const std::string& word) { return canonical(word) == answer; }) ||
         std::any_of(readings.begin(), readings.end(), [&](double reading) {
           return key.number &&
                  std::abs(reading - *key.number) <= question.tolerance * std::abs(*key.number);
         });
}

}  // namespace gpulab
