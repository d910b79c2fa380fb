// Reads tuned.toml. docs/formats.md describes it.
#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "course/keys.hpp"

namespace gpulab {
namespace {

constexpr int kTunedSchema = 1;

bool has_benchmark(const Lab& lab, const std::string& benchmark) {
  return !benchmark.empty() &&
         std::any_of(lab.exercises.begin(), lab.exercises.end(),
                     [&](const Exercise& each) { return each.work.benchmark == benchmark; });
}

Implementation read_version(const TomlTable& table, const fs::path& folder, const Lab& lab) {
  const fs::path file = read_source_name(table, "./");
  Implementation version = read_implementation(table, lab.name);
  version.name = file.stem();
  version.source = folder / file;
  version.model = read_model(table, file.extension() == ".cu" ? "cuda" : "openmp");
  version.is_tuned = true;
  version.is_cpu_only = table.flag("cpu_only");
  version.more_cases = table.texts("cases");
  if (!fs::is_regular_file(version.source)) table.refuse("file", "is not in " + folder.string());
  if (!has_benchmark(lab, version.benchmark))
    table.refuse("benchmark", "must be that of one of this lab's exercises");
  if (lab.find(version.benchmark, version.name) != nullptr)
    table.refuse("file", "has the name of another row of its benchmark; rename it");
  if (version.is_cpu_only && version.model != Model::kKokkos)
    table.refuse("cpu_only", "is for Kokkos files only");
  return version;
}

void require_side(const TomlTable& table, std::string_view key, const Lab& lab,
                  const RatioSpec& spec) {
  const Implementation* side = lab.find(spec.benchmark, table.text(key));
  if (side == nullptr)
    table.refuse(key, "must name an exercise, a baseline or a version of " + spec.benchmark);
  const bool runs_there = side->model == Model::kKokkos
                              ? !(spec.is_on_gpu ? side->is_cpu_only : side->is_gpu_only)
                              : spec.is_on_gpu == (side->model == Model::kCuda);
  if (!runs_there) table.refuse(key, "does not run on this ratio's device");
}

RatioSpec read_ratio(const TomlTable& table, const Lab& lab) {
  const Device device = Device::find(to_lower(table.text("device"))).value_or(Device::kNone);
  if (device != Device::kCpu && device != Device::kGpu)
    table.refuse("device", "must be cpu or gpu");
  RatioSpec spec{.benchmark = plain_name(table, "benchmark", ""),
                 .work = table.text("work"),
                 .peer = table.text("peer"),
                 .is_on_gpu = device == Device::kGpu,
                 .sizes = table.integers("sizes", 1, std::numeric_limits<int>::max()),
                 .target = table.number("target", 0)};
  require_side(table, "work", lab, spec);
  if (spec.peer != RatioSpec::kCopy || !spec.is_on_gpu) require_side(table, "peer", lab, spec);
  if (spec.peer == spec.work) table.refuse("peer", "must differ from the work");
  if (spec.target < 0) table.refuse("target", "must not be negative");
  return spec;
}

}  // namespace

bool drop_libraries(Course& course) {
  bool had_any = false;
  for (Lab& lab : course) {
    std::erase_if(lab.baselines, [&](const Implementation& baseline) {
      const bool is_dropped =
          !baseline.library.empty() &&
          std::ranges::count(lab.questions, baseline.name, &Question::implementation) == 0;
      had_any |= is_dropped && fs::exists(baseline.source);
      return is_dropped;
    });
  }
  return had_any;
}

void add_tuned(Course& course, const fs::path& root) {
  for (Lab& lab : course) {
    const fs::path folder = root / "solutions" / lab.name;
    if (!fs::exists(folder / "tuned.toml")) continue;
    const toml::table file = parse_toml(folder / "tuned.toml", kTunedSchema);
    const TomlTable top(file, {"schema", "version", "ratio"});
    // The file may name exercises that were not selected.
    Lab whole = read_lab(root, lab.name);
    for (const TomlTable& table : top.tables(
             "version", {"file", "model", "driver", "benchmark", "scales", "cpu_only", "cases"})) {
      whole.baselines.push_back(read_version(table, folder, whole));
    }
    for (const TomlTable& table :
         top.tables("ratio", {"benchmark", "work", "peer", "device", "sizes", "target"})) {
      lab.ratios.push_back(read_ratio(table, whole));
    }
    lab.baselines = whole.baselines;
  }
}

}  // namespace gpulab
