#include "engine/types/text.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

namespace tdsim {
namespace {

// Advances `at` past one character. Negative for bytes that are not UTF-8.
UChar32 NextCharacter(std::string_view text, size_t& at) {
  UChar32 character = 0;
  U8_NEXT(text.data(), at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions): inside ICU's macro
  return character;
}

template <typename Predicate>
bool AllCharacters(std::string_view text, Predicate holds) {
  if (IsAscii(text)) return true;
  for (size_t at = 0; at < text.size();) {
    if (!holds(NextCharacter(text, at))) return false;
  }
  return true;
}

void MapCharacters(std::string_view text, UChar32 (*map)(UChar32), std::string& mapped) {
  mapped.clear();
  for (size_t at = 0; at < text.size();) AppendCharacter(map(NextCharacter(text, at)), mapped);
}

}  // namespace

bool AreAscii(std::span<const std::string_view> texts) {
  const std::optional<std::string_view> all = Adjoined(texts);
  return all ? IsAscii(*all) : std::ranges::all_of(texts, [](std::string_view text) { return IsAscii(text); });
}

bool IsValidUtf8(std::string_view text) {
  return AllCharacters(text, [](UChar32 character) { return character >= 0; });
}

bool IsLatin(std::string_view text) {
  return AllCharacters(text, [](UChar32 character) {
    return character <= 0xFF || kLatinAdditions.find(character) != std::u32string_view::npos;
  });
}

size_t CountCharacters(std::string_view text) {
  return IsAscii(text) ? text.size() : static_cast<size_t>(std::ranges::count_if(text, StartsCharacter));
}

std::string_view FirstCharacters(std::string_view text, size_t count) {
  if (text.size() <= count) return text;
  for (size_t at = 0; at < text.size(); ++at) {
    if (StartsCharacter(text[at]) && count-- == 0) return text.substr(0, at);
  }
  return text;
}

void AppendCharacter(char32_t character, std::string& text) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, character);
  text.append(bytes.data(), length);
}

std::string_view TrimBlanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return TrimTrailing(text);
}

std::string_view ToUpper(std::string_view text, std::string& buffer) {
  if (IsAscii(text)) {
    buffer.resize(text.size());
    std::ranges::transform(text, buffer.begin(), [](char c) { return AsciiUpper(c); });
  } else {
    MapCharacters(text, u_toupper, buffer);
  }
  return buffer;
}

std::string ToUpper(std::string_view text) {
  std::string upper;
  ToUpper(text, upper);
  return upper;
}

std::string ToLower(std::string_view text) {
  std::string lower;
  MapCharacters(text, u_tolower, lower);
  return lower;
}

bool SameName(std::string_view a, std::string_view b) {
  if (!IsAscii(a) || !IsAscii(b)) return ToUpper(a) == ToUpper(b);
  return std::ranges::equal(a, b, {}, AsciiUpper, AsciiUpper);
}

}  // namespace tdsim
