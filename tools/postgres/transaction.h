#pragma once

#include "tools/client/session.h"

namespace tdsim::postgres {

// Gives a session of either mode the transactions that PostgreSQL's clients expect. Outside a block, what a client
// sends in one go commits by itself. A block that has lost its work refuses all requests until the client ends it.
// Whoever catches an error, from here or from anywhere else, must call NoteFailure.
class Transaction {
 public:
  explicit Transaction(client::Session& session) : session_(session), mode_(session.status().mode) {}

  SessionMode mode() const { return mode_; }
  bool is_in_block() const { return state_ == State::kBlock || has_failed(); }
  bool has_failed() const { return state_ == State::kFailed; }
  void CheckNotFailed() const;

  // Counts those that have ended.
  uint64_t number() const { return number_; }

  // Whether more requests may follow before Settle. Outside a block, they then commit together.
  void ExpectMore(bool expects_more) { expects_more_ = expects_more; }
  std::unique_ptr<client::Response> Run(std::string_view sql, const Parameters& parameters = {});
  RequestDescription Describe(std::string_view sql, std::span<const Type> parameter_types);

  // Commits, unless a block is open.
  void Settle();
  void NoteFailure();

  // For an error that follows a request which succeeded: in ANSI mode too, only a rollback undoes that request.
  void Fail();

  void Begin();
  void Commit();
  void RollBack();

  // Teradata has no savepoints. So going back to one works only if nothing was changed since, or nothing done before.
  void AddSavepoint(std::string name);
  void Release(std::string_view savepoint);
  void RollBackTo(std::string_view savepoint);

  // Until the transaction ends.
  void SetReadOnly(bool read_only) { read_only_ = read_only; }
  void SetReadOnlyByDefault(bool read_only) { read_only_by_default_ = read_only; }
  bool is_read_only() const { return read_only_.value_or(read_only_by_default_); }

 private:
  enum class State : uint8_t { kNone, kImplicit, kBlock, kFailed };

  struct Savepoint {
    std::string name;
    uint64_t changes = 0;
    bool is_at_start = false;
  };

  bool is_tera() const { return mode_ == SessionMode::kTera; }
  bool session_has_work() const { return session_.status().in_transaction; }

  // A session that was ended reports no work, and only the attempt to commit tells that it is lost.
  bool has_work_to_commit() const { return had_work_ || session_has_work(); }

  void CheckOnlyReads(std::string_view sql, const Parameters& parameters);
  void UndoWork();
  void End();
  std::vector<Savepoint>::iterator FindSavepoint(std::string_view name);

  client::Session& session_;
  const SessionMode mode_;
  State state_ = State::kNone;
  uint64_t number_ = 0;
  bool expects_more_ = false;
  bool had_work_ = false;  // after the last request that succeeded
  bool follows_definition_ = false;
  uint64_t changes_ = 0;
  std::vector<Savepoint> savepoints_;
  std::optional<bool> read_only_;
  bool read_only_by_default_ = false;
};

}  // namespace tdsim::postgres
