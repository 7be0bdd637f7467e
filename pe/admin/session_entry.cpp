#include "pe/admin/session_entry.h"

namespace tdsim::pe {

SessionEntry::SessionEntry(Services& services, const Logon& logon, int parsing_engine)
    : services_(services),
      state_(std::in_place, services, logon),
      aborted_(state_->aborted),
      transaction_(state_->transaction_id),
      facts_{.logon = logon, .parsing_engine = parsing_engine, .logon_time = state_->log.logged_on_at} {
  state_->log.parsing_engine = parsing_engine;
  Publish();
}

SessionEntry::Turn::Turn(SessionEntry& entry, Purpose purpose) : entry_(entry) {
  std::unique_lock lock(entry.mutex_);
  entry.changed_.wait(lock, [&] { return !entry.is_seized_ || entry.turns_ > 0; });
  if (purpose != Purpose::kLogOff && !entry.state_)
    throw entry.cause_of_abort_.value_or(RequestError(ErrorCode::kConnectionLost, "the session has logged off"));
  is_nested_ = entry.turns_ > 0;
  // This is how a load that waits for its client's records learns that it should stop.
  if (purpose == Purpose::kLook && is_nested_ && *entry.aborted_) throw RequestError(ErrorCode::kAborted);
  if (purpose == Purpose::kRequest) {
    if (entry.untold_rollback_) {
      entry.Publish();
      throw RequestError(*std::exchange(entry.untold_rollback_, std::nullopt));
    }
    entry.cause_of_abort_.reset();
    *entry.aborted_ = false;
  }
  ++entry.turns_;
}

SessionEntry::Turn::~Turn() {
  const std::scoped_lock lock(entry_.mutex_);
  if (entry_.state_ && !entry_.untold_rollback_) entry_.Publish();
  if (--entry_.turns_ == 0) entry_.changed_.notify_all();
}

void SessionEntry::Publish() {
  facts_.status = state_->status();
  facts_.account = state_->account;
  facts_.role = state_->role;
  facts_.query_band = state_->log.session_band;
}

SessionFacts SessionEntry::facts() const {
  const std::scoped_lock lock(mutex_);
  return facts_;
}

void SessionEntry::CheckNotDropped() const {
  const std::scoped_lock lock(mutex_);
  if (!state_ && cause_of_abort_) throw RequestError(*cause_of_abort_);
}

RequestError SessionEntry::Explain(const RequestError& error) const {
  const std::scoped_lock lock(mutex_);
  if (error.code() != ErrorCode::kAborted) return error;
  *aborted_ = false;  // it has struck, and the session's other answers stay readable
  return cause_of_abort_.value_or(error);
}

void SessionEntry::Seize(const RequestError& cause) {
  const std::scoped_lock lock(mutex_);
  is_seized_ = true;
  if (turns_ == 0 || !state_) return;
  cause_of_abort_ = cause;
  *aborted_ = true;
}

bool SessionEntry::IsIdle() {
  constexpr auto kMoment = std::chrono::milliseconds(10);
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, kMoment, [&] { return turns_ == 0; });
}

void SessionEntry::Release() {
  const std::scoped_lock lock(mutex_);
  is_seized_ = false;
  changed_.notify_all();
}

void SessionEntry::RollBack(const RequestError& cause) {
  if (!state_ || !state_->status().in_transaction) return;
  state_->RollBackAlone();
  const std::scoped_lock lock(mutex_);
  untold_rollback_ = cause;
}

void SessionEntry::End(std::optional<RequestError> cause) {
  if (!state_) return;
  state_->RollBackAlone();
  state_->DropOwnTables();
  services_.identities.ReturnUnused();
  services_.sessions.Forget(state_->number);
  const std::scoped_lock lock(mutex_);
  state_.reset();
  facts_.status.in_transaction = false;
  cause_of_abort_ = std::move(cause);
}

}  // namespace tdsim::pe
