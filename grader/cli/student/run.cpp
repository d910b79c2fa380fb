#include <fmt/core.h>

#include <csignal>
#include <cstdio>

#include "base/errors.hpp"
#include "cli/colour.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/selection.hpp"
#include "standalone/summary.hpp"
#include "text/pattern.hpp"
#include "views/pages/trace_page.hpp"
#include "views/profile/profile.hpp"
#include "views/trace.hpp"

namespace gpulab::cli {
namespace {

struct RunOptions {
  StandaloneRequest request;
  bool profile = false;
  bool strict = false;
  fs::path json;
  fs::path page;
};

void show_traces(const RunOptions& options, const std::vector<Trace>& traces) {
  for (const Trace& trace : traces) fmt::print(stderr, "\n{}", trace_text(trace));
  if (traces.empty()) {
    fmt::print(stderr, "\nNo launch has the block and thread {}. Both count from 0.\n",
               options.request.trace);
  } else if (!options.page.empty()) {
    const StandaloneRequest& request = options.request;
    const fs::path name =
        request.sources.empty() ? fs::path(request.arguments[0]) : request.sources[0];
    write_atomically(options.page,
                     trace_page(name.filename().string() + ", step by step", "", traces));
  }
}

std::string fault_of_trace(const std::string& text) {
  static const Pattern form(
      "^[0-9]{1,18}(:[0-9]{1,18}){0,2},[0-9]{1,18}(:[0-9]{1,18}){0,2}(,[0-9]{1,18})?$");
  return form.search(text) ? "" : "give a block and a thread, as 2,35 or, by x and y, as 1:0,3:2";
}

void check_command_request(const StandaloneRequest& request) {
  if (!request.include_folders.empty() || !request.definitions.empty() ||
      request.nvcc != NvccOptions{})
    throw UsageError("a compiler's options need a source file. A command takes its own, after --");
  if (request.backend.device == DeviceChoice::kGpu ||
      request.backend.device == DeviceChoice::kOpenMP || !request.backend.stand_in.empty())
    throw UsageError("a command always runs on the simulator. For a GPU, run it without gpulab");
}

int run_file(RunOptions options) {
  StandaloneRequest& request = options.request;
  if (request.sources.empty()) check_command_request(request);
  request.predict = request.predict || options.profile;
  request.wants_json = !options.json.empty();
  if (request.predict || request.sample || !request.machine.empty() || !request.trace.empty()) {
    if (request.backend.device == DeviceChoice::kGpu ||
        request.backend.device == DeviceChoice::kOpenMP) {
      throw UsageError(
          "--profile, --predict, --sample, --trace and --machine need the simulator; leave out "
          "--device");
    }
    request.backend.device = DeviceChoice::kSim;
  }
  if (!options.json.empty()) require_json_file(options.json);
  if (!options.page.empty()) require_page_file(options.page);

  const StandaloneRun run = run_standalone(find_kit_anywhere(), request);
  if (!options.json.empty()) write_atomically(options.json, run.json);
  if (options.profile && !run.build_failure) {
    fmt::print("{}", profile_of(run.report));
    std::fflush(stdout);
  }
  // Standard output is the program's, so that it can be piped.
  fmt::print(stderr, "{}", summary_of(run, painter_for(stderr), options.strict));
  if (!request.trace.empty() && !run.build_failure) show_traces(options, run.report.traces);
  // So that a shell stops its script too.
  if (run.interrupted) std::raise(SIGINT);
  return run.status();
}

}  // namespace

Subcommand run_command(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  StandaloneRequest& request = options->request;
  CLI::App* parser = app.add_subcommand(
      "run", "Compile and run any CUDA or Kokkos program, with findings and counters");
  parser->footer(
      "It also takes nvcc's everyday options, such as -O3, -std, -arch, -rdc and -l.\n"
      "What follows -- goes to the program. With no FILE it is a command, such as make or a\n"
      "program, which then builds for the simulator and runs on it.\n\n"
      "Examples:\n  ./gpulab run saxpy.cu\n"
      "  ./gpulab run gemm.cu -O3 -arch=sm_80 -lcublas\n"
      "  ./gpulab run -- make\n"
      "  ./gpulab run --strict -- ./saxpy 1000\n"
      "  ./gpulab run saxpy.cu --trace 0,5\n"
      "  ./gpulab run heat.cpp --device openmp\n"
      "  ./gpulab run matmul.cu --machine a100 --predict --sample\n"
      "  ./gpulab run main.cu kernels.cu -I include -D TILE=16 --profile -- 256");
  parser->add_option("FILE", request.sources, "The program's source files");
  parser->add_option("-I", request.include_folders, "Look for headers in this folder too")
      ->type_name("DIR")
      ->allow_extra_args(false);
  parser->add_option("-D", request.definitions, "Define a macro")
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false);
  parser->add_flag("--predict", request.predict,
                   "Predict the time of each kernel and copy on a card");
  parser->add_flag("--sample", request.sample,
                   "Run only some blocks of a large launch; the output is incomplete");
  parser->add_flag("--profile", options->profile,
                   "Print the source with each line's counters and predicted time");
  parser->add_flag_callback(
      "--no-checks", [&request] { request.checks = false; },
      "Run faster, checking bounds but not races, barriers or unwritten memory");
  parser->add_flag("--strict", options->strict, "Also show the findings that a rule excused");
  parser->add_option("--json", options->json, "Also write findings and counters to this file")
      ->type_name("FILE");
  parser->add_option("--machine", request.machine, "The machine to simulate (default: t4)")
      ->type_name("NAME");
  auto* trace = parser
                    ->add_option("--trace", request.trace,
                                 "Follow one thread, line by line, in each kernel's first launch")
                    ->type_name("BLOCK,THREAD")
                    ->check(fault_of_trace)
                    ->excludes("--predict", "--sample", "--profile");
  parser->add_option("--page", options->page, "Also write a page that steps through that block")
      ->type_name("FILE")
      ->needs(trace);
  add_device_options(*parser, request.backend, true);
  parser->callback([&request] {
    if (request.sources.empty() && request.arguments.empty())
      throw CLI::RequiredError("FILE, or a command after --,");
  });
  return {parser, [options] { return run_file(*options); }, &request.arguments,
          [&request](Words& words) { request.nvcc = take_nvcc_options(words); }};
}

}  // namespace gpulab::cli
