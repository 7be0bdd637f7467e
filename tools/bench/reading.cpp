#include "tools/bench/reading.h"

#include <fmt/ranges.h>

#include "tools/client/new_table.h"

namespace tdsim::bench {
namespace {

constexpr std::string_view kBenchLocation = "LOCATION('/s3/bench/extract/')";

}  // namespace

void ReadRows(client::Session& session, std::string_view query, const RowSink& sink) {
  const auto response = session.Execute(query);
  while (const auto batch = response->results().back().rows->Next()) sink(*batch);
  response->Finish();
}

std::vector<std::vector<Value>> ValuesOf(client::Session& session, std::string_view query) {
  std::vector<std::vector<Value>> rows;
  ReadRows(session, query, [&](const Batch& batch) {
    for (size_t row = 0; row < batch.rows; ++row) {
      std::vector<Value>& values = rows.emplace_back();
      for (const Vector& column : batch.columns) values.push_back(column.Get(row));
    }
  });
  return rows;
}

void ReadInOwnSessions(client::Connector& system, std::span<const std::string> queries, const RowSink& sink) {
  std::vector<std::unique_ptr<client::Session>> sessions(queries.size());
  for (auto& session : sessions) session = system.Connect(SessionMode::kTera);
  for (size_t i = 0; i < queries.size(); ++i) ReadRows(*sessions[i], queries[i], sink);
}

std::string WriteObjects(client::Session& session, std::string_view rows) {
  std::string sql = fmt::format("SELECT * FROM WRITE_NOS(ON {} USING {} STOREDAS('CSV') OVERWRITE('TRUE')) AS d", rows,
                                kBenchLocation);
  ValuesOf(session, sql);
  return sql;
}

void ReadObjects(client::Session& session, std::span<const Column> columns, const RowSink& sink) {
  std::vector<std::string> names;
  std::vector<std::string> fields;
  for (const Column& column : columns) {
    names.push_back(fmt::format("c{}", names.size()));
    fields.push_back(names.back() + " " + column.type.WithCharacterSet());
  }
  ReadRows(session,
           fmt::format("SELECT {} FROM READ_NOS(RETURNS ({}) USING {}) AS d", fmt::join(names, ", "),
                       fmt::join(fields, ", "), kBenchLocation),
           sink);
}

bool CanUseObjects(std::span<const Column> columns, const Config& config) {
  return !config.object_store.empty() && std::ranges::none_of(columns, [](const Column& column) {
    const Type& type = column.type;
    return type.is_bytes() || type.is_lob() || type.is_period() ||
           (type.is_text() && type.length > MaxTextLength(CharacterSet::kUnicode));
  });
}

bool IsRefusalToCreate(const RequestError& error) {
  return error.code() == ErrorCode::kNoDatabaseAccess || error.code() == ErrorCode::kNoRoomInDatabase ||
         error.code() == ErrorCode::kCopiesIdentity;
}

std::string UnusedTableName(client::Session& session, std::string_view usual) {
  std::string name(usual);
  for (int suffix = 2; client::FindTable(session, name); ++suffix) name = fmt::format("{}_{}", usual, suffix);
  return name;
}

}  // namespace tdsim::bench
