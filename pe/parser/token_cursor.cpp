#include "pe/parser/token_cursor.h"

#include <charconv>

#include "engine/types/text.h"
#include "pe/parser/keywords.h"

namespace tdsim::pe {
namespace {

constexpr size_t kShownTokenLength = 40;

// The tokens of a long request are counted first, which is far quicker than parsing up to the limit.
constexpr size_t kTokensReadUncounted = 10'000;
constexpr size_t kMaxTokens = 2'000'000;

void CheckTokenCount(std::string_view text) {
  if (text.size() <= kMaxTokens) return;
  Lexer lexer(text);
  for (size_t count = 1; lexer.Next().kind != Token::Kind::kEnd; ++count) {
    if (count > kMaxTokens)
      throw RequestError(ErrorCode::kRequestTooComplex, fmt::format("a request may have {} tokens", kMaxTokens));
  }
}

std::string DescribeToken(const Token& token, std::string_view if_none) {
  const std::string_view text = FirstCharacters(token.text, kShownTokenLength);
  switch (token.kind) {
    case Token::Kind::kWord:
      return IsReserved(token.value) ? fmt::format("the '{}' keyword", text) : fmt::format("the word '{}'", text);
    case Token::Kind::kQuotedName:
      return fmt::format("the word '{}'", FirstCharacters(token.value, kShownTokenLength));
    case Token::Kind::kNumber:
      if (token.text.find_first_of("eE") != std::string_view::npos) return "a floating point number";
      if (token.text.find('.') != std::string_view::npos) return "a decimal number";
      return fmt::format("the integer '{}'", text);
    case Token::Kind::kString:
      return "a string or a Unicode character literal";
    case Token::Kind::kBytes:
      return "a hexadecimal byte literal";
    case Token::Kind::kSymbol:
      return fmt::format("'{}'", text);
    case Token::Kind::kEnd:
      break;
  }
  return fmt::format("the {} of the request", if_none);
}

}  // namespace

const Token& TokenCursor::Peek(size_t ahead) {
  while (ahead_.size() <= ahead) {
    if (++tokens_read_ == kTokensReadUncounted) CheckTokenCount(text_);
    ahead_.push_back(lexer_.Next());
  }
  return ahead_[ahead];
}

Token TokenCursor::Take() {
  Peek();
  previous_ = std::move(ahead_.front());
  ahead_.pop_front();
  return previous_;
}

size_t TokenCursor::Match(std::string_view phrase) {
  for (size_t matched = 0;; ++matched) {
    const size_t blank = phrase.find(' ');
    if (!Peek(matched).Is(phrase.substr(0, blank))) return 0;
    if (blank == std::string_view::npos) return matched + 1;
    phrase.remove_prefix(blank + 1);
  }
}

bool TokenCursor::At(std::string_view phrase) { return Match(phrase) > 0; }

bool TokenCursor::AtAny(std::string_view keywords, size_t ahead) {
  const Token& token = Peek(ahead);
  return (token.kind == Token::Kind::kWord || token.kind == Token::Kind::kSymbol) && IsAmong(token.value, keywords);
}

bool TokenCursor::AtName(size_t ahead) {
  const Token& token = Peek(ahead);
  return token.kind == Token::Kind::kQuotedName || (token.kind == Token::Kind::kWord && !IsReserved(token.value));
}

bool TokenCursor::Accept(std::string_view phrase) {
  const size_t length = Match(phrase);
  for (size_t i = 0; i < length; ++i) Take();
  return length > 0;
}

bool TokenCursor::AcceptAny(std::string_view keywords) {
  if (!AtAny(keywords)) return false;
  Take();
  return true;
}

void TokenCursor::Expect(std::string_view phrase) {
  if (Accept(phrase)) return;
  throw Expected(fmt::format(fmt::runtime(phrase.size() == 1 ? "'{}'" : "the '{}' keyword"), phrase));
}

std::string TokenCursor::ExpectName() {
  if (!AtName()) throw Expected("a name or a Unicode delimited identifier");
  const Token name = Take();
  return name.kind == Token::Kind::kWord ? std::string(name.text) : name.value;
}

std::string TokenCursor::ExpectString() {
  if (Peek().kind != Token::Kind::kString) throw Expected("a string or a Unicode character literal");
  return Take().value;
}

int64_t TokenCursor::ExpectInteger() {
  const std::string_view digits = Peek().text;
  int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end()) throw Expected("an integer");
  Take();
  return value;
}

void TokenCursor::Refuse(std::string_view phrase, std::string_view feature) {
  if (At(phrase)) throw Unsupported(feature);
}

std::string_view TokenCursor::TextFrom(size_t start) const {
  return text_.substr(start, previous_.offset + previous_.text.size() - start);
}

RequestError TokenCursor::Unexpected() {
  // Teradata offers alternatives, and so gives 3707, at x::type and after an alias or table, as in FILTER (...).
  const bool follows_name = previous_.kind == Token::Kind::kWord && !IsReserved(previous_.value);
  if (At(":") || (follows_name && At("("))) return Expected("',' or a keyword");
  return Invalid(fmt::format("expected something between {} and {}", DescribeToken(previous_, "beginning"),
                             DescribeToken(Peek(), "end")));
}

RequestError TokenCursor::Expected(std::string_view what) {
  return RequestError(ErrorCode::kSyntaxExpected, what, DescribeToken(previous_, "beginning"),
                      DescribeToken(Peek(), "end"))
      .AtOffset(offset());
}

RequestError TokenCursor::Invalid(std::string_view detail) {
  return RequestError(ErrorCode::kSyntax, detail).AtOffset(offset());
}

RequestError TokenCursor::Unsupported(std::string_view feature) { return NotSupported(feature).AtOffset(offset()); }

TokenCursor::Nesting::Nesting(TokenCursor& cursor) : cursor_(cursor) {
  if (cursor.nesting_ == kMaxNesting) {
    throw RequestError(ErrorCode::kRequestTooComplex, fmt::format("a request may nest {} deep", kMaxNesting))
        .AtOffset(cursor.offset());
  }
  ++cursor.nesting_;
}

}  // namespace tdsim::pe
