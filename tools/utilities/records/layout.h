#pragma once

#include "engine/schema/parameters.h"
#include "engine/vector/batch.h"
#include "tools/utilities/common/charset.h"

namespace tdsim::utilities {

inline constexpr size_t kMaxLayoutFields = 2550;

// One field of a client's records.
struct Field {
  std::string name;

  // Lengths are bytes. A DATE is an integer, unless it has a format: then it is the text YYYY-MM-DD.
  Type type;

  std::optional<size_t> position;  // of its first byte, from 1; absent if it follows the field before. Not in VARTEXT
  bool is_filler = false;          // conditions and expressions can name it, but it is not sent
  std::string null_if;             // a SQL condition over the fields, before any is made NULL; in UTF-8
  std::string expression;          // a SQL value over the same. Such a field is not in the file, and `type` is unused

  // DROP LEADING and DROP TRAILING: a blank or a zero byte. They make a CHAR field a VARCHAR.
  std::optional<char> dropped_leading;
  std::optional<char> dropped_trailing;
};

// CONTINUEIF: if a record has these bytes at this position, from 1, the next record continues it. All bytes up to the
// end of the mark are taken off each record, and the fields lie in what remains.
struct Continuation {
  size_t position = 1;
  std::string mark;
};

struct Layout {
  std::vector<Field> fields;
  bool has_indicators = false;
  std::optional<Continuation> continuation;
};

// How a session spells columns in a file.
struct FieldStyle {
  Charset charset;
  bool ansi_dates = false;                 // DATEFORM ANSIDATE
  int decimal_digits = kMaxDecimalDigits;  // DECIMALDIGITS: a wider DECIMAL is narrowed to this
};

// The type of the field in which a column is exported, or from which `INSERT t.*` and `.TABLE t` load it.
Type FieldTypeOf(const Type& column, const FieldStyle& style);
std::vector<Field> FieldsOf(std::span<const Column> columns, const FieldStyle& style);

// The bytes that a field takes in a binary record; for a varying one, at most, and with its length.
size_t FieldBytes(const Type& field, const Charset& charset = {});

// Whether a binary record holds the field as text, though its type is no string: a TIMESTAMP, say.
bool IsSpelledField(const Type& field);

// A type as USING declares it, with its character set and its format.
std::string DeclarationOf(const Type& type);

// A vector's value as Parameters hold it: one that is stored as bytes but is no string, such as a NUMBER, becomes text.
Value AsParameter(Value value, const Type& type);

// Records in memory: a vector for each field, fillers included.
struct RecordShape {
  struct Member {
    std::string name;
    Type declared;  // what SQL sees
    Type carried;   // what the vector holds, unchecked: INTEGER for a DATE; CHAR for a TIME, TIMESTAMP or INTERVAL
    bool is_filler = false;
  };

  // What a RecordReader gives. Throws RequestError for a bad expression, and JobError for a repeated name or a LOB.
  static RecordShape Of(const Layout& layout, const Charset& charset);

  // The answer of a query.
  static RecordShape Of(std::span<const Column> columns);

  std::optional<size_t> Find(std::string_view name) const;

  // The rest is about the fields that are sent. `"id" VARCHAR(11), "lit" DATE`, for USING and LoadDml::fields.
  std::string UsingList() const;
  std::vector<Type> SentTypes() const;
  Batch Sent(const Batch& records) const;

  // One record as a row of Parameters whose types are SentTypes().
  std::vector<Value> ParameterRow(const Batch& records, size_t row) const;

  std::vector<Member> members;
};

}  // namespace tdsim::utilities
