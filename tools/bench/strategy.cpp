#include "tools/bench/strategy.h"

#include "engine/types/text.h"
#include "tools/bench/reading.h"
#include "tools/bench/splits.h"
#include "tools/client/export_job.h"
#include "tools/client/new_table.h"

namespace tdsim::bench {
namespace {

int64_t HashSessions(const Table& table, const Config& /*config*/) {
  return HashColumnsOf(table).empty() ? 0 : INT32_MAX;
}
int64_t OneForEachAmp(const Table& /*table*/, const Config& config) { return config.amps; }

// The control session and the caller's own are logged on too.
int64_t BesideControl(const Table& /*table*/, const Config& config) {
  return config.parsing_engines * config.sessions_per_pe - 2;
}

int64_t ExportSessions(const Table& table, const Config& config) {
  const bool has_lob = std::ranges::any_of(table.columns, [](const Column& column) { return column.type.is_lob(); });
  return has_lob || config.max_load_tasks == 0 ? 0 : std::min(BesideControl(table, config), config.amps);
}

int64_t RangeSessions(const Table& table, const Config& config) {
  return RangeColumnOf(table) == nullptr ? 0 : BesideControl(table, config);
}

int64_t PartitionSessions(const Table& table, const Config& config) {
  return std::min(HashSessions(table, config), BesideControl(table, config));
}

int64_t ObjectSessions(const Table& table, const Config& config) {
  return CanUseObjects(table.columns, config) ? 1 : 0;
}

std::string ReadEach(const Extraction& job, const std::vector<std::string>& queries) {
  ReadInOwnSessions(job.system, queries, job.sink);
  return queries.front();
}

std::string ReadByBucket(const Extraction& job) { return ReadEach(job, SplitByBucket(job.table, job.sessions)); }
std::string ReadByAmpNumber(const Extraction& job) { return ReadEach(job, SplitByAmpNumber(job.table, job.sessions)); }

std::string ReadByAmpList(const Extraction& job) {
  return ReadEach(job, SplitByAmpList("*", QuotedName(job.table), job.amps, job.sessions));
}

std::string ReadByExport(const Extraction& job) {
  std::string query = "SELECT * FROM " + QuotedName(job.table);
  const auto control = job.system.Connect(SessionMode::kTera);
  client::ExportJob unload(*control, client::ExportJob::Spooling::kAlways);
  for (int i = 0; i < job.sessions; ++i) unload.Attach(job.system.Connect(SessionMode::kTera));
  unload.Select(query);
  while (const auto batch = unload.Next()) job.sink(*batch);
  return query;
}

std::string ReadByValue(const Extraction& job) {
  const auto control = job.system.Connect(SessionMode::kTera);
  return ReadEach(job, SplitByValue(*control, job.table, job.sessions));
}

// A column named PARTITION hides the numbers.
bool ShowsPartitions(client::Session& session, const Table& table) {
  const std::string levels =
      fmt::format("SELECT 1 FROM DBC.TablesV WHERE DatabaseName = {} AND TableName = {} AND PartitioningLevels > 0",
                  Quote(table.database, '\''), Quote(table.name, '\''));
  return std::ranges::none_of(table.columns, [](const Column& column) { return SameName(column.name, "PARTITION"); }) &&
         !ValuesOf(session, levels).empty();
}

// A table without partitions is first copied into one that has a partition for each session. The copy keeps the primary
// index, so no row changes its AMP.
std::string ReadByPartition(const Extraction& job) {
  const Table& table = job.table;
  auto aside = job.unmeasured.Connect(SessionMode::kTera);
  const bool is_partitioned = ShowsPartitions(*aside, table);
  const std::string name = UnusedTableName(*aside, "extract_stage");
  aside.reset();
  const auto control = job.system.Connect(SessionMode::kTera);
  if (is_partitioned) return ReadEach(job, SplitByPartition(*control, "*", QuotedName(table), job.sessions));

  std::vector<std::string> columns;
  std::vector<std::string> key;
  while (columns.size() < table.columns.size()) columns.push_back(fmt::format("c{}", columns.size()));
  for (const uint32_t position : table.primary_index) key.push_back(columns[position]);
  // Ranges of buckets, since their remainders would follow the AMPs.
  const std::string slot = fmt::format("{} / (HASHBUCKET() / {} + 1) + 1", BucketSql(table), job.sessions);
  const client::NewTable stage(*control, name,
                               fmt::format("CREATE MULTISET TABLE {}, NO FALLBACK ({}, slot) AS (SELECT t.*, {} AS "
                                           "\"extract slot\" FROM {} AS t) WITH DATA "
                                           "PRIMARY INDEX ({}) PARTITION BY slot",
                                           name, fmt::join(columns, ", "), slot, QuotedName(table),
                                           key.empty() ? "slot" : fmt::to_string(fmt::join(key, ", "))));
  return ReadEach(job, SplitByPartition(*control, fmt::to_string(fmt::join(columns, ", ")), name, job.sessions));
}

std::string ReadByObjects(const Extraction& job) {
  std::string request = WriteObjects(*job.system.Connect(SessionMode::kTera), QuotedName(job.table));
  ReadObjects(*job.unmeasured.Connect(SessionMode::kTera), job.table.columns, job.sink);
  return request;
}

constexpr auto kExtractStrategies = std::to_array<Strategy>({
    {"bucket-mod", "each session filters the table on the hash bucket", HashSessions, ReadByBucket},
    {"amp-mod", "each session filters the table on the AMP number", HashSessions, ReadByAmpNumber},
    {"amp-scoped", "each session reads only its own AMPs", OneForEachAmp, ReadByAmpList},
    {"fastexport", "one query, and the sessions take turns to fetch its answer", ExportSessions, ReadByExport, true},
    {"by-value", "each session filters the table on a range of one column", RangeSessions, ReadByValue, true},
    {"by-partition", "each session reads its own partitions, of a copy if the table has none", PartitionSessions,
     ReadByPartition, true},
    {"nos", "the AMPs write files to an object store; fetching those is not counted", ObjectSessions, ReadByObjects},
});

}  // namespace

std::span<const Strategy> ExtractStrategies() { return kExtractStrategies; }

std::span<const Strategy> SqlExtractStrategies() {
  return {kExtractStrategies.begin(), std::ranges::find_if(kExtractStrategies, &Strategy::has_control)};
}

}  // namespace tdsim::bench
