#include "tools/utilities/common/scanner.h"

#include <absl/strings/ascii.h>

#include <charconv>

#include "engine/types/text.h"

namespace tdsim::utilities {
namespace {

constexpr std::string_view kScriptBlanks = " \t\r\n\f\v";

bool StartsComment(std::string_view text, size_t at) {
  return text.substr(at).starts_with("/*") || text.substr(at).starts_with("--");
}

// Past the comment or the quoted text that begins at `at`, or else past that one byte.
size_t SkipUnit(std::string_view text, size_t at) {
  const auto past = [&](std::string_view end, size_t from) {
    return std::min(text.find(end, from), text.size() - end.size()) + end.size();
  };
  if (text[at] == '\'' || text[at] == '"') return past(text.substr(at, 1), at + 1);
  if (!StartsComment(text, at)) return at + 1;
  return text[at] == '/' ? past("*/", at + 2) : std::min(text.find('\n', at), text.size());
}

std::string_view TrimScriptBlanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kScriptBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kScriptBlanks) + 1);
}

std::string_view TakeListedWord(std::string_view& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix(std::min(word.size() + 1, words.size()));
  return word;
}

}  // namespace

bool IsWordByte(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '#' || !absl::ascii_isascii(c);
}

size_t FindSemicolon(std::string_view text) {
  for (size_t at = 0; at < text.size(); at = SkipUnit(text, at)) {
    if (text[at] == ';') return at;
  }
  return std::string_view::npos;
}

std::string BlankComments(std::string_view text) {
  std::string blanked(text);
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = SkipUnit(text, at);
    if (!StartsComment(text, at)) continue;
    for (size_t i = at; i < end; ++i) blanked[i] = text[i] == '\n' ? '\n' : ' ';
  }
  return blanked;
}

Scanner::Scanner(std::string text, Place start) : text_(std::move(text)), start_(std::move(start)) {}

void Scanner::SkipBlanks() {
  while (at_ < text_.size() && (absl::ascii_isspace(text_[at_]) || StartsComment(text_, at_))) {
    at_ = SkipUnit(text_, at_);
  }
}

std::string_view Scanner::NextWord() {
  SkipBlanks();
  const std::string_view rest = text().substr(at_);
  return rest.substr(0, std::ranges::find_if_not(rest, IsWordByte) - rest.begin());
}

bool Scanner::AtEnd() {
  SkipBlanks();
  return at_ == text_.size();
}

bool Scanner::At(std::string_view phrase) {
  const size_t start = at_;
  const bool matches = Accept(phrase);
  at_ = start;
  return matches;
}

bool Scanner::Accept(std::string_view phrase) {
  const size_t start = at_;
  while (!phrase.empty()) {
    const std::string_view wanted = TakeListedWord(phrase);
    if (wanted.empty()) continue;
    SkipBlanks();
    const size_t end = at_ + wanted.size();
    const bool splits_word = IsWordByte(wanted.back()) && end < text_.size() && IsWordByte(text_[end]);
    if (splits_word || !std::ranges::equal(text().substr(at_, wanted.size()), wanted, {}, AsciiUpper, AsciiUpper)) {
      at_ = start;
      return false;
    }
    at_ = end;
  }
  return true;
}

void Scanner::Expect(std::string_view phrase) {
  if (!Accept(phrase)) throw Expected(fmt::format("'{}'", phrase));
}

void Scanner::ExpectEnd() {
  Accept(";");
  if (!AtEnd()) throw Expected("the end of the command");
}

std::string Scanner::PeekWord() { return absl::AsciiStrToUpper(std::string(NextWord())); }

std::optional<std::string> Scanner::AcceptAny(std::string_view words) {
  while (!words.empty()) {
    const std::string_view word = TakeListedWord(words);
    if (!word.empty() && Accept(word)) return absl::AsciiStrToUpper(std::string(word));
  }
  return std::nullopt;
}

std::string Scanner::ExpectName() {
  if (At("\"")) return ExpectString();
  const std::string_view word = NextWord();
  if (word.empty()) throw Expected("a name");
  at_ += word.size();
  return std::string(word);
}

