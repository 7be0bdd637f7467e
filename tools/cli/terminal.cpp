#include "tools/cli/terminal.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "engine/types/text.h"

namespace tdsim::cli {
namespace {

// Calls `visit` with each character and its bytes. The character is negative if the bytes are not UTF-8.
template <typename Visit>
void ForEachCharacter(std::string_view text, Visit visit) {
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    UChar32 character = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
    U8_NEXT(text.data(), at, text.size(), character);
    visit(character, text.substr(start, at - start));
  }
}

size_t CellsOf(UChar32 character) {
  if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

bool IsTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::string Printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string shown;
  ForEachCharacter(text, [&](UChar32 character, std::string_view bytes) {
    if (character == '\n' || character == '\r' || character == '\t') {
      shown += character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t";
    } else if (character < ' ' || character == '\x7F') {
      for (const char byte : bytes) shown += fmt::format("\\x{:02X}", static_cast<uint8_t>(byte));
    } else if ((U_GET_GC_MASK(character) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 ||
               u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL)) {
      shown += fmt::format("\\u{:04X}", character);
    } else {
      shown += bytes;
    }
  });
  return shown;
}

std::string PrintableStart(std::string_view text, size_t characters) {
  const std::string_view start = FirstCharacters(text, characters);
  return Printable(start) + (start.size() < text.size() ? "..." : "");
}

size_t DisplayWidth(std::string_view text) {
  if (IsAscii(text)) return text.size();
  size_t cells = 0;
  ForEachCharacter(text, [&](UChar32 character, std::string_view) { cells += CellsOf(character); });
  return cells;
}

std::string Bar(double fraction, size_t width) {
  static constexpr auto kEighths = std::to_array<std::string_view>({" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"});
  // A little is never drawn as nothing.
  int64_t eighths = fraction > 0 ? std::max(1L, std::lround(fraction * static_cast<double>(width) * 8)) : 0;
  std::string bar;
  for (size_t cell = 0; cell < width; ++cell, eighths -= 8) bar += kEighths[std::clamp<int64_t>(eighths, 0, 8)];
  return bar;
}

Style Style::Of(std::FILE* stream) {
  const char* no_color = std::getenv("NO_COLOR");
  Style style;
  style.enabled_ = IsTerminal(stream) && (no_color == nullptr || *no_color == '\0');
  return style;
}

std::string Style::Apply(std::string_view code, std::string_view text) const {
  return enabled_ ? fmt::format("\x1B[{}m{}\x1B[0m", code, text) : std::string(text);
}

}  // namespace tdsim::cli
