// Judges who computed a right answer, by where the kernels' results went.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/errors.hpp"
#include "cases/session.hpp"
#include "schema/black_and_white.hpp"

namespace gpulab::cases {
namespace {

constexpr std::size_t kSmallBytes = 4096;

// Pieces of the answer may come back early, and so may small results such as each block's total.
Judgement judge_round_trips(const Execution& execution) {
  constexpr double kSmallShare = 1.0 / 8;
  double answer_bytes = 0;
  for (const auto& [name, bytes] : execution.reply.outputs)
    answer_bytes += static_cast<double>(bytes.size());
  const DataFlow& flow = execution.data_flow;
  const double visiting = std::min(static_cast<double>(flow.bytes_midway),
                                   static_cast<double>(flow.bytes_to_host) - answer_bytes);
  if (visiting <= kSmallShare * answer_bytes + kSmallBytes) return std::nullopt;
  return Mistake{
      fmt::format("The answer is right, but {} bytes of results came to the host between "
                  "launches, and the answer has only {:.0f}.\nKeep the arrays on the device, and "
                  "let kernels do every step. Managed memory moves too, when the host touches it.",
                  flow.bytes_midway, answer_bytes),
      Symptom(Symptom::kHostComputed).text()};
}

Judgement judge_output(const std::string& name, const Bytes& output, const DataFlow& flow,
                       bool traces_last_word) {
  constexpr std::size_t kFewestWords = 8;
  const std::size_t words = output.size() / sizeof(std::uint32_t);
  std::set<std::uint32_t> chosen, pixels;
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < words; ++i) {
    std::memcpy(&word, &output[i * sizeof word], sizeof word);
    if (is_traced(word)) chosen.insert(word);
    if (is_black_and_white(word)) pixels.insert(word);
  }
  const auto is_stored = [&](std::uint32_t each) { return flow.stored_words.contains(each); };
  // A few different values show nothing.
  const auto is_mostly_missing = [&](const std::set<std::uint32_t>& values, std::size_t fewest) {
    return values.size() >= fewest &&
           2 * std::ranges::count_if(values, is_stored) < std::ssize(values);
  };
  const auto mistake = [&](const char* what) {
    return Mistake{fmt::format("The answer is right, but no kernel stored {} in `{}`.\nThe device "
                               "must do the work, the last step too.",
                               what, name),
                   Symptom(Symptom::kHostComputed).text()};
  };
  // The simulator traces no array under kSmallBytes, so such an answer would seem to be missing.
  if ((output.size() >= kSmallBytes &&
       is_mostly_missing(chosen, std::max(kFewestWords, words / DataFlow::kOneWordIn / 3))) ||
      (output.size() > 2 * kSmallBytes && is_mostly_missing(pixels, kFewestWords)))
    return mistake("most of the values");
  if (!traces_last_word || is_stored(word)) return std::nullopt;
  if (!is_traced(word)) throw KitError("traces_last_word needs a last word that is_traced()");
  return mistake("the last value");
}

}  // namespace

bool is_traced(std::uint32_t word) { return DataFlow::is_chosen(word); }

Judgement judge_origin(const Work& least, const Execution& execution) {
  for (const auto& [name, output] : execution.reply.outputs) {
    if (Judgement mistake = judge_output(name, output, execution.data_flow, least.traces_last_word))
      return mistake;
  }
  return std::nullopt;
}

Judgement judge_data_flow(const Work& least, const Execution& execution) {
  if (Judgement mistake = judge_round_trips(execution)) return mistake;
  return judge_origin(least, execution);
}

testing::AssertionResult stays_on_the_device(const Case& test) {
  if (subject().device != Device::kSim) return solves_large(test);
  Execution execution = judged_unless_hung(test, subject(), Purpose::kFollow);
  if (execution.verdict.passed()) {
    if (const Judgement mistake = judge_data_flow(test.work, execution))
      fail(execution.verdict, *mistake);
  }
  return record(execution.verdict);
}

}  // namespace gpulab::cases
