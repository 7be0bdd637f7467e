#pragma once

#include <absl/strings/str_replace.h>
#include <unicode/utf8.h>

#include <string_view>

#include "engine/types/text.h"
#include "engine/types/type.h"

// Valid UTF-8, a character at a time.
namespace tdsim {

// Removes the first character from `text`, which must have one.
inline std::string_view TakeCharacter(std::string_view& text) {
  const std::string_view first = text.substr(0, 1 + U8_COUNT_TRAIL_BYTES_UNSAFE(text.front()));
  text.remove_prefix(first.size());
  return first;
}

inline std::string_view TakeLastCharacter(std::string_view& text) {
  size_t start = text.size() - 1;
  while (!StartsCharacter(text[start])) --start;
  const std::string_view last = text.substr(start);
  text.remove_suffix(last.size());
  return last;
}

// No character's bytes occur inside another's, so a plain search will do.
inline bool HasCharacter(std::string_view set, std::string_view character) {
  return set.find(character) != std::string_view::npos;
}

inline UChar32 CodePointOf(std::string_view character) {
  UChar32 code_point = 0;
  size_t at = 0;
  U8_NEXT_UNSAFE(character, at, code_point);
  return code_point;
}

// For text whose letter case was changed. The capital of the micro sign is Greek, which LATIN lacks.
inline std::string KeptInCharacterSet(std::string text, const Type& type) {
  if (type.character_set == CharacterSet::kLatin && !IsAscii(text)) absl::StrReplaceAll({{"\u039C", "\u00B5"}}, &text);
  return text;
}

}  // namespace tdsim
