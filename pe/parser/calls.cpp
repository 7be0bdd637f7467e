// Calls of the rows of the function table.
#include "engine/expr/function.h"
#include "engine/types/text.h"
#include "pe/parser/expression_grammar.h"
#include "pe/parser/keywords.h"
#include "pe/parser/partition_calls.h"

namespace tdsim::pe {
namespace {

// A call's node and operands. Its rule starts after the opening parenthesis and stops before the closing one.
struct ParsedCall {
  ast::Expression::Node node;
  std::vector<ast::Expression> operands;
};

ParsedCall ParsePositionCall(TokenCursor& in) {
  ast::Expression sought = ParseValue(in);
  in.Expect("IN");
  return {ast::Operation{"INDEX"}, Operands(ParseValue(in), std::move(sought))};
}

ParsedCall ParseSubstringCall(TokenCursor& in) {
  ParsedCall call{ast::Operation{"SUBSTR"}, Operands(ParseValue(in))};
  const bool has_commas = in.Accept(",");
  if (!has_commas) in.Expect("FROM");
  call.operands.push_back(ParseValue(in));
  if (in.Accept(has_commas ? "," : "FOR")) call.operands.push_back(ParseValue(in));
  return call;
}

ParsedCall ParseTrimCall(TokenCursor& in) {
  const bool names_side = in.AtAny("BOTH LEADING TRAILING");
  const ast::Operation trim = OperationNamed("TRIM " + (names_side ? in.Take().value : "BOTH"));
  if (in.Accept("FROM")) return {trim, Operands(ParseValue(in))};
  ast::Expression first = ParseValue(in);
  if (!names_side && !in.At("FROM")) return {trim, Operands(std::move(first))};
  in.Expect("FROM");
  return {trim, Operands(ParseValue(in), std::move(first))};
}

ParsedCall ParseModuloCall(TokenCursor& in) { return {ast::Operation{"MOD"}, in.List(ParseValue)}; }

// The type travels as that of a NULL.
ParsedCall ParseTryCastCall(TokenCursor& in) {
  ast::Expression value = ParseValue(in);
  in.Expect("AS");
  const size_t start = in.offset();
  const ast::Cast cast{std::make_shared<ast::TypePhrase>(ParseTypePhrase(in))};
  return {ast::Operation{"TRYCAST"},
          Operands(std::move(value), MakeExpression(in, start, cast, Operands(ast::Expression{ast::Literal{}})))};
}

ParsedCall ParseTranslationCheckCall(TokenCursor& in) {
  ast::Expression text = ParseValue(in);
  in.Expect("USING");
  const std::string name = ToUpper(in.ExpectName());
  const ast::Literal translation{name, Type::Varchar(static_cast<int>(name.size()))};
  return {ast::Operation{"TRANSLATE_CHK"}, Operands(std::move(text), ast::Expression{translation})};
}

ParsedCall ParseTranslateCall(TokenCursor& in) {
  ParsedCall call = ParseTranslationCheckCall(in);
  call.node = ast::Operation{in.Accept("WITH ERROR") ? "TRANSLATE WITH ERROR" : "TRANSLATE"};
  return call;
}

ParsedCall ParseRangeNumberCall(TokenCursor& in) { return {ast::Operation{"RANGE_N"}, ParseRangeOperands(in)}; }
ParsedCall ParseCaseNumberCall(TokenCursor& in) { return {ast::Operation{"CASE_N"}, ParseCaseOperands(in)}; }

ParsedCall ParseQueryBandCall(TokenCursor&) { return {ast::BuiltIn::kQueryBand}; }

// Without a first argument, it searches the session's own bands.
ParsedCall ParseBandValueCall(TokenCursor& in) {
  ParsedCall call{ast::Operation{"GETQUERYBANDVALUESF"}, in.List(ParseValue)};
  if (call.operands.size() == 2)
    call.operands.insert(call.operands.begin(), {.node = ast::BuiltIn::kQueryBand, .text = "GetQueryBand()"});
  if (call.operands.size() != 3) throw RequestError(ErrorCode::kBadCall, "GETQUERYBANDVALUE").AtOffset(in.offset());
  return call;
}

ParsedCall ParseAbortSessionsCall(TokenCursor& in) {
  return {ast::Operation{ast::Operation::kAbortSessions}, in.List(ParseValue)};
}

struct CallSyntax {
  std::string_view name;
  ParsedCall (*parse)(TokenCursor&);
};

// Calls that are more than a row of the function table with a list of arguments.
constexpr auto kCallSyntaxes = std::to_array<CallSyntax>({
    {ast::Operation::kAbortSessions, ParseAbortSessionsCall},
    {"CASE_N", ParseCaseNumberCall},
    {"GETQUERYBAND", ParseQueryBandCall},
    {"GETQUERYBANDVALUE", ParseBandValueCall},
    {"MOD", ParseModuloCall},
    {"POSITION", ParsePositionCall},
    {"RANGE_N", ParseRangeNumberCall},
    {"SUBSTRING", ParseSubstringCall},
    {"TRANSLATE", ParseTranslateCall},
    {"TRANSLATE_CHK", ParseTranslationCheckCall},
    {"TRIM", ParseTrimCall},
    {"TRYCAST", ParseTryCastCall},
});

// The databases in which Teradata keeps its library functions.
constexpr std::string_view kFunctionLibraries = "TD_SYSFNLIB SYSLIB";

ParsedCall ParsePlainCall(TokenCursor& in, const Function& function) {
  ParsedCall call{ast::Operation{function.name}};
  if (!in.At(")")) call.operands = in.List(ParseValue);
  const size_t count = call.operands.size();
  if (count >= function.min_arguments && count <= function.max_arguments) return call;
  // Functions with reserved names are part of Teradata's grammar. It looks the others up by their arguments.
  if (IsReserved(function.name))
    throw in.Invalid(fmt::format("{} does not take {} argument{}", function.name, count, count == 1 ? "" : "s"));
  if (!in.At(")")) throw in.Unexpected();
  throw RequestError(ErrorCode::kBadCall, function.name).AtOffset(in.offset());
}

// Whether the next word is a column before a type phrase, as in sign (CHAR(1)), although a function has its name.
// TRUNC(DATE) is a call.
bool AtConvertedColumn(TokenCursor& in) {
  return in.AtName() && AtTypePhraseInParentheses(in, 1) && !in.AtAny("DATE TIME TIMESTAMP INTERVAL PERIOD", 2);
}

}  // namespace

ast::Operation OperationNamed(std::string_view name) { return {FunctionNamed(name).name}; }

std::optional<ast::Expression> AcceptCall(TokenCursor& in) {
  const bool qualified = in.AtName() && in.Peek(1).Is(".");
  const size_t at_name = qualified ? 2 : 0;
  if (in.Peek(at_name).kind != Token::Kind::kWord || !in.Peek(at_name + 1).Is("(")) return std::nullopt;
  const std::string name = in.Peek(at_name).value;
  if (qualified && !IsAmong(ToUpper(in.Peek().value), kFunctionLibraries)) {
    if (AtTypePhraseInParentheses(in, at_name + 1)) return std::nullopt;
    throw in.Unsupported("A user-defined function or a method");
  }
  const auto* syntax = std::ranges::find(kCallSyntaxes, name, &CallSyntax::name);
  const Function* function = FindFunction(name);
  if (syntax == kCallSyntaxes.end() && (function == nullptr || function->notation != Function::Notation::kNamed)) {
    const bool is_column = in.AtName(at_name) && AtTypePhraseInParentheses(in, at_name + 1);
    if (qualified || (IsUnsupportedFunction(name) && !is_column)) throw in.Unsupported("The function " + name);
    return std::nullopt;
  }
  if (!qualified && AtConvertedColumn(in)) return std::nullopt;
  const size_t start = in.offset();
  while (!in.Accept("(")) in.Take();
  ParsedCall call = syntax != kCallSyntaxes.end() ? syntax->parse(in) : ParsePlainCall(in, *function);
  in.Expect(")");
  return MakeExpression(in, start, std::move(call.node), std::move(call.operands));
}

}  // namespace tdsim::pe
