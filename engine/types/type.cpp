#include "engine/types/type.h"

#include <fmt/format.h>

#include "engine/base/ids.h"
#include "engine/types/decimal.h"

namespace tdsim {
namespace {

constexpr int kLobReferenceBytes = 45;

int IntervalBytes(const Type& type) {
  const int fields = Raw(type.last_field) - Raw(type.first_field) + 1;
  if (type.last_field == DateTimeField::kSecond) return 4 + 2 * std::min(fields, 3);
  return type.first_field == DateTimeField::kDay && fields == 3 ? 8 : 2 * fields;
}

std::string IntervalName(const Type& type) {
  const std::string_view first = kDateTimeFieldNames[Raw(type.first_field)];
  if (type.first_field == DateTimeField::kSecond)
    return fmt::format("INTERVAL SECOND({},{})", type.precision, type.scale);
  std::string name = fmt::format("INTERVAL {}({})", first, type.precision);
  if (type.last_field != type.first_field) name += fmt::format(" TO {}", kDateTimeFieldNames[Raw(type.last_field)]);
  return type.last_field == DateTimeField::kSecond ? fmt::format("{}({})", name, type.scale) : name;
}

std::string NumberName(const Type& type) {
  if (type.scale == kFloating) return "NUMBER";
  return fmt::format("NUMBER({},{})", type.precision == kFloating ? "*" : fmt::to_string(type.precision), type.scale);
}

}  // namespace

Type Type::WithZone(bool zoned) const {
  if (zoned == has_zone()) return *this;
  if (has_date()) return {.id = zoned ? TypeId::kTimestampWithZone : TypeId::kTimestamp, .scale = scale};
  return {.id = zoned ? TypeId::kTimeWithZone : TypeId::kTime, .scale = scale};
}

Physical Type::physical() const {
  if (is_string() || is_number() || has_zone() || is_period()) return Physical::kBytes;
  if (id == TypeId::kFloat) return Physical::kDouble;
  return id == TypeId::kDecimal && precision > kMaxInt64Digits ? Physical::kInt128 : Physical::kInt64;
}

int Type::digits() const { return id == TypeId::kDecimal ? precision : CountDigits(RangeOf(*this).max); }

int Type::max_bytes() const {
  switch (id) {
    case TypeId::kBoolean:
    case TypeId::kByteInt:
      return 1;
    case TypeId::kSmallInt:
      return 2;
    case TypeId::kInteger:
    case TypeId::kDate:
      return 4;
    case TypeId::kBigInt:
    case TypeId::kFloat:
      return 8;
    case TypeId::kTime:
      return 6;
    case TypeId::kTimeWithZone:
      return 8;
    case TypeId::kTimestamp:
      return 10;
    case TypeId::kTimestampWithZone:
      return 12;
    case TypeId::kInterval:
      return IntervalBytes(*this);
    case TypeId::kPeriod:
      return 2 * element().max_bytes();
    case TypeId::kNumber:
      return 18;
    case TypeId::kClob:
    case TypeId::kBlob:
      return kLobReferenceBytes;
    case TypeId::kDecimal:
      return precision <= 2 ? 1 : precision <= 4 ? 2 : precision <= 9 ? 4 : precision <= 18 ? 8 : 16;
    case TypeId::kChar:
    case TypeId::kVarchar:
      return length * BytesPerCharacter(character_set);
    case TypeId::kByte:
    case TypeId::kVarbyte:
      return length;
  }
  Panic("unknown type");
}

std::string Type::WithCharacterSet() const {
  return ToString() + (is_text() && character_set == CharacterSet::kUnicode ? " CHARACTER SET UNICODE" : "");
}

std::string Type::ToString() const {
  switch (id) {
    case TypeId::kBoolean:
      return "BOOLEAN";
    case TypeId::kByteInt:
      return "BYTEINT";
    case TypeId::kSmallInt:
      return "SMALLINT";
    case TypeId::kInteger:
      return "INTEGER";
    case TypeId::kBigInt:
      return "BIGINT";
    case TypeId::kDecimal:
      return fmt::format("DECIMAL({},{})", precision, scale);
    case TypeId::kFloat:
      return "FLOAT";
    case TypeId::kChar:
      return fmt::format("CHAR({})", length);
    case TypeId::kVarchar:
      return fmt::format("VARCHAR({})", length);
    case TypeId::kByte:
      return fmt::format("BYTE({})", length);
    case TypeId::kVarbyte:
      return fmt::format("VARBYTE({})", length);
    case TypeId::kDate:
      return "DATE";
    case TypeId::kTimestamp:
    case TypeId::kTimestampWithZone:
    case TypeId::kTime:
    case TypeId::kTimeWithZone:
      return fmt::format("{}({}){}", has_date() ? "TIMESTAMP" : "TIME", scale, has_zone() ? " WITH TIME ZONE" : "");
    case TypeId::kInterval:
      return IntervalName(*this);
    case TypeId::kPeriod:
      return fmt::format("PERIOD({})", element().ToString());
    case TypeId::kNumber:
      return NumberName(*this);
    case TypeId::kClob:
      return fmt::format("CLOB({})", length);
    case TypeId::kBlob:
      return fmt::format("BLOB({})", length);
  }
  Panic("unknown type");
}

ExactRange RangeOf(const Type& exact) {
  if (exact.id == TypeId::kDecimal) return {1 - PowerOfTen(exact.precision), PowerOfTen(exact.precision) - 1};
  const Int128 half = Int128{1} << (8 * exact.max_bytes() - 1);
  return {-half, half - 1};
}

}  // namespace tdsim
