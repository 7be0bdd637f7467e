#pragma once

#include <string>
#include <string_view>

#include "engine/base/short_strings.h"

// Text is UTF-8, whatever its column's character set. Everything here but IsValidUtf8 requires valid UTF-8.
namespace tdsim {

inline bool IsAscii(std::string_view text) {
  const size_t size = text.size();
  uint64_t bits = 0;
  if (size >= 8) {
    for (size_t at = 0; at + 8 < size; at += 8) bits |= WordAt<uint64_t>(&text[at]);
    bits |= WordAt<uint64_t>(&text[size - 8]);
  } else if (size >= 4) {
    bits = WordAt<uint32_t>(&text.front()) | WordAt<uint32_t>(&text[size - 4]);
  } else if (size > 0) {
    bits = static_cast<uint8_t>(text[0] | text[size / 2] | text[size - 1]);
  }
  return (bits & 0x8080'8080'8080'8080U) == 0;
}

bool AreAscii(std::span<const std::string_view> texts);

bool IsValidUtf8(std::string_view text);

// A LATIN column holds the characters of ISO 8859-1, and these additions of ISO 8859-15.
inline constexpr std::u32string_view kLatinAdditions = U"€ŠŒŽšœžŸ";
// Whether it can hold every character of the text.
bool IsLatin(std::string_view text);

constexpr bool StartsCharacter(char byte) { return (static_cast<uint8_t>(byte) & 0xC0U) != 0x80; }
constexpr char AsciiUpper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c; }

size_t CountCharacters(std::string_view text);

// The first `count` characters, or all if there are fewer.
std::string_view FirstCharacters(std::string_view text, size_t count);

inline std::string_view TrimTrailing(std::string_view text, char pad = ' ') {
  while (!text.empty() && text.back() == pad) text.remove_suffix(1);
  return text;
}

constexpr bool IsCharacter(char32_t code) { return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF); }

// Requires that IsCharacter holds.
void AppendCharacter(char32_t character, std::string& text);

std::string_view TrimBlanks(std::string_view text);

// One character for one, so lengths in characters do not change.
std::string ToUpper(std::string_view text);
std::string ToLower(std::string_view text);

// The same, into a buffer that a loop over rows reuses. Returns a view of it.
std::string_view ToUpper(std::string_view text, std::string& buffer);

// Whether two names are the same to SQL, which ignores letter case.
bool SameName(std::string_view a, std::string_view b);

}  // namespace tdsim
