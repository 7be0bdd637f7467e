#include "engine/records/latin.h"

#include <unicode/utf8.h>

#include "engine/types/text.h"

namespace tdsim {
namespace {

// In the order of kLatinAdditions.
constexpr std::string_view kLatinAdditionBytes = "\x80\x8A\x8C\x8E\x9A\x9C\x9E\x9F";

}  // namespace

std::optional<uint8_t> LatinByteOf(char32_t character) {
  if (character <= 0xFF) return character;
  const size_t addition = kLatinAdditions.find(character);
  if (addition == std::u32string_view::npos) return std::nullopt;
  return kLatinAdditionBytes[addition];
}

std::string LatinToUtf8(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const size_t addition = kLatinAdditionBytes.find(byte);
    AppendCharacter(addition != std::string_view::npos ? kLatinAdditions[addition] : static_cast<uint8_t>(byte), text);
  }
  return text;
}

std::string Utf8ToLatin(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size();) {
    char32_t character = 0;
    U8_NEXT_UNSAFE(text, at, character);
    bytes += static_cast<char>(LatinByteOf(character).value_or(kSubstituteByte));
  }
  return bytes;
}

}  // namespace tdsim
