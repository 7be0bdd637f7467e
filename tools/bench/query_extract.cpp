#include "tools/bench/query_extract.h"

#include <set>

#include "engine/vector/checksum.h"
#include "tools/bench/job_recorder.h"
#include "tools/bench/reading.h"
#include "tools/bench/splits.h"
#include "tools/bench/stopwatch.h"
#include "tools/client/new_table.h"

namespace tdsim::bench {
namespace {

// For each table's name in SQL, the select list of the columns that are used.
using UsedColumns = std::map<std::string, std::string>;

// From the query log, which sees through views.
UsedColumns ColumnsUsedBy(client::Session& session, int64_t session_number) {
  const auto text = [](const Value& name) { return Quote(std::get<std::string>(name), '"'); };
  UsedColumns used;
  for (const auto& row :
       ValuesOf(session, fmt::format("SELECT database_name, table_name FROM tdsim.table_scans WHERE session_id = {}",
                                     session_number)))
    used[text(row[0]) + "." + text(row[1])] = "";
  if (used.empty()) throw UsageError("the query reads no table, or the query log is off");
  const std::string columns = fmt::format(
      "SELECT DISTINCT ObjectDatabaseName, ObjectTableName, ObjectColumnName FROM DBC.QryLogObjectsV WHERE ObjectType "
      "= 'Col' "
      "AND QueryID IN (SELECT query_id FROM tdsim.requests WHERE session_id = {}) ORDER BY 3",
      session_number);
  for (const auto& row : ValuesOf(session, columns)) {
    const auto table = used.find(text(row[0]) + "." + text(row[1]));
    if (table != used.end()) table->second += (table->second.empty() ? "" : ", ") + text(row[2]);
  }
  for (auto& [table, list] : used) list = list.empty() ? "1" : list;
  return used;
}

class QueryTrials {
 public:
  QueryTrials(client::Connector& system, std::string_view sql, const std::function<void()>& on_batch)
      : system_(system), own_(system.Connect(SessionMode::kTera)), sql_(sql), on_batch_(on_batch) {
    sql_.erase(sql_.find_last_not_of("; \t\r\n") + 1);
    sql_ += '\n';  // it may end in a comment
    const std::vector<RequestDescription::Result> results = own_->Describe(sql_, {}).results;
    if (results.size() != 1 || results.front().kind != "SELECT") throw UsageError("--query takes one SELECT");
    columns_ = results.front().columns;
    for (size_t at = 0; at < columns_.size(); ++at) names_ += fmt::format("{}c{}", at == 0 ? "" : ", ", at + 1);
    // The other ways put it in a derived table, and so this finds out early if they cannot.
    try {
      own_->Describe(fmt::format("SELECT * FROM ({}) AS q ({})", sql_, names_), {});
    } catch (const RequestError& error) {
      throw UsageError(
          fmt::format("--query must be fit for a derived table, and so without LOCKING or ORDER BY: {}", error.what()));
    }
    report_.amps = static_cast<int>(own_->config().amps);
  }

  QueryReport Run(std::span<const int> session_counts, bool uses_objects) && {
    int64_t session_number = 0;
    Measure("push-down", 1, false, [&](client::Connector& system, const RowSink& sink) {
      const auto session = system.Connect(SessionMode::kTera);
      session_number = session->status().number;
      ReadRows(*session, sql_, sink);
    });
    const UsedColumns used = ColumnsUsedBy(*own_, session_number);
    for (const auto& [table, columns] : used) report_.tables.push_back(table);

    std::set<int> counts;
    for (const int wanted : session_counts) counts.insert(std::min(wanted, report_.amps));
    for (const int sessions : counts) ReadBaseTables(used, sessions);
    for (const int sessions : counts) ReadCopy(sessions);
    if (uses_objects && CanUseObjects(columns_, own_->config())) {
      Measure("nos", 1, false, [&](client::Connector& system, const RowSink& sink) {
        WriteObjects(*system.Connect(SessionMode::kTera), fmt::format("(SELECT * FROM ({}) AS q ({}))", sql_, names_));
        ReadObjects(*own_, columns_, sink);
      });
    }
    return std::move(report_);
  }

 private:
  // Each session reads its AMPs' part of one table after another.
  void ReadBaseTables(const UsedColumns& used, int count) {
    Measure("base-tables", count, false, [&](client::Connector& system, const RowSink& sink) {
      std::vector<std::unique_ptr<client::Session>> sessions(count);
      for (auto& session : sessions) session = system.Connect(SessionMode::kTera);
      for (const auto& [table, columns] : used) {
        for (size_t at = 0; const std::string& query : SplitByAmpList(columns, table, report_.amps, count))
          ReadRows(*sessions[at++], query, sink);
      }
    });
    report_.runs.back().checksum.reset();
  }

  void ReadCopy(int sessions) {
    const std::string name = UnusedTableName(*own_, "extract_answer");
    Measure("create-table", sessions, true, [&](client::Connector& system, const RowSink& sink) {
      const auto control = system.Connect(SessionMode::kTera);
      const client::NewTable answer(
          *control, name,
          fmt::format("CREATE MULTISET TABLE {}, NO FALLBACK ({}) AS ({}) WITH DATA NO PRIMARY INDEX", name, names_,
                      sql_));
      ReadInOwnSessions(system, SplitByAmpList("*", name, report_.amps, sessions), sink);
    });
  }

  void Measure(std::string_view strategy, int sessions, bool has_control,
               const std::function<void(client::Connector&, const RowSink&)>& read) {
    QueryRun run{.strategy = strategy, .sessions = sessions, .checksum = 0};
    JobRecorder recorder(system_, {.has_control = has_control, .counts_logons = false});
    const Stopwatch stopwatch;
    read(recorder, [&](const Batch& batch) {
      run.rows_sent += batch.rows;
      *run.checksum += Checksum(batch);
      on_batch_();
    });
    run.wall_seconds = stopwatch.seconds();
    run.cost = Summarize(recorder.trace(), own_->config());
    report_.runs.push_back(run);
  }

  client::Connector& system_;
  std::unique_ptr<client::Session> own_;
  std::string sql_;
  const std::function<void()>& on_batch_;
  std::vector<Column> columns_;
  std::string names_;  // for them, since a query's own may be missing or repeat
  QueryReport report_;
};

}  // namespace

bool QueryReport::is_consistent() const {
  return std::ranges::all_of(runs, [&](const QueryRun& run) {
    return !run.checksum || (run.rows_sent == rows() && run.checksum == runs.front().checksum);
  });
}

const QueryRun& QueryReport::fastest() const {
  return *std::ranges::min_element(
      runs, {}, [](const QueryRun& run) { return std::pair(!run.delivers(), run.cost.elapsed_seconds); });
}

QueryReport CompareQueryExtracts(client::Connector& system, std::string_view sql, std::span<const int> session_counts,
                                 bool uses_objects, const std::function<void()>& on_batch) {
  return QueryTrials(system, sql, on_batch).Run(session_counts, uses_objects);
}

}  // namespace tdsim::bench
