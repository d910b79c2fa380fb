#include "standalone/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "base/text.hpp"
#include "standalone/totals.hpp"
#include "views/explain.hpp"
#include "views/format.hpp"
#include "views/table.hpp"

namespace gpulab {
namespace {

constexpr std::size_t kMostFindingsShown = 5;

std::string name_of(const KernelTotals& kernel) {
  return printable(kernel.name) + (kernel.sampled ? " (sampled)" : "");
}

// The program's own kernels; or, if only libraries launched any, theirs.
Table kernels_table(const std::vector<KernelTotals>& kernels) {
  Table table{.header = {"kernel", "launches", "instructions", "lanes", "sectors/load",
                         "sectors/store", "conflicts", "occupancy"}};
  const auto or_dash = [](const std::string& cell) { return cell.empty() ? "-" : cell; };
  const bool has_own = std::ranges::any_of(kernels, &KernelTotals::is_own);
  for (const KernelTotals& kernel : kernels) {
    if (has_own && !kernel.is_own) continue;
    const Counters& counters = kernel.counters;
    table.rows.push_back(
        {name_of(kernel), format_count(kernel.launches),
         format_count(count_of(counters, Counter::kWarpInstructions)),
         format_active_lanes(counters),
         or_dash(ratio_of(counters, Counter::kGlobalLoadSectors, Counter::kGlobalLoadRequests)),
         or_dash(ratio_of(counters, Counter::kGlobalStoreSectors, Counter::kGlobalStoreRequests)),
         format_count(count_of(counters, Counter::kSharedBankConflicts)),
         kernel.occupancy && kernel.registers
             ? fmt::format("{} ({} registers)", format_share(*kernel.occupancy), *kernel.registers)
             : "-"});
  }
  return table;
}

std::string counters_text(const StandaloneRun& run, const std::vector<KernelTotals>& kernels) {
  if (kernels.empty()) return {};
  std::string text =
      fmt::format("Simulated, with {} bytes copied to the device and {} back:\n{}",
                  format_count(run.report.bytes_to_device), format_count(run.report.bytes_to_host),
                  to_terminal(kernels_table(kernels)));
  text += "Occupancy is the share of the whole card's warps that is in use.\n";
  if (run.tested_extents) {
    text +=
        "These counts include the bounds checks that gpulab added. Use --profile to count "
        "without them.\n";
  }
  return text;
}

std::string prediction_text(const SimulatorReport& report,
                            const std::vector<KernelTotals>& kernels) {
  if (!report.card) return {};
  Table table{.text_columns = 2, .header = {"", "limited by", "predicted", "likely range"}};
  const auto add_row = [&](const std::string& name, const Prediction& time) {
    table.rows.push_back({name, time.limit, format_seconds(time.seconds),
                          format_seconds(time.low) + " to " + format_seconds(time.high)});
  };
  for (const KernelTotals& kernel : kernels) {
    if (kernel.predicted) add_row(name_of(kernel), *kernel.predicted);
  }
  if (report.predicted) add_row("on the card, first to last", *report.predicted);
  // A command with several programs has no one call.
  const WholeCall call = report.predicted_call.value_or(WholeCall{});
  if (report.predicted_call) add_row("the whole call", {call.seconds, call.low, call.high});
  if (table.rows.empty()) return {};
  for (const auto& [name, part] : kCallParts) {
    if (call.*part > 0)
      table.rows.push_back({fmt::format("  {}", name), "", format_seconds(call.*part), ""});
  }
  return fmt::format("\nPredicted for the {} by a model, not measured:\n{}",
                     printable(report.card->name), to_terminal(table));
}

std::string caveats_text(const std::vector<KernelTotals>& kernels) {
  std::string text;
  for (const KernelTotals& kernel : kernels)
    text += format_caveats(printable(kernel.name), kernel.predicted.value_or(Prediction{}));
  return text;
}

std::string notes_text(const SimulatorReport& report) {
  std::string text;
  if (report.timer_read) {
    text += report.card ? "The program's CUDA timers read predicted times. A clock of the host's "
                          "times only the simulator.\n"
                        : "The program read a CUDA timer. It timed the simulator, and tells "
                          "nothing about a GPU.\nWith --predict it reads a predicted time.\n";
  }
  if (report.library_calls != 0) {
    text +=
        "The host did the work of cuBLAS and cuRAND. Their arguments were checked, but they have "
        "no\ncounters, and take no predicted time. Random numbers differ from a card's.\n";
  }
  if (report.incomplete) {
    text +=
        "\nThe program's output is incomplete: only a sample of the blocks ran, and the counts "
        "are scaled\nto the whole grid. To check the results, leave out --sample.\n";
  }
  return text;
}

// The first of each kind is always among them.
std::string findings_text(const std::vector<Finding>& findings, bool strict, Painter painter) {
  std::string text;
  std::set<FindingKind::Value> kinds;
  std::size_t shown = 0;
  for (const Finding& finding : findings) {
    if (!kinds.insert(finding.kind).second && shown >= kMostFindingsShown && !strict) continue;
    text += '\n' + explain(finding, painter);
    ++shown;
  }
  if (shown == findings.size()) return text;
  return text +
         fmt::format("\n  {} more of these kinds; --strict shows them.\n", findings.size() - shown);
}

std::string excused_text(const std::vector<ExcusedFinding>& excused, bool strict, Painter painter) {
  if (excused.empty()) return {};
  if (!strict) {
    return excused.size() == 1
               ? "A rule excused 1 finding; --strict shows it.\n"
               : fmt::format("Rules excused {} findings; --strict shows them.\n", excused.size());
  }
  std::string text;
  for (const ExcusedFinding& each : excused) {
    text += fmt::format("\nExcused ({}): {}\n{}", each.rule, printable(each.reason),
                        explain(each.finding, painter));
  }
  return text;
}

std::string clean_ending(const StandaloneRun& run) {
  if (run.programs == 0 && !run.is_command)
    return "It does not use CUDA, so nothing was checked.\n";
  if (run.programs == 0) {
    return "The command started no CUDA program. To check one that it built: ./gpulab run -- "
           "./PROGRAM\n";
  }
  std::uint64_t launches = 0;
  for (const Launch& launch : run.report.launches) launches += launch.repeats;
  const char* where = run.report.incomplete ? " in the sample" : "";
  if (launches == 0)
    return "No findings. The simulator checked its calls; no kernel was launched.\n";
  return fmt::format("No findings{}. The simulator checked {} launch{}{}{}.\n", where,
                     format_count(launches), launches == 1 ? "" : "es",
                     run.programs > 1 ? fmt::format(" of {} programs", run.programs) : "",
                     run.checked ? "" : ", for bounds only");
}

std::string ending_of(const StandaloneRun& run) {
  if (run.bypass) return paragraph(*run.bypass);
  if (run.refusal) return fmt::format("It cannot run here: {}.\n", printable(*run.refusal));
  const bool has_findings = !run.report.findings.empty();
  if (run.interrupted) {
    if (!run.simulated) return "Interrupted.\n";
    return has_findings ? "Interrupted. These are the findings until then.\n"
                        : "Interrupted, with no findings until then.\n";
  }
  if (run.failed_on_a_sample()) {
    return fmt::format(
        "{}The program exited with status {}, after it fetched incomplete results. That is not "
        "counted\nas a failure, since a check of those results cannot pass. To be sure, leave out "
        "--sample.\n",
        has_findings ? "" : "No findings in the sample.\n", run.exit_code);
  }
  if (run.signal != 0) return fmt::format("The program crashed: {}.\n", strsignal(run.signal));
  if (run.exit_code != 0) {
    return fmt::format("{}The {} exited with status {}.\n",
                       run.simulated && run.programs != 0 && !has_findings ? clean_ending(run) : "",
                       run.is_command ? "command" : "program", run.exit_code);
  }
  if (run.is_on_cpu) return "It ran on the CPU. For findings and counters, use --device sim.\n";
  if (!run.simulated) return "It ran on the GPU. For findings and counters, use --device sim.\n";
  return has_findings ? "" : clean_ending(run);
}

}  // namespace

std::string summary_of(const StandaloneRun& run, Painter painter, bool strict) {
  if (run.build_failure) return explain(*run.build_failure, painter);
  const SimulatorReport& report = run.report;
  const std::vector<KernelTotals> kernels = totals_by_kernel(report.launches, run.cards);
  std::string text = "\n" + counters_text(run, kernels) + prediction_text(report, kernels) +
                     caveats_text(kernels) + notes_text(report);
  for (const std::string& note : run.notes) text += note + '\n';
  text += findings_text(report.findings, strict, painter);
  if (strict) text += excused_text(report.excused, true, painter);
  const std::string ending =
      ending_of(run) + (strict ? "" : excused_text(report.excused, false, painter));
  const bool has_list = !report.findings.empty() || (strict && !report.excused.empty());
  return text + (has_list && !ending.empty() ? "\n" : "") + ending;
}

}  // namespace gpulab
