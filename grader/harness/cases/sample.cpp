// Judges the part of an answer that a sample of blocks computed.
#include <fmt/core.h>

#include <cstring>

#include "cases/cells.hpp"
#include "cases/session.hpp"

namespace gpulab::cases {
namespace {

// What no block wrote is as the program prepared it: unset, zero, or a copy of an input.
Reply with_left_out_poisoned(Reply sample, const Call& call) {
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  constexpr std::array<std::byte, kWord> kZero{};
  Reply reply = with_fresh_memory_poisoned(std::move(sample));
  for (auto& [name, output] : reply.outputs) {
    const auto poison_where_equal = [&output = output](std::span<const std::byte> period) {
      for (std::size_t at = 0, from = 0; at + kWord <= output.size(); at += kWord, from += kWord) {
        if (from == period.size()) from = 0;
        if (std::memcmp(&output[at], &period[from], kWord) == 0)
          std::memset(&output[at], driver::kPoison, kWord);
      }
    };
    poison_where_equal(kZero);
    for (const auto& [input_name, input] : call.inputs) {
      if (call.input_bytes(input_name) == output.size()) poison_where_equal(input);
    }
  }
  return reply;
}

// Empty if the sample leaves it open.
std::optional<Verdict> verdict_of_sample(const Case& test) {
  Execution sample = judged_on_a_sample(test);
  if (!sample.is_incomplete || !sample.verdict.passed()) return sample.verdict;
  if (sample.reply.outputs.empty()) return std::nullopt;
  session().judges_a_sample = true;
  const Judgement mistake = test.judge(with_left_out_poisoned(std::move(sample.reply), test.call));
  session().judges_a_sample = false;
  if (!mistake) return sample.verdict;
  // Right code looks wrong if it read what an earlier sample left out, or if several blocks add to
  // one element.
  if (!sample.ends_on_its_sample ||
      count_of(sample.launches.back().counters, Counter::kGlobalAtomics) > 0)
    return std::nullopt;
  fail(sample.verdict, *mistake);
  return sample.verdict;
}

}  // namespace

bool judges_a_sample() { return session().judges_a_sample; }

Judgement compare_sampled_cells(const Grid& grid, const CellAt& cell_at, double poison) {
  std::size_t reached = 0;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    for (std::size_t col = 0; col < grid.cols; ++col) {
      const Cell cell = cell_at(row, col);
      if (cell.actual == poison || std::isnan(cell.actual)) continue;
      reached = row * grid.cols + col + 1;
      if (cell.is_right()) continue;
      return Mistake{describe_cell(grid, row, col, cell, poison) +
                     "\nLook for an index or a size that is too narrow."};
    }
  }
  if (reaches_the_end(reached, grid.rows * grid.cols)) return std::nullopt;
  return Mistake{
      fmt::format("Its first, last and some other blocks ran, and none wrote past element "
                  "{} of the {} in {}.\nLook for an index or a size that is too narrow.",
                  reached, grid.rows * grid.cols, grid.name),
      Symptom(Symptom::kUnfinished).text()};
}

testing::AssertionResult solves_sample(Case test) {
  if (subject().device != Device::kSim) return testing::AssertionSuccess();
  const std::optional<Verdict> verdict = verdict_of_sample(test);
  return verdict ? record(*verdict) : solves_large(std::move(test));
}

}  // namespace gpulab::cases
