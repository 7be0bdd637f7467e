#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/base/check.h"
#include "engine/base/numbers.h"

namespace tdsim {

// The numbers travel in steps. kBoolean is the type of conditions; SQL cannot name it.
enum class TypeId : uint8_t {
  kBoolean,
  kByteInt,
  kSmallInt,
  kInteger,
  kBigInt,
  kDecimal,
  kFloat,
  kChar,
  kVarchar,
  kByte,
  kVarbyte,
  kDate,
  kTimestamp,
  kTimestampWithZone,
  kTime,
  kTimeWithZone,
  kInterval,
  kPeriod,
  kNumber,
  kClob,
  kBlob,
};

enum class DateTimeField : uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond };

// In the order of DateTimeField.
inline constexpr auto kDateTimeFieldNames =
    std::to_array<std::string_view>({"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"});

enum class CharacterSet : uint8_t { kLatin, kUnicode };

// How vectors hold values. The numbers are part of the stored format.
enum class Physical : uint8_t {
  kInt64,   // conditions, integers, DECIMAL up to 18 digits (scaled), INTERVAL, and datetimes without a zone
  kInt128,  // wider DECIMAL, and row ids
  kDouble,
  // std::string_view: text in UTF-8, or bytes; CHAR and BYTE values carry their padding. Also NUMBER, PERIOD and
  // datetimes with a zone, encoded so that their Collation orders them.
  kBytes,
};

// Calls `visit` with a zero of the C++ type behind `physical`.
template <typename Visit>
decltype(auto) VisitPhysical(Physical physical, Visit&& visit) {
  switch (physical) {
    case Physical::kInt64:
      return visit(int64_t{});
    case Physical::kInt128:
      return visit(Int128{});
    case Physical::kDouble:
      return visit(double{});
    case Physical::kBytes:
      return visit(std::string_view{});
  }
  Panic("unknown physical type");
}

template <typename T>
inline constexpr Physical kPhysicalOf = std::is_same_v<T, int64_t>  ? Physical::kInt64
                                        : std::is_same_v<T, Int128> ? Physical::kInt128
                                        : std::is_same_v<T, double> ? Physical::kDouble
                                                                    : Physical::kBytes;

inline constexpr int kMaxDecimalDigits = 38;
inline constexpr int kMaxInt64Digits = 18;
inline constexpr int kMaxColumnBytes = 64000;
inline constexpr int kMaxLobBytes = 2'097'088'000;
inline constexpr int kMaxSecondDigits = 6;
inline constexpr int kMaxIntervalDigits = 4;

// The precision or scale of a NUMBER that declares none, as Teradata's dictionary writes it.
inline constexpr int kFloating = -128;

struct Type {
  TypeId id = TypeId::kInteger;
  int precision = 0;  // digits of a DECIMAL or NUMBER, or of an INTERVAL's first field
  int scale = 0;      // fractional digits of a DECIMAL or NUMBER, or of seconds
  int length = 0;     // characters of text, or bytes
  CharacterSet character_set = CharacterSet::kLatin;
  bool case_specific = false;
  std::string format;           // the FORMAT phrase; empty for the type's default
  DateTimeField first_field{};  // of an INTERVAL
  DateTimeField last_field{};
  TypeId element_id{};  // of a PERIOD

  static Type Of(TypeId id) { return {.id = id}; }
  static Type Decimal(int precision, int scale) { return {TypeId::kDecimal, precision, scale}; }
  static Type Timestamp(int second_digits) { return {.id = TypeId::kTimestamp, .scale = second_digits}; }
  static Type Number(int precision = kFloating, int scale = kFloating) { return {TypeId::kNumber, precision, scale}; }
  static Type Interval(DateTimeField first, DateTimeField last, int precision, int second_digits = 0) {
    return {.id = TypeId::kInterval,
            .precision = precision,
            .scale = second_digits,
            .first_field = first,
            .last_field = last};
  }
  static Type PeriodOf(const Type& element) {
    return {.id = TypeId::kPeriod, .scale = element.scale, .format = element.format, .element_id = element.id};
  }
  static Type Byte(int length) { return {.id = TypeId::kByte, .length = length}; }
  static Type Varbyte(int length) { return {.id = TypeId::kVarbyte, .length = length}; }
  static Type Char(int length, CharacterSet character_set = CharacterSet::kLatin, bool case_specific = false) {
    return {.id = TypeId::kChar, .length = length, .character_set = character_set, .case_specific = case_specific};
  }
  static Type Varchar(int length, CharacterSet character_set = CharacterSet::kLatin, bool case_specific = false) {
    return {.id = TypeId::kVarchar, .length = length, .character_set = character_set, .case_specific = case_specific};
  }

  bool is_integer() const { return id >= TypeId::kByteInt && id <= TypeId::kBigInt; }
  bool is_exact() const { return is_integer() || id == TypeId::kDecimal; }
  bool is_number() const { return id == TypeId::kNumber; }
  bool is_numeric() const { return is_exact() || id == TypeId::kFloat || is_number(); }

  bool is_text() const { return id == TypeId::kChar || id == TypeId::kVarchar || id == TypeId::kClob; }
  bool is_bytes() const { return id == TypeId::kByte || id == TypeId::kVarbyte || id == TypeId::kBlob; }
  bool is_string() const { return is_text() || is_bytes(); }
  bool is_varying() const { return id == TypeId::kVarchar || id == TypeId::kVarbyte || is_lob(); }
  // A large object cannot be compared, grouped, sorted or indexed.
  bool is_lob() const { return id == TypeId::kClob || id == TypeId::kBlob; }

  bool has_date() const { return id >= TypeId::kDate && id <= TypeId::kTimestampWithZone; }
  bool has_time() const { return id >= TypeId::kTimestamp && id <= TypeId::kTimeWithZone; }
  bool has_zone() const { return id == TypeId::kTimestampWithZone || id == TypeId::kTimeWithZone; }
  bool is_datetime() const { return has_date() || has_time(); }
  bool is_interval() const { return id == TypeId::kInterval; }
  bool is_period() const { return id == TypeId::kPeriod; }
  bool is_temporal() const { return is_datetime() || is_interval() || is_period(); }

  // Whether an INTERVAL counts months, and not microseconds.
  bool counts_months() const { return first_field <= DateTimeField::kMonth; }

  // The type of a PERIOD's bounds.
  Type element() const { return {.id = element_id, .scale = scale, .format = format}; }

  // A TIME or TIMESTAMP, with its zone added or taken away.
  Type WithZone(bool zoned) const;

  Physical physical() const;

  // The most decimal digits that a value of an exact type has.
  int digits() const;

  // The bytes that a value takes in a Teradata row; for a varying type, at most. The row only refers to a LOB.
  int max_bytes() const;

  // The DDL spelling without attributes, such as "DECIMAL(9,2)".
  std::string ToString() const;

  // The same, and CHARACTER SET UNICODE if it is that.
  std::string WithCharacterSet() const;

  bool operator==(const Type&) const = default;
};

constexpr int BytesPerCharacter(CharacterSet character_set) { return character_set == CharacterSet::kUnicode ? 2 : 1; }
constexpr int MaxTextLength(CharacterSet character_set) { return kMaxColumnBytes / BytesPerCharacter(character_set); }

// The scaled integers that an exact type can hold.
struct ExactRange {
  Int128 min;
  Int128 max;

  bool Contains(Int128 value) const { return value >= min && value <= max; }
};
ExactRange RangeOf(const Type& exact);

}  // namespace tdsim
