#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

// Putting text on a terminal.
namespace tdsim::cli {

bool IsTerminal(std::FILE* stream);

// `text` with all that a terminal would act on spelled out: \n, \x1B, \u202E, and bytes that are not UTF-8.
std::string Printable(std::string_view text);

// The same for its first `characters`, with "..." if there are more.
std::string PrintableStart(std::string_view text, size_t characters);

// The terminal cells that printable text fills: two for a CJK character, none for a combining accent.
size_t DisplayWidth(std::string_view text);

// A bar that fills `fraction` of `width` cells, to an eighth of a cell, padded with blanks.
std::string Bar(double fraction, size_t width);

// Emphasis, which is plain text unless the stream is a terminal and NO_COLOR is unset.
class Style {
 public:
  Style() = default;
  static Style Of(std::FILE* stream);

  std::string Bold(std::string_view text) const { return Apply("1", text); }
  std::string Dim(std::string_view text) const { return Apply("2", text); }
  std::string Red(std::string_view text) const { return Apply("31", text); }
  std::string Yellow(std::string_view text) const { return Apply("33", text); }
  std::string Cyan(std::string_view text) const { return Apply("36", text); }

 private:
  std::string Apply(std::string_view code, std::string_view text) const;

  bool enabled_ = false;
};

}  // namespace tdsim::cli
