#include "tools/client/new_table.h"

#include <iostream>

#include "engine/base/error.h"

namespace tdsim::client {

std::optional<Table> FindTable(Session& session, std::string_view name) {
  try {
    return session.DescribeTable(name);
  } catch (const RequestError& error) {
    if (error.code() != ErrorCode::kNoSuchObject) throw;
    return std::nullopt;
  }
}

NewTable::NewTable(Session& session, std::string name, std::string_view create_table_sql)
    : session_(session), name_(std::move(name)) {
  session_.Execute(create_table_sql)->Finish();
}

NewTable::~NewTable() {
  if (is_kept_) return;
  try {
    session_.Execute("DROP TABLE " + name_)->Finish();
  } catch (const RequestError& error) {
    // Another error is usually on its way out, and matters more.
    std::cerr << "tdsim: table " << name_ << " could not be dropped: " << error.what() << '\n';
  }
}

}  // namespace tdsim::client
