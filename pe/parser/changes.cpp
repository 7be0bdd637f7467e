// INSERT, UPDATE and DELETE.
#include "pe/parser/grammar.h"

namespace tdsim::pe {
namespace {

ast::Expression ParseValueOrDefault(TokenCursor& in) {
  return !in.At("DEFAULT (") && in.Accept("DEFAULT") ? ast::Expression{ast::Default{}} : ParseValue(in);
}

bool AtInsertedQuery(TokenCursor& in) { return AtQuery(in) || (in.At("(") && AtQuery(in, 1)); }

// Only what follows a list tells whether it held columns or values.
std::vector<std::string> AsColumnNames(TokenCursor& in, const std::vector<ast::Expression>& list) {
  std::vector<std::string> names;
  for (const ast::Expression& item : list) {
    const auto* column = item.As<ast::ColumnName>();
    if (column == nullptr || !column->table.name.empty()) throw in.Invalid("the column list must hold only names");
    names.push_back(column->name);
  }
  return names;
}

// Their tables are joined in WHERE: Teradata has no JOIN syntax here.
std::vector<ast::FromItem> ParseUnjoinedTables(TokenCursor& in) {
  std::vector<ast::FromItem> from = ParseFromList(in);
  for (const ast::FromItem& item : from) {
    if (std::holds_alternative<ast::JoinedTable>(item.node))
      throw in.Invalid("Joined table is not allowed in FROM clause");
  }
  return from;
}

std::optional<ast::Expression> ParseWhereOrAll(TokenCursor& in) {
  if (in.Accept("ALL") || !in.Accept("WHERE")) return std::nullopt;
  in.Refuse("CURRENT OF", "A cursor");
  return ParseCondition(in);
}

}  // namespace

ast::Expression ParseValueOrEmptyPosition(TokenCursor& in) {
  return in.AtAny(", )") ? ast::Expression{ast::Default{}} : ParseValueOrDefault(in);
}

ast::Assignment ParseAssignment(TokenCursor& in) {
  std::string column = in.ExpectName();
  in.Expect("=");
  return {std::move(column), ParseValueOrDefault(in)};
}

ast::Insert ParseInsert(TokenCursor& in) {
  in.Accept("INTO");
  return ParseInsertedRows(in, ParseTableName(in));
}

ast::Insert ParseInsertedRows(TokenCursor& in, ast::TableName table) {
  ast::Insert insert{std::move(table)};
  if (in.Accept("DEFAULT VALUES")) return insert;
  if (in.At("(") && in.AtName(1) && in.Peek(2).Is("=")) {
    std::vector<ast::Expression> values;
    for (ast::Assignment& assignment : in.ListInParentheses(ParseAssignment)) {
      insert.columns.push_back(std::move(assignment.column));
      values.push_back(std::move(assignment.value));
    }
    insert.source = std::move(values);
    return insert;
  }
  if (in.At("(") && !AtInsertedQuery(in)) {
    std::vector<ast::Expression> list = in.ListInParentheses(ParseValueOrEmptyPosition);
    if (!in.At("VALUES") && !AtInsertedQuery(in)) {
      insert.source = std::move(list);
      return insert;
    }
    insert.columns = AsColumnNames(in, list);
  }
  if (AtInsertedQuery(in)) {
    insert.source = ParseQuery(in);
  } else {
    in.Expect("VALUES");
    insert.source = in.ListInParentheses(ParseValueOrEmptyPosition);
  }
  in.Refuse("LOGGING", "LOGGING ERRORS");
  in.Refuse("HASH BY", "HASH BY");
  return insert;
}

ast::Update ParseUpdate(TokenCursor& in) {
  ast::Update update{{ParseTableName(in), ParseOptionalAlias(in)}};
  if (in.Accept("FROM")) update.rows.from = ParseUnjoinedTables(in);
  in.Expect("SET");
  update.assignments = in.List(ParseAssignment);
  update.rows.where = ParseWhereOrAll(in);
  if (!in.Accept("ELSE")) return update;
  if (!in.Accept("INS")) in.Expect("INSERT");
  update.otherwise = ParseInsert(in);
  return update;
}

// DELETE [FROM] table [, others], or DELETE table FROM tables.
ast::Delete ParseDelete(TokenCursor& in) {
  const bool starts_with_from = in.Accept("FROM");
  ast::TargetRows rows{ParseTableName(in), ParseOptionalAlias(in)};
  if (in.Accept(",") || (!starts_with_from && in.Accept("FROM"))) rows.from = ParseUnjoinedTables(in);
  rows.where = ParseWhereOrAll(in);
  return {std::move(rows)};
}

}  // namespace tdsim::pe
