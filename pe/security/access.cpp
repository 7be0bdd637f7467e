#include "pe/security/access.h"

#include "engine/types/text.h"

namespace tdsim::pe {
namespace {

// Someone whose rights are asked for.
struct Principal {
  std::string_view name;
  std::string_view role;
  bool is_script_owner = false;  // and so passes its rights on to another

  bool is_dbc() const { return name == kSystemDatabase; }
};

Principal SessionUser(const Surroundings& surroundings) { return {surroundings.user, surroundings.role}; }

// Calls `demand` for each of those whose rights count in `script`, or else in the statement.
void ForEachPrincipal(const Script* script, const Surroundings& surroundings, const auto& demand) {
  if (!surroundings.checks_rights) return;
  const bool is_in_script = script != nullptr && script->id != surroundings.draft;
  const Script* source = is_in_script ? script : surroundings.macro_of_ddl;
  const Principal user = SessionUser(surroundings);
  if (source == nullptr) return demand(user);
  if (user.is_dbc() && source->author == user.name) return;
  demand(source->database == user.name ? user : Principal{source->database, "", /*is_script_owner=*/true});
  // A macro's DDL and calls could not be checked when it was written, and must not lend its author the owner's rights.
  if (!is_in_script && source->author != source->database) demand(Principal{source->author, "ALL"});
}

bool AllPrincipals(const Surroundings& surroundings, const auto& passes) {
  bool all_pass = true;
  ForEachPrincipal(surroundings.script, surroundings,
                   [&](const Principal& who) { all_pass = all_pass && passes(who); });
  return all_pass;
}

bool IsGrantee(const Principal& who, const Grant& grant, const Catalog& catalog) {
  if (grant.grantee == who.name || grant.grantee == kPublic) return true;
  const Role* role = who.role.empty() ? nullptr : catalog.permissions().FindRole(grant.grantee);
  return role != nullptr && IsEnabled(*role, who.name, who.role, catalog);
}

// A user owns what it holds, but not itself.
bool IsOwner(const Principal& who, const RightSubject& subject, const Catalog& catalog) {
  if (subject.database == nullptr) return false;
  return (!subject.name.empty() && subject.database->name == who.name) || catalog.Owns(who.name, *subject.database);
}

// No rights stand for any.
bool Holds(const Principal& who, std::span<const Right> rights, bool to_pass_on, const RightSubject& subject,
           const Catalog& catalog) {
  to_pass_on = to_pass_on || who.is_script_owner;
  if (who.is_dbc() || (to_pass_on && IsOwner(who, subject, catalog))) return true;
  const auto suffices = [&](const Grant& grant) {
    return (rights.empty() || std::ranges::count(rights, grant.right) > 0) &&
           (grant.with_grant_option || !to_pass_on) &&
           (grant.system_view.empty() || (subject.is_system_view && SameName(grant.system_view, subject.name))) &&
           IsGrantee(who, grant, catalog);
  };
  const Permissions& permissions = catalog.permissions();
  return std::ranges::any_of(permissions.GrantsOn(subject.id), suffices) ||
         (subject.database != nullptr &&
          std::ranges::any_of(permissions.GrantsOn(Raw(subject.database->id)), suffices));
}

bool Sees(const Principal& who, const RightSubject& subject, const Catalog& catalog) {
  return subject.database->name == who.name || IsOwner(who, subject, catalog) ||
         Holds(who, {}, false, subject, catalog);
}

RequestError NoAccess(const Principal& who, std::string_view right, bool to_pass_on, const RightSubject& subject) {
  const std::string wanted = fmt::format("{}{}", right, to_pass_on ? " WITH GRANT OPTION" : "");
  if (subject.database == nullptr) return RequestError(ErrorCode::kNoSystemRight, wanted);
  const std::string name = subject.database->name + (subject.name.empty() ? "" : "." + subject.name);
  if (who.is_script_owner) return RequestError(ErrorCode::kOwnerHasNoAccess, right, name);
  return RequestError(subject.name.empty() && !to_pass_on ? ErrorCode::kNoDatabaseAccess : ErrorCode::kNoAccess, wanted,
                      name);
}

void Insist(const Principal& who, std::span<const Right> rights, bool to_pass_on, const RightSubject& subject,
            const Catalog& catalog) {
  if (Holds(who, rights, to_pass_on, subject, catalog)) return;
  throw NoAccess(who, EntryOf(rights.front()).keywords, to_pass_on, subject);
}

bool BelongsToSession(const Object& object) { return IsTemporary(TableId{IdOf(object)}); }

void InsistOnObject(const Script* script, std::span<const Right> rights, const Object& object,
                    const Surroundings& surroundings) {
  ForEachPrincipal(script, surroundings, [&](const Principal& who) {
    if (who.is_dbc() || BelongsToSession(object)) return;
    Insist(who, rights, false, RightSubject::Of(object, surroundings.catalog), surroundings.catalog);
  });
}

bool HoldsOne(const Principal& who, Right right, const RightSubject& subject, const Catalog& catalog) {
  return Holds(who, {&right, 1}, false, subject, catalog);
}

bool IsAdministering(const Principal& who, const Catalog& catalog) {
  return HoldsOne(who, Right::kExecute, {&catalog.DatabaseNamed(kSystemDatabase), Raw(kSystemDatabaseId)}, catalog);
}

}  // namespace

RightSubject RightSubject::Of(const Object& object, const Catalog& catalog) {
  return {&catalog.DatabaseNamed(DatabaseOf(object)), IdOf(object),
          KindOf(object) == ObjectKind::kDatabase ? "" : ObjectName(object)};
}

RightSubject RightSubject::OfSystemView(const Database& database, std::string_view name) {
  return {&database, Raw(database.id), std::string(name), true};
}

bool MaySee(const Object& object, const Surroundings& surroundings) {
  const Catalog& catalog = surroundings.catalog;
  const auto sees = [&](const Object& any) {
    return Sees(SessionUser(surroundings), RightSubject::Of(any, catalog), catalog);
  };
  if (BelongsToSession(object) || sees(object)) return true;
  const auto* database = std::get_if<Database>(&object);
  return database != nullptr &&
         std::ranges::any_of(catalog.ObjectsIn(*database), [&](const ObjectPtr& held) { return sees(*held); });
}

void RequireRight(std::initializer_list<Right> rights, const Object& object, const Surroundings& surroundings) {
  InsistOnObject(surroundings.script, rights, object, surroundings);
}

void RequireRightFor(const Script* script, Right right, const Object& object, const Surroundings& surroundings) {
  InsistOnObject(script, {&right, 1}, object, surroundings);
}

void RequireAnyRight(const Object& object, const Surroundings& surroundings) {
  if (BelongsToSession(object)) return;
  const RightSubject subject = RightSubject::Of(object, surroundings.catalog);
  ForEachPrincipal(surroundings.script, surroundings, [&](const Principal& who) {
    if (!Sees(who, subject, surroundings.catalog)) throw NoAccess(who, "any", false, subject);
  });
}

bool MayReadSystemView(std::string_view database, std::string_view name, const Surroundings& surroundings) {
  const Catalog& catalog = surroundings.catalog;
  return HoldsOne(SessionUser(surroundings), Right::kSelect,
                  RightSubject::OfSystemView(catalog.DatabaseNamed(database), name), catalog);
}

void RequireSystemView(std::string_view database, std::string_view name, const Surroundings& surroundings) {
  const RightSubject subject = RightSubject::OfSystemView(surroundings.catalog.DatabaseNamed(database), name);
  ForEachPrincipal(surroundings.script, surroundings, [&](const Principal& who) {
    Insist(who, std::array{Right::kSelect}, false, subject, surroundings.catalog);
  });
}

void RequireSystemRight(Right right, const Surroundings& surroundings) {
  ForEachPrincipal(surroundings.script, surroundings,
                   [&](const Principal& who) { Insist(who, {&right, 1}, false, {}, surroundings.catalog); });
}

bool IsAdministrator(const Surroundings& surroundings) {
  return IsAdministering(SessionUser(surroundings), surroundings.catalog);
}

void RequireAdministrator(std::string_view action, const Surroundings& surroundings) {
  const Script* macro = surroundings.macro_of_ddl;
  const bool author_may = macro == nullptr || IsAdministering({macro->author, "ALL"}, surroundings.catalog);
  if (!author_may || !IsAdministrator(surroundings)) throw RequestError(ErrorCode::kNoAccess, action, kSystemDatabase);
}

bool MayGrant(Right right, const RightSubject& subject, const Surroundings& surroundings) {
  return AllPrincipals(
      surroundings, [&](const Principal& who) { return Holds(who, {&right, 1}, true, subject, surroundings.catalog); });
}

void RequireGrantOption(Right right, const RightSubject& subject, const Surroundings& surroundings) {
  ForEachPrincipal(surroundings.script, surroundings,
                   [&](const Principal& who) { Insist(who, {&right, 1}, true, subject, surroundings.catalog); });
}

bool HasAdminOption(const Role& role, const Surroundings& surroundings) {
  return AllPrincipals(surroundings, [&](const Principal& who) {
    const RoleMember* member = role.FindMember(who.name);
    return who.is_dbc() || (member != nullptr && member->with_admin_option);
  });
}

bool IsEnabled(const Role& role, std::string_view user, std::string_view current, const Catalog& catalog) {
  const auto is_current = [&](const Role& granted) {
    return (current == "ALL" || current == granted.name) && granted.FindMember(user) != nullptr;
  };
  return is_current(role) || std::ranges::any_of(role.members, [&](const RoleMember& member) {
           const Role* outer = catalog.permissions().FindRole(member.name);
           return outer != nullptr && is_current(*outer);
         });
}

}  // namespace tdsim::pe
