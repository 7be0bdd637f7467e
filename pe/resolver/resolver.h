#pragma once

#include <utility>

#include "pe/dictionary/session_tables.h"
#include "pe/parser/syntax.h"
#include "pe/resolver/statement.h"

// Syntax tree to resolved statement. Everything here throws RequestError.
namespace tdsim::pe {

// The constant that a parameter stands for.
struct Argument {
  std::string name;   // empty for a question mark
  size_t offset = 0;  // of the question mark
  ExprPtr value;
};

// What a statement learns from the views that it reads.
struct ViewNotes {
  std::vector<const Script*> open;  // being expanded, outermost first
  std::vector<TablePtr> tables;     // all that the statement has read so far
  std::vector<ObjectPtr> expanded;  // the same for views
  std::vector<resolved::Locking> locking;
  std::set<ExprPtr> checked;  // the conditions of views WITH CHECK OPTION
};

struct SessionState;

// What the meaning of a statement depends on.
struct Surroundings {
  const Catalog& catalog;
  Dictionary& dictionary;
  const Environment& environment;
  std::string default_database;
  int64_t now = 0;  // a TIMESTAMP
  std::string user{kSystemDatabase};
  std::string role;  // the session's current one: empty, a name or ALL
  int64_t session_number = 0;
  SessionState* session = nullptr;  // absent while the system starts
  SessionTables* session_tables = nullptr;
  IdentityCounters* identities = nullptr;  // only for a statement that will run

  const Script* script = nullptr;       // the view, macro or trigger in whose text the names are
  std::span<const Argument> arguments;  // question marks in ascending order
  ViewNotes views;

  // These decide, with `script`, whose rights count. See pe/security/access.h.
  TableId draft{};                       // of the view, macro or trigger that the statement creates
  const Script* macro_of_ddl = nullptr;  // the macro of which this DDL statement is part
  bool checks_rights = true;             // false for what tdsim reads on its own account

  // In a macro, too, the names of DDL are in the default database of the session that runs it.
  void EnterDefinition() { macro_of_ddl = std::exchange(script, nullptr); }

  // The database in which a name is looked up, or in which an object of that name is created.
  const std::string& DatabaseNameFor(const ast::TableName& name) const;
  const Database& DatabaseFor(const ast::TableName& name) const;  // throws error 3802

  // nullptr if there is none.
  ObjectPtr FindObject(const ast::TableName& name) const;

  // Throws if there is none, or if it is of another kind.
  ObjectPtr ObjectNamed(const ast::TableName& name, ObjectKind kind) const;

  // The same two for reading and writing rows: a global temporary table gives the session's instance.
  TablePtr FindTable(const ast::TableName& name) const;
  TablePtr TableNamed(const ast::TableName& name) const;
};

// Requires a statement other than ast::Control and ast::Execute.
resolved::Statement Resolve(const ast::Statement& statement, const Surroundings& surroundings);

// A load of records that hold these columns of the table, and then their number.
resolved::Statement ResolveLoad(const ast::TableName& table, std::span<const uint32_t> columns,
                                const Surroundings& surroundings);

}  // namespace tdsim::pe
