#include "tools/utilities/records/layout.h"

#include "engine/records/record_encoding.h"
#include "engine/types/text.h"
#include "tools/utilities/records/derived_fields.h"
#include "tools/utilities/records/format.h"

namespace tdsim::utilities {

std::optional<Format> FormatNamed(std::string_view name) {
  using enum Format;
  constexpr auto kNames = std::to_array<std::pair<std::string_view, Format>>({{"FASTLOAD", kFastLoad},
                                                                              {"FORMATTED", kFastLoad},
                                                                              {"BINARY", kBinary},
                                                                              {"TEXT", kText},
                                                                              {"UNFORMAT", kUnformat},
                                                                              {"UNFORMATTED", kUnformat},
                                                                              {"VARTEXT", kVarText},
                                                                              {"DELIMITED", kVarText}});
  for (const auto& [known, format] : kNames) {
    if (std::ranges::equal(name, known, {}, AsciiUpper)) return format;
  }
  return std::nullopt;
}

Type FieldTypeOf(const Type& column, const FieldStyle& style) {
  Type field = column;
  field.format = column.id == TypeId::kDate && style.ansi_dates ? "YYYY-MM-DD" : "";
  if (column.is_text() && !column.is_lob()) {
    field = {.id = column.id, .length = std::min(column.length * style.charset.bytes_per_character(), kMaxColumnBytes)};
  } else if (column.id == TypeId::kDecimal && column.precision > style.decimal_digits) {
    field = Type::Decimal(style.decimal_digits, std::min(column.scale, style.decimal_digits));
  }
  return field;
}

std::vector<Field> FieldsOf(std::span<const Column> columns, const FieldStyle& style) {
  std::vector<Field> fields;
  for (const Column& column : columns) fields.push_back({.name = column.name, .type = FieldTypeOf(column.type, style)});
  return fields;
}

bool IsSpelledField(const Type& field) {
  return field.id == TypeId::kDate ? !field.format.empty() : IsSpelledInRecords(field);
}

size_t FieldBytes(const Type& field, const Charset& charset) {
  if (field.is_string()) return field.length + (field.is_varying() ? sizeof(uint16_t) : 0);
  if (IsSpelledField(field)) return SpelledLength(field) * (charset.is_utf16() ? 2 : 1);
  return field.is_number() ? 1 + sizeof(int16_t) + sizeof(Int128) : field.max_bytes();
}

std::string DeclarationOf(const Type& type) {
  std::string sql = type.ToString();
  if (type.is_text())
    sql += type.character_set == CharacterSet::kLatin ? " CHARACTER SET LATIN" : " CHARACTER SET UNICODE";
  return type.format.empty() ? sql : fmt::format("{} FORMAT {}", sql, Quote(type.format, '\''));
}

Value AsParameter(Value value, const Type& type) {
  if (std::holds_alternative<std::string>(value) && !type.is_string()) return ToDriverText(value, type);
  return value;
}

RecordShape RecordShape::Of(const Layout& layout, const Charset& charset) {
  return DerivedFields(layout, charset).shape();
}

RecordShape RecordShape::Of(std::span<const Column> columns) {
  RecordShape shape;
  for (const Column& column : columns) shape.members.push_back({column.name, column.type, column.type});
  return shape;
}

std::optional<size_t> RecordShape::Find(std::string_view name) const {
  const auto found = std::ranges::find_if(members, [&](const Member& member) { return SameName(member.name, name); });
  return found == members.end() ? std::nullopt : std::optional<size_t>(found - members.begin());
}

std::string RecordShape::UsingList() const {
  std::string list;
  for (const Member& member : members) {
    if (member.is_filler) continue;
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", Quote(member.name, '"'), DeclarationOf(member.declared));
  }
  return list;
}

std::vector<Type> RecordShape::SentTypes() const {
  std::vector<Type> types;
  for (const Member& member : members) {
    if (!member.is_filler) types.push_back(member.carried);
  }
  return types;
}

Batch RecordShape::Sent(const Batch& records) const {
  Batch sent{.rows = records.rows};
  for (size_t i = 0; i < members.size(); ++i) {
    if (!members[i].is_filler) sent.columns.push_back(records.columns[i]);
  }
  return sent;
}

std::vector<Value> RecordShape::ParameterRow(const Batch& records, size_t row) const {
  std::vector<Value> values;
  values.reserve(members.size());
  for (size_t i = 0; i < members.size(); ++i) {
    if (!members[i].is_filler) values.push_back(AsParameter(records.columns[i].Get(row), members[i].carried));
  }
  return values;
}

}  // namespace tdsim::utilities
