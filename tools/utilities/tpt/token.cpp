#include "tools/utilities/tpt/token.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "engine/types/value.h"
#include "tools/utilities/common/scanner.h"

namespace tdsim::utilities::tpt {
namespace {

constexpr size_t kMaxTokens = 1'000'000;

std::string_view LeadingWord(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, IsWordByte) - text.begin());
}

// Requires that the scanner stands at a token.
Token ReadToken(Scanner& in) {
  const std::string_view rest = in.text().substr(in.offset());
  if (rest[0] == '\'') return {Token::Kind::kString, in.ExpectString()};
  if (rest[0] == '"') return {Token::Kind::kQuotedName, in.ExpectString()};

  const bool is_variable = rest[0] == '@' && !LeadingWord(rest.substr(1)).empty();
  const std::string_view word = LeadingWord(rest.substr(is_variable ? 1 : 0));
  const std::string_view text = word.empty() ? rest.substr(0, rest.starts_with("||") ? 2 : 1) : word;
  in.Seek(in.offset() + text.size() + (is_variable ? 1 : 0));
  return {is_variable    ? Token::Kind::kVariable
          : word.empty() ? Token::Kind::kSymbol
                         : Token::Kind::kWord,
          std::string(text)};
}

std::vector<std::string> WordsOf(std::string_view phrase) { return absl::StrSplit(std::string(phrase), ' '); }

}  // namespace

bool Token::Is(std::string_view spelling) const {
  return (kind == Kind::kWord || kind == Kind::kSymbol) && absl::EqualsIgnoreCase(text, std::string(spelling));
}

std::string Token::Spelling() const {
  if (kind == Kind::kString) return Quote(text, '\'');
  if (kind == Kind::kQuotedName) return Quote(text, '"');
  return kind == Kind::kVariable ? "@" + text : text;
}

Tokens Tokenize(std::string text, const std::string& file) {
  Place place{file, 1};
  Scanner in(std::move(text), place);
  Tokens tokens;
  size_t counted = 0;
  for (size_t last_end = 0; !in.AtEnd(); last_end = in.offset()) {
    const size_t start = in.offset();
    place.line += std::ranges::count(in.text().substr(counted, start - counted), '\n');
    counted = start;
    if (tokens.size() == kMaxTokens) throw ScriptError(place, fmt::format("there are more than {} tokens", kMaxTokens));
    Token& token = tokens.emplace_back(ReadToken(in));
    token.place = place;
    token.follows_blank = start == 0 || start > last_end;
  }
  tokens.push_back({.place = place});
  return tokens;
}

TokenReader::TokenReader(Tokens tokens) : tokens_(std::move(tokens)) {
  if (tokens_.back().kind != Token::Kind::kEnd) tokens_.push_back({.place = tokens_.back().place});
}

const Token& TokenReader::Take() {
  const Token& token = Peek();
  if (!AtEnd()) ++at_;
  return token;
}

bool TokenReader::At(std::string_view phrase) const {
  size_t ahead = 0;
  return std::ranges::all_of(WordsOf(phrase), [&](const std::string& word) { return Peek(ahead++).Is(word); });
}

bool TokenReader::Accept(std::string_view phrase) {
  if (!At(phrase)) return false;
  at_ += std::ranges::count(phrase, ' ') + 1;
  return true;
}

void TokenReader::Expect(std::string_view phrase) {
  for (const std::string& word : WordsOf(phrase)) {
    if (!Accept(word)) throw Expected(Quote(word, '\''));
  }
}

std::string TokenReader::ExpectName(std::string_view what) {
  if (!Peek().is_text()) throw Expected(what);
  return Take().text;
}

std::string TokenReader::ExpectText(std::string_view what) {
  std::string text = ExpectName(what);
  while (Accept("||")) text += ExpectName(what);
  return text;
}

int64_t TokenReader::ExpectInteger(std::string_view what, int64_t lowest, int64_t highest) {
  int64_t number = 0;
  if (!Peek().is_text() || !absl::SimpleAtoi(Peek().text, &number) || number < lowest || number > highest) {
    throw Expected(fmt::format("{} from {} to {}", what, lowest, highest));
  }
  Take();
  return number;
}

std::string TokenReader::TakeSql(std::string_view what, std::initializer_list<std::string_view> stops) {
  std::string sql;
  for (int depth = 0; !AtEnd() && !Peek().Is(";"); Take()) {
    const Token& token = Peek();
    if (token.kind == Token::Kind::kVariable) throw UndefinedVariable(token);
    if (depth == 0 && (token.Is(")") || std::ranges::any_of(stops, [&](auto stop) { return token.Is(stop); }))) break;
    if (token.Is("(") || token.Is("CASE")) ++depth;
    if (depth > 0 && (token.Is(")") || token.Is("END"))) --depth;
    if (token.follows_blank && !sql.empty()) sql += ' ';
    sql += token.Spelling();
  }
  if (sql.empty()) throw Expected(what);
  return sql;
}

ScriptError TokenReader::Expected(std::string_view what) const {
  const Token& token = Peek();
  if (token.kind == Token::Kind::kVariable) return UndefinedVariable(token);
  // A string or a variable may hold a password, so neither is shown.
  const std::string found = AtEnd()                ? "the end of the text"
                            : token.is_substituted ? "the value of a job variable"
                            : token.kind == Token::Kind::kString || token.kind == Token::Kind::kQuotedName
                                ? "a string"
                                : Quote(token.text.substr(0, 40), '\'');
  return Error(fmt::format("expected {}, but found {}", what, found));
}

ScriptError Unsupported(const Place& place, std::string_view feature) { return {place, NotSupported(feature).what()}; }

ScriptError UndefinedVariable(const Token& variable) {
  return {variable.place, fmt::format("Undefined job variable '{}'", variable.text)};
}

}  // namespace tdsim::utilities::tpt
