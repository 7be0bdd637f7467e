// GRANT and REVOKE, of rights, of roles and of LOGON.
#include <ranges>

#include "pe/dictionary/permissions.h"
#include "pe/parser/access_syntax.h"
#include "pe/parser/grammar.h"

namespace tdsim::pe {
namespace {

// TABLE, for one, stands for CREATE TABLE and DROP TABLE.
constexpr std::string_view kAbbreviatedRights =
    "TABLE VIEW MACRO TRIGGER DATABASE USER ROLE PROCEDURE FUNCTION AUTHORIZATION";

void ParseRight(TokenCursor& in, std::vector<Right>& rights) {
  if (in.AtAny(kAbbreviatedRights)) {
    const std::string noun = in.Take().value;
    for (const RightEntry& entry : RightTable()) {
      if (entry.keywords == "CREATE " + noun || entry.keywords == "DROP " + noun) rights.push_back(entry.right);
    }
    return;
  }
  // Backwards, EXECUTE PROCEDURE comes before EXECUTE.
  for (const RightEntry& entry : std::views::reverse(RightTable())) {
    if (!in.Accept(entry.keywords)) continue;
    in.Refuse("(", "A right on single columns");
    return rights.push_back(entry.right);
  }
  if (in.AtAny("SEL INS UPD DEL EXEC")) {
    const std::string start = in.Take().value;
    const auto abbreviates = [&](const RightEntry& entry) { return entry.keywords.starts_with(start); };
    return rights.push_back(std::ranges::find_if(RightTable(), abbreviates)->right);
  }
  const bool has_noun =
      in.AtAny("CREATE DROP ALTER") && in.AtAny("PROFILE ZONE MAP EXTERNAL OWNER GLOP SERVER DATASET", 1);
  if (has_noun) throw in.Unsupported(fmt::format("The right {} {}", in.Peek().value, in.Peek(1).value));
  if (in.AtAny("MONITOR ABORTSESSION MONRESOURCE MONSESSION SETRESRATE SETSESSRATE CTCONTROL CONNECT CONSTRAINT "
               "NONTEMPORAL OVERRIDE PROFILE REPLCONTROL UDTMETHOD UDTTYPE UDTUSAGE ZONE MAP")) {
    throw in.Unsupported("The right " + in.Peek().value);
  }
  throw in.Expected("a privilege or a role");
}

ast::Grantee ParseGrantee(TokenCursor& in) {
  if (in.Accept("PUBLIC")) return {std::string(kPublic)};
  const bool with_descendants = in.Accept("ALL");
  return {in.ExpectName(), with_descendants};
}

// REVOKE takes either word.
void ExpectToOrFrom(TokenCursor& in, bool revokes) {
  if (!revokes || !in.Accept("TO")) in.Expect(revokes ? "FROM" : "TO");
}

ast::ChangeRights ParseRightsChange(TokenCursor& in, bool revokes) {
  ast::ChangeRights change{.revokes = revokes, .grant_option = revokes && in.Accept("GRANT OPTION FOR")};
  change.all_but = in.Accept("ALL");
  if (!change.all_but || in.Accept("BUT")) {
    do ParseRight(in, change.rights);
    while (in.Accept(","));
  } else {
    in.Accept("PRIVILEGES");
  }
  if (in.Accept("ON")) {
    if (in.AtAny("PROCEDURE FUNCTION SPECIFIC TYPE")) throw in.Unsupported("A right on a routine or on a type");
    change.subject = ParseTableName(in);
  } else if (change.all_but) {
    throw in.Expected("the 'ON' keyword");
  }
  ExpectToOrFrom(in, revokes);
  change.grantees = in.List(ParseGrantee);
  if (!revokes) change.grant_option = in.Accept("WITH GRANT OPTION");
  return change;
}

ast::ChangeRoles ParseRolesChange(TokenCursor& in, bool revokes) {
  ast::ChangeRoles change{.revokes = revokes, .admin_option = revokes && in.Accept("ADMIN OPTION FOR")};
  change.roles = in.List(ParseName);
  ExpectToOrFrom(in, revokes);
  change.grantees = in.List(ParseName);
  if (!revokes) change.admin_option = in.Accept("WITH ADMIN OPTION");
  return change;
}

ast::ChangeLogons ParseLogonsChange(TokenCursor& in, bool revokes) {
  in.Expect("ON");
  if (in.Peek().kind == Token::Kind::kNumber) throw in.Unsupported("A logon rule for a single host");
  in.Expect("ALL");
  ast::ChangeLogons change{revokes};
  if (!in.Accept("AS DEFAULT")) {
    if (!in.Accept("FROM")) in.Expect("TO");
    change.users = in.List(ParseName);
  }
  in.Refuse("WITH NULL PASSWORD", "A logon without a password");
  return change;
}

}  // namespace

ast::AccessDefinition AcceptGrantOrRevoke(TokenCursor& in) {
  if (!in.AtAny("GRANT REVOKE")) return nullptr;
  const bool revokes = in.Take().Is("REVOKE");
  if (in.Accept("LOGON")) return ast::MakeAccessDefinition(ParseLogonsChange(in, revokes));
  if (in.AtName() || in.At("ADMIN")) return ast::MakeAccessDefinition(ParseRolesChange(in, revokes));
  return ast::MakeAccessDefinition(ParseRightsChange(in, revokes));
}

}  // namespace tdsim::pe
