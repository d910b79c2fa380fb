#include "pipeline/compile/compiler.hpp"

#include <fmt/format.h>

#include <chrono>
#include <fstream>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/machine.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "pipeline/compile/advice.hpp"
#include "pipeline/compile/diagnostics.hpp"
#include "pipeline/compile/stamp.hpp"

namespace gpulab {
namespace {

constexpr std::size_t kMostSourceBytes = 4 * kMiB;
constexpr Limits kCompilerLimits{.cpu_seconds = 120,
                                 .idle_seconds = 30,
                                 .wall_seconds = 1800,
                                 .address_bytes = 4096 * kMiB,
                                 .output_bytes = 64 * kMiB,
                                 .file_bytes = 1024 * kMiB};

struct BuildSteps {
  std::vector<Words> compiles;
  std::vector<fs::path> dependency_files;
  Words replace_device_code;  // Empty unless the host code is borrowed.
  Words link_device_code;     // Empty without `-rdc`.
  Words link;
};

BuildSteps plan_steps(const Kit& kit, const Toolchain& toolchain, const Target& target,
                      const BuildRequest& request, const fs::path& folder) {
  BuildSteps steps;
  Words objects;
  for (const fs::path& source : request.sources) {
    const std::string object = folder / fmt::format("{}.o", objects.size());
    objects.push_back(object);
    Words output{"-MMD", "-MF", object + ".d", "-c", "-o", object};
    const bool borrows_host_code = !request.host_code.empty();
    steps.dependency_files.emplace_back((borrows_host_code ? request.host_code.string() : object) +
                                        ".d");
    if (borrows_host_code) {
      output = {"--fatbin", "-o", object + ".fatbin"};
      steps.replace_device_code = {"objcopy", "--update-section", ".nv_fatbin=" + output.back(),
                                   request.host_code, object};
    }
    if (request.links_device_code) output.emplace_back("-rdc=true");
    steps.compiles.push_back(
        joined({toolchain.compile, target.flags, request.flags, {source}, output}));
  }
  if (request.links_device_code) {
    steps.link_device_code = joined({{kit.cuda.nvcc, "-ccbin", kit.cxx, target.flags.at(0),
                                      "-dlink", "-o", folder / "device.o"},
                                     objects});
    objects.insert(objects.end(),
                   {folder / "device.o", kit.cuda.runtime.parent_path() / "libcudadevrt.a"});
  }
  // Fixed addresses let addr2line turn a crash into a line.
  steps.link = request.links ? joined({{kit.cxx, "-no-pie", "-fopenmp", "-Wl,--as-needed"},
                                       objects,
                                       {"-Wl,--start-group"},
                                       request.link_inputs,
                                       toolchain.libraries,
                                       {"-ldl", "-Wl,--end-group", "-o", folder / "draft"}})
                             : Words{"cp", objects.at(0), folder / "draft"};
  return steps;
}

// nvcc garbles some characters in the name of a folder of headers. The host's compiler, which reads
// the headers for it, also takes such folders from the environment.
Command compiler_command(const Words& step) {
  Command command;
  for (const std::string& word : step) {
    const bool is_system = word.starts_with("-isystem/");
    if (!step[0].ends_with("nvcc") || !(is_system || word.starts_with("-I/")) ||
        word.find_first_of("',\"$`") == std::string::npos) {
      command.arguments.push_back(word);
      continue;
    }
    std::string& folders = command.environment[is_system ? "CPLUS_INCLUDE_PATH" : "CPATH"];
    folders += (folders.empty() ? "" : ":") + word.substr(word.find('/'));
  }
  return command;
}

std::optional<Verdict> run_step(const Kit& kit, const fs::path& folder, const Words& step,
                                const fs::path& source, std::string& output) {
  const ScratchFolder scratch;
  Command command = compiler_command(step);
  // The C locale, because diagnostics.cpp reads the messages.
  command.environment.insert(
      {{"LC_ALL", "C"}, {"TMPDIR", scratch.path()}, {"GLIBC_TUNABLES", kHugePages}});
  command.limits = kCompilerLimits;
  command.scratch = {folder, scratch.path()};
  const Finished finished = run_confined(kit.sandbox, SandboxProfile::kTool, command);
  output += finished.output;
  if (finished.succeeded()) return std::nullopt;
  return explain_build_failure(finished, source);
}

// What would only bewilder a compiler, and so the student.
std::optional<Verdict> fault_before_compiling(const Words& step, const fs::path& source) {
  const std::string bytes = read_file(source, kMostSourceBytes);
  if (is_wide(decode(bytes).encoding)) {
    return Verdict{
        .status = Status::kCompileError,
        .symptom = Symptom::kEncoding,
        .message = "It is saved as UTF-16, which compilers cannot read. Save it as UTF-8.",
        .sites = {{source}}};
  }
  for (const std::string& word : compiler_command(step).arguments) {
    if (!step[0].ends_with("nvcc") || word.find_first_of("$`\"") == std::string::npos) continue;
    return Verdict{
        .status = Status::kKitError,
        .message = fmt::format("nvcc would let a shell interpret the $, ` or \" in {}. Use a "
                               "name without it.",
                               word)};
  }
  return std::nullopt;
}

// Allowing device lambdas costs nvcc a third more time, and few CUDA files have one. So a file is
// first compiled without that option. If it fails, only the second compile's errors are shown.
std::optional<Verdict> run_compile(const Kit& kit, const Target& target, const fs::path& folder,
                                   const Words& step, const fs::path& source, std::string& output) {
  Words quicker = step;
  if (target.toolchain == "cuda" && std::erase(quicker, "--extended-lambda") > 0) {
    const std::optional<Verdict> failure = run_step(kit, folder, quicker, source, output);
    if (!failure || failure->sites.empty()) return failure;
    output.clear();
  }
  return run_step(kit, folder, step, source, output);
}

std::string recipe_of(const Toolchain& toolchain, const BuildSteps& steps,
                      const BuildRequest& request) {
  std::string recipe = fmt::format("{} {}", toolchain.version, fmt::join(steps.link, " "));
  for (const Words& step : steps.compiles) recipe += fmt::format("{}", fmt::join(step, " "));
  // A cache in a shared home folder is used by processors with other instructions too.
  static const std::string instructions = processor_fact("flags");
  if (contains(recipe, "-march=native")) recipe += instructions;
  for (const fs::path& source : request.sources)
    recipe += fingerprint(read_file(source, kMostSourceBytes));
  return recipe;
}

std::vector<fs::path> headers_read(const BuildSteps& steps, const BuildRequest& request) {
  std::vector<fs::path> headers;
  for (std::size_t i = 0; i < request.sources.size(); ++i) {
    for (const fs::path& header : parse_dependencies(read_file(steps.dependency_files[i]))) {
      if (header != request.sources[i]) headers.push_back(header.lexically_normal());
    }
  }
  return headers;
}

// By the file system's own clock, which on a network drive is not ours.
fs::file_time_type time_in(const fs::path& folder) {
  write_scratch_file(folder / "clock", "\n");
  return fs::last_write_time(folder / "clock");
}

bool was_any_saved(const std::vector<fs::path>& files, fs::file_time_type from,
                   fs::file_time_type to) {
  return std::any_of(files.begin(), files.end(), [&](const fs::path& file) {
    std::error_code gone;
    const fs::file_time_type saved = fs::last_write_time(file, gone);
    return gone || (saved > from && saved <= to);
  });
}

Built build_in_cache(const Kit& kit, const Target& target, const BuildRequest& request) {
  const Toolchain& toolchain = kit.toolchains.at(target.toolchain);
  const fs::path& first = request.sources.front();
  const fs::path folder =
      kit.cache /
      fmt::format("{}-{}-{}{}-{}", first.stem().string(), target.toolchain, target.name,
                  request.links_device_code ? "-rdc" : "",
                  fingerprint(fmt::format(
                      "{} {}", first.string(),
                      fmt::join(joined({target.flags, request.flags, request.link_inputs}), " "))));
  fs::create_directories(folder);
  const FileLock lock(folder / "lock");
  const BuildSteps steps = plan_steps(kit, toolchain, target, request, folder);
  const std::string recipe = recipe_of(toolchain, steps, request);

  Built built{.program = folder / (request.links ? "program" : "object.o")};
  const fs::path stamp = folder / "stamp";
  const fs::path timing = folder / "seconds";
  const fs::path log = folder / "log";
  if (is_current(stamp, recipe) && fs::exists(built.program) && fs::exists(log)) {
    built.compiler_output = read_file(log);
    built.headers = headers_read(steps, request);
    if (double seconds = 0; std::ifstream(timing) >> seconds) built.compile_seconds = seconds;
    return built;
  }

  fs::remove(stamp);
  const fs::file_time_type began = time_in(folder);
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < steps.compiles.size(); ++i) {
    built.failure = fault_before_compiling(steps.compiles[i], request.sources[i]);
    if (built.failure) return built;
    std::string said;
    const auto failure =
        run_compile(kit, target, folder, steps.compiles[i], request.sources[i], said);
    built.failure = with_advice(failure, said, request.sources[i], kit, toolchain);
    built.compiler_output += said;
    if (built.failure) return built;
  }
  built.headers = headers_read(steps, request);
  built.compile_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  std::ofstream(timing) << *built.compile_seconds;
  if (!request.host_code.empty()) {
    Kit lender = kit;
    lender.sandbox.readable.push_back(request.host_code);
    built.failure =
        run_step(lender, folder, steps.replace_device_code, first, built.compiler_output);
    if (built.failure) return built;
  }
  if (request.links_device_code) {
    built.failure = run_step(kit, folder, steps.link_device_code, first, built.compiler_output);
    if (built.failure) return built;
  }
  built.failure = run_step(kit, folder, steps.link, first, built.compiler_output);
  if (built.failure) return built;
  fs::rename(folder / "draft", built.program);
  write_atomically(log, built.compiler_output);

