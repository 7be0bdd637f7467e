// Operators. From tightest to loosest, all left to right: sign, **, * / MOD, + -, ||, comparisons, NOT, AND, OR.
#include "engine/expr/expr.h"
#include "pe/parser/query_grammar.h"

namespace tdsim::pe {
namespace {

using ast::Expression;

Expression RequireValue(TokenCursor& in, Expression expression) {
  if (expression.is_condition) throw in.Invalid("a condition cannot be used as a value");
  return expression;
}

Expression RequireCondition(TokenCursor& in, Expression expression) {
  if (!expression.is_condition) throw in.Expected("a comparison");
  return expression;
}

Expression MakeCondition(TokenCursor& in, size_t start, Expression::Node node, std::vector<Expression> operands) {
  Expression condition = MakeExpression(in, start, std::move(node), std::move(operands));
  condition.is_condition = true;
  return condition;
}

Expression NegateIf(bool negated, TokenCursor& in, size_t start, Expression condition) {
  if (!negated) return condition;
  return MakeCondition(in, start, ast::Operation{"NOT"}, Operands(std::move(condition)));
}

Expression ParseSigned(TokenCursor& in) {
  const TokenCursor::Nesting nesting(in);
  const size_t start = in.offset();
  if (in.Accept("+")) return RequireValue(in, ParseSigned(in));
  if (in.At("INTERVAL")) return ParsePrimary(in);  // an AT after it is for the sum that it ends
  if (!in.At("-") || in.Peek(1).kind == Token::Kind::kNumber) return ParseOptionalZone(in, start, ParsePrimary(in));
  in.Take();
  return MakeExpression(in, start, ast::Operation{"NEGATE"}, Operands(RequireValue(in, ParseSigned(in))));
}

// 0 for a token that is no binary operator on values.
int PrecedenceOf(const Token& token) {
  if (token.Is("**")) return 4;
  if (token.Is("*") || token.Is("/") || token.Is("MOD")) return 3;
  if (token.Is("+") || token.Is("-")) return 2;
  return token.Is("||") || token.Is("P_INTERSECT") || token.Is("LDIFF") || token.Is("RDIFF") ? 1 : 0;
}

Expression ParseBinary(TokenCursor& in, int above_precedence) {
  const size_t start = in.offset();
  Expression left = ParseSigned(in);
  while (PrecedenceOf(in.Peek()) > above_precedence) {
    left = RequireValue(in, std::move(left));
    const Token symbol = in.Take();
    Expression right = RequireValue(in, ParseBinary(in, PrecedenceOf(symbol)));
    left = MakeExpression(in, start, OperationNamed(symbol.value), Operands(std::move(left), std::move(right)));
    left = ParseOptionalFields(in, start, std::move(left));
  }
  return left;
}

// A phrase such as (INTEGER) or (FORMAT '99') applies to all the arithmetic on its left.
Expression ParseConverted(TokenCursor& in) {
  const size_t start = in.offset();
  Expression value = ParseBinary(in, 0);
  while (AtTypePhraseInParentheses(in)) {
    value = RequireValue(in, std::move(value));
    in.Expect("(");
    const auto phrase = std::make_shared<ast::TypePhrase>(ParseTypePhrase(in));
    in.Expect(")");
    value = MakeExpression(in, start, ast::Cast{phrase, true}, Operands(std::move(value)));
  }
  return ParseOptionalZone(in, start, std::move(value));
}

std::optional<std::string_view> AcceptComparison(TokenCursor& in) {
  constexpr auto kSpellings = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"=", "= EQ"}, {"<>", "<> ^= NE"}, {"<", "< LT"}, {"<=", "<= LE"}, {">", "> GT"}, {">=", ">= GE"}});
  for (const auto& [function, spellings] : kSpellings) {
    if (in.AcceptAny(spellings)) return function;
  }
  return in.Accept("NOT =") ? std::optional("<>") : std::nullopt;
}

void AppendValueList(TokenCursor& in, std::vector<Expression>& operands) {
  std::ranges::move(in.ListInParentheses(ParseValue), std::back_inserter(operands));
}

bool IsNullKeyword(const Expression& expression) {
  const auto* literal = expression.As<ast::Literal>();
  return literal != nullptr && IsNull(literal->value);
}

Expression ParseQuantifiedSubquery(TokenCursor& in, size_t start, Expression left, std::string_view function,
                                   bool all) {
  std::vector<Expression> operands = left.As<ast::ValueList>() != nullptr ? left.operands : Operands(std::move(left));
  ast::Subquery subquery{ParseSubquery(in), all ? ast::Subquery::Use::kAll : ast::Subquery::Use::kAny, function};
  subquery.has_escape = function == "LIKE" && in.Accept("ESCAPE");
  if (subquery.has_escape) operands.push_back(ParseValue(in));
  return MakeCondition(in, start, std::move(subquery), std::move(operands));
}

// What follows a comparison operator or LIKE.
Expression ParseComparand(TokenCursor& in, size_t start, Expression left, std::string_view function, bool negated) {
  const bool all = in.At("ALL");
  const bool quantified = in.AcceptAny("ALL ANY SOME");
  if (quantified && AtSubquery(in)) {
    return NegateIf(negated, in, start, ParseQuantifiedSubquery(in, start, std::move(left), function, all != negated));
  }
  std::vector<Expression> operands = Operands(std::move(left));
  if (quantified) {
    AppendValueList(in, operands);
  } else {
    const size_t offset = in.offset();
    operands.push_back(ParseValue(in));
    if ((function == "=" || function == "<>") && IsNullKeyword(operands.back())) {
      throw RequestError(ErrorCode::kComparedWithNull).AtOffset(offset);
    }
  }
  const bool has_escape = function == "LIKE" && in.Accept("ESCAPE");
  if (has_escape) operands.push_back(ParseValue(in));
  // NOT LIKE ALL is NOT (LIKE ANY), and the reverse.
  const Expression::Node node =
      quantified ? Expression::Node(ast::Quantified{function, all != negated, has_escape}) : ast::Operation{function};
  return NegateIf(negated, in, start, MakeCondition(in, start, node, std::move(operands)));
}

