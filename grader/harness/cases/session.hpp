/// @file
/// The state of one run of a lab's cases. GoogleTest's tests take no arguments, so it is global.
#pragma once

#include "cases/cases.hpp"
#include "run/execute.hpp"

namespace gpulab::cases {

/// In copes_with(), a block that takes more is not waited for.
constexpr int kStepsOfASampledBlock = 40'000'000;

/// What the generators draw at the moment.
struct Draw {
  Values values = Values::kOrdinary;
  float scale = 1;
  bool is_other_data = false;
  bool is_periodic = false;
};

struct Session {
  Job job;
  JobReport report;
  Verdict group;  ///< Of the test that is running.
  /// By a CPU subject's name and threads: its latest call's seconds, for each unit of its size.
  std::map<std::pair<std::string, int>, double> seconds_per_amount;
  Draw draw;
  bool judges_a_sample = false;  ///< Cells that hold the poison were left out, and are not wrong.
  int vain_tries = 0;  ///< How many noisy rows, one after another, stayed so when measured again.
};

Session& session();

/// The case that `make` gives while the generators draw in that way.
Case made_with(Draw draw, const std::function<Case()>& make);

/// Runs a case, and gives the execution the verdict that its answer and its kernels' work deserve.
/// The answer of an incomplete run is not judged.
Execution judged(const Case& test, const Subject& where, Purpose purpose);

/// The second half of judged().
Execution with_verdict(const Case& test, const Subject& where, Purpose purpose,
                       Execution execution);

/// Whether kernels stored the answer's values, so that their counters say how it was computed.
Judgement judge_origin(const Work& least, const Execution& execution);

/// As judge_origin(), and no large results may visit the host. It needs Purpose::kFollow.
Judgement judge_data_flow(const Work& least, const Execution& execution);

/// Device memory that nobody wrote comes back holding the simulator's fill. As poison, it is
/// described as never set, and not as the NaN that it happens to spell.
Reply with_fresh_memory_poisoned(Reply reply);

/// Runs a failed case twice more: to find the thread behind its wrong element or its first finding,
/// and to follow that thread.
Replay replayed(const Case& test, Subject where, Purpose purpose, const Execution& failed,
                const std::optional<Element>& wrong);

/// Runs a case that passed once more, with a thread traced, if it has more blocks to ask about than
/// the case that was observed before.
void observe(const Case& test, Subject where, const Execution& passed);

/// Whether a later case would be no better to ask about.
bool has_observed_enough();

/// As judged_unless_hung(), on a few blocks of each launch. The execution is still incomplete if it
/// has passed with its answer unseen.
Execution judged_on_a_sample(const Case& test);

/// Makes a verdict a failure.
void fail(Verdict& verdict, const Mistake& mistake);

/// Notes the verdict for the running test, which keeps its first failure or, while it passes, each
/// distinct warning.
testing::AssertionResult record(const Verdict& verdict);

/// As judged(), unless an earlier group ran out of time: this one would only wait as long again.
Execution judged_unless_hung(const Case& test, const Subject& where, Purpose purpose);

/// Times a case, or counts it on the simulator. A subject that fails is logged as unmeasured, and
/// is not tried again.
std::optional<Measurement> measured(const Size& size, const Case& test, const Subject& where);

}  // namespace gpulab::cases
