/// @file
/// The course as its `lab.toml` files describe it.
#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "course/lab_option.hpp"
#include "course/question.hpp"
#include "course/results/declared_pair.hpp"
#include "course/results/settings.hpp"
#include "course/results/vocabulary.hpp"
#include "schema/symptom.hpp"

namespace gpulab {

/// One source file that keeps a lab's contract: an exercise's or a baseline's.
struct Implementation {
  std::string name;
  std::string lab;
  Model model = Model::kCuda;
  fs::path source;
  std::string driver;     ///< The stem of the file in `harness/` that calls it.
  std::string benchmark;  ///< X, for the GoogleTest case `Benchmark.X`; or empty.
  bool scales = false;    ///< Time it on 1, 2, 4, … threads.

  std::string library;     ///< The optional toolchain that a baseline needs: `openblas`.
  bool needs_gpu = false;  ///< Its library has no PTX for the simulator to run.

  bool is_tuned = false;       ///< It comes from `tuned.toml`.
  bool is_cpu_only = false;    ///< A Kokkos file that is not built for a GPU.
  bool is_gpu_only = false;    ///< A Kokkos file that is not built for the CPU.
  bool has_host_work = false;  ///< Its host code takes long, so the simulator's build optimises it.
  std::vector<std::string> more_cases;   ///< Beyond those that every baseline must pass.
  std::vector<std::string> definitions;  ///< Macros for a trial, as `-D` takes them.
};

/// One GoogleTest case, which earns all of its points or none.
struct Group {
  std::string cases;
  int points = 0;
  bool is_efficiency = false;  ///< Judged by counters, once every other group passes.
};

/// Advice that gives more away at each stage.
struct Hint {
  std::vector<Symptom> symptoms;  ///< The failures that it is for; none means how to begin.
  std::vector<std::string> stages;
};

struct Exercise {
  Implementation work;  ///< Its source is the student's file.
  fs::path solution;
  std::string title;
  bool is_core = false;
  std::string picture;  ///< X, for the GoogleTest case `Picture.X` that `--image` runs; or empty.
  std::vector<Group> groups;
  std::vector<Hint> hints;
  std::string skeleton;    ///< The code_fingerprint() of its file as it ships.
  bool is_broken = false;  ///< It ships looking finished, with a mistake to find.

  int max_points() const;
};

/// A comparison that `gpulab bench` makes. Both sides are named as in the benchmark's table.
struct RatioSpec {
  /// The peer that copies as many bytes within the GPU as the work must read and write.
  static constexpr const char* kCopy = "copy";

  std::string benchmark;
  std::string work;
  std::string peer;
  bool is_on_gpu = false;
  std::vector<int> sizes;  ///< For the GoogleTest case `Ratio.X`, which says what they mean.
  double target = 0;       ///< The least of the peer's time over the work's; 0 if none is set.
};

struct Lab {
  std::string name;  ///< Its folder's: `02_vector_add`.
  std::string title;
  std::string lesson;  ///< What its figures show, in a sentence or two; or empty.
  std::vector<Exercise> exercises;
  std::vector<Implementation> baselines;
  std::vector<Question> questions;
  std::vector<Symptom> own_symptoms;  ///< Those that its cases give beside the kit's.
  std::vector<LabOption> options;
  std::vector<RatioSpec> ratios;    ///< Empty until add_tuned().
  std::vector<DeclaredPair> pairs;  ///< A benchmark's first is the one in the results table.

  /// The exercise or baseline of `benchmark` that is called `called`, or null.
  const Implementation* find(const std::string& benchmark, const std::string& called) const;
};

/// A fingerprint that ignores white space and encoding, which an editor or git may change unasked.
std::string code_fingerprint(std::string_view source);

/// Whether the exercise's source is still the skeleton.
bool is_untouched(const Exercise& exercise);

/// The lab's options that are for at least one of the exercises in `lab`.
std::vector<LabOption> options_of(const Lab& lab);

/// The values of options_of(): those given, or else the defaults. Throws UsageError for a number
/// that is out of range, and for a file that is not there.
Settings settings_for(const Lab& lab, const GivenOptions& given);

using Course = std::vector<Lab>;

/// In the course's order.
std::vector<const Exercise*> exercises_of(const Course& course);

/// Reads `root/labs/name/lab.toml`. Throws UsageError, with the line, for any fault in it.
Lab read_lab(const fs::path& root, const std::string& name);

/// Every lab under `root/labs`, in order. Throws UsageError if two exercises share a name.
Course read_course(const fs::path& root);

/// The part of the course that `targets` name, in the course's order; none means all. A target is
/// a lab (`02`, `vector_add`, `02_vector_add`), an exercise, or the path of either. With `core`
/// among them, a lab stands for its core exercises; alone, it means those of every lab. Throws
/// UsageError for one that names nothing, or two labs.
Course select_targets(Course course, const std::vector<std::string>& targets);

/// Makes each exercise's source its solution.
void use_solutions(Course& course);

/// Reads each lab's `root/solutions/LAB/tuned.toml`, if it has one. Its versions become
/// baselines, and its ratios are added. Throws UsageError, with the line, for any fault in it.
void add_tuned(Course& course, const fs::path& root);

/// Leaves out the libraries among the baselines, unless a question is about one. Returns whether
/// the course has the code of any that it left out.
bool drop_libraries(Course& course);

/// Takes the exercises' files from `folder`, where they lie loose, in `NN_name/` or in
/// `labs/NN_name/`. An exercise with no file there gets the path that it would have had loose.
void use_work_in(Course& course, const fs::path& folder);

}  // namespace gpulab
