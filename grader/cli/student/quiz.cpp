#include "student/quiz/quiz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iostream>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/selection.hpp"
#include "course/results/store.hpp"
#include "student/answers.hpp"
#include "views/explain.hpp"
#include "views/format.hpp"

namespace gpulab::cli {
namespace {

struct QuizScore {
  int right = 0;
  int asked = 0;
  int waiting = 0;  // For results that are not there yet.
};

void ask(const Question& question, const AnswerKey& key, QuizScore& tally) {
  for (std::size_t i = 0; i < question.choices.size(); ++i) {
    fmt::print("{}",
               paragraph(fmt::format("  {}) {}", static_cast<char>('a' + i), question.choices[i])));
  }
  fmt::print("> ");
  std::fflush(stdout);
  ++tally.asked;
  std::string typed;
  std::getline(std::cin, typed);
  if (trim(typed).empty()) {
    fmt::print("  Skipped.\n");
    return;
  }
  const bool is_right = is_right_answer(question, key, typed);
  tally.right += is_right ? 1 : 0;
  fmt::print("{}{}", paragraph(is_right ? "Right." : "No. The answer is " + key.shown),
             paragraph(question.why));
}

void ask_marked_questions(const Kit& kit, const Lab& lab, QuizScore& tally) {
  for (const Question& question : lab.questions) {
    if (question.kind == Question::kOpen) continue;
    fmt::print("\n{}", paragraph(question.text));
    const auto rows = question.kind == Question::kResult
                          ? latest_measurements(kit.history(), lab.name, question.implementation)
                          : std::vector<Measurement>{};
    if (const auto key = key_to(question, rows)) {
      ask(question, *key, tally);
    } else {
      ++tally.waiting;
      const bool is_noisy =
          std::any_of(rows.begin(), rows.end(), std::mem_fn(&Measurement::has_noisy_speedup));
      const bool has_rows =
          std::ranges::count(rows, question.implementation, &Measurement::implementation) > 0;
      const char* cure = is_noisy ? "Those were too noisy: stop other programs"
                         : has_rows
                             ? "Your last grade lacks that size: leave out the lab's own options"
                             : "Finish the exercise";
      fmt::print("  This asks about your own results. {}, and run ./gpulab grade {}\n", cure,
                 lab.name);
    }
  }
}

void show_open_questions(const Kit& kit, const Lab& lab) {
  const fs::path file = answers_file(kit.root, lab);
  auto answers = add_open_questions(file, lab);
  for (const Question& question : lab.questions) {
    if (question.kind != Question::kOpen) continue;
    const bool is_answered = !answers[to_lower(question.id)].empty();
    fmt::print("\n{}  {} {}\n", paragraph(question.text),
               is_answered ? "You have answered this in" : "Answer this in", format_path(file));
  }
}

// Only after an answer of one's own, since a model answer always looks obvious. Returns false if
// one was held back.
bool show_model_answers(const Kit& kit, const Lab& lab) {
  const fs::path models = kit.root / "solutions" / lab.name / kAnswersName;
  if (!fs::exists(models)) {
    throw UsageError(fmt::format(
        "this copy of the course has no model answers for {}; ask your instructor", lab.name));
  }
  const fs::path file = answers_file(kit.root, lab);
  auto answers = add_open_questions(file, lab);
  auto model_answers = parse_open_answers(answers_text(read_file(models), models));
  bool has_shown_all = true;
  for (const Question& question : lab.questions) {
    if (question.kind != Question::kOpen) continue;
    const std::string id = to_lower(question.id);
    fmt::print("\n{}\n", paragraph(question.text));
    if (answers[id].empty()) {
      fmt::print("  First give your own answer, in {}\n", format_path(file));
      has_shown_all = false;
    } else {
      fmt::print("You wrote:\n{}\n\nA model answer:\n{}\n", answers[id], model_answers[id]);
    }
  }
  return has_shown_all;
}

int compare_answers(const Selection& selection) {
  const Kit kit = find_kit();
  bool has_shown_all = true;
  for (const Lab& lab : selected_course(kit, selection)) {
    fmt::print("{}: {}\n", lab.name, lab.title);
    has_shown_all &= show_model_answers(kit, lab);
  }
  return has_shown_all ? kExitOk : kExitFallsShort;
}

int quiz(const Selection& selection) {
  const Kit kit = find_kit();
  QuizScore tally;
  for (const Lab& lab : selected_course(kit, selection)) {
    fmt::print("{}: {}\n", lab.name, lab.title);
    ask_marked_questions(kit, lab, tally);
    show_open_questions(kit, lab);
    fmt::print("\n");
  }
  fmt::print(
      "{} of {} right{}.\n", tally.right, tally.asked,
      tally.waiting > 0 ? fmt::format("; {} more once you have results", tally.waiting) : "");
  return tally.right == tally.asked + tally.waiting ? kExitOk : kExitFallsShort;
}

}  // namespace

Subcommand quiz_command(CLI::App& app) {
  const auto selection = std::make_shared<Selection>();
  CLI::App* parser = app.add_subcommand("quiz", "Answer a lab's control questions");
  parser->footer("Example: ./gpulab quiz 02");
  add_targets(*parser, selection->targets);
  const CLI::Option* models =
      parser->add_flag("--model-answers")
          ->description("Show the model answer to each open question that you have answered");
  return {parser, [selection, models] {
            return models->count() > 0 ? compare_answers(*selection) : quiz(*selection);
          }};
}

}  // namespace gpulab::cli
