#include "pipeline/compile/harness.hpp"

#include <fmt/format.h>

#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/tool.hpp"
#include "pipeline/compile/trial.hpp"
#include "text/pattern.hpp"

namespace gpulab {
namespace {

constexpr const char* kHarness = "harness";

// By name, without what an editor or git may add unasked: backups, hidden files, carriage returns.
std::map<fs::path, std::string> harness_files(const fs::path& lab) {
  const fs::path harness = lab / "harness";
  std::map<fs::path, std::string> files;
  std::error_code no_harness;
  for (const auto& entry : fs::recursive_directory_iterator(harness, no_harness)) {
    const std::string name = entry.path().filename();
    if (!entry.is_regular_file() || name.starts_with('.') || name.ends_with('~')) continue;
    std::erase(files[entry.path().lexically_relative(harness)] = read_file(entry), '\r');
  }
  return files;
}

std::string first_errors(const std::string& output) {
  constexpr std::size_t kMostShown = 5;
  std::vector<std::string> errors = split_lines(output);
  std::erase_if(errors, [](const std::string& line) {
    return !contains(line, ": error") && !contains(line, ": fatal error") &&
           !contains(line, "undefined reference");
  });
  errors.resize(std::min(errors.size(), kMostShown));
  return errors.empty() ? last_lines(output, 12) : fmt::format("{}", fmt::join(errors, "\n"));
}

// As AddLab.cmake describes it to CMake. The one library brings GoogleTest and fmt along.
Toolchain harness_toolchain(const Kit& kit) {
  Words compile{kit.cxx, "-std=c++20", "-O2", "-isystem" + (kit.built / "include").string()};
  for (const char* folder : {"grader", "grader/harness", "common", "common/include"})
    compile.push_back("-I" + (kit.sources / folder).string());
  if (!kit.cuda.include.empty()) compile.push_back("-idirafter" + kit.cuda.include.string());
  return {kit.toolchains.at("host").version + kit.cuda.version, compile};
}

// A checkout has these headers precompiled, which serves only with the flags that it was made with.
Words common_headers(const Kit& kit) {
  const fs::path precompiled = kit.built / GPULAB_PRECOMPILED;
  return {"-include",
          fs::exists(precompiled) ? precompiled : kit.sources / "common/cmake/precompiled.hpp",
          "-fPIC",
          "-fno-math-errno",
          "-fno-trapping-math",
          "-DFMT_SHARED"};
}

// The kit's code and the instructor's are trusted, and every student's build shares them.
Built build_trusted(Kit kit, const Target& target, const BuildRequest& request,
                    const std::string& what) {
  if (!kit.toolchains.contains("host")) throw KitError("there is no g++; run ./gpulab setup");
  kit.toolchains[kHarness] = harness_toolchain(kit);
  kit.cache = kit.deps / "harness";
  kit.sandbox = {};
  Built built = build_program(kit, target, request);
  if (!built.failure) return built;
  if (const std::string fault = toolchain_fault(kit, "host"); !fault.empty()) throw KitError(fault);
  throw KitError(fmt::format("{} does not build.\n{}", what,
                             built.compiler_output.empty() ? built.failure->message
                                                           : first_errors(built.compiler_output)));
}

Built build_own(const Kit& kit, const Target& target, const std::string& name,
                BuildRequest request) {
  request.sources = {kit.sources / "grader/harness/driver/programs" / (name + ".cpp")};
  request.flags.push_back("-I" + (kit.sources / "grader/harness").string());
  request.name = name;
  return build_trusted(kit, target, request, "the kit's " + name + ".cpp");
}

std::string own_object(const Kit& kit, const std::string& name) {
  return build_own(kit, {kHarness, "host"}, name, {.links = false}).program;
}

// Every function of this toolkit that launches goes through gpulab/launch_hooks.hpp. A program that
// calls one which has no hook there does not link, so no launch escapes the timer.
std::string launch_wrappers(const Kit& kit) {
  std::set<std::string> names{"cuLaunchKernel", "cuLaunchKernelEx", "cuLaunchCooperativeKernel",
                              "cuGraphLaunch"};
  const Pattern launcher(R"( (_*cuda[A-Za-z]*Launch\w*))");
  for (const std::string& line :
       split_lines(run_tool({.arguments = {"nm", "-D", "--defined-only", kit.cuda.runtime}}))) {
    if (const auto name = launcher.search(line); name && !contains(*name, "HostFunc"))
      names.insert(*name);
  }
  return fmt::format("-Wl,--wrap={}", fmt::join(names, ",--wrap="));
}

Words platform_inputs(const Kit& kit, const std::string& toolchain) {
  if (!kit.can_compile()) return {};
  const Words inputs{
      "-Wl,--undefined=gpulab_driver_has_the_main", kit.built / "lib/libgpulab_driver.a",
      own_object(kit, toolchain.starts_with("kokkos-") ? "model_kokkos" : "model_plain")};
  const bool is_on_cuda = kit.toolchains.at(toolchain).compile.at(0) == kit.cuda.nvcc;
  if (!is_on_cuda) return joined({inputs, {own_object(kit, "device_host")}});
  static const std::string wrappers = launch_wrappers(kit);
  return joined({inputs, {own_object(kit, "device_cuda"), wrappers}});
}

// A course's lab that is as the kit ships it shares the kit's builds.
fs::path folder_to_build(const Kit& kit, const std::string& lab) {
  return (is_as_shipped(kit, lab) ? kit.sources : kit.root) / "labs" / lab;
}

// Empty unless an installed kit came with this program of the lab in `folder`.
fs::path shipped_program(const Kit& kit, const fs::path& folder, const std::string& name) {
  const fs::path program = kit.built / "labs" / folder.filename() / name;
  return kit.is_installed && is_within(folder, kit.sources / "labs") && fs::exists(program)
             ? program
             : "";
}

fs::path lab_driver(const Kit& kit, const std::string& lab, const std::string& stem) {
  const fs::path folder = folder_to_build(kit, lab);
  if (fs::path shipped = shipped_program(kit, folder, stem + ".a"); !shipped.empty())
    return shipped;
  const fs::path source = folder / "harness" / (stem + ".cpp");
  if (!fs::exists(source))
    throw KitError(
        fmt::format("labs/{}/lab.toml names the driver {}, which its harness lacks.", lab, stem));
  return build_trusted(kit, {kHarness, "host"},
                       {.sources = {source}, .flags = {"-I" + folder.string()}, .links = false},
                       fmt::format("labs/{}/harness", lab))
      .program;
}

}  // namespace

bool is_as_shipped(const Kit& kit, const std::string& lab) {
  return kit.root == kit.sources ||
         harness_files(kit.root / "labs" / lab) == harness_files(kit.sources / "labs" / lab);
}

Built lab_cases(const Kit& kit, const std::string& lab) {
  const fs::path folder =
      kit.hidden_cases.contains(lab) ? kit.hidden_cases.at(lab) : folder_to_build(kit, lab);
  if (const fs::path shipped = shipped_program(kit, folder, "cases"); !shipped.empty())
    return {.program = shipped};
  const fs::path libraries = kit.built / "lib";
  // With these, cases compile a fifth sooner than with all of -O2.
  const Words optimised{"-O1", "-finline-small-functions", "-fpeel-loops", "-fstrict-aliasing"};
  BuildRequest request{
      .flags = joined({common_headers(kit), optimised, {"-I" + folder.string()}}),
      .link_inputs = {"-Wl,--copy-dt-needed-entries,--allow-shlib-undefined,--disable-new-dtags",
                      libraries / "libgpulab_harness.so", "-Wl,-rpath," + libraries.string(),
                      fmt::format("-Wl,-rpath-link,{}:{}/../lib", libraries.string(),
                                  kit.cxx.parent_path().string())}};
  // They are one unit, in order of name: all but the last are included before it.
  for (const auto& [name, text] : harness_files(folder)) {
    const bool has_cases =
        name.string().ends_with("cases.cpp") || name.string().ends_with("benchmark.cpp");
    if (!has_cases || name.has_parent_path()) continue;
    if (!request.sources.empty())
      request.flags.push_back("--include=" + request.sources[0].string());
    request.sources = {folder / "harness" / name};
  }
  if (request.sources.empty()) throw KitError(fmt::format("labs/{}/harness has no cases.cpp", lab));
  return build_trusted(kit, {kHarness, "host"}, request, fmt::format("labs/{}/harness", lab));
}

Words driver_inputs(const Kit& kit, const std::string& toolchain,
                    const Implementation& implementation) {
  if (!kit.can_compile()) return {};
  return joined({{lab_driver(kit, implementation.lab, implementation.driver)},
                 platform_inputs(kit, toolchain)});
}

Built build_driver(const Kit& kit, const Target& target, const Implementation& implementation) {
  BuildRequest request{.sources = {implementation.source},
                       .flags = {"-I" + (kit.root / "labs" / implementation.lab).string()},
                       .link_inputs = driver_inputs(kit, target.toolchain, implementation),
                       .name = implementation.lab / implementation.source.stem()};
  for (const std::string& definition : implementation.definitions)
    request.flags.push_back("-D" + definition);
  if (target.name != "sim" || implementation.has_host_work)
    return build_program(kit, target, request);

  // The host's side of a simulated program seldom takes long. So it is optimised less, and a Kokkos
  // file takes it from the build that checked its answers, which saves two thirds of a compile.
  request.flags.emplace_back("-Xcompiler=-O1");
  const bool is_only_measured = implementation.is_tuned || implementation.is_gpu_only;
  if (target.toolchain.starts_with("kokkos-") && !target.tests_extents && !is_only_measured &&
      kit.can_compile()) {
    Built checked = build_program(kit, testing_extents(target), request);
    if (checked.failure) return checked;
    request.host_code = checked.program.replace_filename("0.o");
  }
  return build_program(kit, target, request);
}

Built probe_program(const Kit& kit) {
  if (!kit.toolchains.contains("cuda")) return {};
  return build_own(kit, {kHarness, "host"}, "probe",
                   {.link_inputs = kit.toolchains.at("cuda").libraries});
}

Built replay_program(const Kit& kit) {
  return build_own(kit, {kHarness, "host"}, "replay",
                   {.link_inputs = kit.toolchains.at("cuda").libraries});
}

Built device_copy_program(const Kit& kit) {
  return build_own(
      kit, {kHarness, "host"}, "device_copy",
      {.link_inputs = joined({platform_inputs(kit, "cuda"), kit.toolchains.at("cuda").libraries})});
}

Built smoke_program(const Kit& kit, const std::string& toolchain) {
  // It names no back end, so the linker could leave them out.
  Words inputs = joined({{"-Wl,--whole-archive"},
                         kit.toolchains.at(toolchain).libraries,
                         {"-Wl,--no-whole-archive"}});
  if (kit.can_compile())
    inputs = joined({{own_object(kit, "model_kokkos"), own_object(kit, "device_host")}, inputs});
  return build_own(kit, {kHarness, toolchain}, "smoke", {.link_inputs = inputs});
}

Built opencl_platforms_program(const Kit& kit) {
  return build_own(kit, {"opencl", "host"}, "opencl_platforms", {});
}

}  // namespace gpulab
