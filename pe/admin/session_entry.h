#pragma once

#include <condition_variable>

#include "pe/session/session_state.h"

namespace tdsim::pe {

// What anyone may know of a session. It is as its last request left it.
struct SessionFacts {
  SessionStatus status;
  Logon logon;
  std::string account;
  std::string role;
  QueryBand query_band;
  int parsing_engine = 0;
  int64_t logon_time = 0;  // a TIMESTAMP
};

// A session, and who may touch it now: its client during a turn, or an administrator who has seized it.
class SessionEntry {
 public:
  SessionEntry(Services& services, const Logon& logon, int parsing_engine);

  // The client's use of the state. It waits while the session is seized. Turns may nest.
  class Turn {
   public:
    enum class Purpose : uint8_t { kRequest, kLook, kLogOff };

    // Except to log off, throws if the session has ended. A request also fails if its transaction was taken away.
    Turn(SessionEntry& entry, Purpose purpose);
    Turn(const Turn&) = delete;
    ~Turn();

    // As when a load describes its table.
    bool is_nested() const { return is_nested_; }

   private:
    SessionEntry& entry_;
    bool is_nested_ = false;
  };

  // From any thread, at any time.
  SessionFacts facts() const;
  int parsing_engine() const { return facts_.parsing_engine; }  // which never changes
  TransactionId transaction() const { return *transaction_; }
  void Abort() { *aborted_ = true; }

  // Throws if the session has ended, other than by logging off.
  void CheckNotDropped() const;

  // What to report in place of `error`: the cause, if it is the abort with which the session was seized.
  RequestError Explain(const RequestError& error) const;

  // Seize aborts a running request, and IsIdle waits a moment for it to end.
  void Seize(const RequestError& cause);
  bool IsIdle();
  void Release();

  // These need a turn, or a session that is seized and idle.
  SessionState& state() { return *state_; }
  void RollBack(const RequestError& cause);
  void End(std::optional<RequestError> cause);  // none to log off

 private:
  void Publish();

  Services& services_;
  std::optional<SessionState> state_;  // until the session ends
  std::shared_ptr<std::atomic<bool>> aborted_;
  std::shared_ptr<const std::atomic<TransactionId>> transaction_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  SessionFacts facts_;
  int turns_ = 0;
  bool is_seized_ = false;
  std::optional<RequestError> cause_of_abort_;
  std::optional<RequestError> untold_rollback_;
};

}  // namespace tdsim::pe
