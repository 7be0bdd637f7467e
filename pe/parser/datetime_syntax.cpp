// The syntax that dates, times, intervals and periods have beside their literals and types.
#include "pe/parser/expression_grammar.h"

namespace tdsim::pe {
namespace {

// An interval's fields travel as the type of a NULL.
ast::Expression ParseFieldsOperand(TokenCursor& in) { return {ast::Literal{.type = ParseIntervalFields(in)}}; }

// What follows AT.
std::optional<ast::Expression> ParseZone(TokenCursor& in) {
  if (in.Accept("LOCAL")) return std::nullopt;
  in.Accept("TIME ZONE");
  in.Accept("+");
  const TokenCursor::Nesting nesting(in);
  ast::Expression zone = ParsePrimary(in);
  if (zone.is_condition) throw in.Invalid("a condition cannot be used as a time zone");
  return zone;
}

ast::Expression ParseMoveToZone(TokenCursor& in, size_t start, ast::Expression moment) {
  std::vector<ast::Expression> operands = Operands(std::move(moment));
  if (std::optional<ast::Expression> zone = ParseZone(in)) operands.push_back(*std::move(zone));
  return MakeExpression(in, start, OperationNamed("AT ZONE"), std::move(operands));
}

// A moment that converts to the date which its own zone shows, and not the session's.
ast::Expression OnOwnClock(TokenCursor& in, size_t start, ast::Expression moment) {
  return MakeExpression(in, start, OperationNamed("AT SOURCE"), Operands(std::move(moment)));
}

ast::Expression ParseCast(TokenCursor& in, size_t start) {
  ast::Expression value = ParseValue(in);
  in.Expect("AS");
  const auto phrase = std::make_shared<ast::TypePhrase>(ParseTypePhrase(in));
  if (in.Accept("AT")) {
    if (!phrase->type || phrase->type->id != TypeId::kDate) throw in.Unsupported("AT in a CAST to any type but DATE");
    if (in.Accept("SOURCE")) {
      in.Accept("TIME ZONE");
    } else {
      value = ParseMoveToZone(in, start, std::move(value));
    }
    value = OnOwnClock(in, start, std::move(value));
  }
  in.Expect(")");
  return MakeExpression(in, start, ast::Cast{phrase}, Operands(std::move(value)));
}

ast::Expression ParseExtract(TokenCursor& in, size_t start) {
  if (!AtIntervalField(in) && !in.AtAny("TIMEZONE_HOUR TIMEZONE_MINUTE")) throw in.Expected("the 'YEAR' keyword");
  const ast::Operation extract = OperationNamed("EXTRACT " + in.Take().value);
  in.Expect("FROM");
  ast::Expression source = ParseValue(in);
  in.Expect(")");
  return MakeExpression(in, start, extract, Operands(std::move(source)));
}

ast::Expression ParsePeriodConstructor(TokenCursor& in, size_t start) {
  std::vector<ast::Expression> bounds = Operands(ParseValue(in));
  const bool is_open = in.Accept(", UNTIL_CHANGED");
  if (!is_open && in.Accept(",")) bounds.push_back(ParseValue(in));
  in.Expect(")");
  return MakeExpression(in, start, OperationNamed(is_open ? "PERIOD UNTIL_CHANGED" : "PERIOD"), std::move(bounds));
}

ast::Expression ParseDuration(TokenCursor& in, size_t start) {
  ast::Expression period = ParseValue(in);
  in.Expect(")");
  return MakeExpression(in, start, OperationNamed("INTERVAL"), Operands(std::move(period), ParseFieldsOperand(in)));
}

}  // namespace

std::optional<ast::Expression> AcceptTypedCall(TokenCursor& in) {
  const size_t start = in.offset();
  if (in.Accept("CAST (")) return ParseCast(in, start);
  if (in.Accept("EXTRACT (")) return ParseExtract(in, start);
  if (in.Accept("INTERVAL (")) return ParseDuration(in, start);
  in.Refuse("TITLE (", "The function TITLE");
  const bool is_column = in.At("PERIOD") && AtTypePhraseInParentheses(in, 1) && !in.AtAny("DATE TIME", 2);
  if (!is_column && in.Accept("PERIOD (")) return ParsePeriodConstructor(in, start);
  return std::nullopt;
}

ast::Expression ParseOptionalZone(TokenCursor& in, size_t start, ast::Expression value) {
  if (value.is_condition || !in.Accept("AT")) return value;
  const auto* built_in = value.As<ast::BuiltIn>();
  if (built_in == nullptr || (*built_in != ast::BuiltIn::kDate && *built_in != ast::BuiltIn::kCurrentDate)) {
    return ParseMoveToZone(in, start, std::move(value));
  }
  // Today in that zone.
  ast::Expression now{ast::BuiltIn::kCurrentTimestamp, Operands(ast::Expression{ast::Literal{int64_t{0}}})};
  ast::Expression there = OnOwnClock(in, start, ParseMoveToZone(in, start, std::move(now)));
  const ast::Cast to_date{std::make_shared<ast::TypePhrase>(ast::TypePhrase{.type = Type::Of(TypeId::kDate)})};
  return MakeExpression(in, start, to_date, Operands(std::move(there)));
}

ast::Expression ParseOptionalFields(TokenCursor& in, size_t start, ast::Expression value) {
  const auto* operation = value.As<ast::Operation>();
  if (operation == nullptr || operation->function != "-" || !AtIntervalField(in)) return value;
  value.operands.push_back(ParseFieldsOperand(in));
  return MakeExpression(in, start, OperationNamed("SUBTRACT DATETIMES"), std::move(value.operands));
}

std::optional<std::string_view> AcceptPeriodPredicate(TokenCursor& in) {
  for (const std::string_view name : {"OVERLAPS", "CONTAINS", "MEETS", "PRECEDES", "SUCCEEDS", "EQUALS",
                                      "IMMEDIATELY PRECEDES", "IMMEDIATELY SUCCEEDS"}) {
    if (in.Accept(name)) return name;
  }
  return std::nullopt;
}

}  // namespace tdsim::pe
