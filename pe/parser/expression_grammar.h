#pragma once

#include "pe/parser/expression_syntax.h"
#include "pe/parser/token_cursor.h"

// The rules for expressions. A Parse rule must match; an Accept rule may decline and take nothing.
namespace tdsim::pe {

// names.cpp
std::string ParseName(TokenCursor& in);
ast::TableName ParseTableName(TokenCursor& in);
std::string ParseOptionalAlias(TokenCursor& in);

// parameters.cpp
std::optional<ast::Expression> AcceptParameter(TokenCursor& in);

// types.cpp
bool AcceptTypePart(TokenCursor& in, ast::TypePhrase& phrase);
bool AtTypePhraseInParentheses(TokenCursor& in, size_t ahead = 0);
ast::TypePhrase ParseTypePhrase(TokenCursor& in);
int ParseSecondDigits(TokenCursor& in);
bool AtIntervalField(TokenCursor& in);
Type ParseIntervalFields(TokenCursor& in, bool with_digits = true);

// string_literals.cpp
std::optional<ast::Literal> AcceptQuotedLiteral(TokenCursor& in);

// literals.cpp
std::optional<ast::Expression> AcceptLiteral(TokenCursor& in);
std::optional<ast::Expression> AcceptBuiltIn(TokenCursor& in);

// datetime_syntax.cpp. `value`, which began at `start`, is given back as it is unless more of the form follows.
std::optional<ast::Expression> AcceptTypedCall(TokenCursor& in);
ast::Expression ParseOptionalZone(TokenCursor& in, size_t start, ast::Expression value);
ast::Expression ParseOptionalFields(TokenCursor& in, size_t start, ast::Expression value);
std::optional<std::string_view> AcceptPeriodPredicate(TokenCursor& in);

// calls.cpp
std::optional<ast::Expression> AcceptCall(TokenCursor& in);
// Requires a row of the function table. The result does not point into `name`.
ast::Operation OperationNamed(std::string_view name);

// primaries.cpp
ast::Expression ParsePrimary(TokenCursor& in);

// expressions.cpp
ast::Expression ParseValueOrCondition(TokenCursor& in);
ast::Expression ParseValue(TokenCursor& in);
ast::Expression ParseCondition(TokenCursor& in);

// An expression whose text runs from `start` to the cursor. Throws error 3710 if it is too deep.
ast::Expression MakeExpression(TokenCursor& in, size_t start, ast::Expression::Node node,
                               std::vector<ast::Expression> operands = {});

// Unlike a braced list, this moves.
template <typename... Expressions>
std::vector<ast::Expression> Operands(Expressions... expressions) {
  std::vector<ast::Expression> operands;
  operands.reserve(sizeof...(expressions));
  (operands.push_back(std::move(expressions)), ...);
  return operands;
}

}  // namespace tdsim::pe
