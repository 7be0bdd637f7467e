#include "amp/load/record_judge.h"

#include "engine/records/record_encoding.h"
#include "engine/types/text.h"
#include "engine/vector/value_checks.h"

namespace tdsim::amp {
namespace {

ErrorCode FaultOfBadValue(const Type& type) {
  if (type.is_text()) return ErrorCode::kUntranslatable;
  if (type.is_numeric()) return ErrorCode::kNumericOverflow;
  return type.id == TypeId::kDate ? ErrorCode::kInvalidDateInColumn : ErrorCode::kBadCharacterInRecord;
}

// No function may be given a value that is not one of its type.
Vector WithoutBadValues(const Vector& values, const Type& type, std::string_view field, Verdicts& verdicts) {
  if (IsSentAsText(type) || HoldsValuesOf(values, type)) return values;
  VectorBuilder valid(values.physical());
  for (size_t row = 0; row < values.size(); ++row) {
    const Vector value = values.Slice(row, 1);
    if (HoldsValuesOf(value, type)) {
      valid.Append(value);
    } else {
      valid.PushNull();
      verdicts.Refuse(row, FaultOfBadValue(type), field);
    }
  }
  return valid.Finish();
}

bool PlacesRows(const Table& table, uint32_t column) {
  return std::ranges::count(table.primary_index, column) > 0 || table.partitioning.Uses(column);
}

bool ReadsOnlyRecord(const Expr& expr, size_t fields) {
  return !AnyPart(expr, [&](const Expr& part) { return part.is_column() && part.column >= fields; });
}

}  // namespace

RecordJudge::RecordJudge(const step::LoadStep& step) : step_(step), fields_(FromMessage(step.acquire().fields())) {
  for (const step::Type& type : step.acquire().sent_types()) client_types_.push_back(FromMessage(type));
}

std::string_view RecordJudge::NameOfField(size_t position) const {
  const auto& names = step_.statements(0).field_names();
  return std::cmp_less(position, names.size()) ? std::string_view(names[static_cast<int>(position)]) : "";
}

Batch RecordJudge::ReadFields(const Rows& sent, Verdicts& verdicts) const {
  Batch valid = sent.batch;
  for (size_t field = 0; field < client_types_.size(); ++field)
    valid.columns[field] = WithoutBadValues(valid.columns[field], client_types_[field], NameOfField(field), verdicts);
  Batch fields{.rows = valid.rows};
  for (size_t field = 0; field < fields_.size(); ++field)
    fields.columns.push_back(verdicts.Evaluate(*fields_[field], {valid, sent.environment}, NameOfField(field)));
  return fields;
}

Batch RecordJudge::BuildRows(const LoadRules& rules, const Rows& fields, Verdicts& verdicts) const {
  Batch rows = verdicts.EvaluateRow(rules.inserted_row, fields, rules.table);
  verdicts.CheckRules({rows, fields.environment}, rules.table);
  return rows;
}

Batch RecordJudge::BuildKeys(const LoadRules& rules, const Rows& fields, Verdicts& verdicts) const {
  const Table& table = rules.table;
  Batch keys = rules.only_inserts() ? Batch{std::vector<Vector>(table.columns.size()), fields.size()}
                                    : verdicts.EvaluateRow(rules.keys, fields, table);
  const ExprList& row = rules.only_inserts() ? rules.inserted_row : rules.updated_row;
  for (uint32_t position = 0; position < row.size(); ++position) {
    if (!ReadsOnlyRecord(*row[position], fields_.size())) continue;
    const Column& column = table.columns[position];
    std::vector<bool> overflows(fields.size());
    const Vector values = verdicts.Evaluate(*row[position], fields, column.name, [&](uint32_t record, ErrorCode code) {
      overflows[record] = code == ErrorCode::kNumericOverflow || code == ErrorCode::kOverflowInColumn;
      return overflows[record] && !PlacesRows(table, position);
    });
    if (!rules.only_inserts()) continue;
    for (size_t record = 0; !column.nullable && record < fields.size(); ++record) {
      if (values.is_null(record) && !overflows[record]) verdicts.Refuse(record, ErrorCode::kNullInRecord, column.name);
    }
    keys.columns[position] = values;
  }
  return keys;
}

// FastLoad names the field that a column's value came from.
std::string_view RecordJudge::NameToReport(const LoadRules& rules, std::string_view column) const {
  const auto named = std::ranges::find(rules.table.columns, column.data(), [](auto& any) { return any.name.data(); });
  if (step_.is_multiload() || named == rules.table.columns.end()) return column;
  const std::optional<uint32_t> field = FirstColumnIn(*rules.inserted_row[named - rules.table.columns.begin()]);
  return field && *field < client_types_.size() ? NameOfField(*field) : column;
}

Batch RecordJudge::ErrorRows(const LoadRules& rules, const Batch& sent, const Verdicts& verdicts) const {
  const Selection refused = verdicts.Refused();
  VectorBuilder codes(Physical::kInt64);
  VectorBuilder names(Physical::kBytes);
  VectorBuilder records(Physical::kBytes);
  for (const uint32_t row : refused) {
    codes.Push<int64_t>(Raw(verdicts[row].code));
    names.Push(FirstCharacters(NameToReport(rules, verdicts[row].field), kErrorFieldLength));
    const std::string record = EncodeRecord(sent, row, client_types_, step_.acquire().has_indicators());
    records.Push(std::string_view(record).substr(0, kMaxColumnBytes));
  }
  Batch errors{.rows = refused.size()};
  if (step_.is_multiload()) {
    for (const int64_t number : {step_.acquire().import(), rules.message.dml(), rules.message.number()})
      errors.columns.push_back(Vector::Repeat(number, Physical::kInt64, errors.rows));
    errors.columns.push_back(ApplyNumbersOf(sent).Gather(refused));
    errors.columns.push_back(SourceNumbersOf(sent).Gather(refused));
  }
  errors.columns.insert(errors.columns.end(), {codes.Finish(), names.Finish(), records.Finish()});
  return errors;
}

}  // namespace tdsim::amp
