#pragma once

#include "tools/client/session.h"

namespace tdsim::client {

// Empty if there is no such table. Throws RequestError if `name` is no table's name in SQL, or its database is missing.
std::optional<Table> FindTable(Session& session, std::string_view name);

// A table that is dropped again unless it is kept. DDL must end its transaction, so a rollback cannot do this.
class NewTable {
 public:
  // Throws RequestError.
  NewTable(Session& session, std::string name, std::string_view create_table_sql);
  ~NewTable();
  NewTable(const NewTable&) = delete;
  NewTable& operator=(const NewTable&) = delete;

  const std::string& name() const { return name_; }
  void Keep() { is_kept_ = true; }

 private:
  Session& session_;
  std::string name_;
  bool is_kept_ = false;
};

}  // namespace tdsim::client
