#include "tools/import/import.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "engine/base/error.h"
#include "tools/client/new_table.h"
#include "tools/import/column_builder.h"
#include "tools/import/import_error.h"
#include "tools/import/records.h"
#include "tools/import/target.h"

namespace tdsim::csv {
namespace {

// The file as Session::Load wants it: batches of typed columns, and then each record's line number.
class FileRows final : public RowSource {
 public:
  FileRows(Records& records, std::vector<ColumnBuilder> columns) : records_(records), columns_(std::move(columns)) {}

  std::optional<Batch> Next() override {
    constexpr uint64_t kBatchTextBytes = uint64_t{8} << 20U;
    VectorBuilder lines(Physical::kInt64);
    lines.Reserve(kVectorRows);
    for (ColumnBuilder& column : columns_) column.Reserve(kVectorRows);
    const uint64_t last_byte = records_.bytes_consumed() + kBatchTextBytes;
    while (lines.size() < kVectorRows && records_.bytes_consumed() < last_byte && records_.Next()) {
      const auto fields = records_.fields();
      for (size_t i = 0; i < fields.size(); ++i) columns_[i].Add(fields[i], records_.line());
      lines.Push(records_.line());
    }
    if (lines.size() == 0) return std::nullopt;

    Batch batch{.rows = lines.size()};
    for (ColumnBuilder& column : columns_) batch.columns.push_back(column.Finish());
    batch.columns.push_back(lines.Finish());
    return batch;
  }

 private:
  Records& records_;
  std::vector<ColumnBuilder> columns_;
};

class Importer {
 public:
  Importer(client::Session& session, const ImportRequest& request, const Progress& progress)
      : session_(session), request_(request), progress_(progress), layout_(FindLayout(request.file, request.options)) {
    if (layout_.title_lines > 0 && !request.options.skipped_lines) {
      Note("The table starts on line {}; what is above it was skipped.", layout_.title_lines + 1);
    }
  }

  ImportReport Append(const Table& table) {
    if (!request_.primary_index.empty() && !std::ranges::is_permutation(IndexIn(table.columns), table.primary_index)) {
      throw UsageError(fmt::format("{} exists, and --primary-index cannot change it", table.qualified_name()));
    }
    if (layout_.header.empty()) {
      layout_.width = table.columns.size();
      Load(table.columns, FirstRows(layout_.width));
      return std::move(report_);
    }
    const std::vector<uint32_t> positions = HeaderIn(table.columns);
    for (uint32_t position = 0; position < table.columns.size(); ++position) {
      if (std::ranges::count(positions, position) > 0) continue;
      Note("Column {} is not in the file, and takes its default.", table.columns[position].name);
    }
    Load(table.columns, positions);
    return std::move(report_);
  }

  ImportReport Create() {
    if (layout_.width > kMaxColumns) {
      throw ImportError(layout_.title_lines + 1, "{} fields are more than a table's {} columns", layout_.width,
                        kMaxColumns);
    }
    std::vector<Column> columns;
    for (std::string& name : ColumnNames(layout_)) columns.push_back({.name = std::move(name)});
    const std::vector<uint32_t> primary_index = request_.primary_index.empty() ? FirstRows(1) : IndexIn(columns);

    survey_.emplace(layout_, request_.options, std::span<const Type>(), progress_);
    for (size_t i = 0; i < columns.size(); ++i) {
      columns[i].type = survey_->InferType(i);
      if (const std::string reason = survey_->ReasonForText(i); !reason.empty()) {
        Note("Column {} is text because {}.", columns[i].name, reason);
      }
    }
    report_.create_table_sql = CreateTableSql(request_.table, columns, primary_index);
    client::NewTable table(session_, request_.table, report_.create_table_sql);
    Load(columns, FirstRows(columns.size()));
    table.Keep();
    return std::move(report_);
  }

 private:
  template <typename... Details>
  void Note(fmt::format_string<Details...> text, Details&&... details) {
    report_.notes.push_back(fmt::format(text, std::forward<Details>(details)...));
  }

  std::vector<uint32_t> IndexIn(const std::vector<Column>& columns) const {
    try {
      return MatchColumns(request_.primary_index, columns);
    } catch (const std::invalid_argument& mismatch) {
      throw UsageError(fmt::format("--primary-index: {}", mismatch.what()));
    }
  }

  std::vector<uint32_t> HeaderIn(const std::vector<Column>& columns) const {
    try {
      return MatchColumns(ColumnNames(layout_), columns);
    } catch (const std::invalid_argument& mismatch) {
      throw ImportError(layout_.header_line, "{}. If this line is no header, add --no-header or --skip N",
                        mismatch.what());
    }
  }

  // `positions` has the table's column for each of the file's.
  void Load(const std::vector<Column>& columns, const std::vector<uint32_t>& positions) {
    std::vector<Type> types;
    const auto survey = [&]() -> const Survey& {
      return survey_ ? *survey_ : survey_.emplace(layout_, request_.options, types, progress_);
    };
    std::vector<ColumnBuilder> builders;
    for (const uint32_t position : positions) {
      builders.emplace_back(columns[position], types.size(), request_.options, survey);
      types.push_back(columns[position].type);
    }
    Records records(layout_, Pass::kLoading, progress_);
    FileRows rows(records, std::move(builders));
    try {
      const auto response = session_.Load(request_.table, positions, rows);
      report_.rows = response->results().front().activity_count;
      report_.trace = response->Finish();
    } catch (const RequestError& error) {
      if (!error.record_number()) throw;
      throw ImportError(*error.record_number(), "Error {}: {}", static_cast<int32_t>(error.code()), error.what());
    }
    if (const auto line = records.totals_line()) Note("Line {} looks like a total, but was loaded as a row.", *line);
    if (records.empty_rows() > 0) Note("Empty rows were skipped: {}.", records.empty_rows());
  }

  client::Session& session_;
  const ImportRequest& request_;
  const Progress& progress_;
  Layout layout_;
  std::optional<Survey> survey_;
  ImportReport report_;
};

}  // namespace

void CheckReadable(const std::filesystem::path& file) {
  const auto status = std::filesystem::status(file);
  if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
    throw UsageError(fmt::format("cannot import {}: it is a folder or a pipe, not a file", file.string()));
  }
  if (!std::ifstream(file)) throw UsageError(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
}

ImportReport Import(client::Session& session, const ImportRequest& request, const Progress& progress) {
  CheckReadable(request.file);
  const std::optional<Table> table = client::FindTable(session, request.table);
  Importer importer(session, request, progress);
  return table ? importer.Append(*table) : importer.Create();
}

}  // namespace tdsim::csv
