#include "pe/parser/lexer.h"

#include <absl/strings/ascii.h>

#include <charconv>

#include "engine/base/error.h"
#include "engine/schema/table.h"
#include "engine/types/text.h"
#include "pe/parser/keywords.h"

namespace tdsim::pe {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool StartsWord(char c) {
  return absl::ascii_isalpha(c) || c == '_' || c == '$' || c == '#' || !absl::ascii_isascii(c);
}

void CheckNameLength(std::string_view name, size_t offset) {
  if (CountCharacters(name) > kMaxNameLength) {
    throw RequestError(ErrorCode::kNameTooLong, kMaxNameLength).AtOffset(offset);
  }
}

// For a token whose value is what stood between the quotes.
void MakeQuotedName(Token& token) {
  token.kind = Token::Kind::kQuotedName;
  token.value.resize(TrimTrailing(token.value).size());
  if (token.value.empty()) throw RequestError(ErrorCode::kSyntax, "a name cannot be blank").AtOffset(token.offset);
  CheckNameLength(token.value, token.offset);
}

// `escape` is followed by itself, by four hexadecimal digits, or by + and six.
std::optional<std::string> Unescaped(std::string_view text, std::string_view escape) {
  std::string plain;
  for (size_t at = 0; (at = text.find(escape)) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at + escape.size());
    if (text.starts_with(escape)) {
      plain += escape;
      text.remove_prefix(escape.size());
      continue;
    }
    const size_t length = text.starts_with('+') ? 7 : 4;
    if (text.size() < length) return std::nullopt;
    uint32_t code = 0;
    const char* end = std::from_chars(text.data() + length % 2, text.data() + length, code, 16).ptr;
    if (end != text.data() + length || !IsCharacter(code)) return std::nullopt;
    AppendCharacter(code, plain);
    text.remove_prefix(length);
  }
  return plain.append(text);
}

}  // namespace

Token Lexer::Next() {
  SkipBlanksAndComments();
  Token token{.offset = position_};
  if (AsciiUpper(At()) == 'U' && At(1) == '&' && (At(2) == '\'' || At(2) == '"')) {
    ReadUnicodeEscapes(token);
  } else if (StartsWord(At())) {
    ReadWord(token);
  } else if (IsDigit(At()) || (At() == '.' && IsDigit(At(1)))) {
    ReadNumber(token);
  } else if (At() == '"') {
    ReadQuotedName(token);
  } else if (At() == '\'') {
    ReadString(token);
  } else if (position_ < text_.size()) {
    ReadSymbol(token);
  }
  token.text = text_.substr(token.offset, position_ - token.offset);
  return token;
}

void Lexer::SkipBlanksAndComments() {
  while (true) {
    if (absl::ascii_isspace(At())) {
      ++position_;
    } else if (At() == '-' && At(1) == '-') {
      position_ = std::min(text_.find_first_of("\r\n", position_), text_.size());
    } else if (At() == '/' && At(1) == '*') {
      const size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) throw RequestError(ErrorCode::kUnterminatedComment).AtOffset(position_);
      position_ = end + 2;
    } else {
      return;
    }
  }
}

void Lexer::ReadWord(Token& token) {
  while (StartsWord(At()) || IsDigit(At())) ++position_;
  const std::string_view word = text_.substr(token.offset, position_ - token.offset);
  CheckNameLength(word, token.offset);
  token.kind = Token::Kind::kWord;
  token.value = absl::AsciiStrToUpper(std::string(word));
}

void Lexer::ReadNumber(Token& token) {
  const auto skip_digits = [this] {
    while (IsDigit(At())) ++position_;
  };
  skip_digits();
  if (At() == '.') ++position_;
  skip_digits();
  const size_t sign = At(1) == '+' || At(1) == '-' ? 1 : 0;
  if (AsciiUpper(At()) == 'E' && IsDigit(At(1 + sign))) position_ += 1 + sign;
  skip_digits();
  token.kind = Token::Kind::kNumber;
  token.value = text_.substr(token.offset, position_ - token.offset);
}

// A doubled quote stands for itself.
std::string Lexer::ReadQuoted() {
  const size_t start = position_;
  const char quote = At();
  std::string content;
  do {
    const size_t end = text_.find(quote, position_ + 1);
    if (end == std::string_view::npos) throw RequestError(ErrorCode::kUnterminatedString).AtOffset(start);
    content += text_.substr(position_ + 1, end - position_);
    position_ = end + 1;
  } while (At() == quote);
  content.pop_back();
  return content;
}

void Lexer::ReadQuotedName(Token& token) {
  token.value = ReadQuoted();
  MakeQuotedName(token);
}

void Lexer::ReadString(Token& token) {
  token.kind = Token::Kind::kString;
  token.value = ReadQuoted();
  size_t length = 0;
  while (StartsWord(At(length)) || IsDigit(At(length))) ++length;
  if (!IsAmong(ToUpper(text_.substr(position_, length)), "X XI XI1 XI2 XI4 XI8 XB XBF XBV XC XCF XCV")) return;
  position_ += length;
  token.kind = Token::Kind::kBytes;
}

// U&'Z#00FCrich' UESCAPE '#', or the same as a name.
void Lexer::ReadUnicodeEscapes(Token& token) {
  constexpr std::string_view kKeyword = "UESCAPE";
  position_ += 2;
  const bool is_name = At() == '"';
  token.kind = Token::Kind::kString;
  token.value = ReadQuoted();
  const size_t end = position_;
  SkipBlanksAndComments();
  std::string escape = "\\";
  if (SameName(FirstCharacters(text_.substr(position_), kKeyword.size()), kKeyword)) {
    position_ += kKeyword.size();
    SkipBlanksAndComments();
    escape = At() == '\'' ? ReadQuoted() : "";
  } else {
    position_ = end;
  }
  std::optional<std::string> plain = CountCharacters(escape) == 1 ? Unescaped(token.value, escape) : std::nullopt;
  if (!plain) throw RequestError(ErrorCode::kSyntax, "Invalid Unicode escape").AtOffset(token.offset);
  token.value = *std::move(plain);
  if (is_name) MakeQuotedName(token);
}

void Lexer::ReadSymbol(Token& token) {
  for (const std::string_view symbol :
       {"**", "||", "<>", "<=", ">=", "^=", "(", ")", ",", ";", ".", "+", "-", "*", "/", "=", "<", ">", ":", "?"}) {
    if (text_.substr(position_).starts_with(symbol)) {
      token.kind = Token::Kind::kSymbol;
      token.value = symbol;
      position_ += symbol.size();
      return;
    }
  }
  const std::string shown = absl::ascii_isprint(At()) ? fmt::format("'{}'", At()) : fmt::format("'{:02X}'XC", +At());
  throw RequestError(ErrorCode::kBadToken, shown).AtOffset(position_);
}

}  // namespace tdsim::pe
