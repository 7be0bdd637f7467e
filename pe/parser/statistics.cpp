// COLLECT, DECLARE, DROP, HELP and SHOW STATISTICS.
#include <cmath>

#include "engine/types/decimal.h"
#include "pe/parser/grammar.h"

namespace tdsim::pe {
namespace {

constexpr std::string_view kStatisticsWords = "STATISTICS STATS STAT";

double ParseAmount(TokenCursor& in, std::string_view what, double lowest, double highest) {
  if (in.Peek().kind != Token::Kind::kNumber) throw in.Expected("a number");
  const double amount = ParseFloat(in.Peek().text).value_or(-1);
  if (amount < lowest || amount > highest) {
    throw in.Invalid(fmt::format("{} must be from {} to {}", what, lowest, highest));
  }
  in.Take();
  return amount;
}

double ParseWholeAmount(TokenCursor& in, std::string_view what, double lowest, double highest) {
  const double amount = ParseAmount(in, what, lowest, highest);
  if (amount != std::floor(amount)) throw in.Invalid(fmt::format("{} must be a whole number", what));
  return amount;
}

// After THRESHOLD. Without a unit, SYSTEM and NO are about both kinds.
std::vector<ast::CollectStatistics::Option> ParseThreshold(TokenCursor& in, bool has_value) {
  constexpr double kHighest = 9999;
  const std::optional value = has_value ? std::optional(ParseAmount(in, "THRESHOLD", 0, kHighest)) : std::nullopt;
  if (in.Accept("PERCENT")) return {{CollectionOption::kChangePercent, value}};
  if (in.AcceptAny("DAYS DAY")) return {{CollectionOption::kDays, value}};
  if (has_value) throw in.Expected("'PERCENT' or 'DAYS'");
  return {{CollectionOption::kChangePercent}, {CollectionOption::kDays}};
}

std::vector<ast::CollectStatistics::Option> ParseCollectionOption(TokenCursor& in) {
  constexpr double kMostIntervals = 500;
  const bool is_off = in.Accept("NO");
  const bool has_value = !is_off && !in.Accept("SYSTEM");
  if (in.Accept("THRESHOLD")) return ParseThreshold(in, has_value);
  ast::CollectStatistics::Option option{CollectionOption::kSamplePercent};
  if (in.Accept("SAMPLE")) {
    if (!has_value || in.Peek().kind != Token::Kind::kNumber) return {option};
    option.value = ParseAmount(in, "SAMPLE", 2, 100);
    in.Expect("PERCENT");
  } else if (!is_off && in.Accept("MAXINTERVALS")) {
    option.option = CollectionOption::kMaxIntervals;
    if (has_value) option.value = ParseWholeAmount(in, "MAXINTERVALS", 0, kMostIntervals);
  } else if (!is_off && in.Accept("MAXVALUELENGTH")) {
    option.option = CollectionOption::kMaxValueLength;
    if (has_value) option.value = ParseWholeAmount(in, "MAXVALUELENGTH", 1, kMaxColumnBytes);
  } else {
    throw in.Expected("'SAMPLE', 'THRESHOLD', 'MAXINTERVALS' or 'MAXVALUELENGTH'");
  }
  return {option};
}

std::vector<ast::CollectStatistics::Option> ParseCollectionOptions(TokenCursor& in) {
  std::vector<ast::CollectStatistics::Option> options;
  do {
    const std::vector<ast::CollectStatistics::Option> parsed = ParseCollectionOption(in);
    const bool is_kept = !in.Accept("FOR CURRENT");
    for (const ast::CollectStatistics::Option& option : parsed) {
      if (std::ranges::count(options, option.option, &ast::CollectStatistics::Option::option) > 0) {
        throw in.Invalid("a USING option is given twice");
      }
      options.push_back({option.option, option.value, is_kept});
    }
  } while (in.Accept("AND"));
  return options;
}

std::string ParseStatisticsColumn(TokenCursor& in) {
  return in.At("PARTITION") ? std::string(in.Take().text) : in.ExpectName();
}

std::string ParseListedStatisticsColumn(TokenCursor& in) {
  if (!in.AtAny(") ;") && !in.AtEnd() && !in.AtAny(", )", 1)) {
    ParseValue(in);
    if (in.AtAny(", )")) throw in.Unsupported("A statistic on an expression");
    throw in.Expected("')'");
  }
  return ParseStatisticsColumn(in);
}

ast::StatisticsItem ParseStatisticsItem(TokenCursor& in) {
  ast::StatisticsItem item{.is_index = in.Accept("UNIQUE INDEX") || in.Accept("INDEX")};
  if (!item.is_index) in.Expect("COLUMN");
  if (!in.At("(")) item.columns = {ParseStatisticsColumn(in)};
  if (item.is_index) in.Accept("ALL");
  if (in.At("(")) {
    if (!item.is_index && !item.columns.empty()) throw in.Unsupported("A statistic on an expression");
    item.columns = in.ListInParentheses(ParseListedStatisticsColumn);
  }
  if (item.is_index && in.Accept("ORDER BY")) {
    in.AcceptAny("VALUES HASH");
    if (in.At("(")) in.ListInParentheses(ParseName);
  }
  const bool may_be_name = in.AtName() && !in.AtAny("NULLS FREQUENCY");
  if (!item.is_index && (in.Accept("AS") || may_be_name)) item.name = in.ExpectName();
  return item;
}

// The items stand before the table or, in the older form, after it.
ast::StatisticsSubject ParseStatisticsSubject(TokenCursor& in) {
  constexpr std::string_view kItemWords = "COLUMN INDEX UNIQUE";
  ast::StatisticsSubject subject;
  if (in.AtAny(kItemWords)) subject.items = in.List(ParseStatisticsItem);
  if (in.At("USING")) throw in.Expected("the 'ON' keyword");
  in.Accept("ON");
  subject.is_instance = in.Accept("TEMPORARY");
  subject.table = ParseTableName(in);
  if (subject.items.empty() && in.AtAny(kItemWords)) subject.items = in.List(ParseStatisticsItem);
  return subject;
}

ast::Statistics ParseCollect(TokenCursor& in, bool only_summary) {
  in.Refuse("FOR SAMPLE", "A query capture database");
  ast::CollectStatistics collect{only_summary};
  if (in.Accept("USING")) collect.options = ParseCollectionOptions(in);
  ast::StatisticsSubject subject = ParseStatisticsSubject(in);
  if (only_summary && (!collect.options.empty() || !subject.items.empty())) {
    throw in.Invalid("SUMMARY takes no USING option, column or index");
  }
  if (!collect.options.empty() && subject.items.empty()) throw in.Invalid("a USING option needs a column or an index");
  if (in.Accept("FROM")) {
    if (!collect.options.empty()) throw in.Unsupported("A USING option on copied statistics");
    collect.source = ParseStatisticsSubject(in);
  } else if (in.Accept("VALUES")) {
    if (!only_summary && subject.items.size() != 1) throw in.Invalid("VALUES needs one column or index");
    collect.values = in.ListInParentheses(ParseValue);
  }
  return {std::move(subject), std::move(collect)};
}

ast::DeclareStatistics::Rows ParseDeclaredRows(TokenCursor& in, std::string_view what) {
  if (!in.AtAny("PERCENT", 1)) return {ParseWholeAmount(in, what, 0, kMostRows)};
  return {ParseAmount(in, "a percentage", 0, 100), in.Accept("PERCENT")};
}

ast::DeclareStatistics::Shape ParseDeclaredShape(TokenCursor& in, size_t columns) {
  ast::DeclareStatistics::Shape shape;
  for (bool has_nulls = false;;) {
    if (!shape.values && in.Accept("DISTINCT")) {
      shape.values = ParseWholeAmount(in, "DISTINCT", 0, kMostRows);
    } else if (!has_nulls && in.Accept("NULLS")) {
      shape.nulls = ParseDeclaredRows(in, "NULLS");
      has_nulls = true;
    } else if (shape.range.empty() && columns == 1 && in.Accept("BETWEEN")) {
      shape.range.push_back(ParseValue(in));
      in.Expect("AND");
      shape.range.push_back(ParseValue(in));
    } else if (shape.mode.empty() && in.Accept("MODE")) {
      shape.mode = columns == 1 ? Operands(ParseValue(in)) : in.ListInParentheses(ParseValue);
      in.Expect("FREQUENCY");
      shape.mode_rows = ParseDeclaredRows(in, "FREQUENCY");
    } else {
      return shape;
    }
  }
}

ast::Statistics ParseDeclare(TokenCursor& in) {
  in.Accept("ON");
  ast::StatisticsSubject subject{.is_instance = in.Accept("TEMPORARY")};
  subject.table = ParseTableName(in);
  in.Expect("ROWS");
  ast::DeclareStatistics declare{ParseWholeAmount(in, "ROWS", 0, kMostRows)};
  while (in.Accept(",") || in.At("COLUMN")) {
    subject.items.push_back(ParseStatisticsItem(in));
    declare.shapes.push_back(ParseDeclaredShape(in, subject.items.back().columns.size()));
  }
  return {std::move(subject), std::move(declare)};
}

ast::Statistics ParseReport(TokenCursor& in, ast::ReportStatistics report) {
  if (!report.is_help) {
    report.with_values = in.Accept("VALUES");
    in.Accept("SEQUENCED");  // which only lays out the records of Teradata's record mode
  }
  ast::StatisticsSubject subject = ParseStatisticsSubject(in);
  in.Refuse("FROM", "A query capture database");
  if (report.only_summary && !subject.items.empty()) throw in.Invalid("SUMMARY takes no column or index");
  return {std::move(subject), report};
}

}  // namespace

std::optional<ast::Statistics> AcceptStatistics(TokenCursor& in) {
  if (!in.AtAny("COLLECT DECLARE DROP HELP SHOW")) return std::nullopt;
  const std::string_view modifiers = in.At("COLLECT") ? "SUMMARY"
                                     : in.At("HELP")  ? "CURRENT TEMPORARY"
                                     : in.At("SHOW")  ? "SUMMARY CURRENT"
                                                      : "";
  size_t ahead = 1;
  while (ahead <= 2 && !modifiers.empty() && in.AtAny(modifiers, ahead)) ++ahead;
  if (!in.AtAny(kStatisticsWords, ahead)) return std::nullopt;
  const Token verb = in.Take();
  ast::ReportStatistics report{.is_help = verb.Is("HELP")};
  bool is_instance = false;
  while (!in.AcceptAny(kStatisticsWords)) {
    const Token modifier = in.Take();
    (modifier.Is("SUMMARY") ? report.only_summary : modifier.Is("CURRENT") ? report.extrapolates : is_instance) = true;
  }
  if (verb.Is("COLLECT")) return ParseCollect(in, report.only_summary);
  if (verb.Is("DECLARE")) return ParseDeclare(in);
  if (verb.Is("DROP")) return ast::Statistics{ParseStatisticsSubject(in), ast::DropStatistics{}};
  ast::Statistics statement = ParseReport(in, report);
  statement.subject.is_instance |= is_instance;
  return statement;
}

}  // namespace tdsim::pe
