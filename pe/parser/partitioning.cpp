// PARTITION BY, and ALTER TABLE ... MODIFY.
#include "pe/parser/partitioning.h"

#include <charconv>

#include "engine/schema/partitioning.h"
#include "engine/types/text.h"
#include "pe/parser/expression_grammar.h"

namespace tdsim::pe {
namespace {

ast::PartitionLevel ParsePartitionLevel(TokenCursor& in) {
  in.Refuse("COLUMN", "PARTITION BY COLUMN");
  ast::PartitionLevel level{ParseValue(in)};
  if (in.Accept("ADD")) level.added = in.ExpectInteger();
  return level;
}

// Whether the parenthesis ahead holds a list of levels, and not just the start of one, as in (a + b) MOD 10.
bool AtListOfLevels(TokenCursor& in) {
  if (!in.At("(")) return false;
  size_t depth = 0;
  for (size_t ahead = 0; in.Peek(ahead).kind != Token::Kind::kEnd; ++ahead) {
    if (depth == 1 && in.AtAny(", ADD COLUMN", ahead)) return true;
    if (in.AtAny("(", ahead)) ++depth;
    if (in.AtAny(")", ahead) && --depth == 0) break;
  }
  return false;
}

bool AcceptSpareRanges(TokenCursor& in, ast::RangeChange& change) {
  change.no_range = in.Accept("NO RANGE");
  change.shares_partition = change.no_range && in.Accept("OR UNKNOWN");
  change.unknown = change.shares_partition || in.Accept(change.no_range ? ", UNKNOWN" : "UNKNOWN");
  return change.no_range || change.unknown;
}

ast::Expression ParseChangedBound(TokenCursor& in) {
  if (in.At("NULL")) throw in.Unexpected();
  return in.Accept("*") ? ast::Expression{ast::Literal{}} : ParseValue(in);
}

ast::RangeChange ParseRangeChange(TokenCursor& in, size_t level, bool drops) {
  const std::optional<size_t> named =
      in.Peek().kind == Token::Kind::kWord ? LevelNamed(in.Peek().value, "RANGE") : std::nullopt;
  if (!named) throw in.Expected("the 'RANGE' keyword");
  in.Take();
  ast::RangeChange change{*named == 0 ? level : *named, drops};
  if (drops && in.Accept("WHERE")) {
    change.where = ParseCondition(in);
    return change;
  }
  if (AcceptSpareRanges(in, change)) return change;
  in.Expect("BETWEEN");
  do {
    change.series.push_back(ParseChangedBound(in));
    const bool has_end = in.Accept("AND");
    change.series.push_back(has_end ? ParseChangedBound(in) : ast::Expression{ast::Literal{}});
    change.series.push_back(in.Accept("EACH") ? ParseValue(in) : ast::Expression{ast::Literal{}});
    const bool is_last = !in.At(",") || in.AtAny("ADD DROP NO UNKNOWN", 1);
    if (is_last && !has_end) throw in.Expected("the 'AND' keyword");
  } while (!in.AtAny("ADD DROP", 1) && in.Accept(",") && !AcceptSpareRanges(in, change));
  return change;
}

// A change that names no level is for the level after that of the one before the comma.
void ParseRangeChanges(TokenCursor& in, std::vector<ast::RangeChange>& changes) {
  do {
    size_t level = changes.empty() ? 1 : changes.back().level + 1;
    if (!in.AtAny("ADD DROP")) throw in.Expected("'ADD' or 'DROP'");
    if (in.Accept("DROP")) level = changes.emplace_back(ParseRangeChange(in, level, true)).level;
    if (in.Accept("ADD")) changes.push_back(ParseRangeChange(in, level, false));
  } while (in.Accept(","));
}

bool AcceptModifiedIndex(TokenCursor& in, ast::ModifyPrimaryIndex& modify) {
  in.Refuse("PRIMARY AMP", "A primary AMP index");
  if (in.Accept("NO PRIMARY")) {
    in.Accept("INDEX");
    modify.columns.emplace();
    modify.unique = false;
    return true;
  }
  if (in.At("UNIQUE") || in.At("NOT UNIQUE")) {
    modify.unique = !in.Accept("NOT");
    in.Take();
  } else if (!in.At("PRIMARY")) {
    return false;
  }
  in.Expect("PRIMARY");
  in.Accept("INDEX");
  if (in.Accept("NOT NAMED")) {
    modify.name.emplace();
  } else if (in.AtName() && !in.At("PARTITION BY")) {
    modify.name = in.ExpectName();
  }
  if (in.At("(")) modify.columns = in.ListInParentheses(ParseName);
  return true;
}

}  // namespace

std::vector<ast::PartitionLevel> ParsePartitioning(TokenCursor& in) {
  if (AtListOfLevels(in)) return in.ListInParentheses(ParsePartitionLevel);
  std::vector<ast::PartitionLevel> levels;
  levels.push_back(ParsePartitionLevel(in));
  return levels;
}

std::optional<ast::ModifyPrimaryIndex> AcceptModifyPrimaryIndex(TokenCursor& in) {
  ast::ModifyPrimaryIndex modify{.to_current = in.Accept("TO CURRENT")};
  if (!modify.to_current) {
    if (!in.Accept("MODIFY")) return std::nullopt;
    const bool names_index = AcceptModifiedIndex(in, modify);
    if (in.Accept("NOT PARTITIONED")) {
      modify.partitioning.emplace();
    } else if (in.Accept("PARTITION BY")) {
      modify.partitioning = ParsePartitioning(in);
    } else if (!names_index || in.AtAny("ADD DROP")) {
      ParseRangeChanges(in, modify.ranges);
    }
  }
  in.Refuse("WITH INSERT", "ALTER TABLE ... WITH INSERT");
  modify.with_delete = in.Accept("WITH DELETE");
  return modify;
}

std::optional<size_t> LevelNamed(std::string_view word, std::string_view stem) {
  if (!SameName(word.substr(0, stem.size()), stem)) return std::nullopt;
  word.remove_prefix(stem.size());
  if (word.empty()) return 0;
  if (!word.starts_with("#L") && !word.starts_with("#l")) return std::nullopt;
  size_t level = 0;
  const char* const end = word.data() + word.size();
  const bool is_number = std::from_chars(word.data() + 2, end, level).ptr == end;
  return is_number && level >= 1 && level <= kMaxPartitionLevels ? std::optional(level) : std::nullopt;
}

}  // namespace tdsim::pe