std::string Scanner::ExpectTable() {
  const auto at_name = [&] { return !NextWord().empty() || At("\""); };
  const auto take_name = [&] {
    const size_t start = at_;
    ExpectName();
    return text_.substr(start, at_ - start);
  };
  if (!at_name()) throw Expected("the name of a table");
  std::string table = take_name();
  const size_t end = at_;
  if (Accept(".") && at_name()) return table + "." + take_name();
  at_ = end;
  return table;
}

std::optional<std::string> Scanner::AcceptString() {
  if (AtEnd() || (text_[at_] != '\'' && text_[at_] != '"')) return std::nullopt;
  const char quote = text_[at_];
  std::string value;
  for (size_t from = at_ + 1;; value += quote) {
    const size_t close = text_.find(quote, from);
    if (close == std::string::npos) throw Error("a quote is not closed");
    value.append(text_, from, close - from);
    if (text_[close + 1] != quote) {
      at_ = close + 1;
      return value;
    }
    from = close + 2;
  }
}

std::string Scanner::ExpectString() {
  if (std::optional<std::string> value = AcceptString()) return *value;
  throw Expected("text in quotes");
}

std::optional<int64_t> Scanner::AcceptInteger() {
  const std::string_view word = NextWord();
  if (word.empty() || !std::ranges::all_of(word, absl::ascii_isdigit)) return std::nullopt;
  int64_t number = 0;
  if (std::from_chars(word.begin(), word.end(), number).ec != std::errc()) throw Error("the number is too large");
  at_ += word.size();
  return number;
}

int64_t Scanner::ExpectInteger(int64_t lowest, int64_t highest) {
  const size_t start = at_;
  const std::optional<int64_t> number = AcceptInteger();
  if (!number) throw Expected("a number");
  if (*number >= lowest && *number <= highest) return *number;
  at_ = start;
  throw Expected(highest == INT64_MAX ? fmt::format("a number of at least {}", lowest)
                                      : fmt::format("a number from {} to {}", lowest, highest));
}

std::string Scanner::ExpectRaw(std::string_view stops) {
  if (std::optional<std::string> quoted = AcceptString()) return *quoted;
  const size_t end = std::min(text_.find_first_of(std::string(kScriptBlanks).append(stops), at_), text_.size());
  if (end == at_) throw Expected("a name");
  const size_t start = std::exchange(at_, end);
  return text_.substr(start, end - start);
}

std::string Scanner::TakeUntil(std::string_view stops) {
  const size_t start = at_;
  for (size_t depth = 0; !AtEnd();) {
    const size_t token = at_;
    const char first = text_[token];
    if (depth == 0 && (first == ')' || AcceptAny(stops))) {
      at_ = token;
      break;
    }
    depth += first == '(' ? 1 : 0;
    depth -= first == ')' ? 1 : 0;
    at_ = IsWordByte(first) ? token + NextWord().size() : SkipUnit(text_, token);
  }
  return std::string(TrimScriptBlanks(BlankComments(text().substr(start, at_ - start))));
}

std::string Scanner::TakeRest() {
  std::string_view rest = TrimScriptBlanks(text().substr(std::exchange(at_, text_.size())));
  if (rest.ends_with(';')) rest.remove_suffix(1);
  return std::string(TrimScriptBlanks(rest));
}

Place Scanner::place() {
  const size_t start = at_;
  const size_t token = AtEnd() ? text_.find_last_not_of(kScriptBlanks) + 1 : at_;
  at_ = start;
  return {start_.file, start_.line + std::ranges::count(text().substr(0, token), '\n')};
}

ScriptError Scanner::Error(std::string_view problem) { return {place(), problem}; }

ScriptError Scanner::Expected(std::string_view what) {
  constexpr size_t kLongestShown = 40;
  if (AtEnd()) return Error(fmt::format("expected {}, but the command ends", what));
  // One word or symbol, and never what is quoted, which may be a password.
  const size_t shown = std::clamp<size_t>(NextWord().size(), 1, kLongestShown);
  return Error(fmt::format("expected {}, but found '{}'", what, text().substr(at_, shown)));
}

ScriptError Scanner::Unsupported(std::string_view feature) { return Error(NotSupported(feature).what()); }

}  // namespace tdsim::utilities
