#include "instructor/grading/class_checker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "course/own_headers.hpp"
#include "course/results/places.hpp"
#include "course/results/store.hpp"
#include "instructor/grading/older_kokkos.hpp"
#include "instructor/intake/placing.hpp"
#include "pipeline/compile/trial.hpp"
#include "views/explain.hpp"

namespace gpulab::classroom {
namespace {

constexpr const char* kEdition = "edition";

// The headers, libraries and programs that a toolchain's commands name.
Words paths_named_by(const Kit& kit, const std::string& name, const Implementation& work) {
  const Toolchain& toolchain = kit.toolchains.at(name);
  Words paths;
  for (const std::string& word :
       joined({toolchain.compile, toolchain.libraries, driver_inputs(kit, name, work)})) {
    const std::size_t slash = word.find('/');
    std::error_code absent;
    if (slash == std::string::npos || !fs::exists(word.substr(slash), absent)) continue;
    const fs::path path = paths.emplace_back(word.substr(slash));
    // A compiler needs the rest of its installation.
    for (const fs::path& folder : {path.parent_path(), fs::canonical(path).parent_path()}) {
      if (folder.filename() == "bin") paths.push_back(folder.parent_path());
    }
  }
  return paths;
}

Sandbox sandbox_for(const Grading& grading, const Exercise& exercise, Sandbox sandbox) {
  const Kit& kit = grading.kit;
  std::vector<std::string>& readable = sandbox.readable;
  readable.insert(readable.end(),
                  {kit.root / "labs" / exercise.work.lab / "harness", kit.simulator_folder(),
                   kit.built / "lib", kit.cuda.home, kit.deps / "toolchain"});
  for (const Backend& backend : grading.backends.by_model.at(exercise.work.model)) {
    for (const std::string& path : paths_named_by(kit, backend.target.toolchain, exercise.work))
      readable.push_back(path);
  }
  if (exercise.work.model == Model::kOpenMP && kit.toolchains.contains(kRaceToolchain)) {
    for (const std::string& path : paths_named_by(kit, kRaceToolchain, exercise.work))
      readable.push_back(path);
  }
  return sandbox;
}

std::string edition_of(const Grading& grading, const Exercise& exercise) {
  const Kit& kit = grading.kit;
  std::string facts = fmt::format("{} {}", GPULAB_VERSION, exercise.skeleton);
  for (const Group& group : exercise.groups)
    facts += fmt::format(" {} {} {}", group.cases, group.points, group.is_efficiency);
  std::set<fs::path> files{lab_cases(kit, exercise.work.lab).program,
                           kit.built / "lib/libgpulab_harness.so"};
  for (const Backend& backend : grading.backends.by_model.at(exercise.work.model)) {
    const Toolchain& toolchain = kit.toolchains.at(backend.target.toolchain);
    facts += fmt::format(" {} {}", toolchain.version, fmt::join(toolchain.compile, " "));
    for (const std::string& input : driver_inputs(kit, backend.target.toolchain, exercise.work))
      files.insert(input);
    if (!backend.subject.is_simulated()) continue;
    files.insert(fs::directory_iterator(kit.simulator_folder()), {});
  }
  for (const fs::path& file : files) {
    std::error_code is_a_flag;
    if (fs::is_regular_file(file, is_a_flag)) facts += fingerprint(read_file(file, 1024 * kMiB));
  }
  return fingerprint(facts);
}

ExerciseResult unchecked(const Exercise& exercise, const Verdict& why) {
  return {.name = exercise.work.name,
          .lab = exercise.work.lab,
          .status = why.status,
          .max_points = exercise.max_points(),
          .failure = why};
}

}  // namespace

void keep_to_own_file(ExerciseResult& result, const fs::path& source) {
  result.source = source.filename();
  for_each_place(result, [&](std::string& file, int& line) {
    if (file != source) line = 0;
    file = fs::path(file).filename();
  });
}

bool is_ungraded(const ExerciseResult& result) {
  return result.status == Status::kKitError || result.status == Status::kSkipped;
}

ClassChecker::ClassChecker(const Kit& kit, const Course& course, Sandbox sandbox,
                           ClassFolder folder, std::uint32_t seed,
                           const std::map<std::string, fs::path>& hidden_cases)
    : grading_(prepare_grading(kit, course, {.device = DeviceChoice::kSim}, seed)),
      folder_(std::move(folder)),
      blank_(begin_results(grading_, "folder")) {
  sandbox.hidden.insert(sandbox.hidden.end(), {kit.root, kit.sources, kit.built, folder_.top,
                                               kit.state / "hidden", kit.deps / "harness"});
  grading_.kit.hidden_cases = hidden_cases;
  // A kit that is installed beside this one holds the solutions too, and /usr is in view.
  sandbox.hidden.insert(sandbox.hidden.end(), {"/usr/lib/gpulab", "/usr/local/lib/gpulab"});
  if (const char* home = std::getenv("HOME")) sandbox.hidden.emplace_back(home);
  for (const Exercise* exercise : exercises_of(course)) {
    setups_[exercise->work.name] = {*exercise, sandbox_for(grading_, *exercise, sandbox),
                                    edition_of(grading_, *exercise)};
  }
}

Results ClassChecker::stamped(const Task& task) const {
  Results results = blank_;
  results.tools[kEdition] = setups_.at(task.exercise).edition;
  results.exercises = {{.name = task.exercise, .fingerprint = task.fingerprint}};
  return results;
}

std::optional<Results> ClassChecker::read_current(const fs::path& file, const Task& task) const {
  try {
    Results results = read_results(file);
    if (results.seed == grading_.seed &&
        results.tools[kEdition] == setups_.at(task.exercise).edition &&
        results.exercises.size() == 1 && results.exercises[0].fingerprint == task.fingerprint) {
      return results;
    }
  } catch (const UsageError&) {
    // Missing or damaged, it is simply made again.
  }
  return std::nullopt;
}

std::optional<ExerciseResult> ClassChecker::stored(const Task& task) const {
  const std::optional<Results> results =
      read_current(folder_.result(task.student, task.exercise), task);
  return results ? std::optional(results->exercises[0]) : std::nullopt;
}

bool ClassChecker::is_done(const Task& task) const {
  const std::optional<ExerciseResult> result = stored(task);
  return result && !is_ungraded(*result);
}

std::vector<Task> ClassChecker::tasks_left(const std::vector<Student>& students) const {
  std::vector<Task> tasks;
  for (const Student& student : students) {
    for (const auto& [name, setup] : setups_) {
      const auto file = student.files.find(slot_of(setup.exercise));
      if (file == student.files.end()) continue;
      const Task task{student.folder, name, file->second};
      if (!is_done(task)) tasks.push_back(task);
    }
  }
  return tasks;
}

void ClassChecker::in_sandbox(
    const Task& task, const std::function<void(const Grading&, const Exercise&)>& use) const {
  const ExerciseSetup& setup = setups_.at(task.exercise);
  const std::string slot = slot_of(setup.exercise);
  in_sandbox(setup, folder_.work(task.student) / slot, folder_.headers(task.student, slot), use);
}

void ClassChecker::in_sandbox(
    const ExerciseSetup& setup, const fs::path& file, const fs::path& headers,
    const std::function<void(const Grading&, const Exercise&)>& use) const {
  // A copy with a plain path, because nvcc hands its paths to a shell.
  const ScratchFolder scratch;
  Exercise exercise = setup.exercise;
  const fs::path work = scratch.path() / "work";
  fs::create_directory(work);
  exercise.work.source = work / slot_of(exercise);
  fs::copy_file(file, exercise.work.source);
  if (fs::exists(headers)) fs::copy(headers, work, fs::copy_options::recursive);
  if (setup.sandbox.kind == Sandbox::kOtherUser) {
    fs::permissions(scratch.path(), fs::perms::others_exec, fs::perm_options::add);
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path()))
      fs::permissions(entry, fs::perms::others_read | fs::perms::others_exec,
                      fs::perm_options::add);
  }
  Grading grading = grading_;
  grading.verifies_reports = true;
  grading.kit.cache = scratch.path();
  grading.kit.sandbox = setup.sandbox;
  grading.kit.sandbox.readable.push_back(work);
  use(grading, exercise);
}

