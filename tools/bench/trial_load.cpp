#include "tools/bench/trial_load.h"

#include <fmt/format.h>

#include "engine/vector/checksum.h"
#include "tools/bench/job_recorder.h"
#include "tools/bench/reading.h"
#include "tools/bench/sample_table.h"
#include "tools/bench/stopwatch.h"

namespace tdsim::bench {
namespace {

class WatchedSales final : public RowSource {
 public:
  WatchedSales(uint64_t rows, RowSink watcher) : sales_(MakeSales({.rows = rows})), watcher_(std::move(watcher)) {}

  std::optional<Batch> Next() override {
    std::optional<Batch> batch = sales_->Next();
    if (batch) watcher_(*batch);
    return batch;
  }

 private:
  std::unique_ptr<RowSource> sales_;
  RowSink watcher_;
};

// Each as DROP names it, such as `TABLE "sale"`.
std::vector<std::string> ObjectsWithPrefix(client::Session& session, std::string_view prefix) {
  const auto response = session.Execute(
      fmt::format("SELECT TableKind, TableName FROM DBC.TablesVX "
                  "WHERE DatabaseName = DATABASE AND POSITION(UPPER({}) IN UPPER(TableName)) = 1 ORDER BY 1, 2",
                  Quote(prefix, '\'')));
  std::vector<std::string> objects;
  while (const auto batch = response->results().front().rows->Next()) {
    for (size_t row = 0; row < batch->rows; ++row) {
      const auto text = [&](size_t column) { return batch->columns[column].values<std::string_view>()[row]; };
      objects.push_back((text(0) == "M" ? "MACRO " : "TABLE ") + Quote(text(1), '"'));
    }
  }
  return objects;
}

// The system may hold objects of the usual names, which are the user's.
LoadNames UnusedLoadNames(client::Session& session) {
  for (int number = 1;; ++number) {
    const std::string prefix = fmt::format("tdsim_bench_{}_", number);
    if (ObjectsWithPrefix(session, prefix).empty()) return {prefix};
  }
}

void DropLoadObjects(client::Session& session, const LoadNames& names) {
  for (const std::string& object : ObjectsWithPrefix(session, names.prefix)) session.Execute("DROP " + object);
}

uint64_t ChecksumOfTable(client::Session& session, std::string_view table) {
  uint64_t checksum = 0;
  ReadRows(session, fmt::format("SELECT * FROM {}", table), [&](const Batch& batch) { checksum += Checksum(batch); });
  return checksum;
}

}  // namespace

LoadTrials::LoadTrials(client::Connector& system, client::Session& session, int sessions, uint64_t planned_rows,
                       std::function<void(double)> progress)
    : system_(system),
      session_(session),
      sessions_(sessions),
      planned_rows_(planned_rows),
      progress_(std::move(progress)) {}

TrialLoad LoadTrials::Run(const LoadStrategy& strategy, uint64_t rows) {
  const LoadNames names = UnusedLoadNames(session_);
  session_.Execute(CreateSalesSql(names.target))->Finish();
  TrialLoad trial;
  try {
    const Table target = session_.DescribeTable(names.target);
    uint64_t checksum = 0;
    WatchedSales sales(rows, [&](const Batch& batch) {
      checksum += Checksum(batch);
      progress_(static_cast<double>(rows_sent_ += batch.rows) / static_cast<double>(planned_rows_));
    });
    JobRecorder recorder(system_);
    const Stopwatch stopwatch;
    trial.batching = strategy.load({recorder, names, target.columns, sales, sessions_});
    trial.wall_seconds = stopwatch.seconds();
    trial.trace = std::move(recorder).TakeTrace();
    trial.rows_loaded = CountRows(session_, names.target);
    trial.is_exact = trial.rows_loaded == rows && ChecksumOfTable(session_, names.target) == checksum;
  } catch (...) {
    DropLoadObjects(session_, names);
    throw;
  }
  DropLoadObjects(session_, names);
  return trial;
}

}  // namespace tdsim::bench
