// How a name finds its object.
#include "engine/base/error.h"
#include "engine/types/text.h"
#include "pe/resolver/resolver.h"
#include "pe/system/system_objects.h"

namespace tdsim::pe {
namespace {

TablePtr WithSessionRows(const ObjectPtr& object, const Surroundings& surroundings) {
  TablePtr table = ObjectAs<Table>(object);
  if (table == nullptr || table->lifetime != Table::Lifetime::kGlobalTemporary) return table;
  return surroundings.session_tables->InstanceOf(*table);
}

}  // namespace

const std::string& Surroundings::DatabaseNameFor(const ast::TableName& name) const {
  if (!name.database.empty()) return name.database;
  return script != nullptr ? script->default_database : default_database;
}

const Database& Surroundings::DatabaseFor(const ast::TableName& name) const {
  return catalog.DatabaseNamed(DatabaseNameFor(name));
}

// A volatile table is in the user's database, and is found from any other too.
ObjectPtr Surroundings::FindObject(const ast::TableName& name) const {
  ObjectPtr shared = catalog.FindObject(DatabaseNameFor(name), name.name);
  if (shared == nullptr) shared = FindSystemView(DatabaseNameFor(name), name.name);
  const bool may_be_volatile = session_tables != nullptr && (name.database.empty() || SameName(name.database, user));
  ObjectPtr own = may_be_volatile ? session_tables->FindVolatile(name.name) : nullptr;
  if (own != nullptr && shared != nullptr && script == nullptr) {
    throw RequestError(ErrorCode::kAmbiguousObject, name.name);
  }
  ObjectPtr object = shared != nullptr ? shared : own;
  const auto* table = std::get_if<Table>(object.get());
  if (script != nullptr && script->kind == ObjectKind::kTrigger && table != nullptr &&
      table->lifetime != Table::Lifetime::kPermanent) {
    throw RequestError(ErrorCode::kBadTriggerAction, fmt::format("it cannot name the temporary table {}", name.name));
  }
  return object;
}

ObjectPtr Surroundings::ObjectNamed(const ast::TableName& name, ObjectKind kind) const {
  ObjectPtr object = FindObject(name);
  if (object == nullptr) {
    if (!name.database.empty()) catalog.DatabaseNamed(name.database);
    throw RequestError(kind == ObjectKind::kMacro ? ErrorCode::kNoSuchMacro : ErrorCode::kNoSuchObject,
                       name.ToString());
  }
  if (KindOf(*object) == kind) return object;
  if (kind == ObjectKind::kTrigger) throw RequestError(ErrorCode::kNotATrigger, name.name);
  if (kind == ObjectKind::kMacro) throw RequestError(ErrorCode::kNotAMacro, name.name);
  throw RequestError(kind == ObjectKind::kView ? ErrorCode::kNotAView : ErrorCode::kNotATable, name.name);
}

TablePtr Surroundings::FindTable(const ast::TableName& name) const { return WithSessionRows(FindObject(name), *this); }

TablePtr Surroundings::TableNamed(const ast::TableName& name) const {
  return WithSessionRows(ObjectNamed(name, ObjectKind::kTable), *this);
}

}  // namespace tdsim::pe
