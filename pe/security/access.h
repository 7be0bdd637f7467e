#pragma once

#include "pe/resolver/resolver.h"

// Who may do what. The functions that require something throw RequestError.
//
// Whose rights count depends on where the name stands. In a request, they are the user's, with those of the session's
// role and of PUBLIC. In a view, a macro or a trigger, they are those of the database that holds it, which must own the
// object or have the right WITH GRANT OPTION; but while that is being created, they are its creator's.
// A right on a database covers all that it holds. DBC has every right, and a volatile table needs none.
namespace tdsim::pe {

// Whether the user is or owns the object, or has any right on it or on something in it. The X views show only such
// objects.
bool MaySee(const Object& object, const Surroundings& surroundings);

// Throws error 3523, 3524 or 5315, and names the first right, unless one of them is there.
void RequireRight(std::initializer_list<Right> rights, const Object& object, const Surroundings& surroundings);

// The same for an object that `script` names, which may be nullptr.
void RequireRightFor(const Script* script, Right right, const Object& object, const Surroundings& surroundings);

// What HELP and SHOW ask for.
void RequireAnyRight(const Object& object, const Surroundings& surroundings);

// For a system view that is not public: SELECT on it, or on its database.
bool MayReadSystemView(std::string_view database, std::string_view name, const Surroundings& surroundings);
void RequireSystemView(std::string_view database, std::string_view name, const Surroundings& surroundings);

// For CREATE ROLE and DROP ROLE. Throws error 3545.
void RequireSystemRight(Right right, const Surroundings& surroundings);

// DBC, and whoever has EXECUTE on database DBC.
bool IsAdministrator(const Surroundings& surroundings);

// For ALTER SYSTEM, for query logging, and for ending the sessions of other users.
void RequireAdministrator(std::string_view action, const Surroundings& surroundings);

// What a right can be granted on.
struct RightSubject {
  const Database* database = nullptr;  // it or its holder; nullptr for the whole system
  uint32_t id = kWholeSystem;          // of its access list
  std::string name;                    // of the object in the database, if it is one
  bool is_system_view = false;

  static RightSubject Of(const Object& object, const Catalog& catalog);
  static RightSubject OfSystemView(const Database& database, std::string_view name);
};

// Owners may grant and revoke any right, and others those that they have WITH GRANT OPTION.
bool MayGrant(Right right, const RightSubject& subject, const Surroundings& surroundings);
void RequireGrantOption(Right right, const RightSubject& subject, const Surroundings& surroundings);

// Whether the role may be granted, revoked and dropped.
bool HasAdminOption(const Role& role, const Surroundings& surroundings);

// Whether the rights of a role count in a session of `user` whose current role is `current`.
bool IsEnabled(const Role& role, std::string_view user, std::string_view current, const Catalog& catalog);

}  // namespace tdsim::pe