// What follows OVERLAPS, CONTAINS and their kin.
Expression ParsePeriodComparand(TokenCursor& in, size_t start, Expression left, std::string_view function) {
  if (function != "OVERLAPS" || left.As<ast::ValueList>() == nullptr) {
    return MakeCondition(in, start, ast::Operation{function}, Operands(std::move(left), ParseValue(in)));
  }
  const bool is_pair = left.operands.size() == 2;
  AppendValueList(in, left.operands);
  if (!is_pair || left.operands.size() != 4) throw in.Invalid("OVERLAPS compares two periods, or two pairs of values");
  return MakeCondition(in, start, ast::Operation{"OVERLAPS PAIRS"}, std::move(left.operands));
}

Expression ParsePredicate(TokenCursor& in) {
  const size_t start = in.offset();
  if (in.Accept("EXISTS"))
    return MakeCondition(in, start, ast::Subquery{ParseSubquery(in), ast::Subquery::Use::kExists}, {});
  Expression left = ParseConverted(in);
  if (left.is_condition) return left;
  if (const auto comparison = AcceptComparison(in)) {
    if (left.As<ast::ColumnName>() == nullptr || in.At("DEFAULT (") || !in.At("DEFAULT")) {
      return ParseComparand(in, start, std::move(left), *comparison, false);
    }
    const size_t keyword = in.Take().offset;
    Expression right = MakeExpression(in, keyword, ast::DefaultOfColumn{*left.As<ast::ColumnName>()});
    return MakeCondition(in, start, ast::Operation{*comparison}, Operands(std::move(left), std::move(right)));
  }
  const bool has_is = in.Accept("IS");
  const bool negated = in.Accept("NOT");
  if (const auto predicate = has_is ? std::nullopt : AcceptPeriodPredicate(in)) {
    return NegateIf(negated, in, start, ParsePeriodComparand(in, start, std::move(left), *predicate));
  }
  if (!has_is && in.Accept("LIKE")) return ParseComparand(in, start, std::move(left), "LIKE", negated);
  if (!has_is && !negated && !in.AtAny("IN BETWEEN")) return left;

  const bool has_in = in.Accept("IN");
  if (has_in && AtSubquery(in)) {
    return NegateIf(negated, in, start, ParseQuantifiedSubquery(in, start, std::move(left), "=", /*all=*/false));
  }
  std::vector<Expression> operands = Operands(std::move(left));
  Expression::Node node;
  if (has_in) {
    node = ast::Operation{"IN"};
    if (in.At("(")) {
      AppendValueList(in, operands);
    } else {
      operands.push_back(ParseValue(in));
    }
  } else if (has_is && in.Accept("UNTIL_CHANGED")) {
    node = ast::Operation{"IS UNTIL_CHANGED"};
  } else if (has_is) {
    in.Expect("NULL");
    node = ast::Operation{"IS NULL"};
  } else {
    in.Expect("BETWEEN");
    node = ast::Between{};
    operands.push_back(ParseValue(in));
    in.Expect("AND");
    operands.push_back(ParseValue(in));
  }
  return NegateIf(negated, in, start, MakeCondition(in, start, std::move(node), std::move(operands)));
}

Expression ParseNegation(TokenCursor& in) {
  const size_t start = in.offset();
  if (!in.Accept("NOT")) return ParsePredicate(in);
  const TokenCursor::Nesting nesting(in);
  return NegateIf(true, in, start, RequireCondition(in, ParseNegation(in)));
}

// A chain of any length is one node, so that it does not count as depth.
Expression ParseChain(TokenCursor& in, std::string_view connective, Expression (*parse_part)(TokenCursor&)) {
  const size_t start = in.offset();
  Expression first = parse_part(in);
  if (!in.At(connective)) return first;
  std::vector<Expression> parts = Operands(RequireCondition(in, std::move(first)));
  while (in.Accept(connective)) parts.push_back(RequireCondition(in, parse_part(in)));
  return MakeCondition(in, start, ast::Operation{connective}, std::move(parts));
}

Expression ParseConjunction(TokenCursor& in) { return ParseChain(in, "AND", ParseNegation); }

}  // namespace

Expression MakeExpression(TokenCursor& in, size_t start, Expression::Node node, std::vector<Expression> operands) {
  Expression expression{std::move(node), std::move(operands), in.TextFrom(start)};
  for (const Expression& operand : expression.operands)
    expression.depth = std::max(expression.depth, operand.depth + 1);
  if (expression.depth > kMaxExprDepth) {
    throw RequestError(ErrorCode::kRequestTooComplex, fmt::format("an expression may be {} deep", kMaxExprDepth))
        .AtOffset(in.offset());
  }
  return expression;
}

Expression ParseValueOrCondition(TokenCursor& in) { return ParseChain(in, "OR", ParseConjunction); }
Expression ParseValue(TokenCursor& in) { return RequireValue(in, ParseConverted(in)); }
Expression ParseCondition(TokenCursor& in) { return RequireCondition(in, ParseValueOrCondition(in)); }

}  // namespace tdsim::pe