void ClassChecker::require_fair_grading(const std::vector<Task>& tasks) const {
  std::map<Model::Value, const ExerciseSetup*> by_model;
  for (const Task& task : tasks) {
    const ExerciseSetup& setup = setups_.at(task.exercise);
    const ExerciseSetup*& chosen = by_model[setup.exercise.work.model];
    if (chosen == nullptr || !fs::exists(chosen->exercise.solution)) chosen = &setup;
  }
  for_each_in_parallel(by_model.size(), [&](std::size_t i) {
    const ExerciseSetup& setup = *std::next(by_model.begin(), static_cast<int>(i))->second;
    const fs::path& solution = setup.exercise.solution;
    const bool is_on_host = setup.exercise.work.model == Model::kOpenMP;
    std::string fault;
    const auto try_solution = [&](const Grading& grading, Exercise exercise) {
      exercise.groups.resize(1);
      exercise.is_broken = false;
      const ExerciseResult result = check_exercise(grading, exercise);
      if (!result.failure) return;
      fault = fmt::format("No file was checked, because the solution {} fails here.\n{}",
                          solution.string(), explain(result.name, *result.failure));
    };
    if (fs::exists(solution)) {
      const ScratchFolder headers;
      for (const auto& entry : fs::directory_iterator(solution.parent_path())) {
        if (can_be_handed_in(entry.path().filename())) fs::copy(entry, headers.path());
      }
      in_sandbox(setup, solution, headers.path(), try_solution);
      if (fault.empty()) return;
    }
    // A broken compiler is the likeliest cause, and all that a course with no solutions can try.
    const std::string cause = toolchain_fault(grading_.kit, is_on_host ? "host" : "cuda");
    if (!cause.empty() || !fault.empty()) throw KitError(cause.empty() ? fault : cause);
  });
}

