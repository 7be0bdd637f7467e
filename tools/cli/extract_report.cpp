#include "tools/cli/extract_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "tools/cli/json.h"
#include "tools/cli/quantities.h"

namespace tdsim::cli {
namespace {

using bench::ExtractReport;
using bench::ExtractRun;

constexpr size_t kReportBarCells = 14;
constexpr size_t kShownQueryCharacters = 95;
constexpr std::string_view kRunLayout = "  {:>8}  {:>13} {}  {:>7}  {:>7} {}  {:>12}  {:>10}";

constexpr std::string_view kReportLegend =
    "Times are modelled, with the sessions running side by side. Skew is how unevenly the AMPs were\n"
    "loaded (0% is even): by the most lopsided session, and by all the sessions together.\n";

double RowsScanned(const ExtractRun& run) { return static_cast<double>(run.cost.totals.rows_scanned); }
double Elapsed(const ExtractRun& run) { return run.cost.elapsed_seconds; }

// The bars of all strategies share one scale.
std::string BarOf(const ExtractRun& run, const ExtractReport& report, double (*measure)(const ExtractRun&)) {
  const double most = measure(std::ranges::max(report.runs, {}, measure));
  return Bar(most > 0 ? measure(run) / most : 0, kReportBarCells);
}

void PrintStrategy(std::span<const ExtractRun> runs, const ExtractReport& report, Style style, std::ostream& out) {
  const bench::Strategy& strategy = *runs.front().strategy;
  out << '\n' << style.Bold(strategy.name) << ": " << strategy.idea << '\n';
  out << "  " << style.Dim(PrintableStart(runs.back().first_query, kShownQueryCharacters)) << '\n';
  const std::string no_bar = Bar(0, kReportBarCells);
  out << fmt::format(kRunLayout, "Sessions", "Rows scanned", no_bar, "AMP CPU", "Elapsed", no_bar, "Session skew",
                     "Total skew")
      << '\n';
  for (const ExtractRun& run : runs) {
    out << fmt::format(kRunLayout, run.sessions, FormatCount(run.cost.totals.rows_scanned),
                       style.Yellow(BarOf(run, report, RowsScanned)), FormatSeconds(run.cost.cpu_seconds),
                       FormatSeconds(Elapsed(run)), style.Cyan(BarOf(run, report, Elapsed)),
                       fmt::format("{:.0f}%", run.session_skew_percent), fmt::format("{:.0f}%", run.cost.skew_percent))
        << '\n';
  }
}

// Compares the strategies at the most sessions that all of them ran. Empty if there is nothing to compare.
std::string Conclusion(const ExtractReport& report) {
  std::map<int, std::vector<ExtractRun>> by_sessions;
  for (const ExtractRun& run : report.runs) by_sessions[run.sessions].push_back(run);
  std::set<const bench::Strategy*> strategies;
  for (const ExtractRun& run : report.runs) {
    if (run.sessions > 1) strategies.insert(run.strategy);
  }
  std::erase_if(by_sessions, [&](const auto& entry) { return entry.second.size() < strategies.size(); });
  if (report.rows == 0 || by_sessions.empty() || by_sessions.rbegin()->first == 1) return {};

  const auto& [sessions, rivals] = *by_sessions.rbegin();
  std::string conclusion = fmt::format("With {} sessions:\n", sessions);
  for (const ExtractRun& run : rivals) {
    const double scans = RowsScanned(run) / static_cast<double>(report.rows);
    conclusion += fmt::format("  {:<12}  scanned the table {} and took {}\n", run.strategy->name,
                              scans == 1 ? "once" : fmt::format("{:.3g} times", scans), FormatSeconds(Elapsed(run)));
  }
  return conclusion;
}

}  // namespace

void PrintExtractTable(const ExtractReport& report, Style style, std::ostream& out) {
  out << fmt::format("Extracting {} from {} on {}, in parallel sessions. Shorter bars are better.\n",
                     FormatCount(report.rows, "row"), Printable(report.table), FormatCount(report.amps, "AMP"));
  for (const bench::Strategy& strategy : bench::ExtractStrategies()) {
    const auto runs = std::ranges::equal_range(report.runs, &strategy, {}, &ExtractRun::strategy);
    if (runs.empty()) continue;
    PrintStrategy(runs, report, style, out);
    if (runs.back().sessions < std::ranges::max(report.runs, {}, &ExtractRun::sessions).sessions) {
      out << fmt::format("  It can use no more than {} here.\n", FormatCount(runs.back().sessions, "session"));
    }
  }
  for (const auto& [name, cause] : report.omissions)
    out << '\n' << style.Bold(name) << " is left out: " << Printable(cause) << '\n';
  out << '\n' << Conclusion(report);
  if (report.is_consistent()) out << "Every run returned the same rows.\n";
  out << kReportLegend;
}

std::string ExtractReportToJson(const ExtractReport& report) {
  std::vector<std::string> runs;
  for (const ExtractRun& run : report.runs) {
    runs.push_back(JsonObject()
                       .AddText("strategy", run.strategy->name)
                       .AddNumber("sessions", run.sessions)
                       .AddNumber("rows_returned", run.rows_returned)
                       .AddText("checksum", fmt::format("{:016x}", run.checksum))
                       .Add("cost", CostToJson(run.cost))
                       .AddNumber("session_skew_percent", run.session_skew_percent)
                       .AddNumber("total_skew_percent", run.cost.skew_percent)
                       .AddNumber("wall_seconds", run.wall_seconds)
                       .ToString());
  }
  return JsonObject()
      .AddNumber("amps", report.amps)
      .AddNumber("rows", report.rows)
      .Add("runs", JsonArray(runs))
      .ToString();
}

}  // namespace tdsim::cli
