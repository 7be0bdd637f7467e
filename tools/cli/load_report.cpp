#include "tools/cli/load_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/cli/json.h"
#include "tools/cli/quantities.h"

namespace tdsim::cli {
namespace {

using bench::LoadRun;

constexpr size_t kLoadBarCells = 14;
constexpr std::string_view kLoadLayout = "  {:<15}  {:>9}  {:>10}  {:>8}  {:>8} {}  {:>8}";

double ElapsedOfLoad(const LoadRun& run) { return run.cost.elapsed_seconds; }

// To two significant digits.
uint64_t Roughly(uint64_t number) {
  uint64_t unit = 1;
  while (number / unit >= 100) unit *= 10;
  return (number + unit / 2) / unit * unit;
}

void PrintLoadsOfSize(std::span<const LoadRun> runs, Style style, std::ostream& out) {
  const auto [fastest, slowest] = std::ranges::minmax(runs, {}, ElapsedOfLoad);
  out << '\n' << style.Bold(FormatCount(runs.front().rows, "row")) << '\n';
  out << fmt::format(kLoadLayout, "Strategy", "Requests", "I/Os", "AMP CPU", "Elapsed", Bar(0, kLoadBarCells), "Slower")
      << '\n';
  for (const LoadRun& run : runs) {
    const double seconds = ElapsedOfLoad(run);
    const double ratio = seconds / ElapsedOfLoad(fastest);
    const std::string slower = seconds == ElapsedOfLoad(fastest) ? "fastest"
                               : ratio < 9.95                    ? fmt::format("{:.1f}x", ratio)
                                                                 : fmt::format("{:.0f}x", ratio);
    out << fmt::format(kLoadLayout, run.strategy->name, FormatCount(run.cost.totals.requests),
                       FormatCount(run.cost.totals.io_count()), FormatSeconds(run.cost.cpu_seconds),
                       FormatSeconds(seconds),
                       style.Cyan(Bar(seconds > 0 ? seconds / ElapsedOfLoad(slowest) : 0, kLoadBarCells)), slower)
        << '\n';
  }
}

void PrintCrossovers(const bench::LoadReport& report, Style style, std::ostream& out) {
  if (report.runs.front().rows == report.runs.back().rows) return;
  const std::vector<bench::Crossover> crossovers = bench::FindCrossovers(report);
  out << '\n' << style.Bold("Where they cross") << '\n';
  if (crossovers.empty()) out << "  Nowhere between these sizes.\n";
  for (const bench::Crossover& crossover : crossovers) {
    out << fmt::format("  {} overtakes {} between {} and {} rows, at about {}\n", crossover.winner->name,
                       crossover.loser->name, FormatCount(crossover.smaller_rows), FormatCount(crossover.larger_rows),
                       FormatCount(Roughly(crossover.estimated_rows)));
  }
}

}  // namespace

void PrintLoadTable(const bench::LoadReport& report, Style style, std::ostream& out) {
  const auto runs_of = [&](uint64_t rows) { return std::ranges::equal_range(report.runs, rows, {}, &LoadRun::rows); };
  out << fmt::format("Loading an empty table on {}. Shorter bars are better.\n\n", FormatCount(report.amps, "AMP"));
  for (const LoadRun& run : runs_of(report.runs.back().rows)) {
    const uint64_t batch = run.batching.rows;
    out << fmt::format("  {:<15}  {}{}\n", run.strategy->name, run.strategy->idea,
                       batch > 1 ? fmt::format(", up to {} a request", FormatCount(batch, "row")) : "");
  }
  for (auto next = report.runs.begin(); next != report.runs.end();) {
    const auto runs = runs_of(next->rows);
    PrintLoadsOfSize(runs, style, out);
    next = runs.end();
  }
  PrintCrossovers(report, style, out);
  out << '\n';
  if (std::ranges::all_of(report.runs, &LoadRun::is_exact)) out << "Every run left exactly its rows in the table.\n";
  out << "Times are modelled, from the first logon to the end of the job. A crossing is estimated by straight\n"
         "lines, so sizes that are closer together place it better.\n";
}

std::string LoadReportToJson(const bench::LoadReport& report) {
  std::vector<std::string> runs;
  for (const LoadRun& run : report.runs) {
    runs.push_back(JsonObject()
                       .AddText("strategy", run.strategy->name)
                       .AddNumber("rows", run.rows)
                       .AddNumber("rows_loaded", run.rows_loaded)
                       .AddNumber("batch_rows", run.batching.rows)
                       .AddNumber("refused_batches", run.batching.refusals)
                       .Add("cost", CostToJson(run.cost))
                       .AddNumber("wall_seconds", run.wall_seconds)
                       .ToString());
  }
  std::vector<std::string> crossovers;
  for (const bench::Crossover& crossover : bench::FindCrossovers(report)) {
    crossovers.push_back(JsonObject()
                             .AddText("strategy", crossover.winner->name)
                             .AddText("overtakes", crossover.loser->name)
                             .AddNumber("smaller_rows", crossover.smaller_rows)
                             .AddNumber("larger_rows", crossover.larger_rows)
                             .AddNumber("estimated_rows", crossover.estimated_rows)
                             .ToString());
  }
  return JsonObject()
      .AddNumber("amps", report.amps)
      .Add("runs", JsonArray(runs))
      .Add("crossovers", JsonArray(crossovers))
      .ToString();
}

}  // namespace tdsim::cli
