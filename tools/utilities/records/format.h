#pragma once

#include <cstdint>
#include <optional>
#include <string>

// docs/utilities/records.md describes the formats.
namespace tdsim::utilities {

enum class Format : uint8_t { kFastLoad, kBinary, kText, kUnformat, kVarText };

// By any tool's name for it, in any letter case: FORMATTED, UNFORMATTED and DELIMITED too.
std::optional<Format> FormatNamed(std::string_view name);

// The rules of VARTEXT. Delimiters, quotes and the like are given in UTF-8.
struct Delimiting {
  enum class Quoting : uint8_t { kNever, kOptional, kAlways };

  std::string delimiter = "|";

  Quoting quoting = Quoting::kNever;  // a writer quotes, if that is optional, only what needs it
  std::string open_quote = "\"";
  std::string close_quote = "\"";
  std::string quote_escape;      // before a closing quote that is data; empty if that is doubled
  std::string delimiter_escape;  // before a delimiter that is data; empty for none

  // The rest is only for reading.
  bool trims_leading = false;
  bool trims_trailing = false;
  std::string trimmed = " ";

  bool accepts_missing_items = false;  // which are then empty
  bool accepts_surplus_items = true;   // false in BTEQ and TPT
  bool cuts_long_items = false;        // or else an item that is longer than its field is malformed
  bool empty_is_null = true;           // "" between quotes is never NULL
};

struct RecordFormat {
  Format format = Format::kFastLoad;
  bool has_long_lengths = false;  // MAX1MB: a record's length takes 4 bytes, and not 2
  Delimiting delimiting;
};

inline constexpr size_t kMaxRecordBytes = size_t{1} << 20U;

}  // namespace tdsim::utilities
