#pragma once

#include "tools/utilities/records/raw_records.h"

namespace tdsim::utilities {

// Throws JobError, with code 8, for rules by which no line could be read.
void CheckDelimiting(const Delimiting& rules);

// The same rules, with their marks spelled as in the file.
Delimiting Encoded(Delimiting rules, const Charset& charset);

// Finds the items in VARTEXT lines.
class DelimitedItems {
 public:
  DelimitedItems(const Layout& layout, const ReadOptions& options);

  // Gives the batch the bytes of each item, without quotes and escapes.
  void Cut(RawRecords& records) const;

 private:
  struct Item {
    std::string_view value;
    size_t end = 0;  // of the delimiter after it; npos for the last of its line
    bool is_quoted = false;
    std::string_view problem;  // with its quotes; empty for none
  };

  template <typename ReadItem>
  void CutWith(RawRecords& records, ReadItem read_item) const;
  Item ReadAnyItem(std::string_view line, size_t at, StringArena& arena) const;
  size_t FindUnescaped(std::string_view text, size_t from, std::string_view mark, std::string_view escape) const;
  std::string_view Unescaped(std::string_view text, std::string_view mark, std::string_view escape,
                             StringArena& arena) const;
  size_t SkipTrimmed(std::string_view text, size_t at, bool trims) const;
  std::string_view Trimmed(std::string_view value) const;
  std::optional<size_t> AfterOpenQuote(std::string_view text, size_t at) const;

  Delimiting rules_;
  Charset charset_;
  size_t unit_;
  std::string carriage_return_;
  std::vector<Field> fields_;
  std::vector<size_t> widths_;
};

// The start of `bytes`, as much as fits `width` in whole characters.
std::string_view CutToWidth(std::string_view bytes, size_t width, const Charset& charset);

}  // namespace tdsim::utilities
