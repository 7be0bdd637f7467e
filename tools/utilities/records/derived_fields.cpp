#include "tools/utilities/records/derived_fields.h"

#include "engine/types/text.h"
#include "tools/utilities/common/job_error.h"
#include "tools/utilities/records/field_values.h"

namespace tdsim::utilities {
namespace {

bool DropsPadding(const Field& field) { return field.dropped_leading || field.dropped_trailing; }

// Without its padding, a value of a fixed length varies.
void AllowForDrop(const Field& field, RecordShape::Member& member) {
  if (!DropsPadding(field)) return;
  if (!member.declared.is_string()) {
    throw JobError(kUserError, fmt::format("DROP needs text, and {} is none.", field.name));
  }
  member.declared.id = member.carried.id = member.declared.is_text() ? TypeId::kVarchar : TypeId::kVarbyte;
}

void DropPadding(const Field& field, Vector& column) {
  for (std::string_view& value : column.mutable_values<std::string_view>()) {
    while (field.dropped_leading && value.starts_with(*field.dropped_leading)) value.remove_prefix(1);
    if (field.dropped_trailing) value = TrimTrailing(value, *field.dropped_trailing);
  }
}

// For changing a column: an expression that only names a field shares its values.
Vector OwnCopyOf(const Vector& column) { return column.Gather(FirstRows(column.size())); }

Vector WithNullsAt(const Vector& column, const Selection& rows) {
  Vector copy = OwnCopyOf(column);
  VisitPhysical(copy.physical(), [&]<typename T>(T zero) {
    for (const uint32_t row : rows) {
      copy.mutable_values<T>()[row] = zero;
      copy.mutable_nulls()[row] = 1;
    }
  });
  return copy;
}

}  // namespace

DerivedFields::DerivedFields(const Layout& layout, const Charset& charset) : fields_(layout.fields) {
  if (fields_.size() > kMaxLayoutFields) {
    throw JobError(kUserError, fmt::format("A layout may have {} fields.", kMaxLayoutFields));
  }
  std::set<std::string> names;
  for (Field& field : fields_) {
    if (!IsValidUtf8(field.name)) field.name = Charset().FromScript(field.name);
    if (!names.insert(ToUpper(field.name)).second && !field.is_filler) {
      throw JobError(kUserError, fmt::format("The layout has two fields named {}.", field.name));
    }
    // One that is computed has no name until it has its type.
    RecordShape::Member& member = shape_.members.emplace_back();
    if (!field.expression.empty()) continue;
    member = MemberOf(stored_.emplace_back(field), charset);
    AllowForDrop(field, member);
  }
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i].expression.empty()) continue;
    Type type =
        values_.emplace_back(Computed{i, FieldExpression::OfValue(fields_[i].expression, shape_)}).expression.type();
    if (type.is_string() && type.length == 0) type = type.is_text() ? Type::Varchar(1) : Type::Varbyte(1);
    type.case_specific = false;
    shape_.members[i] = {fields_[i].name, type, type, fields_[i].is_filler};
    AllowForDrop(fields_[i], shape_.members[i]);
  }
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i].null_if.empty()) continue;
    null_conditions_.push_back({i, FieldExpression::OfCondition(fields_[i].null_if, shape_)});
  }
}

void DerivedFields::Apply(RawRecords& records) const {
  std::vector<Vector>& columns = records.batch.columns;
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (!fields_[i].expression.empty()) {
      columns.insert(columns.begin() + static_cast<ptrdiff_t>(i), Vector(Physical::kInt64, records.batch.rows));
    } else if (DropsPadding(fields_[i])) {
      DropPadding(fields_[i], columns[i]);
    }
  }
  std::vector<FieldExpression::Failure> failures;
  const auto reject_failures = [&](std::string_view what, size_t field) {
    for (const auto& [row, error] : std::exchange(failures, {})) {
      records.Reject(row, BadRecord::Fault::kBadValue,
                     fmt::format("the {} of {} fails ({})", what, fields_[field].name, error.what()));
    }
  };
  for (const auto& [field, expression] : values_) {
    columns[field] = expression.Evaluate(records.batch, failures);
    reject_failures("expression", field);
    if (!DropsPadding(fields_[field])) continue;
    columns[field] = OwnCopyOf(columns[field]);
    DropPadding(fields_[field], columns[field]);
  }
  const Batch as_read = records.batch;
  for (const auto& [field, condition] : null_conditions_) {
    columns[field] = WithNullsAt(columns[field], condition.Select(as_read, failures));
    reject_failures("NULLIF", field);
  }
}

}  // namespace tdsim::utilities
