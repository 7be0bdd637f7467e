#include "tools/utilities/tasks/fast_export.h"

#include "pe/parser/lexer.h"
#include "tools/utilities/common/interrupt.h"
#include "tools/utilities/common/job_error.h"
#include "tools/utilities/records/layout.h"

namespace tdsim::utilities {
namespace {

// A LOCKING modifier that stands alone goes with the statement after it.
std::vector<std::string> SplitExportRequest(std::string_view request) {
  std::vector<std::string> statements;
  std::string statement;
  std::optional<size_t> start;
  bool only_locks = false;
  pe::Lexer lexer(request);
  for (bool is_end = false; !is_end;) {
    const pe::Token token = lexer.Next();
    is_end = token.kind == pe::Token::Kind::kEnd;
    if (!is_end && !token.Is(";")) {
      if (!start) {
        if (token.Is("USING")) throw JobError(kUserError, "The SELECT of an export cannot have a USING clause.");
        start = token.offset;
        only_locks = token.Is("LOCKING") || token.Is("LOCK");
      }
      only_locks &= !token.Is("SELECT") && !token.Is("SEL");
    } else if (start) {
      statement += request.substr(*start, is_end ? std::string_view::npos : token.offset - *start);
      statement += '\n';
      if (!only_locks) statements.push_back(std::exchange(statement, {}));
      start.reset();
    }
  }
  if (!statement.empty()) statements.push_back(std::move(statement));
  return statements;
}

}  // namespace

FastExport::FastExport(client::Session& control, Options options)
    : control_(control),
      options_(std::move(options)),
      selects_(Check(control, options_)),
      job_(control, options_.spooling) {}

std::vector<FastExport::Select> FastExport::Check(client::Session& control, const Options& options) {
  const std::string modifier = options.fields.empty() ? "" : fmt::format("USING ({}) ", options.fields);
  std::vector<Select> selects;
  for (std::string& sql : SplitExportRequest(options.request)) {
    std::vector<RequestDescription::Result> results = control.Describe(modifier + sql, {}).results;
    if (results.size() != 1 || results.front().kind != "SELECT") {
      throw JobError(kUserError, "Each statement of an export must be a SELECT.");
    }
    for (const Column& column : results.front().columns) {
      if (!column.type.is_lob()) continue;
      throw JobError(kUserError, fmt::format("FastExport cannot export {}, which is a large object.", column.name));
    }
    selects.push_back({std::move(sql), std::move(results.front().columns)});
  }
  if (selects.empty()) throw JobError(kUserError, "An export needs a SELECT.");
  return selects;
}

std::optional<Batch> FastExport::Next() {
  while (!is_done_ && rows_fetched_ < options_.row_limit.value_or(UINT64_MAX)) {
    ThrowIfInterrupted();
    std::optional<Batch> rows = has_submitted_ ? job_.Next() : std::nullopt;
    if (!rows) {
      is_done_ = !SubmitNext();
      continue;
    }
    const uint64_t wanted = options_.row_limit.value_or(UINT64_MAX) - rows_fetched_;
    if (rows->rows > wanted) rows = rows->Slice(0, wanted);
    rows_fetched_ += rows->rows;
    return rows;
  }
  return std::nullopt;
}

bool FastExport::SubmitNext() {
  if (has_submitted_ && current_ + 1 < selects_.size()) {
    ++current_;
  } else if (options_.source != nullptr ? ReadParameters() : !has_submitted_) {
    current_ = 0;
  } else {
    return false;
  }
  has_submitted_ = true;
  if (options_.on_submit) options_.on_submit();
  const AbortOnSignal abort(control_);
  client::ExportJob::Selected selected = job_.Select(selects_[current_].sql, options_.fields, parameters_);
  selects_[current_].columns = std::move(selected.columns);
  if (options_.on_selected) options_.on_selected(selected.rows);
  return true;
}

bool FastExport::ReadParameters() {
  while (const std::optional<ImportRecords> records = options_.source->Next(1)) {
    records_.Add(*records);
    if (records->fields.rows == 0) continue;
    parameters_ = {records->types};
    for (size_t field = 0; field < records->types.size(); ++field) {
      parameters_.rows.resize(1);
      parameters_.rows.front().push_back(AsParameter(records->fields.columns[field].Get(0), records->types[field]));
    }
    return true;
  }
  return false;
}

}  // namespace tdsim::utilities
