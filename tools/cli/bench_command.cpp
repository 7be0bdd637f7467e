#include "tools/cli/bench_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "engine/base/error.h"
#include "tools/bench/reading.h"
#include "tools/bench/requests.h"
#include "tools/bench/sample_table.h"
#include "tools/cli/extract_report.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/json.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/quantities.h"
#include "tools/cli/query_extract_report.h"
#include "tools/client/new_table.h"

namespace tdsim::cli {
namespace {

// An object store for a system of this process, so that the benchmark leaves nothing in the user's.
class ScratchStore {
 public:
  ScratchStore() : folder_(std::filesystem::temp_directory_path() / "tdsim-objects-XXXXXX") {
    if (::mkdtemp(folder_.data()) == nullptr) throw UsageError(fmt::format("cannot create the folder {}", folder_));
  }
  ScratchStore(const ScratchStore&) = delete;
  ~ScratchStore() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string setting() const { return "object_store=" + folder_; }

 private:
  std::string folder_;
};

void CheckSessions(const Config& config, const ExtractOptions& options) {
  const int64_t spare_sessions = config.parsing_engines * config.sessions_per_pe - 1;
  if (std::ranges::max(options.sessions) > spare_sessions) {
    throw UsageError(
        fmt::format("--sessions can be at most {} here; --set parsing_engines=N admits more", spare_sessions));
  }
}

bool CompareForTable(client::Connector& system, const ExtractOptions& options, bool has_scratch_store) {
  const auto session = system.Connect(SessionMode::kTera);
  CheckSessions(session->config(), options);
  AbortOnInterrupt interrupt(*session);
  std::optional<client::NewTable> generated;
  if (!options.table) {
    const std::string name = bench::UnusedTableName(*session, "sale");
    generated.emplace(*session, name, bench::CreateSalesSql(name));
    bench::LoadSales(*session, name, {.rows = static_cast<uint64_t>(options.rows)});
  }
  std::span<const bench::Strategy> strategies = bench::ExtractStrategies();
  if (!has_scratch_store)
    strategies = {strategies.begin(), std::ranges::find(strategies, "nos", &bench::Strategy::name)};
  const bench::ExtractReport report = [&] {
    ProgressBar bar;
    return bench::CompareExtracts(system, generated ? generated->name() : *options.table, strategies, options.sessions,
                                  [&](double fraction) {
                                    interrupt.ThrowIfInterrupted();
                                    bar.Show("Extracting", fraction);
                                  });
  }();
  if (options.format == OutputFormat::kJson) {
    std::cout << ExtractReportToJson(report) << '\n';
  } else {
    PrintExtractTable(report, Style::Of(stdout), std::cout);
  }
  return report.is_consistent();
}

bool CompareForQuery(client::Connector& system, const ExtractOptions& options, const SystemOptions& where) {
  const auto session = system.Connect(SessionMode::kTera);
  CheckSessions(session->config(), options);
  AbortOnInterrupt interrupt(*session);
  if (!where.data_folder && !where.server) bench::CreateShop(*session, {.rows = static_cast<uint64_t>(options.rows)});
  const bench::QueryReport report =
      bench::CompareQueryExtracts(system, *options.query, options.sessions, /*uses_objects=*/!where.server,
                                  [&] { interrupt.ThrowIfInterrupted(); });
  if (options.format == OutputFormat::kJson) {
    std::cout << QueryExtractReportToJson(report) << '\n';
  } else {
    PrintQueryExtractTable(report, Style::Of(stdout), std::cout);
  }
  return report.is_consistent();
}

}  // namespace

ExitStatus RunBenchExtract(SystemOptions system_options, const ExtractOptions& options) {
  if (options.table && !system_options.data_folder && !system_options.server) {
    throw UsageError("--table needs --data DIR or --server HOST:PORT, to say where the table is");
  }
  if ((options.table || options.query) && system_options.data_folder &&
      !std::filesystem::exists(*system_options.data_folder)) {
    throw UsageError(fmt::format("The data folder '{}' does not exist.", *system_options.data_folder));
  }
  std::optional<ScratchStore> store;
  if (!system_options.server) system_options.settings.push_back(store.emplace().setting());
  const auto system = OpenSystem(system_options);
  if (options.query ? CompareForQuery(*system, options, system_options)
                    : CompareForTable(*system, options, store.has_value()))
    return ExitStatus::kSuccess;
  std::cerr << "tdsim: the runs did not all return the same rows: the data has changed, or the query has a SAMPLE, "
               "a TOP, a RANDOM or the time in it\n";
  return ExitStatus::kFailure;
}

ExitStatus RunBenchRequests(const SystemOptions& system_options, const RequestsOptions& options) {
  const auto system = OpenSystem(system_options);
  const auto session = system->Connect(SessionMode::kTera);
  AbortOnInterrupt interrupt(*session);
  const std::string name = bench::UnusedTableName(*session, "ledger");
  const client::NewTable table(*session, name, bench::CreateAccountsSql(name));
  const bench::RequestRates rates =
      bench::TimeRequests(*session, name, options.rows, options.requests, [&] { interrupt.ThrowIfInterrupted(); });
  if (options.format == OutputFormat::kJson) {
    std::cout << JsonObject()
                     .AddNumber("amps", session->config().amps)
                     .AddNumber("rows", options.rows)
                     .AddNumber("requests", options.requests)
                     .AddNumber("lookups_per_second", rates.lookups_per_second)
                     .AddNumber("inserts_per_second", rates.inserts_per_second)
                     .ToString()
              << '\n';
  } else {
    std::cout << fmt::format(
        "One session, on a table of {}, in real time:\n{:.0f} primary-index lookups a second\n{:.0f} inserts a "
        "second\n",
        FormatCount(options.rows, "row"), rates.lookups_per_second, rates.inserts_per_second);
  }
  return ExitStatus::kSuccess;
}

}  // namespace tdsim::cli
