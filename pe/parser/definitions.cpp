// Which DDL statement comes next, and those that are short.
#include "pe/parser/access_syntax.h"
#include "pe/parser/grammar.h"

namespace tdsim::pe {
namespace {

void RefuseOtherObjects(TokenCursor& in, std::string_view verb) {
  constexpr std::string_view kUnsupportedObjects =
      "RECURSIVE INDEX UNIQUE JOIN HASH PROCEDURE FUNCTION SPECIFIC METHOD CAST ORDERING TRANSFORM USER ROLE EXTERNAL "
      "PROFILE ERROR TYPE MAP AUTHORIZATION FOREIGN ZONE CONSTRAINT QUERY";
  if (in.AtAny(kUnsupportedObjects)) throw in.Unsupported(fmt::format("{} {}", verb, in.Peek().value));
}

ObjectKind ParseObjectKind(TokenCursor& in, std::string_view verb) {
  RefuseOtherObjects(in, verb);
  if (const std::optional<ObjectKind> kind = AcceptObjectKind(in)) return *kind;
  throw in.Expected("'TABLE', 'VIEW' or 'MACRO'");
}

// The words between CREATE and TABLE, in any order.
ast::CreateTable ParseTableKind(TokenCursor& in) {
  ast::CreateTable table;
  while (!in.Accept("TABLE")) {
    const bool is_permanent = table.lifetime == Table::Lifetime::kPermanent;
    if (!table.multiset && in.AtAny("SET MULTISET")) {
      table.multiset = in.Take().Is("MULTISET");
    } else if (is_permanent && in.Accept("VOLATILE")) {
      table.lifetime = Table::Lifetime::kVolatile;
    } else if (is_permanent && in.Accept("GLOBAL TEMPORARY")) {
      table.lifetime = Table::Lifetime::kGlobalTemporary;
      in.Refuse("TRACE", "A trace table");
    } else {
      throw in.Expected("the 'TABLE' keyword");
    }
  }
  return table;
}

ast::Definition ParseDrop(TokenCursor& in) {
  ast::Drop drop{.only_instance = in.At("TEMPORARY TABLE") && in.Accept("TEMPORARY")};
  drop.kind = ParseObjectKind(in, "DROP");
  drop.name = ParseTableName(in);
  drop.all_instances = drop.kind == ObjectKind::kTable && !drop.only_instance && in.Accept("ALL");
  return drop;
}

ast::Rename ParseRename(TokenCursor& in) {
  ast::Rename rename{ParseObjectKind(in, "RENAME"), ParseTableName(in)};
  if (!in.Accept("AS")) in.Expect("TO");
  rename.new_name = ParseTableName(in);
  return rename;
}

}  // namespace

std::optional<ObjectKind> AcceptObjectKind(TokenCursor& in) {
  for (const ObjectKind kind : {ObjectKind::kTable, ObjectKind::kView, ObjectKind::kMacro, ObjectKind::kTrigger}) {
    if (in.Accept(KeywordOf(kind))) return kind;
  }
  return std::nullopt;
}

std::optional<ast::Definition> AcceptDefinition(TokenCursor& in) {
  const size_t start = in.offset();
  const bool replaces = in.At("REPLACE");
  if (in.Accept("CV") || in.Accept("CREATE VIEW") || in.Accept("REPLACE VIEW"))
    return ParseCreateView(in, start, replaces);
  if (in.Accept("CM") || in.Accept("CREATE MACRO") || in.Accept("REPLACE MACRO"))
    return ParseCreateMacro(in, start, replaces);
  if (in.Accept("CREATE TRIGGER") || in.Accept("REPLACE TRIGGER")) return ParseCreateTrigger(in, start, replaces);
  if (in.Accept("ALTER TRIGGER")) return ParseAlterTrigger(in);
  if (ast::AccessDefinition statement = AcceptDatabaseStatement(in)) return statement;
  if (ast::AccessDefinition statement = AcceptGrantOrRevoke(in)) return statement;
  const auto with_text = [&](auto table) {
    table.text = in.TextFrom(start);
    return table;
  };
  if (in.Accept("CT")) return with_text(ParseCreateTable(in, {}));
  if (in.Accept("ALTER TABLE")) return with_text(ParseAlterTable(in));
  if (std::optional<ast::ChangeIndexes> change = AcceptIndexStatement(in)) return *std::move(change);
  if (in.Accept("DROP")) return ParseDrop(in);
  if (in.Accept("RENAME")) return ParseRename(in);
  if (!in.AtAny("CREATE REPLACE ALTER")) return std::nullopt;
  const Token verb = in.Take();
  RefuseOtherObjects(in, verb.value);
  if (!verb.Is("CREATE")) throw in.Expected(replaces ? "'VIEW' or 'MACRO'" : "the 'TABLE' keyword");
  return with_text(ParseCreateTable(in, ParseTableKind(in)));
}

ast::Statement::Node ParseComment(TokenCursor& in) {
  constexpr size_t kMostNameParts = 3;
  in.Accept("ON");
  if (in.Accept("ROLE")) {
    std::string role = in.ExpectName();
    if (in.AtEnd() || in.At(";")) throw in.Unsupported("Reading a role's comment with COMMENT");
    in.AcceptAny("AS IS");
    return ast::Definition(ast::MakeAccessDefinition(ast::CommentOnRole{std::move(role), in.ExpectString()}));
  }
  ast::CommentSubject subject;
  if (in.AcceptAny("DATABASE USER")) {
    subject.kind = ObjectKind::kDatabase;
  } else if (in.Accept("COLUMN")) {
    subject.is_column = true;
  } else {
    if (!in.AtName()) RefuseOtherObjects(in, "COMMENT ON");
    subject.kind = AcceptObjectKind(in);
  }
  const size_t most_parts = !subject.kind ? kMostNameParts : subject.kind == ObjectKind::kDatabase ? 1 : 2;
  do subject.name.push_back(in.ExpectName());
  while (subject.name.size() < most_parts && in.Accept("."));
  if (subject.is_column && subject.name.size() == 1) throw in.Expected("'.'");
  if (!in.AcceptAny("AS IS") && in.Peek().kind != Token::Kind::kString) return ast::GetComment{std::move(subject)};
  return ast::Definition(ast::SetComment{std::move(subject), in.ExpectString()});
}

}  // namespace tdsim::pe
