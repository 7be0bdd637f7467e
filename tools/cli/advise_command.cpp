#include "tools/cli/advise_command.h"

#include <fmt/format.h>

#include <iostream>

#include "engine/base/error.h"
#include "tools/advise/findings.h"
#include "tools/cli/json.h"
#include "tools/cli/quantities.h"
#include "tools/cli/terminal.h"

namespace tdsim::cli {
namespace {

constexpr size_t kAdvisedQueryCharacters = 100;
constexpr size_t kShownQueryIds = 8;

constexpr std::string_view kSmallFastLoadAdvice =
    "Send the rows as array INSERTs (a driver's batch, or PACK in BTEQ) or by TPump, which take no load slot.";
constexpr std::string_view kSplitScanAdvice =
    "Give each session its own AMPs with TDAMPCOPY, or use FastExport: either scans the table once.";

std::string ListQueryIds(std::span<const int64_t> ids) {
  if (ids.size() <= kShownQueryIds) return fmt::format("query_id {}", fmt::join(ids, ", "));
  return fmt::format("query_id {} and {} more", fmt::join(ids.first(kShownQueryIds), ", "),
                     ids.size() - kShownQueryIds);
}

void PrintFinding(const advise::SmallFastLoads& loads, std::ostream& out) {
  const std::string fewest = loads.fewest_rows == loads.most_rows ? "" : FormatCount(loads.fewest_rows) + " to ";
  out << fmt::format("  {}: {} of {}{}, by {}\n    {}\n", Printable(loads.table),
                     FormatCount(loads.query_ids.size(), "FastLoad"), fewest, FormatCount(loads.most_rows, "row"),
                     Printable(loads.user), ListQueryIds(loads.query_ids));
}

void PrintFinding(const advise::SplitScans& job, std::ostream& out) {
  out << fmt::format("  {}: scanned {:g} times in {}, by {}{}\n", Printable(job.table), job.scans,
                     FormatCount(job.sessions, "session"), Printable(job.user),
                     job.query_band.empty() ? "" : ", under " + Printable(job.query_band));
  out << fmt::format("    {}\n", PrintableStart(job.first_query, kAdvisedQueryCharacters));
  out << fmt::format("    {} scanned to return {}, in {} and {} of AMP CPU\n", FormatCount(job.rows_scanned, "row"),
                     FormatCount(job.rows_returned), FormatCount(job.io_count, "I/O"), FormatSeconds(job.cpu_seconds));
  out << fmt::format("    {}\n", ListQueryIds(job.query_ids));
}

void PrintFindingsOfKind(std::string_view title, const auto& findings, std::string_view advice, std::ostream& out) {
  out << Style::Of(stdout).Bold(title) << '\n';
  for (const auto& finding : findings) PrintFinding(finding, out);
  out << "  " << (findings.empty() ? "None." : advice) << '\n';
}

void PrintFindings(const advise::Findings& findings, std::ostream& out) {
  PrintFindingsOfKind(fmt::format("FastLoads of fewer than {}", FormatCount(findings.break_even_rows, "row")),
                      findings.small_fastloads, kSmallFastLoadAdvice, out);
  out << '\n';
  PrintFindingsOfKind("Tables scanned many times by a MOD split", findings.split_scans, kSplitScanAdvice, out);
  if (findings.requests_forgotten > 0) {
    out << fmt::format("\nThe log has forgotten its oldest {}. A larger query_log_size keeps more.\n",
                       FormatCount(findings.requests_forgotten, "request"));
  }
}

JsonObject StartFindingJson(std::string_view kind, const auto& finding, std::string_view advice) {
  JsonObject object;
  object.AddText("kind", kind).AddText("table", finding.table).AddText("user", finding.user).AddText("advice", advice);
  return object.Add("query_ids", fmt::format("[{}]", fmt::join(finding.query_ids, ", ")));
}

std::string FindingsToJson(const advise::Findings& findings) {
  std::vector<std::string> all;
  for (const advise::SmallFastLoads& loads : findings.small_fastloads) {
    all.push_back(StartFindingJson("small-fastload", loads, kSmallFastLoadAdvice)
                      .AddNumber("jobs", loads.query_ids.size())
                      .AddNumber("fewest_rows", loads.fewest_rows)
                      .AddNumber("most_rows", loads.most_rows)
                      .ToString());
  }
  for (const advise::SplitScans& job : findings.split_scans) {
    all.push_back(StartFindingJson("mod-split", job, kSplitScanAdvice)
                      .AddText("query_band", job.query_band)
                      .AddText("first_query", job.first_query)
                      .AddNumber("sessions", job.sessions)
                      .AddNumber("scans", job.scans)
                      .AddNumber("rows_scanned", job.rows_scanned)
                      .AddNumber("rows_returned", job.rows_returned)
                      .AddNumber("io_count", job.io_count)
                      .AddNumber("cpu_seconds", job.cpu_seconds)
                      .ToString());
  }
  return JsonObject()
      .AddNumber("break_even_rows", findings.break_even_rows)
      .AddNumber("requests_forgotten", findings.requests_forgotten)
      .Add("findings", JsonArray(all))
      .ToString();
}

}  // namespace

ExitStatus RunAdvise(const SystemOptions& system_options, const AdviseOptions& options) {
  if (!system_options.server) {
    throw UsageError(system_options.data_folder
                         ? "a data folder has no query log to read: the log lives in memory, and ends with its "
                           "process. Run the jobs against tdsim serve, and name that with --server HOST:PORT"
                         : "advise reads the query log of a running tdsim serve: name it with --server HOST:PORT");
  }
  const auto system = OpenSystem(system_options);
  const auto session = system->Connect(SessionMode::kTera);
  if (session->config().query_log_size == 0) throw UsageError("the server keeps no query log: its query_log_size is 0");
  const advise::Findings findings = advise::ExamineQueryLog(*session, options.break_even_rows);
  if (options.format == OutputFormat::kJson) {
    std::cout << FindingsToJson(findings) << '\n';
  } else {
    PrintFindings(findings, std::cout);
  }
  return ExitStatus::kSuccess;
}

}  // namespace tdsim::cli