void ClassChecker::check(const Task& task) const {
  in_sandbox(task, [&](const Grading& grading, const Exercise& exercise) {
    Results results = stamped(task);
    results.exercises = {check_exercise(grading, exercise)};
    results.exercises[0].fingerprint = task.fingerprint;  // It covers the headers too.
    excuse_older_kokkos(grading.kit, exercise, results.exercises[0]);
    keep_to_own_file(results.exercises[0], exercise.work.source);
    write_results(folder_.result(task.student, task.exercise), results);
  });
}

bool ClassChecker::share_result(const Task& checked, const Task& task) const {
  // The bytes are compared, since a fingerprint can be forged.
  const std::string slot = slot_of(setups_.at(task.exercise).exercise);
  const auto has_headers = [&](const Task& each) {
    return fs::exists(folder_.headers(each.student, slot));
  };
  if (has_headers(checked) || has_headers(task) || !is_done(checked) ||
      read_file(folder_.work(checked.student) / slot) !=
          read_file(folder_.work(task.student) / slot)) {
    return false;
  }
  write_atomically(folder_.result(task.student, task.exercise),
                   read_file(folder_.result(checked.student, task.exercise)));
  return true;
}

ExerciseResult ClassChecker::result(const Student& student, const Exercise& exercise) const {
  const std::string slot = slot_of(exercise);
  if (student.awaits_a_choice(slot)) {
    return unchecked(exercise, {.status = Status::kSkipped,
                                .message = "The instructor has yet to choose a file for it."});
  }
  if (!student.files.contains(slot)) return unchecked(exercise, {.status = Status::kTodo});
  return stored({student.folder, exercise.work.name, student.files.at(slot)})
      .value_or(unchecked(exercise, {.status = Status::kKitError,
                                     .message = "Its result was lost before it was stored."}));
}

}  // namespace gpulab::classroom
