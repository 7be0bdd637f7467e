#pragma once

#include <deque>
#include <vector>

#include "engine/base/error.h"
#include "pe/parser/lexer.h"

namespace tdsim::pe {

// It bounds the parser's stack, as a limit on tokens does its memory. Past either a request fails with error 3710.
inline constexpr int kMaxNesting = 200;

// The parser's place in a request. A phrase is keywords and symbols separated by blanks, such as "GROUP BY".
class TokenCursor {
 public:
  explicit TokenCursor(std::string_view text) : text_(text), lexer_(text) {}

  // Valid until that token is taken.
  const Token& Peek(size_t ahead = 0);
  Token Take();

  bool At(std::string_view phrase);
  bool AtAny(std::string_view keywords, size_t ahead = 0);
  bool AtEnd() { return Peek().kind == Token::Kind::kEnd; }
  bool AtName(size_t ahead = 0);

  // These take what they name if it comes next.
  bool Accept(std::string_view phrase);
  bool AcceptAny(std::string_view keywords);

  // These fail with a syntax error if it does not.
  void Expect(std::string_view phrase);
  std::string ExpectName();
  std::string ExpectString();
  int64_t ExpectInteger();

  // Fails with error 99001 if `phrase` comes next: it starts SQL that is valid in Teradata.
  void Refuse(std::string_view phrase, std::string_view feature);

  // One or more items separated by commas.
  template <typename ParseItem>
  auto List(ParseItem parse_item) {
    std::vector<decltype(parse_item(*this))> items;
    do items.push_back(parse_item(*this));
    while (Accept(","));
    return items;
  }

  template <typename ParseItem>
  auto ListInParentheses(ParseItem parse_item) {
    Expect("(");
    auto items = List(parse_item);
    Expect(")");
    return items;
  }

  size_t offset() { return Peek().offset; }

  // The request's text from `start` to the end of the last token taken.
  std::string_view TextFrom(size_t start) const;

  // Errors that point at the next token.
  RequestError Unexpected();
  RequestError Expected(std::string_view what);
  RequestError Invalid(std::string_view detail);
  RequestError Unsupported(std::string_view feature);

  // Counts one level of recursion while it lives.
  class Nesting {
   public:
    explicit Nesting(TokenCursor& cursor);
    Nesting(const Nesting&) = delete;
    ~Nesting() { --cursor_.nesting_; }

   private:
    TokenCursor& cursor_;
  };

 private:
  // The number of tokens in `phrase` if it comes next, or else 0.
  size_t Match(std::string_view phrase);

  std::string_view text_;
  Lexer lexer_;
  std::deque<Token> ahead_;
  Token previous_;
  size_t tokens_read_ = 0;
  int nesting_ = 0;
};

}  // namespace tdsim::pe