  // After a save during the compile, nobody knows which text the program was made from.
  const fs::file_time_type ended = time_in(folder);
  if (recipe == recipe_of(toolchain, steps, request) &&
      !was_any_saved(request.sources, began, ended) &&
      !was_any_saved(built.headers, began, ended)) {
    std::vector<fs::path> inputs(steps.link.begin(), steps.link.end() - 1);
    inputs.insert(inputs.end(), built.headers.begin(), built.headers.end());
    inputs.push_back(request.host_code);
    write_stamp(stamp, recipe, inputs);
  }
  return built;
}

}  // namespace

Target host_target(const std::string& toolchain) { return {toolchain, "host", {"-march=native"}}; }

Target simulator_target(const std::string& toolchain, int architecture) {
  return {toolchain,
          "sim",
          {fmt::format("-gencode=arch=compute_{0},code=compute_{0}", std::max(architecture, 75))}};
}

Target gpu_target(const std::string& toolchain, const std::string& arch) {
  return {toolchain, arch, {"-arch=" + arch}};
}

Target testing_extents(Target target) {
  target.flags.emplace_back("--pre-include=gpulab/test_extents.hpp");
  target.tests_extents = true;
  return target;
}

Built build_program(const Kit& kit, const Target& target, const BuildRequest& request) {
  const fs::path place =
      fmt::format("programs/{}-{}-{}", request.name.string(), target.toolchain, target.name);
  if (!kit.can_compile()) return {.program = kit.built / place};
  try {
    Built built = build_in_cache(kit, target, request);
    built.prebuilt_place = place;
    if (built.failure && std::getenv("GPULAB_ALL_ERRORS") != nullptr)
      fmt::print(stderr, "{}", printable(built.compiler_output));
    return built;
  } catch (const UsageError& unreadable_source) {
    return {.failure = Verdict{.status = Status::kCompileError,
                               .symptom = Symptom::kNoFile,
                               .message = unreadable_source.what()}};
  }
}

}  // namespace gpulab
