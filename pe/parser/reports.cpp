// HELP and SHOW.
#include "pe/parser/grammar.h"
#include "pe/parser/report_syntax.h"

namespace tdsim::pe {
namespace {

using ast::ReportSubject;

// The words after HELP or SHOW that start a form that only Teradata has.
constexpr std::string_view kOtherReports =
    "AUTHORIZATION CAST CONSTRAINT ERROR FILE FOREIGN FUNCTION GLOP HASH IN JOIN MAP METHOD PROCEDURE QUALIFIED QUERY "
    "REPLICATION SCHEMA SPECIFIC TEMPORARY TRANSFORM TRIGGER TYPE EXEC EXECUTE";

RequestError UnknownReport(TokenCursor& in, std::string_view verb) {
  if (in.Peek().kind == Token::Kind::kString) return in.Unsupported("Online help");
  return in.AtAny(kOtherReports) ? in.Unsupported(fmt::format("{} {}", verb, in.Peek().value)) : in.Unexpected();
}

ReportSubject ParseHelp(TokenCursor& in) {
  if (in.AcceptAny("DATABASE USER")) return {ReportSubject::HelpDatabase{in.ExpectName()}};
  if (in.Accept("COLUMN")) {
    ast::Select select{.items = in.List(ParseSelectItem)};
    if (in.Accept("FROM")) select.from = ParseFromList(in);
    return {ReportSubject::HelpColumns{{.body = std::move(select)}}};
  }
  if (in.Accept("INDEX")) {
    ReportSubject::HelpIndex index{ParseTableName(in)};
    if (in.At("(")) index.columns = in.ListInParentheses(ParseName);
    return {std::move(index)};
  }
  if (in.Accept("SESSION")) {
    in.Refuse("CONSTRAINT", "HELP SESSION CONSTRAINT");
    return {ReportSubject::HelpSession{}};
  }
  if (in.Accept("VOLATILE TABLE")) {
    if (!in.AtName()) return {ReportSubject::HelpVolatileTables{}};
    return {ReportSubject::HelpObject{ObjectKind::kTable, ParseTableName(in)}};
  }
  const std::optional<ObjectKind> kind = in.At("TRIGGER") ? std::nullopt : AcceptObjectKind(in);
  if (!kind) throw UnknownReport(in, "HELP");
  return {ReportSubject::HelpObject{*kind, ParseTableName(in)}};
}

ReportSubject ParseShow(TokenCursor& in) {
  if (in.Accept("TEMPORARY TABLE")) return {ReportSubject::ShowObject{ObjectKind::kTable, ParseTableName(in), true}};
  if (const std::optional<ObjectKind> kind = AcceptObjectKind(in))
    return {ReportSubject::ShowObject{*kind, ParseTableName(in)}};
  if (!AtQuery(in) && !in.AtAny("( INSERT INS UPDATE UPD DELETE DEL MERGE")) throw UnknownReport(in, "SHOW");
  ast::Statement statement = ParseStatement(in);
  if (statement.is_definition()) throw in.Invalid("SHOW cannot precede DDL");
  return {ReportSubject::ShowStatement{std::move(statement)}};
}

}  // namespace

std::optional<ast::Report> AcceptReport(TokenCursor& in) {
  if (!in.AtAny("HELP SHOW")) return std::nullopt;
  return ast::Report{std::make_shared<const ReportSubject>(in.Take().Is("HELP") ? ParseHelp(in) : ParseShow(in))};
}

}  // namespace tdsim::pe
