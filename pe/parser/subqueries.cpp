// Queries in parentheses.
#include "pe/parser/query_grammar.h"

namespace tdsim::pe {

// "((SELECT 1) UNION ..." starts a query, but "((SELECT 1) + ..." does not: what follows each inner part decides.
bool AtSubquery(TokenCursor& in) {
  size_t ahead = 0;
  while (ahead <= kMaxNesting && in.Peek(ahead).Is("(")) ++ahead;
  if (ahead == 0 || !AtQuery(in, ahead)) return false;
  for (size_t open = ahead, lowest = ahead; lowest > 1; ++ahead) {
    const Token& token = in.Peek(ahead);
    if (token.kind == Token::Kind::kEnd) return false;
    if (token.Is("(")) ++open;
    if (!token.Is(")") || --open >= lowest) continue;
    lowest = open;
    if (!in.AtAny(") UNION INTERSECT EXCEPT MINUS", ahead + 1)) return false;
  }
  return true;
}

std::shared_ptr<const ast::Query> ParseSubquery(TokenCursor& in) {
  in.Expect("(");
  auto query = std::make_shared<ast::Query>(ParseQuery(in));
  in.Expect(")");
  return query;
}

}  // namespace tdsim::pe
