#include "tools/cli/bench_run_command.h"

#include <fstream>
#include <iostream>
#include <set>

#include "engine/base/error.h"
#include "engine/config/settings.h"
#include "tools/cli/terminal.h"
#include "tools/scenario/projection.h"
#include "tools/scenario/report.h"

namespace tdsim::cli {
namespace {

Config ConfigOfScenario(const scenario::Scenario& plan, const SystemOptions& system, bool is_projection) {
  Config config = Config::Default();
  config.Set("query_log_size=1GiB");
  if (plan.profile) config.Apply(*plan.profile);
  for (const std::string& setting : plan.settings) config.Set(setting);
  if (is_projection) config.Apply("1000-amps");
  system.ApplyProfileTo(config);
  return config;
}

void RequireDistinctFiles(std::initializer_list<std::filesystem::path> files) {
  std::set<std::filesystem::path> seen;
  for (const std::filesystem::path& file : files) {
    if (!file.empty() && !seen.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(file))).second)
      throw UsageError(file.string() + " is named twice: the scenario, its baseline and the report each need a file");
  }
}

// A failure leaves the old file. A link stays, and its target is replaced.
void ReplaceFile(const std::filesystem::path& name, std::string_view text) {
  if (std::filesystem::exists(name) && !std::filesystem::is_regular_file(name))
    throw UsageError(fmt::format("cannot write {}: it is a folder, a pipe or a device, not a file", name.string()));
  const std::filesystem::path file = std::filesystem::weakly_canonical(name);
  const std::filesystem::path draft = file.string() + ".draft";
  std::ofstream out(draft, std::ios::binary);
  out << text;
  out.close();
  if (!out) throw std::system_error(errno, std::generic_category(), "cannot write " + name.string());
  std::filesystem::rename(draft, file);
}

std::string FormatScenarioReport(const scenario::Report& report, ScenarioFormat format) {
  // In the order of ScenarioFormat.
  constexpr auto kWriters =
      std::to_array({scenario::ToTable, scenario::ToJson, scenario::ToMarkdown, scenario::ToJUnit});
  return kWriters[static_cast<size_t>(format)](report);
}

}  // namespace

uint64_t ParseProjectedSize(std::string_view text) {
  constexpr double kLargest = 1e15;
  const std::optional<double> bytes = ParseQuantity(text);
  if (!bytes || *bytes < 1 || *bytes > kLargest)
    throw UsageError(fmt::format("--project takes a size such as 10TB, up to 1000TB, and not '{}'", text));
  return static_cast<uint64_t>(*bytes);
}

ExitStatus RunBenchRun(const SystemOptions& system, const BenchRunOptions& options) {
  if (options.baseline && !options.saves && !options.checks) throw UsageError("--baseline needs --save or --check");
  const scenario::Scenario plan = scenario::ReadScenario(options.scenario);
  const Config config = ConfigOfScenario(plan, system, options.projected_bytes.has_value());
  const std::filesystem::path baseline_file =
      options.baseline.value_or(std::filesystem::path(options.scenario).replace_extension(".baseline.json"));
  RequireDistinctFiles({plan.file, baseline_file, options.html.value_or("")});
  const auto baseline = options.checks ? scenario::ReadBaseline(baseline_file) : std::vector<scenario::SavedRun>();

  scenario::Report report{.scenario = plan.file.filename(), .amps = config.amps, .is_checked = options.checks};
  if (options.projected_bytes) {
    scenario::Projection projection = scenario::Project(plan, config, static_cast<double>(*options.projected_bytes));
    report.runs = std::move(projection.runs);
    report.projection = {projection.measured_bytes, *options.projected_bytes};
    report.notes = std::move(projection.notes);
  } else {
    report.runs = scenario::RunScenario(plan, config).runs;
    if (options.checks) report.findings = scenario::FindChanges(baseline, report.runs, plan.tolerance_percent);
    std::ranges::move(scenario::FindOverruns(plan.jobs, report.runs), std::back_inserter(report.findings));
  }

  std::cout << FormatScenarioReport(report, options.format);
  if (options.html) ReplaceFile(*options.html, scenario::ToHtml(report));
  if (options.saves) {
    ReplaceFile(baseline_file, scenario::BaselineText(report.runs));
    std::cerr << fmt::format("Saved the baseline {}.\n", Printable(baseline_file.string()));
  }
  return report.findings.empty() ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace tdsim::cli
