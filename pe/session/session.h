#pragma once

#include "engine/schema/parameters.h"
#include "engine/schema/record_block.h"
#include "pe/session/response.h"
#include "pe/session/services.h"

namespace tdsim::pe {

class Request;
class RequestCache;

// One logon. One thread at a time may use it, but any thread may call Abort.
// A request that throws has been undone, with as much of its transaction as the mode says.
class Session {
 public:
  // The caller has checked the password. Throws RequestError for an unknown user, or if no session is free.
  Session(Services& services, const Logon& logon);
  Session(const Session&) = delete;

  // Rolls back an open transaction, and drops its temporary tables.
  ~Session();

  Response Execute(std::string_view sql, const Parameters& parameters = {});

  // Inserts `records`, which hold these columns of the table and then a BIGINT that numbers them.
  Response Load(std::string_view table, std::span<const uint32_t> columns, RowSource& records);

  // For a session that is attached to a load.
  Response SendRecords(const RecordBlock& block);

  // These two run nothing, and leave the transaction as it is even if they throw.
  RequestDescription Describe(std::string_view sql, std::span<const Type> parameter_types);
  TablePtr DescribeTable(std::string_view table);

  // Makes the running request, or the fetching of its rows, fail with error 3110. Safe in a signal handler.
  void Abort();

  SessionStatus status() const;
  const Config& config() const { return services_.config; }

 private:
  // `sql` is what faults match.
  Response Submit(std::string_view sql, const std::function<void(Request&)>& run);
  Response Attempt(std::string_view sql, const std::function<void(Request&)>& run);

  // Needs a turn. Ends the session, and throws, if its user was dropped; even if another has taken the name.
  void CheckUserExists();
  std::optional<DatabaseId> FindUser() const;

  Services& services_;
  std::shared_ptr<SessionEntry> entry_;
  std::unique_ptr<RequestCache> cache_;
  std::string user_name_ = status().user;
  std::optional<DatabaseId> user_ = FindUser();
  std::optional<ast::Fault> drops_after_commit_;
};

}  // namespace tdsim::pe
