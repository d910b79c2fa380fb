#include "instructor/mutants/mutation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "instructor/mutants/versions.hpp"
#include "pipeline/check/cases_run.hpp"

namespace gpulab {
namespace {

// The solution or a mutant, and how it has fared so far.
struct MutantFile {
  std::string name;
  fs::path path;
  MutantOutcome outcome = MutantOutcome::kSurvived;
};

std::string contracts_of(const Kit& kit, const std::string& lab) {
  std::string text;
  for (const auto& entry : fs::directory_iterator(kit.root / "labs" / lab / "harness")) {
    if (entry.path().extension() == ".hpp") text += read_file(entry);
  }
  return text;
}

MutantOutcome outcome_on(const Grading& grading, Exercise exercise, const Backend& backend,
                         const fs::path& source, const std::string& name) {
  exercise.work.source = source;
  const ExerciseResult result = score(exercise, {try_exercise(grading, exercise, backend)});
  // Only the simulator judges efficiency, so elsewhere some groups are skipped.
  const bool has_all_groups = backend.subject.device == Device::kSim;
  if (result.status == Status::kKitError || (has_all_groups && result.status == Status::kSkipped)) {
    throw KitError(fmt::format("the kit could not judge '{}' of {}: {}", name, result.name,
                               result.failure->message));
  }
  if (result.status == Status::kCompileError) return MutantOutcome::kDoesNotCompile;
  return result.status > Status::kSkipped || (has_all_groups && result.points < result.max_points)
             ? MutantOutcome::kCaught
             : MutantOutcome::kSurvived;
}

// Leaves in `files` those that the program holds, which may be none. The solution is the first.
void build_together(const Grading& grading, Implementation work, const Backend& backend,
                    const fs::path& source, std::vector<MutantFile*>& files) {
  const MutantFile* solution = files.front();
  work.source = source;
  while (files.size() > 1 && files.front() == solution) {
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const MutantFile* file : files) names.push_back(file->path.filename());
    write_scratch_file(source, source_of_versions(read_file(solution->path),
                                                  contracts_of(grading.kit, work.lab), names));
    const Built built =
        build_driver(grading.kit, backend.checking_target.value_or(backend.target), work);
    if (!built.failure) return;
    const auto is_blamed = [&](const MutantFile* file) {
      return contains(built.compiler_output, file->path.filename().string());
    };
    if (std::erase_if(files, is_blamed) == 0) break;
  }
  files.clear();
}

// The solution runs in the shared program too, to show that sharing is not what costs a mutant its
// points. What cannot share the program is built by itself.
void try_on_backend(const Grading& grading, const Exercise& exercise, const Backend& backend,
                    std::vector<MutantFile*> files) {
  const MutantFile& solution = *files.front();
  Backend sharing = backend;
  // With no warnings, a compiler names only the files that are at fault.
  sharing.target.flags.emplace_back("-w");
  if (sharing.checking_target) sharing.checking_target->flags.emplace_back("-w");
  const fs::path source = fs::path(solution.path).replace_filename(exercise.solution.filename());
  std::vector<MutantFile*> together = files;
  build_together(grading, exercise.work, sharing, source, together);
  for (std::size_t i = 0; i < together.size(); ++i) {
    sharing.subject.environment[kVersionVariable] = std::to_string(i);
    const MutantOutcome outcome = outcome_on(grading, exercise, sharing, source, together[i]->name);
    if (i == 0 && outcome != MutantOutcome::kSurvived) break;
    together[i]->outcome = outcome;
    std::erase(files, together[i]);
  }
  for (MutantFile* file : files) {
    file->outcome = outcome_on(grading, exercise, backend, file->path, file->name);
    if (solution.outcome != MutantOutcome::kSurvived) {
      throw KitError(
          fmt::format("{0}'s solution must pass first; see ./gpulab check {0} --solutions",
                      exercise.work.name));
    }
  }
}

}  // namespace

std::vector<MutantOutcome> try_mutants(Grading grading, const Exercise& exercise,
                                       const std::vector<Mutant>& mutants) {
  const ScratchFolder scratch;
  grading.kit.cache = scratch.path() / "cache";
  grading.stops_at_first_failure = true;
  std::vector<MutantFile> files;
  const auto add_file = [&](const std::string& name, const std::string& text) {
    files.push_back({name, scratch.path() / fmt::format("mutant_{}{}", files.size(),
                                                        exercise.solution.extension().string())});
    write_scratch_file(files.back().path, text);
  };
  add_file("the solution", normalise_text(read_file(exercise.solution)));
  for (const Mutant& mutant : mutants) add_file(mutant.name, mutant.source);

  const std::vector<Backend>& backends = grading.backends.by_model.at(exercise.work.model);
  const std::vector<std::string>& gaps = grading.backends.gaps.at(exercise.work.model);
  if (!gaps.empty()) throw KitError(gaps.front());
  // The CPU first: g++ builds Kokkos in a fraction of nvcc's time.
  for (auto backend = backends.rbegin(); backend != backends.rend(); ++backend) {
    std::vector<MutantFile*> left;
    for (MutantFile& file : files) {
      if (file.outcome == MutantOutcome::kSurvived) left.push_back(&file);
    }
    if (left.size() > 1) try_on_backend(grading, exercise, *backend, left);
  }
  std::vector<MutantOutcome> outcomes;
  for (std::size_t i = 1; i < files.size(); ++i) outcomes.push_back(files[i].outcome);
  return outcomes;
}

}  // namespace gpulab
