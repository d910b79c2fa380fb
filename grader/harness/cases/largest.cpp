// Runs the cases at a contract's limit in little memory.
#include "cases/cells.hpp"
#include "cases/session.hpp"
#include "run/memory_turn.hpp"

namespace gpulab::cases {
namespace {

void keep_one_period(Call& call) {
  using Word = std::uint32_t;
  for (auto& [name, bytes] : call.inputs) {
    const std::span words(reinterpret_cast<const Word*>(bytes.data()), bytes.size() / sizeof(Word));
    if (words.size_bytes() != bytes.size() || !is_periodic(words)) continue;
    call.repeated_bytes[name] = bytes.size();
    bytes = Bytes(bytes.data(), &bytes[kPeriod * sizeof(Word)]);
  }
}

template <class Run>
testing::AssertionResult run_in_turn(const std::function<Case()>& make, Run run) {
  const MemoryTurn turn(subject().source, MemoryTurn::kLargestCase);
  Case test = made_with({.is_periodic = true}, make);
  keep_one_period(test.call);
  return run(std::move(test));
}

}  // namespace

testing::AssertionResult solves_large(const std::function<Case()>& make) {
  return run_in_turn(make, [](Case test) { return solves_large(std::move(test)); });
}

testing::AssertionResult copes_with(const std::function<Case()>& make) {
  if (subject().device != Device::kSim) return testing::AssertionSuccess();
  return run_in_turn(make, [](const Case& test) { return copes_with(test); });
}

testing::AssertionResult solves_sample(const std::function<Case()>& make) {
  if (subject().device != Device::kSim) return testing::AssertionSuccess();
  return run_in_turn(make, [](Case test) { return solves_sample(std::move(test)); });
}

}  // namespace gpulab::cases
